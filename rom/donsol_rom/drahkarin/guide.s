; The first game: seven turns against a goblin, by the ordinary rules, from a stacked pile. In each,
; a guide explains one move and allows only that. Nothing of it is saved.

.include "nes.inc"
.include "deal_code.inc"
.include "guide.inc"
.include "progress.inc"
.include "rules.inc"
.include "save.inc"
.include "screens.inc"
.include "sound.inc"
.include "table.inc"
.include "text.inc"

STEPS = 7
FIRST_PILE_COUNT = 51           ; so that Death is the first card that may be Death

.bss
guide_step: .res 1              ; the person's turn, from 1; or 0 in any other game

.segment "MORECODE"
text_fits NEWS_WIDTH

.proc guide_enter
    play_effect EFFECT_START
    jsr progress_leave_game
    copy_bytes progress_first_setup, seats, ::SETUP_SIZE
    jsr play_deal
    copy_bytes slots, held, 2 * ::SEAT_BYTES
    ldx #FIRST_PILE_COUNT
    stx pile_count
    ldy #0
stack_card:
    lda draws,y
    sta pile-1,x
    dex
    iny
    cmp #DEATH
    bne stack_card
    inc guide_step
    jmp play_enter
.endproc

; Out: carry set if the guide waits for the person's move. Clobbers: A
.proc guide_is_speaking
    lda turn
    bne silent
    lda guide_step
    beq silent
    cmp #STEPS + 1
    bcs silent
    sec
    rts
silent:
    clc
    rts
.endproc

; Out: Z set if the selected move may be made. Clobbers: A, X
.proc guide_allows
    ldx guide_step
    beq done
    lda action
    cmp actions-1,x
    bne done
    lda cards-1,x
    beq done
    cmp cursor
done:
    rts
.endproc

; Call it before a person's move is made. Clobbers: A
.proc guide_note_move
    lda guide_step
    beq done
    inc guide_step
done:
    rts
.endproc

; In: X = 1 for the upper line, or 0 for the lower. Clobbers: A, X, Y
.proc guide_print_line
    txa
    eor #1
    lsr
    lda guide_step
    rol
    print_from lines - 4
    rts
.endproc

; Says which button comes next. Clobbers: A, X, Y
.proc guide_print_help
    jsr guide_allows
    beq confirm
    lda cards-1,x
    beq choose_action
    cmp cursor
    bne choose_card
    ldy action
    dey
    cpy #2                      ; PLAY or ICE
    bcs choose_card
choose_action:
    print "PRESS UP OR DOWN TO PICK "
    jmp name_action
choose_card:
    print "PRESS < OR > TO PICK YOUR "
    ldx guide_step
    lda cards-1,x
    jmp text_add_number
confirm:
    print "PRESS A TO "
name_action:
    ldx guide_step
    lda actions-1,x
    print_from action_names
    ldx guide_step
    dex
    bne done
    lda action
    bne done
    print ", START TO QUIT"
done:
    rts
.endproc

.macro slot first, second, third
    .byte 3
    .repeat ::SEAT_BYTES - 1, place
        .byte place + 1 = first || place + 1 = second || place + 1 = third
    .endrepeat
.endmacro

.rodata
slots:
    slot 3, 5, 9
    slot 1, 2, 6
; The goblin plays whenever it can, and otherwise draws.
draws:   .byte 9, 5, 3, 4, 9, 9, 8, 10, 7, DEATH
actions: .byte Action::DRAW, Action::PLAY, Action::DRAW, Action::DRAW, Action::ICE
         .byte Action::DRAW, Action::DRAW
cards:   .byte 0, 5, 0, 0, 9, 0, 0
action_names:
    string "DRAW"
    string "PLAY"
    string "ICE"
lines:
    string "THE TOP ROW IS YOUR CARDS. YOU"
    string "SCORE BY MATCHING THEM."
    string "GRUB DREW A 5. PLAY YOUR 5 TO"
    string "BURN BOTH AND SCORE 5 POINTS."
    string "KEEP YOUR PAIR OF NINES. THREE"
    string "ALIKE WILL SCORE FAR MORE."
    string "OUCH! GRUB PLAYED A 3. THAT"
    string "BURNED YOURS AND SCORED 3."
    string "ICE SPENDS ONE OF THREE ALIKE."
    string "THE 3 NINES LEFT PAY 18 EACH."
    string "A ROW HOLDS 15 CARDS. THOSE"
    string "LEFT AT THE END SCORE NOTHING."
    string "A SKULL: DEATH MAY BE NEXT."
    string "IT ENDS THE GAME. YOU LEAD!"
.assert * - lines = 4 * STEPS, error, "each step has two lines"
