; The controls during a game and after it.

.include "deck.inc"
.include "pad.inc"
.include "rules.inc"
.include "screens.inc"

.export ending_update, play_enter, play_update
.exportzp cursor
.import hud_report, room_load, title_enter

.zeropage
cursor: .res 1

.code

.proc play_enter
    lda #Screen::PLAYING
    sta screen
    lda #0
    sta cursor
    jsr room_load
    jmp rules_start
.endproc

.proc play_update
    lda pad_pressed
    beq done
    if_pressed PAD_A, pick
    if_pressed PAD_B, run
    jsr pad_step_across
    clc
    adc cursor
    and #ROOM_SIZE - 1
    sta cursor
done:
    rts
run:
    jsr rules_run
    jmp hud_report
pick:
    ldx cursor
    jsr rules_pick
    ldx #Screen::LOST
    cmp #Event::DIED
    beq end_game
    ldx #Screen::WON
    cmp #Event::WON
    bne report
end_game:
    stx screen
report:
    jmp hud_report
.endproc

; Only Start leaves, so that one pick too many does not skip the ending.
.proc ending_update
    if_pressed PAD_START, leave
    rts
leave:
    jmp title_enter
.endproc
