; The ladder: who waits on each rung, the screen that shows them, and the crown at the top.
; progress.s saves how many rungs have been won.

.include "nes.inc"
.include "art.inc"
.include "flows.inc"
.include "ladder.inc"
.include "pad.inc"
.include "progress.inc"
.include "random.inc"
.include "rules.inc"
.include "screens.inc"
.include "sprites.inc"
.include "table.inc"

; Places in the pictures, in pixels.
FIRST_RUNG_Y = 208
RUNG_PITCH = 20
CLIMBER_X = 32
MEDAL_X = 58
POINTER_X = 12
POINTER_RIGHT = 1
TEXT_COLUMN = 12
TEXT_WIDTH = 18
FIRST_RIVAL_ROW = 7
WINNER_X = 116
WINNER_Y = 120

.enum Prize                     ; the cells of the picture "prizes"
    MEDAL
    CROWN
.endenum

.bss
rung:          .res 1           ; of the game at the table, from 1; or 0 if it is not the ladder's
selected_rung: .res 1
counter:       .res 1

.segment "MORECODE"

; Call it when a game has ended. The person has the first seat, and a tie is enough.
; Clobbers: A, X
.proc ladder_climb
    ldx seats
next_rival:
    lda scores_low
    cmp scores_low-1,x
    lda scores_high
    sbc scores_high-1,x
    bcc done
    dex
    bne next_rival
    lda rung
    cmp rungs_won
    bcc done
    sta rungs_won
done:
    rts
.endproc

; After a win on the ladder.
.proc ladder_go_on
    lda rung
    cmp #RUNGS
    bne ladder_enter
    jmp crown_enter
.endproc

; Selects the first rung that has not been won.
.proc ladder_enter
    set_screen Screen::LADDER, update, page_draw
    jsr progress_leave_game
    lda #TUNE_TITLE
    jsr theme_play
    load_screen art_ladder
    text_area TEXT_COLUMN, TEXT_WIDTH
    jsr add_climber
    ldx rungs_won
    cpx #RUNGS
    beq select
    inx
select:
    txa
.endproc
.assert * = select_rung, error, "ladder_enter falls through"

; The set-up becomes the rung's, with a deck for each seat. In: A = the rung.
.proc select_rung
    sta selected_rung
    asl
    asl
    tay
    lda tables - 4,y
    sta seats
    sta decks
    lda #Kind::PERSON
    sta seat_kinds
    .repeat ::MOST_SEATS - 1, rival
        lda tables - 3 + rival,y
        sta seat_kinds + 1 + rival
    .endrepeat
    open_page ladder_page
    jsr sprites_clear
    ldx selected_rung
    lda rung_ys - 1,x
    sta sprite_y
    ldy #POINTER_RIGHT
    add_sprite art_pointers, POINTER_X
    lda #TEXT_COLUMN * 8
    sta sprite_x
    ldx seats
    dex
    stx counter
next_face:
    ldx counter
    txa
    .repeat 5
        asl
    .endrepeat
    adc #FIRST_RIVAL_ROW * 8 - 32
    sta sprite_y
    jsr face_add
    dec counter
    bne next_face
    rts
.endproc

; The person stands on the next rung, and each one below has a medal.
.proc add_climber
    ldx rungs_won
    stx counter
    lda rung_ys,x
    sec
    sbc #12
    sta sprite_y
    ldy #0
    add_sprite art_faces, CLIMBER_X
next_medal:
    dec counter
    bmi done
    ldx counter
    lda rung_ys,x
    sta sprite_y
    ldy #Prize::MEDAL
    add_sprite art_prizes, MEDAL_X
    jmp next_medal
done:
    jmp sprites_keep
.endproc

.proc update
    lda pad_held
    jsr random_stir
    if_pressed PAD_B, leave
    if_pressed PAD_A | PAD_START, play
    jsr pad_step_down
    beq done
    eor #$FF                    ; with the carry, this subtracts it
    sec
    adc selected_rung
    beq done
    cmp #RUNGS + 1
    beq done
    jsr select_rung
    play_effect EFFECT_MOVE
done:
    rts
leave:
    jmp title_enter
play:
    ldx selected_rung
    dex
    cpx rungs_won
    bcc open
    beq open
    play_effect EFFECT_REFUSE
    rts
open:
    inx
    stx rung
    jmp title_start_game
.endproc

