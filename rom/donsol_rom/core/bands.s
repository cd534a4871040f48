; Switches the background's tiles, on an MMC3 with tile ROM.
;
; A screen with windows is cut into bands of rows, and each band has its own four banks: those of
; the text above, then one for each window's cell, then those of the text below. The NMI switches in
; the first band's, and a scanline IRQ each of the others'. Any other screen is one band.
;
; The build gives the row at which two bands meet, their "edge", the same tiles in both. So an IRQ
; has eight scanlines in which to do its work, in any region and at any scroll across.

.include "nes.inc"
.include "art.inc"
.include "settings.inc"

.if TILE_ROM

.include "bands.inc"
.include "boards/mmc3.inc"
.include "bounds.inc"
.include "cells.inc"
.include "vram.inc"

QUARTERS = 4                    ; of the background's tiles
BANDS = ART_EDGE_COUNT + 1
LAST_BAND = BANDS - 1
INNER_BANDS = BANDS - 2
NEVER = 255                     ; scanlines: the NMI comes sooner, and starts the count again

.zeropage
band:       .res 1              ; the one that is being drawn
first_wait: .res 1              ; scanlines from the top to the first IRQ
kept_a:     .res 1              ; quicker than the stack, and an IRQ never breaks into another
kept_x:     .res 1
banks:      .res QUARTERS * BANDS ; for each quarter, its bank in each band

.bss
windows:    .res QUARTERS       ; the first bank of the cell that each is to show

; Counts A scanlines to the next IRQ. In: X = a band, if `index` is given. Clobbers: A
.macro enter_band index
    sta IRQ_COUNT
    sta IRQ_RELOAD
    .repeat ::QUARTERS, quarter
        lda #TILES_1KB + quarter
        sta SELECT
        .ifblank index
            lda banks + quarter * BANDS
        .else
            lda banks + quarter * BANDS, index
        .endif
        sta BANK
    .endrepeat
    lda mmc3_selected
    sta SELECT
.endmacro

.code

; For the NMI, after its last write to the PPU, since those can disturb the count. Clobbers: A
.proc bands_begin
    lda #0
    sta band
    lda first_wait
    enter_band
    rts
.endproc

.proc bands_irq
    irqs_at_most ::ART_EDGE_COUNT
    sta IRQ_OFF
    sta IRQ_ON
    sta kept_a
    stx kept_x
    inc band
    ldx band
    lda waits,x
    enter_band x
    lda kept_a
    ldx kept_x
    rti
.endproc

; For each band, the scanlines to count; loading the counter takes one more. Each IRQ is aimed at
; the end of its edge's second line, which leaves room for a count that runs a line short or long.
waits:
    last_irq .set -1            ; the count starts on the line before the picture
    .repeat ::ART_EDGE_COUNT, edge
        next_irq .set .ident(.sprintf("ART_EDGE%d", edge)) * 8 + 1
        .byte next_irq - last_irq - 1
        last_irq .set next_irq
    .endrepeat
    .byte NEVER

; Call it with rendering off. In: A = a screen's first bank, X = 1 if it has windows, or else 0.
; Clobbers: A, X, Y
.proc bands_load
    sta IRQ_OFF
    tay
    .repeat ::QUARTERS, quarter
        sty banks + quarter * BANDS
        iny
    .endrepeat
    .if ::ART_EDGE_COUNT
        txa
        beq done
        lda #ART_WINDOW_FIRST_BANK ; any cell's bank has the scenery
        .repeat ::QUARTERS, quarter
            sty banks + quarter * BANDS + LAST_BAND
            iny
            sta windows + quarter
        .endrepeat
        lda waits
        sta first_wait
        sta IRQ_ON
        cli
    .endif
done:
    rts
.endproc

; For next_frame, once the NMI has painted the windows and long before the PPU reaches them: so a
; cell's tiles and its palette appear together. Clobbers: X
.proc bands_publish
    .if ::ART_EDGE_COUNT
        .repeat ::QUARTERS, window
            ldx windows + window
            .repeat ::INNER_BANDS, inner
                stx banks + (QUARTERS - 1 - window) * BANDS + 1 + inner
                inx
            .endrepeat
        .endrepeat
    .endif
    rts
.endproc

.if ART_EDGE_COUNT

cell_units UNUSED, PAINT_UNITS, ART_WINDOW_COLUMNS, ART_WINDOW_ROWS

; In: A = a cell's bank, X = a window, Y = the cell's palette.
; Out: carry set if the queue is too full, and then nothing has changed. Clobbers: A, X, Y
.proc window_show
    pha
    lda #PAINT_UNITS
    jsr vram_has_room
    pla
    bcs done
    sta windows,x
    lda art_window_lefts,x
    sta cell_column
    lda #ART_WINDOW_TOP
    sta cell_row
    choose_cell , ART_WINDOW_COLUMNS, ART_WINDOW_ROWS
    tya
    tax
    jsr cell_paint
    clc
done:
    rts
.endproc

.endif
.endif
