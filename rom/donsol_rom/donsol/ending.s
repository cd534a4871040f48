; The screens of death and victory.

.include "nes.inc"
.include "art.inc"
.include "deal_code.inc"
.include "deck.inc"
.include "display.inc"
.include "fields.inc"
.include "hero.inc"
.include "medals.inc"
.include "pad.inc"
.include "page.inc"
.include "progress.inc"
.include "random.inc"
.include "room.inc"
.include "rules.inc"
.include "screens.inc"
.include "setup.inc"
.include "sprites.inc"
.include "text.inc"

TROPHY_X = 16
TROPHY_Y = 22
text_needs "ENDING", "MEDALS", Medal::GOLD

.segment "MORECODE"             ; the fixed bank is left to the music

; In: `screen` is LOST or WON, and stays so.
.proc ending_enter
    store_address update, main_update
    store_address page_draw, main_draw
    text_area 2, 28
    lda hp
    bne won
    load_screen art_death
    load_address loss
    ldy dungeon
    beq open
    load_address numbered_loss
open:
    jmp page_open
won:
    load_screen art_victory
    lda dungeon
    beq no_medal
    lda #TROPHY_X
    jsr add_trophy
    lda #256 - 16 - TROPHY_X
    jsr add_trophy
    jsr sprites_keep
no_medal:
    open_page win
    rts
.endproc

; In: A = its X.
.proc add_trophy
    sta sprite_x
    jsr find_medal
    txa
    tay
    add_sprite art_trophies, , TROPHY_Y
    rts
.endproc

; In: a numbered dungeon is won. Out: X = the medal, from 0 for bronze.
.proc find_medal
    lda difficulty
    ldy dungeon
    jsr medals_look_up
    lda score
    jsr medal_award
    dex
    rts
.endproc

.proc update
    lda pad_held
    jsr random_stir
    jmp page_update
.endproc

.proc go_on
    jsr code_forget
    jsr journey_has_dungeon
    beq journey
    lda dungeon
    beq start
    jsr dungeon_next
start:
    jmp title_start_game
journey:
    jmp journey_continue
.endproc

.proc print_go_on
    jsr journey_has_dungeon
    beq journey
    lda dungeon
    beq random
    jmp say_ending_next
random:
    jmp say_ending_new
journey:
    jmp say_ending_journey
.endproc

.proc print_killer
    ldx cursor
    lda room,x
    sta said_card
    jmp say_ending_died
.endproc

; Only an earlier win is a best score to beat.
.proc print_score
    lda best_before
    sta said_number
    cmp #CARD_COUNT
    bcc first_win
    cmp score
    bcc beaten
    jmp say_ending_below_best
beaten:
    jmp say_ending_new_best
first_win:
    jmp say_ending_score
.endproc

.proc print_medal_or_setup
    lda dungeon
    bne numbered
    jmp setup_print
numbered:
    jsr find_medal
    lda medal_goals,x
    sta said_number
    txa
    jmp say_from_ending_medals
.endproc

.rodata
win:
    button 23, print_go_on, go_on
    button 25, say_ending_again, progress_begin_game
    button 27, say_ending_title, title_enter
    line   17, say_ending_won
    line   19, print_score
    line   21, print_medal_or_setup
    end_page

.macro end_loss
    button 27, say_ending_title, title_enter
    line   17, print_killer
    line   19, say_ending_reached
    line   21, setup_print
    end_page
.endmacro

loss:
    button 23, print_go_on, go_on
    button 25, say_ending_again, progress_begin_game
    end_loss

; A numbered dungeon can be won, so after a death there the first choice is to go back in.
numbered_loss:
    button 23, say_ending_retry, progress_begin_game
    button 25, print_go_on, go_on
    end_loss
