; Saves the set-up, the game under way and the records. `saved` is a copy of them in the console's
; RAM. Each change to it books a chore, which writes it to battery RAM in the next frame. The pile
; is not saved, since its deal code deals it again.
;
; The ladder has a part of its own, which is written before the game's. It names its game by the
; deal code, so a power cut between the two writes cannot make another game count for a rung.

.include "nes.inc"
.include "deal_code.inc"
.include "guide.inc"
.include "ladder.inc"
.include "main.inc"
.include "progress.inc"
.include "random.inc"
.include "rules.inc"
.include "save.inc"
.include "screens.inc"
.include "sound.inc"
.include "table.inc"

.export game_init

PART = 0
LADDER_PART = 1
VERSION = 1
ALL_PARTS = $FF
FEWEST = 2                      ; seats or decks
.assert seat_kinds = seats + 1 && decks = seats + SETUP_SIZE - 1, lderror, "they are copied as one"

.enum Status
    NO_GAME
    UNDER_WAY
    SET_ASIDE                   ; by quitting to the title
    OVER
    COUNT
.endenum

.bss
saved:
chosen_setup:     .res SETUP_SIZE       ; as the set-up screen shows it
chosen_music_off: .res 1
status:           .res 1
saved_setup:      .res SETUP_SIZE       ; from here on, of the game
saved_turn:       .res 1
saved_skips:      .res 1
saved_pile_count: .res 1
saved_log:        .res 5 * LOG_SIZE
saved_held:       .res MOST_SEATS * SEAT_BYTES
saved_scores:     .res 2 * MOST_SEATS
saved_code:       .res 4
saved_random:     .res 5
games_played:     .res 2 * LEVELS
games_won:        .res 2 * LEVELS
best_score:       .res 2
best_ice:         .res 2
SAVED_SIZE = * - saved
.assert SAVED_SIZE = 129, error, "another layout needs another VERSION"

saved_ladder:
rungs_won:        .res 1
saved_rung:       .res 1                ; of the game last begun, or 0 if it was not the ladder's
rung_code:        .res 4                ; that game's deal code
LADDER_SIZE = * - saved_ladder

parts_loaded:     .res 1                ; bit n is for part n

.segment "KEPT"
has_booted: .res 1              ; 0 after power-on, and 1 after Reset

; Gives a macro each variable of a game, its place in the save, and its size.
.macro each_variable action
    action seats, saved_setup, ::SETUP_SIZE
    action turn, saved_turn, 1
    action skips, saved_skips, 1
    action pile_count, saved_pile_count, 1
    action log_seats, saved_log, 5 * ::LOG_SIZE
    action held, saved_held, ::MOST_SEATS * ::SEAT_BYTES
    action scores_low, saved_scores, ::MOST_SEATS
    action scores_high, saved_scores + ::MOST_SEATS, ::MOST_SEATS
    action deal_code, saved_code, 4
    action random_state, saved_random, 5
.endmacro

.code

; Switching on goes straight back into a game. Reset is the way to the title.
.proc game_init
    jsr next_frame              ; the core has used this one up
    load_address parts
    jsr save_survey
    jsr load
    lda save_readable
    ora save_unreadable
    beq understood
    tax
    lda parts_loaded
    lsr
    bcc ask                     ; without part 0, all else is strange
    bne understood
    txa
    and #1 << LADDER_PART
    beq understood
ask:
    lda #1
    sta has_booted
    jsr progress_leave_game
    jmp unreadable_enter
understood:
    lda #0
    sta save_read_only
    jsr next_frame
    jsr load                    ; again, because a ruined copy can only now lose its mark
    lda has_booted
    bne title
    inc has_booted
    lda status
    cmp #Status::UNDER_WAY
    beq progress_continue
title:
    jmp title_enter
.endproc

; In: progress_is_under_way.
.proc progress_continue
    copy_back seats, saved_setup, ::SETUP_SIZE
    copy_back deal_code, saved_code, 4
    jsr play_deal
    each_variable copy_back
    ldx #3
compare_codes:
    lda deal_code,x
    cmp rung_code,x
    bne resume
    dex
    bpl compare_codes
    lda saved_rung
    sta rung
resume:
    lda #Status::UNDER_WAY
    jsr change_status
    jmp play_enter
.endproc

; The first game leaves the saved one as it is. Clobbers: A
.proc progress_set_aside
    lda guide_step
    beq set_aside
    rts
set_aside:
    lda #Status::SET_ASIDE
.endproc
.assert * = change_status, error, "progress_set_aside falls through"

.proc change_status
    sta status
.endproc
.assert * = book_write, error, "change_status falls through"

.proc book_write
    book_chore write
    rts
.endproc

; Clobbers: A, X
.proc progress_switch_music
    jsr theme_switch
    lda music_off
    sta chosen_music_off
    jmp book_write
.endproc

; Clobbers: A, X
.proc progress_note_setup
    copy_bytes seats, chosen_setup, ::SETUP_SIZE
    jmp book_write
.endproc

; Goes back to the chosen set-up, with no code, no rung and no guide. Clobbers: A, X
.proc progress_leave_game
    copy_back seats, chosen_setup, ::SETUP_SIZE
    lda #0
    sta rung
    sta guide_step
    jmp code_forget
.endproc

; Out: Z set if no game has been begun since the save was new. Clobbers: A
.proc progress_is_fresh
    lda status
    .assert Status::NO_GAME = 0, error, "LDA tests for it"
    rts
