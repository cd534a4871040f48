; Reads the first pad. No samples play, so DMC fetches cannot corrupt a read and one is enough.

.include "nes.inc"
.include "pad.inc"

.zeropage
pad_held:    .res 1
pad_pressed: .res 1             ; the buttons that went down in this frame

.code

; Clobbers: A, X
.proc pad_read
    ldx pad_held
    lda #1
    sta JOYPAD1
    lsr
    sta JOYPAD1
    ror                         ; this bit reaches the carry after eight reads
    sta pad_held
next_button:
    lda JOYPAD1
    and #%11                    ; bit 1 is a pad in the Famicom's expansion port
    cmp #1
    ror pad_held
    bcc next_button
    txa
    eor #$FF
    and pad_held
    sta pad_pressed
    rts
.endproc

; Out: A = -1 for a press of Left, 1 for Right, and 0 for neither or both. Clobbers: X
.proc pad_step_across
    lda pad_pressed
    lsr
    lsr
    jmp step
.endproc

; Out: A = -1 for a press of Up, 1 for Down, and 0 for neither or both. Clobbers: X
.proc pad_step_down
    lda pad_pressed
.endproc
.assert * = step, error, "pad_step_down falls through"

; In: bits 4 and 5 of A = the buttons that go back and forward.
.proc step
    .repeat 4
        lsr
    .endrepeat
    and #%11
    tax
    lda steps,x
    rts
.endproc

.rodata
steps: .byte 0, <-1, 1, 0
