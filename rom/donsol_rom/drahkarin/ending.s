; The Death card, and then the ranking.

.include "nes.inc"
.include "art.inc"
.include "bounds.inc"
.include "deal_code.inc"
.include "display.inc"
.include "guide.inc"
.include "ladder.inc"
.include "pad.inc"
.include "page.inc"
.include "progress.inc"
.include "random.inc"
.include "rules.inc"
.include "screens.inc"
.include "sound.inc"
.include "sprites.inc"
.include "table.inc"
.include "text.inc"

DEATH_FRAMES = 220
WINNER_X = 24                   ; beside the first place
WINNER_Y = 104

.bss
frames_left: .res 1
ranks:       .res MOST_SEATS    ; for each seat: how many scored more
order:       .res MOST_SEATS    ; the seats, best first
seat:        .res 1

.code

.proc death_enter
    set_screen Screen::DEATH_CARD, update_death, page_draw
    lda #DEATH_FRAMES
    sta frames_left
    load_screen art_death
    text_area 2, 28
    open_page death_page
    rts
.endproc

.proc update_death
    if_pressed PAD_A | PAD_B | PAD_START, ranking_enter
    dec frames_left
    beq ranking_enter
    rts
.endproc

.proc ranking_enter
    set_screen Screen::RANKING, update_ranking, page_draw
    jsr rank_seats
    lda #TUNE_RANKING
    jsr theme_end_with
    load_screen art_ranking
    text_area 2, 28
    lda #WINNER_X
    sta sprite_x
    lda #WINNER_Y
    sta sprite_y
    ldx order
    jsr face_add
    jsr sprites_keep
    lda guide_step
    bne guided
    lda rung
    beq ordinary
    lda ranks
    bne fell
    open_page climbed_page
    rts
fell:
    open_page fell_page
    rts
guided:
    open_page guided_page
    rts
ordinary:
    open_page ranking_page
    rts
.endproc

.proc update_ranking
    lda pad_held
    jsr random_stir
    jmp page_update
.endproc

; Seats that tie share a rank, and are listed in their own order.
.proc rank_seats
    ldx seats
    dex
next_seat:
    stx seat
    lda #0
    sta ranks,x
    sta text_word               ; counts the seats that are listed before it
    ldy seats
    dey
next_rival:
    lda scores_low,x
    cmp scores_low,y
    lda scores_high,x
    sbc scores_high,y
    bcs not_behind
    inc ranks,x
    always bcc, listed_before
not_behind:
    bne compared
    lda scores_low,x
    cmp scores_low,y
    bne compared
    cpy seat
    bcs compared
listed_before:
    inc text_word
compared:
    dey
    bpl next_rival
    ldy text_word
    txa
    sta order,y
    dex
    bpl next_seat
    rts
.endproc

.repeat MOST_SEATS, place
    .proc .ident(.sprintf("print_place%d", place))
        ldy #place
        always bpl, print_place
    .endproc
.endrepeat

; In: Y = a line of the ranking.
.proc print_place
    cpy seats
    bcs done
    ldx order,y
    stx seat
    print "     "               ; clear of the winner's face
    ldx seat
    lda ranks,x
    print_from places
    ldx seat
    jsr seat_print_name
    lda #18
    jsr text_pad
    ldx seat
    jsr score_print
    print " PTS"
    lda #26
    jmp text_pad
done:
    rts
.endproc

.proc print_drawer
    ldx log_seats
    jsr seat_print_name
    print " DREW IT. THE GAME ENDS."
    rts
.endproc

.proc print_verdict
    ldx order+1
    lda ranks,x
    beq tie
    ldx order
    jsr seat_print_name
    ldx order
    jsr seat_is_you
    beq you
    print " WINS"
    rts
you:
    print " WIN!"
    rts
tie:
    print "THE WIN IS SHARED"
    rts
.endproc

.proc print_going_on
    lda rung
    cmp #RUNGS
    beq top
    print "CLIMB THE LADDER"
    rts
top:
    print "CLAIM THE HOARD"
    rts
.endproc

.proc new_deal
    jsr code_forget
    jmp title_start_game
.endproc

.rodata
death_page:
    line 25, print_drawer
    end_page

.macro end_ranking
    button 27, "TITLE", title_enter
    line   12, print_verdict
    .repeat MOST_SEATS, place
        line 14 + 2 * place, .ident(.sprintf("print_place%d", place))
    .endrepeat
    end_page
.endmacro

ranking_page:
    button 23, "PLAY A NEW DEAL", new_deal
    button 25, "PLAY THIS DEAL AGAIN", progress_begin_game
    end_ranking
climbed_page:
    button 25, print_going_on, ladder_go_on
    end_ranking
fell_page:
    button 23, "TRY THIS RUNG AGAIN", new_deal
    button 25, "SEE THE LADDER", ladder_enter
    end_ranking
guided_page:
    button 23, "CLIMB THE LADDER", ladder_enter
    button 25, "PLAY THIS GAME AGAIN", guide_enter
    end_ranking

places:
    string {STAR, " 1ST "}
    string "  2ND "
    string "  3RD "
    string "  4TH "
