; The computer players.

.include "rules.inc"

.zeropage
best_action: .res 1             ; DRAW until something scores
best_card:   .res 1
best_points: .res 2

.code

; For the seat to move. Out: move_action, move_card. Clobbers: A, X, Y
.proc computer_choose
    lda #0
    .assert Action::DRAW = 0, error, "it is the move when nothing scores"
    sta best_action
    sta best_card
    sta best_points
    sta best_points+1
    ldx turn
    lda seat_kinds,x
    cmp #Kind::LEVEL_2
    beq level_2
    lda #Action::PLAY           ; first, because at equal points it is the higher card
    jsr try_every_card
    lda #Action::ICE
    jsr try_every_card
    jmp take_best

level_2:
    lda #Action::ICE
    jsr try_every_card
    lda best_action
    bne take_best
    lda #Action::PLAY
    sta move_action
    lda #TYPES
    sta move_card
next_single:
    lda move_card
    jsr rules_own_index
    lda held,x
    cmp #1
    bne skip
    jsr rules_judge
    bcc done
skip:
    dec move_card
    bne next_single
    dec move_action
    jsr rules_judge
    bcc done
    lda #Action::PLAY
    jsr try_every_card
take_best:
    lda best_action
    sta move_action
    lda best_card
    sta move_card
done:
    rts
.endproc

; From the highest card down, keeping a move only if it scores more. In: A = the action.
.proc try_every_card
    sta move_action
    lda #TYPES
    sta move_card
next_card:
    jsr rules_judge
    lda best_points
    cmp points
    lda best_points+1
    sbc points+1
    bcs no_better
    lda points
    sta best_points
    lda points+1
    sta best_points+1
    lda move_action
    sta best_action
    lda move_card
    sta best_card
no_better:
    dec move_card
    bne next_card
    rts
.endproc
