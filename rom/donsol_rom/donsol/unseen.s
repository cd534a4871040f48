; The list of the cards that are still in the deck, in place of the room's text.

.include "nes.inc"
.include "bounds.inc"
.include "deck.inc"
.include "fields.inc"
.include "page.inc"
.include "room.inc"
.include "text.inc"

.export unseen_open

RANKS = 13

.zeropage
rank: .res 1

.bss
in_deck: .res CARD_COUNT

.segment "MORECODE"             ; the fixed bank is left to the music

; Clobbers: A, X, Y
.proc unseen_open
    ldx #CARD_COUNT - 1
    lda #0
clear:
    sta in_deck,x
    dex
    bpl clear
    ldy deck_count
    beq marked
next_card:
    ldx deck-1,y
    inc in_deck,x
    dey
    bne next_card
marked:
    open_page unseen_page
    rts
.endproc

; In: A = the row.
.proc print_suit
    sec
    sbc #NAME_ROW
    lsr
    tax
    ldy first_cards,x
    lda suit_signs,x
    jsr text_add_character
    lda #0
    sta rank
next_rank:
    lda #' '
    jsr text_add_character
    lda #'.'
    ldx in_deck,y
    beq add
    ldx rank
    lda rank_signs,x
add:
    jsr text_add_character
    iny
    inc rank
    lda rank
    cmp #RANKS
    bne next_rank
    rts
.endproc

.proc print_totals
    lda in_deck + FIRST_DONSOL
    clc
    adc in_deck + FIRST_DONSOL + 1
    sta said_total
    jmp say_room_deck
.endproc

.rodata
unseen_page:
    .repeat 4, suit
        line NAME_ROW + 2 * suit, print_suit
    .endrepeat
    line SHIELD_ROW, print_totals
    end_page

first_cards: .byte 0, RANKS, 2 * RANKS, 3 * RANKS
suit_signs: .byte HEART, DIAMOND, SPADE, CLUB
rank_signs: .byte "23456789", TEN, "JQKA"
