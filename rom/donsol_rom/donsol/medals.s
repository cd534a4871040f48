; Works out a numbered dungeon's grade and medals from the figures in grades.s. Draws nothing.

.include "deck.inc"
.include "medals.inc"
.include "rules.inc"
.include "setup.inc"

.import dungeon_percents, dungeon_top_scores

.zeropage
medals_table: .res 2

.bss
dungeon_grade: .res 1           ; from 0, the gentlest
medal_goals:                    ; what the holder of each medal, from bronze, has to aim for
silver_score:  .res 1
gold_score:    .res 1
top_score:     .res 1

.segment "MORECODE"             ; the fixed bank is left to the music

; Points `medals_table` at a difficulty's figures. In: X = twice the difficulty. Clobbers: A
.macro choose_table tables
    lda tables,x
    sta medals_table
    lda tables+1,x
    sta medals_table+1
.endmacro

; In: A = a difficulty, Y = a dungeon's number. Out: dungeon_grade, medal_goals. Clobbers: A, X, Y
.proc medals_look_up
    asl
    tax
    dey
    choose_table dungeon_top_scores
    lda (medals_table),y
    sta top_score
    lsr
    lsr
    jsr below_top
    sta silver_score            ; three quarters
    lda top_score
    .repeat 3
        lsr
    .endrepeat
    jsr below_top
    sta gold_score              ; seven eighths

    choose_table dungeon_percents
    lda (medals_table),y
    ldx #<-1
next_grade:
    inx
    cmp least_percents,x
    bcc next_grade
    stx dungeon_grade
    rts
.endproc

; Out: A = top_score - A.
.proc below_top
    eor #$FF
    sec
    adc top_score
    rts
.endproc

; In: A = a score, medal_goals. Out: X = the Medal.
.proc medal_award
    ldx #Medal::NONE
    cmp #CARD_COUNT
    bcc done
    inx
    cmp silver_score
    bcc done
    inx
    cmp gold_score
    bcc done
    inx
done:
    rts
.endproc

; In: difficulty, dungeon. Out: Z set, and X = its door from 0, if the journey has it.
; Clobbers: A, X, Y
.proc journey_has_dungeon
    lda difficulty
    .assert FLOOR_SIZE = 5, error, "this multiplies by five"
    asl
    asl
    adc difficulty
    tax
    ldy #FLOOR_SIZE - 1
    lda dungeon
next_door:
    cmp journey_dungeons,x
    beq done
    inx
    dey
    bpl next_door
done:
    rts
.endproc

.rodata
; How often in 100 a dungeon of each grade is won, at least.
least_percents: .byte 70, 50, 30, 15, 0
.assert * - least_percents = GRADE_COUNT, error, "one for each grade"
