; The console's registers.

.ifndef PPUCTRL

PPUCTRL   = $2000
PPUMASK   = $2001
PPUSTATUS = $2002
OAMADDR   = $2003
PPUSCROLL = $2005
PPUADDR   = $2006
PPUDATA   = $2007
PULSE1    = $4000               ; a channel's four: volume, sweep, period low, period high
PULSE2    = $4004
TRIANGLE  = $4008
NOISE     = $400C
DMC_FREQ  = $4010
OAMDMA    = $4014
APUSTATUS = $4015
JOYPAD1   = $4016
JOYPAD2   = $4017
APUFRAME  = $4017

CTRL_STEP_DOWN    = %00000100
CTRL_SPRITES_1000 = %00001000
CTRL_NMI          = %10000000
CTRL_NORMAL       = CTRL_NMI | CTRL_SPRITES_1000

MASK_SHOW_ALL     = %00011110
APUFRAME_NO_IRQ   = %01000000

BACKGROUND_TILES = $0000
SPRITE_TILES     = $1000
TILE_BYTES       = 16
NAMETABLE        = $2000
ROW              = 32           ; a tile is at NAMETABLE + row * ROW + column
ATTRIBUTES       = $23C0
PALETTE          = $3F00

; Puts an address in A (low) and X (high), as routines here take them.
.macro load_address address
    lda #<(address)
    ldx #>(address)
.endmacro

; Clobbers: A
.macro store_address address, pointer
    lda #<(address)
    sta pointer
    lda #>(address)
    sta pointer+1
.endmacro

.endif
