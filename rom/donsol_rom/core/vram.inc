; The queue of writes for the next vblank. See vram.s.

.global vram_column, vram_has_room, vram_queue, vram_row
.globalzp vram_address

; Costs are counted in units of the time that one byte takes.
VRAM_UNIT_CYCLES = 15
VRAM_ENTRY_UNITS = 3
VRAM_UNIT_LIMIT  = 104

; Sets vram_address. Clobbers: A
.macro vram_seek address
    lda #<(address)
    sta vram_address
    lda #>(address)
    sta vram_address+1
.endmacro
