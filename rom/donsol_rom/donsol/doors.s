; Draws a page of doors with their numbers, grades and medals, and tells of the selected one.
; map.s and journey.s fill in which dungeon each door leads to.

.include "nes.inc"
.include "art.inc"
.include "bounds.inc"
.include "cells.inc"
.include "deal_code.inc"
.include "deck.inc"
.include "doors.inc"
.include "fields.inc"
.include "medals.inc"
.include "pad.inc"
.include "page.inc"
.include "progress.inc"
.include "rules.inc"
.include "screens.inc"
.include "setup.inc"
.include "sound.inc"
.include "sprites.inc"
.include "text.inc"
.include "vram.inc"

CAPTION_ROW = 23
CAPTION_LINES = 2
NOWHERE = $FF
text_needs "DOORS", "MEDALS", Medal::GOLD

; The cells of the pictures "doors" and "gates". Then come the same again, selected.
.enum Door
    SEALED
    FALLEN
    CLEARED
    COUNT
.endenum

.assert ART_GATES_COLUMNS = ART_DOORS_COLUMNS && ART_GATES_ROWS = ART_DOORS_ROWS, error, "one size"
cell_units DOOR_DRAW, DOOR_PAINT, ART_DOORS_COLUMNS, ART_DOORS_ROWS
DOOR_UNITS = DOOR_DRAW + DOOR_PAINT

.zeropage
results: .res 2

.bss
door_difficulties: .res DOOR_COUNT
door_numbers:      .res DOOR_COUNT  ; of their dungeons
door_labels:       .res DOOR_COUNT  ; the numbers that they show
door_results:      .res DOOR_COUNT  ; 0, or one more than the best score
door_selected:     .res 1
shown:             .res 1           ; the door that is drawn as selected, or NOWHERE
next_door:         .res 1           ; the first that is still to be drawn
door:              .res 1           ; the one that a loop has reached
count:             .res 1

.segment "MORECODE"             ; the fixed bank is left to the music

; Call it when the doors have been filled in. Clobbers: A, X, Y
.proc doors_open
    lda #0
    sta next_door
    lda #NOWHERE
    sta shown
    open_page doors_page
    jmp sprites_clear
.endproc

; In: X = a door. Out: X = its Medal, A = its best score, and what medals_look_up gives.
; Clobbers: Y
.proc door_medal
    lda door_results,x
    pha
    lda door_difficulties,x
    ldy door_numbers,x
    jsr medals_look_up
    pla
    beq award
    sec
    sbc #1
award:
    jmp medal_award
.endproc

; In: A, X = a list of results, Y = its length. Out: Y = the first not cleared, or else the last.
.proc doors_first_uncleared
    sta results
    stx results+1
    dey
    sty count
    ldy #<-1
next_result:
    iny
    cpy count
    beq done
    lda (results),y
    cmp #CARD_COUNT + 1
    bcs next_result
done:
    rts
.endproc

; Follows the arrows, and goes round at the ends.
; In: X = a place among Y doors. Out: A = the new place. Clobbers: X, Y
.proc doors_step
    stx door
    sty count
    jsr pad_repeat
    jsr pad_step_across
    bne move
    jsr pad_step_down
    beq stay
    asl
    lda #DOORS_A_FLOOR
    bcc move
    lda #<-DOORS_A_FLOOR
move:
    ldx #EFFECT_MOVE
    stx sound_effect
stay:
    clc
    adc door
    bpl not_before
    clc
    adc count
not_before:
    cmp count
    bcc done
    sbc count
done:
    rts
.endproc

; Out: Z set if the saved game is under way behind the selected door. Clobbers: A, X
.proc door_is_under_way
    ldx door_selected
    jsr progress_is_under_way
    lda #1
    bcc done
    lda door_numbers,x
    cmp saved_dungeon
    bne done
    lda door_difficulties,x
    cmp saved_difficulty
done:
    rts
.endproc

; Begins a game behind the selected door.
.proc doors_enter
    jsr code_forget
    ldx door_selected
    lda door_difficulties,x
    sta difficulty
    lda door_numbers,x
    sta dungeon
    jmp title_start_game
.endproc

; The selection comes first, so that it keeps up with the pad while the rest is still being drawn.
; Clobbers: A, X, Y
.proc doors_draw
    lda door_selected
    cmp shown
    beq draw_text
    lda #2 * DOOR_UNITS
    jsr vram_has_room
    bcs done
    ldx shown
    bmi new_selection
    jsr draw_door
new_selection:
    ldx door_selected
    stx shown
    jsr draw_door
    lda #CAPTION_LINES
    jsr page_redraw
draw_text:
    text_area DOORS_COLUMN, DOORS_A_FLOOR * DOOR_PITCH
    jsr page_draw