.endproc

; Out: carry set if there is a game to continue. Clobbers: A
.proc progress_is_under_way
    lda status
    cmp #Status::UNDER_WAY
    beq done
    cmp #Status::SET_ASIDE
    beq done
    clc
done:
    rts
.endproc

; Starts the game of deal_code, the set-up and `rung`.
.proc progress_begin_game
    play_effect EFFECT_START
    lda rung
    ora saved_rung
    beq deal
    lda rung
    sta saved_rung
    copy_bytes deal_code, rung_code, 4
    jsr write                   ; a ladder with no part 0 would count as damage
    jsr write_ladder
deal:
    jsr play_deal
    lda rung
    bne begin
    jsr progress_note_setup
begin:
    lda #Status::UNDER_WAY
    sta status
    jsr progress_note_move
    jmp play_enter
.endproc

; Call it after each move that is made. Clobbers: A
.proc progress_note_move
    lda guide_step
    bne done
    book_chore write_move
done:
    rts
.endproc

.proc write_move
    each_variable copy_bytes
    jsr records_add_move
    lda log_events
    cmp #Event::DREW_DEATH
    bne write
    lda #Status::OVER
    sta status
    lda rung
    beq write
    jsr ladder_climb
    jsr write_ladder
.endproc
.assert * = write, error, "write_move falls through"

.proc write
    lda #PART
    with_part save_write, saved, ::SAVED_SIZE, ::VERSION
    rts
.endproc

.proc write_ladder
    lda #LADDER_PART
    with_part save_write, saved_ladder, ::LADDER_SIZE, ::VERSION
    rts
.endproc

; A part that cannot be used is left as on a new cartridge. Out: parts_loaded.
.proc load
    lda #0
    sta parts_loaded
    lda #LADDER_PART
    with_part save_read, saved_ladder, ::LADDER_SIZE, ::VERSION
    bcs no_ladder
    lda #RUNGS
    cmp rungs_won
    bcc no_ladder
    cmp saved_rung
    bcc no_ladder
    lda #1 << LADDER_PART
    sta parts_loaded
    bne load_game
no_ladder:
    jsr clear_ladder
load_game:
    lda #PART
    with_part save_read, saved, ::SAVED_SIZE, ::VERSION
    bcs none
    jsr check
    bcs none
    lda chosen_music_off
    sta music_off
    inc parts_loaded
    rts
none:
    jmp clear
.endproc

.proc clear_ladder
    ldx #LADDER_SIZE
    lda #0
next_byte:
    sta saved_ladder-1,x
    dex
    bne next_byte
    rts
.endproc

; Keeps the parts that could be loaded. Clobbers: A, X, Y
.proc progress_erase_unreadable
    lda parts_loaded
    beq progress_erase
    lda #0
    sta save_read_only
    jsr load                    ; as in game_init
    jsr next_frame
    jsr write
    lda parts_loaded
    ora #1 << PART
    eor #ALL_PARTS
    jmp save_erase_parts
.endproc

; The write leaves a header, by which save_survey knows the RAM as this game's. Clobbers: A, X, Y
.proc progress_erase
    lda #0
    sta save_read_only
    jsr write
    lda #ALL_PARTS
    jsr save_erase_parts
    jsr clear_ladder
    lda music_off
    beq clear
    jsr theme_switch
.endproc
.assert * = clear, error, "progress_erase falls through"

; Leaves one person against level 1. Clobbers: A, X
.proc clear
    ldx #SAVED_SIZE
    lda #0
next_byte:
    sta saved-1,x
    dex
    bne next_byte
    copy_bytes progress_first_setup, chosen_setup, ::SETUP_SIZE
    copy_bytes progress_first_setup, saved_setup, ::SETUP_SIZE
    rts
.endproc

; A checksum says nothing of a save that another program made. These are the bytes that index
; tables. Out: carry set if one is out of range.
.proc check
    ldx #CHECKED_SIZE - 1
next_byte:
    lda saved,x
    cmp limits,x
    bcs done
    dex
    bpl next_byte
    .repeat 2, count            ; the seats, and then the decks
        lda #FEWEST - 1
        cmp chosen_setup + count * (SETUP_SIZE - 1)
        bcs done
        cmp saved_setup + count * (SETUP_SIZE - 1)
        bcs done
    .endrepeat
    lda saved_turn
    cmp saved_setup
done:
    rts
.endproc

.macro setup_limits
    .byte MOST_SEATS + 1
    .res MOST_SEATS, Kind::COUNT
    .byte MOST_DECKS + 1
.endmacro

.rodata
parts:
    .byte VERSION, SAVED_SIZE
    .byte VERSION, LADDER_SIZE
    .res 2 * (SAVE_PARTS - 2), 0

progress_first_setup:
    .byte FEWEST, Kind::PERSON, Kind::LEVEL_1, Kind::LEVEL_1, Kind::LEVEL_1, FEWEST
limits:
    setup_limits
    .byte 2, Status::COUNT
    setup_limits
    .byte MOST_SEATS, MOST_SEATS + 1, PILE_SIZE + 1
    .res LOG_SIZE, MOST_SEATS
    .res LOG_SIZE, NO_EVENT + 1
    .res LOG_SIZE, DEATH + 1
CHECKED_SIZE = <(* - limits)
