; The computer players.

.include "rules.inc"

; What level 3 takes a draw to be worth, before and after Death may be the next card.
SAFE_DRAW = 22
LATE_DRAW = 12
SAFE_WEIGHTS = 0
LATE_WEIGHTS = 12

.zeropage
best_action: .res 1             ; DRAW until something scores
best_card:   .res 1
best_points: .res 2
weights_row: .res 1             ; SAFE_WEIGHTS or LATE_WEIGHTS
most_held:   .res 1             ; by one rival
worth:       .res 2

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
    bcs level_3
    lda #Action::PLAY           ; first, because at equal points it is the higher card
    jsr try_every_card
    lda #Action::ICE
    jsr try_every_card
    jmp take_best

level_3:
    jsr weigh_every_move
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

; Level 3 multiplies a move's points by how urgent it is, and makes the one that is worth the most.
; It goes up from the lowest card and keeps the later of two equal moves.
.proc weigh_every_move
    jsr pile_death_zone
    cmp pile_count
    ldx #SAFE_DRAW
    ldy #SAFE_WEIGHTS
    bcc phase_known
    ldx #LATE_DRAW
    ldy #LATE_WEIGHTS
phase_known:
    sty weights_row
    stx best_points
    lda #Action::DRAW
    sta move_action
    jsr rules_judge
    bcc may_draw
    lda #0
    sta best_points
may_draw:
    lda #1
    sta move_card
next_card:
    jsr weigh_card
    inc move_card
    lda move_card
    cmp #TYPES + 1
    bne next_card
    rts
.endproc

; Its move is an ice if there are enough of it, and otherwise a play. In: move_card.
.proc weigh_card
    lda move_card
    jsr rules_own_index
    ldy #Action::PLAY
    lda held,x
    cmp #ICE_NEEDS
    bcc judge
    ldy #Action::ICE
    lda #ICE_NEEDS
judge:
    sty move_action
    pha
    jsr rules_judge
    pla
    bcs done
    jsr find_weight
    jsr multiply_points
    lda worth
    cmp best_points
    lda worth+1
    sbc best_points+1
    bcc done
    lda worth
    sta best_points
    lda worth+1
    sta best_points+1
    lda move_action
    sta best_action
    lda move_card
    sta best_card
done:
    rts
.endproc

; In: A = the seat's own copies of move_card, from 1 to 3. Out: X = the weight.
.proc find_weight
    asl
    asl
    adc weights_row
    pha
    lda #0
    sta most_held
    ldy #MOST_SEATS - 1
next_rival:
    cpy turn
    beq compared
    lda seat_offsets,y
    ora move_card
    tax
    lda held,x
    cmp #ICE_NEEDS
    bcc capped
    lda #ICE_NEEDS
capped:
    cmp most_held
    bcc compared
    sta most_held
compared:
    dey
    bpl next_rival
    pla
    ora most_held
    tay
    ldx weights-4,y
    rts
.endproc

; Out: worth = points × X.
.proc multiply_points
    lda #0
    sta worth
    sta worth+1
next_time:
    dex
    bmi done
    clc
    lda worth
    adc points
    sta worth
    lda worth+1
    adc points+1
    sta worth+1
    jmp next_time
done:
    rts
.endproc

.rodata
; A row for one, two, and three or more copies of its own. The columns are for the most that one
; rival holds: none, one, two, and three or more.
weights:
    .byte 0, 4, 2, 12
    .byte 1, 3, 1, 12
    .byte 0, 8, 8, 8            ; while no rival can spoil them, three of a kind may yet be four
.assert * - weights = LATE_WEIGHTS, error, "the second table starts there"
    .byte 0, 4, 2, 12
    .byte 1, 3, 1, 12
    .byte 4, 8, 8, 8
