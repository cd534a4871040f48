; The pile. Shuffling four decks takes longer than a frame, so it is done in parts.

.include "rules.inc"
.include "shuffle.inc"

PLACES_AT_ONCE = 32

.zeropage
pile_count: .res 1
unshuffled: .res 1
left_to_do: .res 1

.bss
pile: .res PILE_SIZE            ; the last of the first pile_count is drawn next

.code

; In: decks, deal_code. Clobbers: A, X, Y
.proc pile_new
    jsr random_seed
    lda decks
    asl
    asl
    .assert COPIES_A_DECK = 4, error, "this multiplies by four"
    tay
    ldx #0
next_set:
    lda #1
next_card:
    sta pile,x
    inx
    clc
    adc #1
    cmp #TYPES + 1
    bne next_card
    dey
    bne next_set
    stx pile_count
    stx unshuffled
    rts
.endproc

; Out: Z set once it is all shuffled. Clobbers: A, X, Y
.proc pile_shuffle_some
    lda #PLACES_AT_ONCE
    sta left_to_do
    ldx unshuffled
next_place:
    dex
    beq done
    shuffle_place pile
    dec left_to_do
    bne next_place
    stx unshuffled
    txa
done:
    rts
.endproc

; Slides Death in at a random place in the bottom half. Clobbers: A, X
.proc pile_bury_death
    lda pile_count
    lsr
    jsr random_up_to
    sta left_to_do
    ldx pile_count
    inc pile_count
make_room:
    lda pile-1,x
    sta pile,x
    dex
    cpx left_to_do
    bne make_room
    lda #DEATH
    sta pile,x
    rts
.endproc

; Death is among this many cards at the bottom, as anybody can work out. Out: A. Clobbers: X
.proc pile_death_zone
    ldx decks
    lda cards_of_decks,x
    sec
    .repeat ::OPENING_CARDS
        sbc seats
    .endrepeat
    lsr
    clc
    adc #1
    rts
.endproc

; Out: A = the top card. Clobbers: X
.proc pile_take
    dec pile_count
    ldx pile_count
    lda pile,x
    rts
.endproc

.rodata
cards_of_decks:
    .repeat MOST_DECKS + 1, count
        .byte count * COPIES_A_DECK * TYPES
    .endrepeat
