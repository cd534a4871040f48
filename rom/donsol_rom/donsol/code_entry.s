; Types a deal code on the title screen.

.include "pad.inc"
.include "screens.inc"
.include "title.inc"

.export code_entry_update
.importzp deal_code

.zeropage
code_digit: .res 1              ; the selected digit, from the left
step:       .res 1

.code

.proc code_entry_update
    if_pressed PAD_START, start
    if_pressed PAD_B, cancel
    if_pressed PAD_A, leave
    jsr pad_step_across
    clc
    adc code_digit
    and #CODE_DIGITS - 1
    sta code_digit
    jsr pad_step_down
    bne turn_digit
    rts
start:
    jmp title_start_game
cancel:
    jsr title_forget_code
leave:
    lda #Screen::TITLE
    sta screen
    rts
.endproc

; A digit wraps without carrying into its neighbour. In: A = -1 to count up, 1 to count down.
.proc turn_digit
    sta step
    lda #CODE_DIGITS - 1
    sec
    sbc code_digit
    lsr
    tax
    lda deal_code,x
    bcs high_nibble
    sec
    sbc step
    eor deal_code,x
    and #$0F
    eor deal_code,x
    sta deal_code,x
    rts
high_nibble:
    .repeat 4
        asl step
    .endrepeat
    sec
    sbc step
    sta deal_code,x
    rts
.endproc
