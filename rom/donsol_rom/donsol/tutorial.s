; The guided dungeon: the first rooms of one deal, played by the rules through moves.s. Each step is
; a page to read, or asks for one move and refuses any other. Nothing is saved.

.include "nes.inc"
.include "bounds.inc"
.include "deal_code.inc"
.include "deck.inc"
.include "fields.inc"
.include "mood.inc"
.include "moves.inc"
.include "pad.inc"
.include "page.inc"
.include "random.inc"
.include "room.inc"
.include "rules.inc"
.include "screens.inc"
.include "sound.inc"

TUTORIAL_CODE = $7065E80B

; A step is the slot to pick, from 0, or one of these.
RUN = ROOM_SIZE
CLEAR = RUN + 1                 ; any picks, until the room is empty
READ = $80

.bss
step: .res 1

.segment "MORECODE"             ; the fixed bank is left to the music

; The title puts the player's own options back afterwards.
.proc tutorial_enter
    lda #Difficulty::NORMAL
    sta difficulty
    lda #0
    sta free_redeal
    sta step
    deal_fixed TUTORIAL_CODE
    set_screen Screen::TUTORIAL, update, room_draw
    jsr mood_play
    jsr room_load
    open_page tutorial_page
.endproc
.assert * = show_step, error, "tutorial_enter falls through"

.proc show_step
    ldx step
    lda tutorial_steps,x
    and #READ
    sta cursor_is_hidden
    set_stale STALE_SPRITES
    lda #STATE_LINES
    jmp page_redraw
.endproc

.proc update
    lda pad_pressed
    beq done
    if_pressed PAD_START, leave
    ldx step
    ldy tutorial_steps,x
    bpl act
    if_pressed PAD_A, turn_page
done:
    rts

act:
    if_pressed PAD_A, pick
    if_pressed PAD_B, run
    jmp moves_press
pick:
    cpy #CLEAR
    beq move
    cpy cursor
    beq move
refuse:
    play_effect EFFECT_REFUSE
    rts
run:
    cpy #RUN
    bne refuse
move:
    jsr moves_press
    bcc done
    jsr moves_game_is_over      ; with other rules, it may be
    beq leave
    ldx step
    lda tutorial_steps,x
    cmp #CLEAR
    bne next_step
    lda move_dealt
    bne next_step
    rts

turn_page:
    play_effect EFFECT_CHOOSE
next_step:
    inc step
    lda step
    cmp #STEP_COUNT
    beq finish
    jmp show_step
finish:
    jmp journey_enter
leave:
    jmp title_enter
.endproc

; A page to read takes all the rows. A task leaves the first two to the selected card, and shows
; the way to the card that it asks for.
; In: A = the row.
.proc print_row
    sec
    sbc #NAME_ROW
    lsr
    ldx step
    ldy tutorial_steps,x
    bmi reading
    sec
    sbc #2
    bcs print_step
    cmp #<-1
    beq preview
    jmp room_print_card
preview:
    cpy #ROOM_SIZE
    bcs arrived                 ; the step asks for no card in particular
    cpy cursor
    beq arrived
    bcc go_left
    jmp say_tutorial_go_right
go_left:
    jmp say_tutorial_go_left
arrived:
    jmp room_print_preview
reading:
    cmp #TEXT_TUTORIAL_LINES
    bcc print_step
    jmp say_tutorial_go_on
.endproc

; In: A = a line of the step's page.
.proc print_step
    ldx move_card
    stx said_card
    ldx move_change
    stx said_change
    clc
    .repeat ::TEXT_TUTORIAL_LINES
        adc step
    .endrepeat
    jmp say_from_tutorial_steps
.endproc

.rodata
tutorial_page:
    line NAME_ROW, print_row
    line PREVIEW_ROW, print_row
    line REPORT_ROW, print_row
    line SHIELD_ROW, room_print_shield
    line HINTS_ROW, print_row
    end_page

tutorial_steps:
    .byte READ, 2, 1, READ, READ, 0, READ, 3, READ  ; a shield wears, and breaks
    .byte 1, 0, READ, 2, 3                          ; a potion is wasted
    .byte READ, RUN, READ
    .byte CLEAR, READ
STEP_COUNT = * - tutorial_steps
text_needs "TUTORIAL", "STEPS", STEP_COUNT
