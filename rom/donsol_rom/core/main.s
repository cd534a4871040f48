; The main loop. A game supplies game_init, which opens its first screen. Each screen has two
; routines that run every frame and may clobber anything:
;   update  acts on pad_pressed
;   draw    queues what is out of date, as much as fits

.include "nes.inc"
.include "display.inc"
.include "main.inc"
.include "pad.inc"

.export main
.import game_init, next_frame
.importzp vram_length

.zeropage
screen:      .res 1
ready:       .res 1             ; 1 while state and picture are settled
main_busy:   .res 1             ; an animation increments it in each of its frames
main_update: .res 2
main_draw:   .res 2
.assert <main_update <> $FF && <main_draw <> $FF, lderror, "JMP () cannot cross a page"

.code

.proc main
    jsr game_init
frame:
    jsr pad_next_press
    sta main_busy
    beq act
    lda #0
    sta ready
act:
    jsr update
    lda display_darkness
    beq draw_screen
    inc main_busy
    jsr display_brighten
draw_screen:
    jsr draw

    ldx #0
    lda vram_length             ; what this frame changed shows only in the next
    bne publish
    lda #MASK_SHOW_ALL          ; a new screen stays dark until it is whole
    sta display_mask
    lda main_busy
    bne publish
    inx
publish:
    stx ready
    jsr next_frame
    jmp frame
.endproc

.proc update
    jmp (main_update)
.endproc

.proc draw
    jmp (main_draw)
.endproc
