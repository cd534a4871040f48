; Draws the numbers above the cards, and the words below them.

.include "nes.inc"
.include "rules.inc"
.include "screens.inc"
.include "text.inc"
.include "vram.inc"

.export hud_draw, hud_report, hud_reset
.export HUD_HP_AT, HUD_SP_AT, HUD_XP_AT
.import difficulty_names
.importzp hp, shield, shield_wear

HUD_HP_AT  = NAMETABLE + 6 * ROW + 6
HUD_SP_AT  = NAMETABLE + 6 * ROW + 16
HUD_XP_AT  = NAMETABLE + 6 * ROW + 28
MESSAGE_AT = NAMETABLE + 21 * ROW + 3
HELP_AT    = NAMETABLE + 23 * ROW + 3
SET_UP_AT  = NAMETABLE + 26 * ROW + 3
CODE_AT    = NAMETABLE + 26 * ROW + 22
LINE_WIDTH = 27

.zeropage
event:         .res 1           ; of the last move
numbers_stale: .res 1
set_up_stale:  .res 1

.code

; Clobbers: A
.proc hud_reset
    lda #1
    sta set_up_stale
    lda #Event::NONE
.endproc
.assert * = hud_report, error, "hud_reset falls through"

; In: A = the event of a move. Clobbers: A
.proc hud_report
    sta event
    lda #1
    sta numbers_stale
    rts
.endproc

; Call it while the queue is empty: then all of this fits. Clobbers: A, X, Y
.proc hud_draw
    .assert 9 + 2 * LINE_WIDTH + 14 + 7 * VRAM_ENTRY_UNITS <= VRAM_UNIT_LIMIT, error
    lsr numbers_stale
    bcc done
    jsr draw_numbers
    vram_seek MESSAGE_AT
    ldy event
    text_draw_from messages
    lda screen
    cmp #Screen::PLAYING
    bne ended
    lsr set_up_stale
    bcs draw_set_up
done:
    rts
ended:
    vram_seek HELP_AT
    lda #<ending_help
    ldx #>ending_help
    jmp text_draw
.endproc

.proc draw_set_up
    vram_seek HELP_AT
    lda #<playing_help
    ldx #>playing_help
    jsr text_draw
    vram_seek SET_UP_AT
    ldy difficulty
    text_draw_from difficulty_names
    vram_seek CODE_AT
    ldy #8
    jsr vram_row
    jmp text_put_code
.endproc

.proc draw_numbers
    vram_seek HUD_HP_AT
    ldy #2
    jsr vram_row
    lda hp
    jsr text_put_decimal

    vram_seek HUD_SP_AT
    ldy #5
    jsr vram_row
    jsr put_wear
    lda #' '
    jsr text_put
    lda shield
    jsr text_put_decimal

    vram_seek HUD_XP_AT
    ldy #2
    jsr vram_row
    lda xp
    jmp text_put_decimal
.endproc

; Two characters: the rank of the last monster that the shield stopped.
.proc put_wear
    lda shield_wear
    beq letter
    cmp #11
    bcs letter
    jmp text_put_decimal
letter:
    lda #' '
    jsr text_put
    ldy shield_wear
    lda ranks,y
    jmp text_put
.endproc

.rodata
ranks: .byte "           J Q K A   *"   ; by value; the font's * is the Donsol's mark

playing_help: text "A: PICK     B: RUN", LINE_WIDTH
ending_help:  text "START: NEW GAME", LINE_WIDTH

messages:
    .addr none, healed, wasted, equipped, hit, blocked, broke, ran, died, won
    .addr refused_empty, refused_ran_last, refused_monster, refused_expert
.assert * - messages = 2 * Event::COUNT, error, "one message for each event"

none:             text "YOU ENTER THE DUNGEON", LINE_WIDTH
healed:           text "YOU DRINK THE POTION", LINE_WIDTH
wasted:           text "A SECOND POTION IS WASTED", LINE_WIDTH
equipped:         text "YOU TAKE UP THE SHIELD", LINE_WIDTH
hit:              text "YOU FIGHT BARE-HANDED", LINE_WIDTH
blocked:          text "YOUR SHIELD HOLDS", LINE_WIDTH
broke:            text "YOUR SHIELD BREAKS!", LINE_WIDTH
ran:              text "YOU RUN TO ANOTHER ROOM", LINE_WIDTH
died:             text "* YOU HAVE FALLEN *", LINE_WIDTH
won:              text "* THE DUNGEON IS YOURS! *", LINE_WIDTH
refused_empty:    text "NOTHING IS LEFT THERE", LINE_WIDTH
refused_ran_last: text "YOU CANNOT RUN AGAIN YET", LINE_WIDTH
refused_monster:  text "A MONSTER BLOCKS THE WAY", LINE_WIDTH
refused_expert:   text "AN EXPERT NEVER RUNS", LINE_WIDTH