; Such as "RUNG 3 OF 8". In: A = the rung. Clobbers: A, X, Y
.proc ladder_print_rung
    pha
    print "RUNG "
    pla
    jsr text_add_number
    print {" OF ", '0' + RUNGS}
    rts
.endproc

.proc print_number
    lda selected_rung
    jmp ladder_print_rung
.endproc

.proc print_place
    lda selected_rung
    print_from places - 2
    rts
.endproc

.repeat MOST_SEATS - 1, rival
    .proc .ident(.sprintf("print_name%d", rival))
        ldx #rival + 1
        jmp print_name
    .endproc
    .proc .ident(.sprintf("print_kind%d", rival))
        ldx #rival + 1
        jmp print_kind
    .endproc
.endrepeat

; A rival's lines begin beside its face. In: X = a seat.
.macro beside_face routine
    cpx seats
    bcs done
    stx counter
    lda #4
    jsr text_pad
    ldx counter
    jsr routine
done:
    lda #TEXT_WIDTH
    jmp text_pad
.endmacro

.proc print_name
    beside_face seat_print_name
.endproc

.proc print_kind
    beside_face seat_print_kind
.endproc

; The advice is about the strongest rival, who sits last.
.repeat 2, half
    .proc .ident(.sprintf("print_advice%d", half))
        ldx seats
        lda seat_kinds-1,x
        asl
        print_from advice - 4 + 2 * half
        rts
    .endproc
.endrepeat

.proc print_state
    ldx selected_rung
    dex
    cpx rungs_won
    bcc won
    beq next
    print "WIN RUNG "
    ldx rungs_won
    inx
    txa
    jsr text_add_number
    print " FIRST"
    rts
won:
    print "WON! A: PLAY AGAIN"
    rts
next:
    print "A: PLAY TO CLIMB"
    rts
.endproc

.proc crown_enter
    open_menu Screen::CROWN, crown_page, title_enter, title_enter
    lda #TUNE_CROWN
    jsr theme_end_with
    load_screen art_crown
    text_area 2, 28
    ldy #Prize::CROWN
    add_sprite art_prizes, WINNER_X + 4, WINNER_Y - 4
    ldy #0
    add_sprite art_faces, WINNER_X, WINNER_Y
    jmp sprites_keep
.endproc

; Seats that are not in the game are left at level 1.
.macro rivals count, first, second, third
    .byte 1 + count, first, second, third
.endmacro

.rodata
tables:
    rivals 1, 1, 1, 1
    rivals 2, 1, 1, 1
    rivals 2, 1, 2, 1
    rivals 3, 1, 1, 2
    rivals 3, 1, 2, 2
    rivals 2, 2, 3, 1
    rivals 3, 2, 2, 3
    rivals 3, 3, 3, 3
.assert * - tables = 4 * RUNGS, error, "RUNGS is out of date"

places:
    string "THE GOBLIN GATE"
    string "THE MUDDY FORD"
    string "THE IMP BRIDGE"
    string "THE SMOKY CAVE"
    string "THE FIRE PIT"
    string "THE SNOW LINE"
    string "THE GLACIER"
    string "THE FROZEN PEAK"
advice:
    string "GOBLINS NEVER"
    string "SAVE UP FOR ICE."
    string "IMPS SAVE UP THEIR"
    string "PAIRS TO ICE."
    string "MAGES BURN WHAT"
    string "YOU SAVE TO ICE."

rung_ys:                        ; and the top's
    .repeat RUNGS, below
        .byte FIRST_RUNG_Y - RUNG_PITCH * below
    .endrepeat
    .byte 40

ladder_page:
    line  2, print_number
    line  4, print_place
    .repeat MOST_SEATS - 1, rival
        line FIRST_RIVAL_ROW + 4 * rival, .ident(.sprintf("print_name%d", rival))
        line FIRST_RIVAL_ROW + 4 * rival + 2, .ident(.sprintf("print_kind%d", rival))
    .endrepeat
    line 20, print_advice0
    line 22, print_advice1
    line 25, print_state
    line 27, "^: LOOK   B: BACK"
    end_page

crown_page:
    button 26, "THE END", title_enter
    line   19, "THE FROST MAGES BOW TO YOU."
    line   21, "THE DRAGONS FLY FREE, AND"
    line   23, "THEIR HOARD IS YOURS!"
    end_page
