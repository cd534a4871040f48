; The MMC3's registers.

.include "settings.inc"

.globalzp mmc3_selected

SELECT     = $8000              ; which bank the next write to BANK sets
BANK       = $8001
MIRRORING  = $A000
SAVE_RAM   = $A001
IRQ_COUNT  = $C000
IRQ_RELOAD = $C001
IRQ_OFF    = $E000              ; also ends an IRQ
IRQ_ON     = $E001

; For SELECT. Every write there also says which half of the tiles has the four banks of 1 KB: with
; tile ROM it is the background's, and the sprites get the two of 2 KB.
LAYOUT     = TILE_ROM * $80
TILES_2KB  = LAYOUT | 0
TILES_1KB  = LAYOUT | 2
AT_8000    = LAYOUT | 6
AT_A000    = LAYOUT | 7

; For the main loop. An interrupt that switches tiles selects mmc3_selected again. Clobbers: A
.macro select_bank which
    lda #which
    .if ::TILE_ROM
        sta mmc3_selected
    .endif
    sta SELECT
.endmacro
