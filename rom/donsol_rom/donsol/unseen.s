; The list of the cards that are still in the deck, in place of the room's text.

.include "nes.inc"
.include "bounds.inc"
.include "deck.inc"
.include "page.inc"
.include "text.inc"

.export unseen_open

RANKS = 13
FIRST_DONSOL = 4 * RANKS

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

.repeat 4, suit
    .proc .ident(.sprintf("print_suit%d", suit))
        lda suit_signs + suit
        ldy #suit * RANKS
        always bpl, print_suit
    .endproc
.endrepeat

; In: A = its sign, Y = its first card.
.proc print_suit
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
    print "UNSEEN "
    lda deck_count
    jsr text_add_number
    print " - DONSOLS "
    lda in_deck + FIRST_DONSOL
    clc
    adc in_deck + FIRST_DONSOL + 1
    jmp text_add_number
.endproc

.rodata
unseen_page:
    line 20, print_suit0
    line 21, print_suit1
    line 22, print_suit2
    line 23, print_suit3
    line 24, ""
    line 26, print_totals
    end_page

suit_signs: .byte HEART, DIAMOND, SPADE, CLUB
rank_signs: .byte "23456789", TEN, "JQKA"
