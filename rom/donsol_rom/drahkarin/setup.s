; The set-up of a game, and the entry of a code.

.include "nes.inc"
.include "art.inc"
.include "bounds.inc"
.include "flows.inc"
.include "pad.inc"
.include "progress.inc"
.include "rules.inc"
.include "screens.inc"
.include "sound_test.inc"
.include "table.inc"

FEWEST = 2                      ; seats or decks; each goes through three values
FIRST_SEAT_ITEM = 1
CODE_ROW = 19

.code

.proc setup_enter
    load_page_screen
.endproc
.assert * = show_setup, error, "setup_enter falls through"

.proc show_setup
    open_flow update_setup, Screen::SETUP, setup, title_start_game, title_enter
    rts
.endproc

.proc update_setup
    if_pressed PAD_SELECT, sounds
    jmp flow_menu
sounds:
    open_sound_test Screen::SOUND_TEST, title_enter
    rts
.endproc

.proc type_code
    open_code_entry Screen::CODE_ENTRY, code_page, CODE_ROW, title_start_game, show_setup
    rts
.endproc

; The decks follow the seats, until they are changed themselves.
.proc change_seats
    clc
    adc seats
    jsr wrap_count
    sta seats
    sta decks
    jmp progress_note_setup
.endproc

.proc change_decks
    clc
    adc decks
    jsr wrap_count
    sta decks
    jmp progress_note_setup
.endproc

.proc wrap_count
    tax
    lda wrapped + 1 - FEWEST,x
    clc
    adc #FEWEST
    rts
.endproc

.proc change_kind
    ldy page_item
    dey
    .assert FIRST_SEAT_ITEM = 1, error, "DEY makes it the seat"
    cpy seats
    bcs done
    adc seat_kinds,y
    and #Kind::COUNT - 1
    sta seat_kinds,y
    jmp progress_note_setup
done:
    rts
.endproc

.proc print_seats
    lda seats
    jsr text_add_number
    print " SEATS"
    rts
.endproc

.proc print_decks
    lda decks
    jsr text_add_number
    print " DECKS"
    rts
.endproc

.repeat MOST_SEATS, seat
    .proc .ident(.sprintf("print_seat%d", seat))
        ldx #seat
        always bpl, print_seat
    .endproc
.endrepeat

.proc print_seat
    cpx seats
    bcs unused
    jmp seat_print
unused:
    print "EMPTY SEAT"
    rts
.endproc

.proc print_code
    jsr code_is_given
    beq none
    jmp code_print
none:
    print "TYPE A DEAL CODE"
    rts
.endproc

.rodata
wrapped: .byte 2, 0, 1, 2, 0    ; -1 to 3, brought into 0 to 2

setup:
    choice 7, print_seats, change_seats
    .repeat MOST_SEATS, seat
        choice 9 + 2 * seat, .ident(.sprintf("print_seat%d", seat)), change_kind
    .endrepeat
    choice 17, print_decks, change_decks
    button CODE_ROW, print_code, type_code
    choice 21, theme_print_switch, progress_switch_music
    line    4, "- SET-UP -"
    line   24, "SELECT: SOUND TEST"
    line   26, "START: PLAY   B: BACK"
    end_page

code_page:
    line CODE_ROW, code_print
    line 17, ""
    line 21, ""
    line 24, "A: KEEP CODE   B: CANCEL"
    line 26, "START: PLAY THIS DEAL"
    end_page
