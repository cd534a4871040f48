; The title screen's controls.

.include "pad.inc"
.include "rules.inc"
.include "screens.inc"
.include "title.inc"

.export title_enter, title_has_code, title_update
.import play_enter, random_byte, random_stir, title_load
.importzp deal_code

.zeropage
title_item: .res 1
code_typed: .res 1              ; tells a typed 00000000 from no code

.code

; The difficulty and the redeal option stay as they were; the deal is random again.
.proc title_enter
    lda #Screen::TITLE
    sta screen
    lda #Item::DIFFICULTY
    sta title_item
    jsr title_forget_code
    jmp title_load
.endproc

.proc title_update
    lda pad_held
    jsr random_stir
    if_pressed PAD_START, title_start_game
    if_pressed PAD_UP | PAD_DOWN, choose_item
    lda #1
    bit pad_pressed
    .assert PAD_A = 1, error, "the mask for A is also its step"
    bne change_item
    jsr pad_step_across
    bne change_item
    rts
.endproc

.proc choose_item
    jsr pad_step_down
    clc
    adc title_item
    bpl not_above
    lda #Item::COUNT - 1
not_above:
    cmp #Item::COUNT
    bne store
    lda #0
store:
    sta title_item
    rts
.endproc

; In: A = the step, 1 or -1.
.proc change_item
    ldx title_item
    cpx #Item::REDEAL
    beq redeal
    bcs deal
    adc difficulty
    and #Difficulty::COUNT - 1
    sta difficulty
    rts
redeal:
    lda free_redeal
    eor #1
    sta free_redeal
    rts
deal:
    lda #Screen::CODE_ENTRY
    sta screen
    lda #1
    sta code_typed
    lda #0
    sta code_digit
    rts
.endproc

.proc title_start_game
    jsr title_has_code
    bne start
    ldx #3
next_byte:
    jsr random_byte
    sta deal_code,x
    dex
    bpl next_byte
start:
    jmp play_enter
.endproc

; A code that a script stored in deal_code counts like a typed one.
; Out: Z clear if there is a code. Clobbers: A
.proc title_has_code
    lda code_typed
    .repeat 4, byte
        ora deal_code+byte
    .endrepeat
    rts
.endproc

; Clobbers: A
.proc title_forget_code
    lda #0
    sta code_typed
    .repeat 4, byte
        sta deal_code+byte
    .endrepeat
    rts
.endproc