next:
    lda #DOOR_UNITS
    jsr vram_has_room
    bcs done
    ldx next_door
    cpx #DOOR_COUNT
    beq done
    jsr draw_door
    jsr add_medal
    inc next_door
    jmp next
done:
    rts
.endproc

; It hangs beside next_door.
.proc add_medal
    ldx next_door
    lda door_columns,x
    asl
    asl
    asl
    adc #ART_DOORS_COLUMNS * 8
    sta sprite_x
    lda door_rows,x
    asl
    asl
    asl
    sta sprite_y
    jsr door_medal
    txa
    beq done
    tay
    dey
    add_sprite art_medals
done:
    rts
.endproc

; In: X = a door.
.proc draw_door
    lda door_columns,x
    sta cell_column
    lda door_rows,x
    sta cell_row
    lda #Door::SEALED
    ldy door_results,x
    beq selection
    cpy #CARD_COUNT + 1
    .assert Door::CLEARED = Door::FALLEN + 1, error, "the carry chooses"
    adc #Door::FALLEN
selection:
    cpx door_selected
    bne chosen
    adc #Door::COUNT - 1        ; the carry is set
chosen:
    tax
    tay
    lda screen
    cmp #Screen::JOURNEY
    beq gate
    choose_cell art_doors, ART_DOORS_COLUMNS, ART_DOORS_ROWS
    lda art_doors_palettes,x
    always bpl, draw
gate:
    choose_cell art_gates, ART_GATES_COLUMNS, ART_GATES_ROWS
    lda art_gates_palettes,x
draw:
    pha
    jsr cell_draw
    pla
    tax
    jmp cell_paint
.endproc

; In: A = a row under some doors. Out: `door` = the first of them.
.proc find_floor
    sec
    sbc #DOORS_ROW
    .assert DOOR_PITCH = 4 && DOORS_A_FLOOR = 5, error, "this divides by 4 and multiplies by 5"
    and #<~3
    sta door
    lsr
    lsr
    adc door
    sta door
    rts
.endproc

; Two digits stand in the middle of a door's four columns, and 100 takes the first too.
.proc print_numbers
    jsr find_floor
next_number:
    ldx door
    lda door_labels,x
    pha
    cmp #100
    bcs digits
    lda #' '
    jsr text_add_character
    pla
    pha
    cmp #10
    bcs digits
    lda #'0'
    jsr text_add_character
digits:
    pla
    jsr text_add_number
    lda #' '
    jsr text_add_character
    jsr step_along
    bne next_number
    rts
.endproc

.proc print_grades
    jsr find_floor
    ink MAP_GRADES
    lda screen
    cmp #Screen::JOURNEY
    bne next_grade
    ink JOURNEY_GRADES
next_grade:
    ldx door
    jsr door_medal
    lda dungeon_grade
    print_from grade_marks
    jsr step_along
    bne next_grade
    rts
.endproc

; Out: Z set if the line is full. Clobbers: A
.proc step_along
    inc door
    lda text_length
    cmp #DOORS_A_FLOOR * DOOR_PITCH
    rts
.endproc

.proc print_name_or_best
    ldx door_selected
    lda door_labels,x
    sta said_dungeon
    jsr door_medal
    sta said_number
    txa
    bne cleared
    lda screen
    cmp #Screen::JOURNEY
    beq on_journey
    jmp say_doors_dungeon
on_journey:
    jmp say_doors_door
cleared:
    jmp say_doors_best
.endproc

.proc print_standing
    jsr door_is_under_way
    bne finished
    jmp say_doors_under_way
finished:
    ldx door_selected
    jsr door_medal
    dex
    bpl cleared
    ldx door_selected
    lda door_results,x          ; one more than the XP, so it is the number of the killer
    beq untried
    sta said_number
    jmp say_doors_died
untried:
    jmp say_doors_untried
cleared:
    lda medal_goals,x
    sta said_number
    txa
    jmp say_from_doors_medals
.endproc

.rodata
doors_page:
    line CAPTION_ROW, print_name_or_best
    line CAPTION_ROW + 2, print_standing
    .repeat DOOR_COUNT / DOORS_A_FLOOR, floor
        line DOORS_ROW + floor * DOOR_PITCH + 2, print_numbers
        line DOORS_ROW + floor * DOOR_PITCH + 3, print_grades
    .endrepeat
    end_page

door_columns:
    .repeat DOOR_COUNT, place
        .byte DOORS_COLUMN + 1 + place .mod DOORS_A_FLOOR * DOOR_PITCH
    .endrepeat
door_rows:
    .repeat DOOR_COUNT, place
        .byte DOORS_ROW + place / DOORS_A_FLOOR * DOOR_PITCH
    .endrepeat

; The picture "marks" has the pieces of a row of five dots in place of these digits.
grade_marks:
    string "0147"
    string "0247"
    string "0357"
    string "0367"
    string "0368"
.assert * - grade_marks = 2 * GRADE_COUNT, error, "one for each grade"
