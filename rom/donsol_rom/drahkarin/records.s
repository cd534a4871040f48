; The people's records against the computers, and the screen that shows them.

.include "nes.inc"
.include "art.inc"
.include "flows.inc"
.include "ladder.inc"
.include "progress.inc"
.include "rules.inc"
.include "screens.inc"
.include "table.inc"

MOST_GAMES = 9999

.bss
value:      .res 2              ; the people's best score, or an ice's points
toughest:   .res 1              ; the highest Kind at the table
has_person: .res 1

.code

; For the newest move in the log. Clobbers: A, X, Y
.proc records_add_move
    lda log_events
    cmp #Event::DREW_DEATH
    beq add_game
    cmp #Event::ICED
    bne done
    ldx log_seats
    lda seat_kinds,x
    bne done
    lda log_details_low
    sta value
    lda log_details_high
    sta value+1
    ldx #<(best_ice - games_played)
    jmp raise
done:
    rts
.endproc

; It counts against the highest level that was in it, and is won if no computer beat every person.
.proc add_game
    jsr survey_seats
    lda has_person
    beq done
    ldx #<(best_score - games_played)
    jsr raise
    lda toughest
    beq done
    asl
    tax
    dex
    dex
    jsr count
    ldy seats
next_seat:
    dey
    bmi won
    lda value
    cmp scores_low,y
    lda value+1
    sbc scores_high,y
    bcs next_seat
done:
    rts
won:
    txa
    clc
    adc #<(games_won - games_played)
    tax
    jmp count
.endproc

; Out: value, toughest, has_person.
.proc survey_seats
    lda #0
    sta value
    sta value+1
    sta toughest
    sta has_person
    ldx seats
next_seat:
    dex
    bmi done
    lda seat_kinds,x
    beq person
    cmp toughest
    bcc next_seat
    sta toughest
    jmp next_seat
person:
    inc has_person
    lda scores_low,x
    cmp value
    lda scores_high,x
    sbc value+1
    bcc next_seat
    lda scores_low,x
    sta value
    lda scores_high,x
    sta value+1
    jmp next_seat
done:
    rts
.endproc

; Raises a record to `value`. In: X = its offset from games_played.
.proc raise
    lda value
    cmp games_played,x
    lda value+1
    sbc games_played+1,x
    bcc done
    lda value
    sta games_played,x
    lda value+1
    sta games_played+1,x
done:
    rts
.endproc

; In: X = a count's offset from games_played. Clobbers: A
.proc count
    lda games_played,x
    cmp #<MOST_GAMES
    lda games_played+1,x
    sbc #>MOST_GAMES
    bcs done
    inc games_played,x
    bne done
    inc games_played+1,x
done:
    rts
.endproc

.proc records_enter
    load_page_screen
.endproc
.assert * = show_records, error, "records_enter falls through"

.proc show_records
    open_menu Screen::RECORDS, records, title_enter, title_enter
    rts
.endproc

.proc ask_to_erase
    open_menu Screen::ERASE, erase_page, show_records, show_records
    rts
.endproc

.proc erase
    jsr progress_erase
    jsr progress_leave_game
    jmp show_records
.endproc

; Clobbers: A, X, Y
.macro print_word address
    lda address
    sta text_word
    lda address+1
    sta text_word+1
    jsr text_add_word
.endmacro

.repeat LEVELS, level
    .proc .ident(.sprintf("print_level%d", level))
        lda #level
        print_from rivals
        print_word games_won + 2 * level
        print " OF "
        print_word games_played + 2 * level
        rts
    .endproc
.endrepeat

.proc print_ladder
    print "LADDER: "
    lda rungs_won
    jsr text_add_number
    print {" OF ", '0' + RUNGS, " RUNGS"}
    rts
.endproc

.proc print_best_score
    print "BEST SCORE: "
    print_word best_score
    rts
.endproc

.proc print_best_ice
    print "BEST ICE: "
    print_word best_ice
    rts
.endproc

.rodata
rivals:
    string "GOBLINS: WON "
    string "IMPS: WON "
    string "MAGES: WON "

records:
    button 24, "BACK", title_enter
    button 26, "ERASE SAVE", ask_to_erase
    line    4, "- RECORDS -"
    line    7, print_ladder
    .repeat LEVELS, level
        line 10 + 2 * level, .ident(.sprintf("print_level%d", level))
    .endrepeat
    line   17, print_best_score
    line   19, print_best_ice
    line   22, ""
    end_page

erase_page:
    button 24, "NO, KEEP", show_records
    button 26, "YES, ERASE", erase
    line   22, "ERASE THESE AND YOUR GAME"
    end_page
