; A lamp: the screen is one colour, and each press of A steps to the next.

PPUCTRL   = $2000
PPUMASK   = $2001
PPUSTATUS = $2002
PPUADDR   = $2006
PPUDATA   = $2007
JOYPAD1   = $4016

FIRST_COLOUR = $21
LAST_COLOUR  = $2C

.segment "HEADER"
    .byte "NES", $1A, 1, 1

.segment "VECTORS"
    .addr nmi, reset, reset

.zeropage
colour:   .res 1
was_down: .res 1

.code

.proc reset
    sei
    ldx #$FF
    txs
    inx
    stx PPUCTRL
    stx PPUMASK
    stx was_down
    lda #FIRST_COLOUR
    sta colour
    bit PPUSTATUS
:   bit PPUSTATUS               ; the PPU takes two vblanks to warm up
    bpl :-
:   bit PPUSTATUS
    bpl :-
    lda #$80
    sta PPUCTRL
forever:
    jmp forever
.endproc

.proc nmi
    lda #1
    sta JOYPAD1
    lsr
    sta JOYPAD1
    lda JOYPAD1                 ; the first button is A
    and #1
    cmp was_down
    sta was_down
    beq show
    bcc show
    lda colour
    jsr next_colour
    sta colour
show:
    lda #$3F
    sta PPUADDR
    ldx #0
    stx PPUADDR
    lda colour
    sta PPUDATA
    stx PPUADDR
    stx PPUADDR
    rti
.endproc

; In: A = a colour. Out: A = the next.
.proc next_colour
    cmp #LAST_COLOUR
    bcs wrap
    adc #1
    rts
wrap:
    lda #FIRST_COLOUR
    rts
.endproc
