; The table's sentences: what the last moves did, and what the selected one would do.

.include "nes.inc"
.include "guide.inc"
.include "rules.inc"
.include "screens.inc"
.include "table.inc"
.include "text.inc"

; As a number, so that the cartridge still builds with a repainted font that lacks it.
APOSTROPHE = 39

.bss
age: .res 1                     ; of the move that is being printed

.segment "MORECODE"
text_fits NEWS_WIDTH

; Four seats leave room for only one move. For a person, that is the newest that was an ice or
; burned one of their cards, if there is one. Out: X = a move of the log. Clobbers: A
.proc news_headline
    lda seats
    cmp #MOST_SEATS
    bne newest
    lda log_events
    cmp #Event::DREW_DEATH
    beq newest
    ldx turn
    lda seat_kinds,x
    bne newest
    tax
next_move:
    lda log_events,x
    cmp #Event::ICED
    beq done
    cmp #Event::PLAYED
    bne harmless
    lda log_details_low,x
    cmp turn
    beq done
harmless:
    inx
    cpx #LOG_SIZE
    bne next_move
newest:
    ldx #0
done:
    rts
.endproc

; Before the first move, the lines of the log give the goal.
; In: X = a move of the log. Clobbers: A, X, Y
.proc news_print
    stx age
    lda log_events
    cmp #NO_EVENT
    bne under_way
    txa
    print_from goal
done:
    rts
under_way:
    lda log_events,x
    cmp #NO_EVENT
    beq done
    lda log_seats,x
    tax
    jsr seat_print_name
    ldx age
    lda log_events,x
    print_from verbs
    ldx age
    lda log_events,x
    beq drew
    cmp #Event::ICED
    bcc print_play
    bne done
    lda log_cards,x
    jsr text_add_number
    ldy age
    lda log_details_low,y
    ldx log_details_high,y
    jmp print_points
drew:
    lda log_cards,x
    cmp #8
    beq vowel
    cmp #11
    bne card
vowel:
    print "N"
card:
    print " "
    ldx age
    lda log_cards,x
    jmp text_add_number
.endproc

; In: X = age.
.proc print_play
    lda log_details_low,x
    cmp log_seats,x
    bne rival
    print "A PAIR"
    jmp score
rival:
    tax
    jsr seat_is_you
    php
    jsr seat_print_name
    plp
    bne named
    print "R "
    jmp card
named:
    print {APOSTROPHE, "S "}
card:
    ldx age
    lda log_cards,x
    jsr text_add_number
score:
    ldx age
    lda log_cards,x
    ldx #0
.endproc
.assert * = print_points, error, "print_play falls through"

; In: A, X = the points.
.proc print_points
    sta text_word
    stx text_word+1
    print " FOR "
    jsr text_add_word
    lda text_length
    cmp #NEWS_WIDTH - 3
    bcs done                    ; two long names leave no room
    print " PTS"
done:
    rts
.endproc

; The line above the menu. With four seats it has the news too, until the person presses
; something. Clobbers: A, X, Y
.proc news_print_help
    jsr guide_is_speaking
    bcc unguided
    jmp guide_print_help
unguided:
    lda seats
    cmp #MOST_SEATS
    bne help
    lda action
    ora refusal
    bne help
    lda log_events
    cmp #NO_EVENT
    beq help
    jsr news_headline
    jmp news_print
help:
    lda screen
    cmp #Screen::PLAYING
    bne over
    ldx turn
    lda seat_kinds,x
    beq print_selection
    jsr seat_print_name
    print " IS THINKING..."
    rts
over:
    print "THAT ENDS THE GAME"
    rts
.endproc

; What the selected move would do, or why it is not allowed.
.proc print_selection
    lda action
    sta move_action
    lda cursor
    sta move_card
    jsr rules_judge
    tax
    beq print_turn
    pha
    print_from outcomes - 2
    pla
    cmp #Event::REFUSED_NO_COPY
    beq name
    cmp #Event::SKIPPED
    bcs done
name:
    pha
    lda cursor
    jsr text_add_number
    pla
    cmp #Event::ICED
    beq done
    bcs lone
    print "S"
    rts
lone:
    print " TO BURN"
done:
    rts
.endproc

.proc print_turn
    jsr pile_death_zone
    cmp pile_count
    bcc safe
    print "THE DEATH CARD ENDS THE GAME"
    rts
safe:
    ldx turn
    jsr seat_is_you
    php
    jsr seat_print_name
    plp
    beq you
    print {APOSTROPHE, "S"}
    jmp rest
you:
    print "R"
rest:
    print " TURN. < > PICKS A CARD"
    rts
.endproc

.rodata
goal:                           ; the lower line first
    string "DEATH IS DRAWN, AND YOU WIN."
    string "HAVE THE MOST POINTS WHEN"
verbs:
    string " DREW A"
    string " BURNED "
    string " ICED EVERY "
    string " SKIPPED"
    string " DREW DEATH"
outcomes:                       ; by Event, from PLAYED on
    string "BURNS A PAIR OF "
    string "DESTROYS EVERY "
    string "ENDS YOUR TURN WITH NO MOVE"
    string ""
    string "ROW IS FULL: PLAY, ICE OR SKIP"
    string "YOU HOLD NO CARDS: DRAW ONE"
    string "NO OTHER "
    string "NEEDS THREE ALIKE IN YOUR ROW"
    string "ALL SKIPPED, SO YOU MUST MOVE"
