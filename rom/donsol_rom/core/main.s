; The main loop. A game supplies three routines, which may clobber anything:
;   game_init    once, with rendering off
;   game_update  every frame: acts on the pad
;   game_draw    every frame: queues what is out of date, as much as fits

.include "pad.inc"

.export main
.exportzp ready
.import display_show, game_draw, game_init, game_update, nmi_wait
.importzp display_mask, vram_length

.zeropage
ready: .res 1                   ; non-zero while state and picture are settled

.code

.proc main
    jsr game_init
frame:
    jsr pad_read
    lda pad_pressed
    beq update
    lda #0
    sta ready
update:
    jsr game_update
    jsr game_draw
    jsr note_if_settled
    jsr nmi_wait
    jmp frame
.endproc

; A new screen stays dark until it is whole. What this frame changed shows only in the next.
; Clobbers: A
.proc note_if_settled
    lda vram_length
    bne unsettled
    lda display_mask
    bne lit
    jsr display_show
unsettled:
    lda #0
    sta ready
    rts
lit:
    lda pad_pressed
    bne unsettled
    lda #1
    sta ready
    rts
.endproc
