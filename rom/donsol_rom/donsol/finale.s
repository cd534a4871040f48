; The end of the journey, with a count of its medals.

.include "nes.inc"
.include "art.inc"
.include "bounds.inc"
.include "display.inc"
.include "fields.inc"
.include "medals.inc"
.include "pad.inc"
.include "page.inc"
.include "screens.inc"
.include "sound.inc"
.include "sprites.inc"
.include "text.inc"

.import journey_medals

TALLY_ROW = 22
TALLY_PITCH = 6                 ; in tiles, from one trophy and its count to the next
TALLY_COLUMN = 8                ; of the first trophy

.segment "MORECODE"             ; the fixed bank is left to the music

; In: journey_medals.
.proc finale_enter
    set_screen Screen::FINALE, update, page_draw
    lda #TUNE_DAWN
    jsr theme_play
    load_screen art_dawn
    .repeat 3, place
        ldy #Medal::GOLD - 1 - place
        add_sprite art_trophies, (TALLY_COLUMN + place * TALLY_PITCH) * 8 - 4, TALLY_ROW * 8 - 12
    .endrepeat
    text_area 2, 28
    open_page finale
    rts
.endproc

; A does nothing, so that one press too many skips nothing.
.proc update
    if_pressed PAD_START, credits
    rts
credits:
    jmp credits_enter
.endproc

.proc print_tally
    .repeat 3, place
        lda #TALLY_COLUMN + place * TALLY_PITCH
        jsr text_pad
        lda journey_medals + Medal::GOLD - place
        jsr text_add_number
    .endrepeat
    lda text_width
    jmp text_pad
.endproc

.proc print_verdict
    lda journey_medals + Medal::GOLD
    cmp #JOURNEY_SIZE
    beq all_gold
    jmp say_finale_more_gold
all_gold:
    jmp say_finale_all_gold
.endproc

.rodata
finale:
    line 17, say_finale_first
    line 19, say_finale_second
    line TALLY_ROW, print_tally
    line 25, print_verdict
    line 27, say_finale_hint
    end_page
