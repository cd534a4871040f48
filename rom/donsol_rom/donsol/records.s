; The score, the counts of wins and losses, and the best result in each numbered dungeon. All are
; worked out from the saved game, and draw nothing.

.include "deck.inc"
.include "progress.inc"
.include "save.inc"

.importzp DUNGEON_COUNT
.assert MAP_SIZE = DUNGEON_COUNT, lderror, "the map has a place for each dungeon"

HIGHEST_SCORE = 254             ; the map keeps one more; only changed rules could reach it
HIGHEST_COUNT = 9999

.bss
score:       .res 1             ; of the game that has just ended
best_before: .res 1             ; in its dungeon, or else on its difficulty
map_results: .res MAP_SIZE      ; of one difficulty: 0, or one more than the best score

.code

; In: the saved game is over. Clobbers: A, X, Y
.proc records_add_game
    jsr work_out_score
    ldx saved_difficulty
    ldy best_scores,x
    sty best_before
    cmp best_before
    bcc count
    sta best_scores,x
count:
    lda saved_hp
    beq records_add_loss
    lda #0
    jsr count_one
    lda #<(streaks - wins)
    jsr count_one
    lda best_streaks - (streaks - wins),x
    cmp wins,x
    lda best_streaks + 1 - (streaks - wins),x
    sbc wins+1,x
    bcs done
    lda #<(best_streaks - wins) ; it was equal until now
    jmp count_one
done:
    rts
.endproc

; Clobbers: A, X
.proc records_add_loss
    lda #<(losses - wins)
    jsr count_one
    lda #0
    sta streaks - (losses - wins),x
    sta streaks + 1 - (losses - wins),x
    rts
.endproc

; In: A = the offset of a table of counts from `wins`. Out: X = that of the count.
.proc count_one
    clc
    adc saved_difficulty
    adc saved_difficulty
    tax
    lda wins,x
    cmp #<HIGHEST_COUNT
    lda wins+1,x
    sbc #>HIGHEST_COUNT
    bcs done
    inc wins,x
    bne done
    inc wins+1,x
done:
    rts
.endproc

; Out: A = score. Clobbers: X
.proc work_out_score
    lda saved_xp
    ldx saved_hp
    beq done
    clc
    adc win_bonus
next_hp:
    adc #POINTS_AN_HP
    bcs too_high
    cmp #HIGHEST_SCORE
    bcs too_high
    dex
    bne next_hp
done:
    sta score
    rts
too_high:
    lda #HIGHEST_SCORE
    jmp done
.endproc

; The map is a part of its own, written a frame after the game's end. Doing this again changes
; nothing in it. In: the saved game is over. Clobbers: A, X, Y
.proc records_mark_map
    lda saved_dungeon
    beq done
    lda saved_difficulty
    jsr records_load_map
    jsr work_out_score
    ldx saved_dungeon
    ldy map_results-1,x
    beq first_time
    dey
first_time:
    sty best_before
    cmp map_results-1,x
    bcc done
    adc #0                      ; the carry is set
    sta map_results-1,x
    lda saved_difficulty
    adc #FIRST_MAP_PART
    with_part save_write, map_results, ::MAP_SIZE, ::SAVE_VERSION
done:
    rts
.endproc

; In: A = a difficulty. Out: map_results. Clobbers: A, X, Y
.proc records_load_map
    clc
    adc #FIRST_MAP_PART
    with_part save_read, map_results, ::MAP_SIZE, ::SAVE_VERSION
    bcc done
    ldx #MAP_SIZE - 1
    lda #0
clear:
    sta map_results,x
    dex
    bpl clear
done:
    rts
.endproc
