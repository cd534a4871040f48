; The title screen. With a game under way its menu offers to continue, and otherwise to begin one.

.include "nes.inc"
.include "art.inc"
.include "deal_code.inc"
.include "display.inc"
.include "fields.inc"
.include "pad.inc"
.include "page.inc"
.include "progress.inc"
.include "random.inc"
.include "rules.inc"
.include "save.inc"
.include "screens.inc"
.include "setup.inc"
.include "sound.inc"
.include "sprites.inc"
.include "text.inc"

BRAZIER_FLAME = 1
BRAZIER_X = 24
BRAZIER_Y = 128
IDLE_FRAMES = 1680              ; before the demonstration: the theme has then been heard once

.bss
idle_left:       .res 2
offers_continue: .res 1         ; 1 while continue_menu is the page

.code

; The options are the saved ones, and a typed code is forgotten.
.proc title_enter
    jsr progress_restore_options
    jsr code_forget
.endproc
.assert * = title_return, error, "title_enter falls through"

; From the options, which may have given a code.
.proc title_return
    lda #TUNE_TITLE
    jsr theme_play
    load_screen art_title
    ldy #BRAZIER_FLAME
    add_sprite art_flames, BRAZIER_X, BRAZIER_Y
    ldy #BRAZIER_FLAME
    add_sprite art_flames, 256 - 16 - BRAZIER_X
    jsr sprites_keep
    text_area 9, 14
.endproc
.assert * = show_menu, error, "title_return falls through"

; A code that was typed is meant for a new game.
.proc show_menu
    set_screen Screen::TITLE, update, page_draw
    jsr progress_is_under_way
    bcc show_new_game_menu
    jsr code_is_given
    bne show_new_game_menu
    lda #1
    sta offers_continue
    open_page continue_menu
    jmp wake
.endproc

.proc show_new_game_menu
    lda #0
    sta offers_continue
    open_page new_game_menu
.endproc
.assert * = wake, error, "show_new_game_menu falls through"

; Clobbers: A
.proc wake
    store_address IDLE_FRAMES, idle_left
    rts
.endproc

; Counts the frames in which the title only waits. It keeps a code for as long as it takes.
; Out: Z set if the time is up. Clobbers: A
.proc count_idle_frame
    jsr code_is_given
    ora pad_held
    ora pad_pressed
    bne busy
    lda ready
    beq busy
    lda idle_left
    bne same_page
    dec idle_left+1
same_page:
    dec idle_left
    lda idle_left
    ora idle_left+1
    rts
busy:
    jsr wake
    .assert >IDLE_FRAMES <> 0, error, "it leaves Z clear"
    rts
.endproc

.proc update
    jsr count_idle_frame
    bne awake
    jmp demo_enter
awake:
    jsr progress_note_options
    lda pad_held
    jsr random_stir
    jsr page_update
    bcc done
    if_pressed PAD_START, title_play
    if_pressed PAD_SELECT, map
    if_pressed PAD_B, back
done:
    rts
map:
    jmp map_enter
back:
    play_effect EFFECT_CHOOSE
    lda offers_continue
    bne continue
    jsr code_forget
    jmp show_menu
continue:
    jmp progress_continue
.endproc

; The first item is both a button and a choice. In: A = its step.
.proc play_or_turn
    tax
    if_pressed PAD_A, title_play
    txa
    jmp difficulty_step
.endproc

; Begins the game of the given code, or else a random one.
.proc title_play
    lda #0
    sta dungeon
.endproc
.assert * = title_start_game, error, "title_play falls through"

; Every new game that could replace one under way comes through here.
.proc title_start_game
    jsr progress_is_under_way
    bcc begin
    jmp replace_enter
begin:
    jsr dungeon_choose_code
    jmp progress_begin_game
.endproc

.proc print_play
    lda difficulty
    sta said_difficulty
    jmp say_title_play
.endproc

.proc print_tutorial
    jsr progress_is_fresh
    beq fresh
    jmp say_title_tutorial
fresh:
    jmp say_title_first_tutorial
.endproc

.proc print_hint
    lda save_read_only
    bne not_saving
    jsr code_is_given
    bne code
    jmp say_title_hint
code:
    jmp say_title_code
not_saving:
    jmp say_title_not_saving
.endproc

.rodata
.macro end_menu
    button 19, say_title_journey, journey_enter
    button 21, say_title_how_to, how_to_enter
    button 23, say_title_options, options_enter
    line   25, print_hint
    end_page
.endmacro

continue_menu:
    button 15, say_title_continue, progress_continue
    button 17, say_title_new_game, show_new_game_menu
    end_menu

new_game_menu:
    choice 15, print_play, play_or_turn
    button 17, print_tutorial, tutorial_enter
    end_menu
