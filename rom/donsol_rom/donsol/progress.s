; Saves the options, the game under way and the counts of wins. `saved` is a copy of them in the
; console's RAM. Each change to it books a chore, which writes it to battery RAM in the next frame.
; So a save never shares a frame with a shuffle, and no move is made until the last is saved.

.include "nes.inc"
.include "bounds.inc"
.include "deal_code.inc"
.include "deck.inc"
.include "hero.inc"
.include "main.inc"
.include "progress.inc"
.include "random.inc"
.include "rules.inc"
.include "save.inc"
.include "screens.inc"
.include "setup.inc"
.include "sound.inc"

.export game_init

.enum Status
    NO_GAME
    UNDER_WAY
    SET_ASIDE                   ; by quitting to the title
    OVER
    ERASING                     ; the maps may still be there
    COUNT
.endenum

MAIN_BIT = 1 << MAIN_PART
MAP_BITS = ((1 << Difficulty::COUNT) - 1) << FIRST_MAP_PART
ALL_PARTS = $FF

.bss
saved:
option_difficulty: .res 1       ; as the title shows them
option_redeal:     .res 1
option_dungeon:    .res 1       ; where the map opens
option_music_off:  .res 1
game_status:       .res 1
saved_difficulty:  .res 1       ; from here on, of the game
saved_redeal:      .res 1
saved_dungeon:     .res 1
saved_deck_count:  .res 1
CHECKED_SIZE = * - saved
saved_room:        .res ROOM_SIZE
saved_deck:        .res CARD_COUNT
saved_code:        .res 4
saved_random:      .res 5
saved_hp:          .res HERO_SIZE
saved_ran_last:    .res 1
saved_xp:          .res 1
win_bonus:         .res 1       ; each HP that is lost takes one off
wins:              .res 2 * Difficulty::COUNT
losses:            .res 2 * Difficulty::COUNT
streaks:           .res 2 * Difficulty::COUNT
best_streaks:      .res 2 * Difficulty::COUNT
best_scores:       .res Difficulty::COUNT
SAVED_SIZE = * - saved
.assert SAVED_SIZE = 119, error, "another layout needs another SAVE_VERSION"

.segment "KEPT"
has_booted: .res 1              ; 0 after power-on, and 1 after Reset

; Gives a macro each variable of a game, its place in the save, and its size.
.macro each_variable action
    action difficulty, saved_difficulty, 1
    action free_redeal, saved_redeal, 1
    action dungeon, saved_dungeon, 1
    action deck_count, saved_deck_count, 1
    action room, saved_room, ::ROOM_SIZE
    action deck, saved_deck, ::CARD_COUNT
    action deal_code, saved_code, 4
    action random_state, saved_random, 5
    action hp, saved_hp, ::HERO_SIZE
    action ran_last, saved_ran_last, 1
    action xp, saved_xp, 1
.endmacro

.code

; Switching on goes straight back into a game. Reset is the way to the title.
.proc game_init
    jsr next_frame              ; the core has used this one up
    load_address parts
    jsr save_survey
    jsr load
    bcs no_main_part
    lda game_status
    cmp #Status::ERASING
    beq finish_erasing
    lda save_unreadable
    and #MAP_BITS
    beq understood
ask:
    lda #1
    sta has_booted
    jsr progress_restore_options
    jmp unreadable_enter
no_main_part:
    lda save_readable
    ora save_unreadable
    bne ask
    always beq, understood
finish_erasing:
    jsr next_frame
    jsr progress_erase
understood:
    jsr allow_saving
    lda has_booted
    bne title
    inc has_booted
    lda game_status
    cmp #Status::UNDER_WAY
    beq progress_continue
title:
    jmp title_enter
.endproc

; In: progress_is_under_way.
.proc progress_continue
    each_variable copy_back
    lda #Status::UNDER_WAY
    jsr change_status
    jmp play_continue
.endproc

; Clobbers: A
.proc progress_set_aside
    lda #Status::SET_ASIDE
.endproc
.assert * = change_status, error, "progress_set_aside falls through"

.proc change_status
    sta game_status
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
    sta option_music_off
    jmp book_write
.endproc

; Saves the options if they have changed, also when a script changed them. Clobbers: A
.proc progress_note_options
    .macro note variable, option
        lda variable
        cmp option
        beq :+
        sta option
        jsr book_write
    :
    .endmacro
    note difficulty, option_difficulty
    note free_redeal, option_redeal
    note dungeon, option_dungeon
    rts
.endproc

; A game that was continued may have had others. Clobbers: A
.proc progress_restore_options
    copy_bytes option_difficulty, difficulty, 1
    copy_bytes option_redeal, free_redeal, 1
    copy_bytes option_dungeon, dungeon, 1
    rts
.endproc

; Out: Z set if no game has been played with this save. Clobbers: A
.proc progress_is_fresh
    .assert Status::NO_GAME = 0, error, "LDA tests for it"
    lda game_status
    rts
.endproc

; Out: carry set if there is a game to continue. Clobbers: A
.proc progress_is_under_way
    lda game_status
    .assert Status::UNDER_WAY = 1 && Status::SET_ASIDE = 2, error, "they are a range"
    sec
    sbc #Status::UNDER_WAY
    eor #$FF
    cmp #<-2
    rts
.endproc

; Starts the game of deal_code and the options. One that it replaces is lost, if a card of it was
; picked: otherwise no streak would ever have to end.
.proc progress_begin_game
    jsr progress_is_under_way
    bcc begin
    lda saved_xp
    beq begin
    jsr records_add_loss
begin:
    jsr progress_note_options
    lda #Status::UNDER_WAY
    sta game_status
    lda #FULL_WIN_BONUS
    sta win_bonus
    lda #0
    sta saved_hp                ; so none has been lost since
    jsr progress_note_move
    jmp play_enter
.endproc

; Call it after each move that is made. Clobbers: A
.proc progress_note_move
    book_chore write_move
    rts
.endproc

.proc write_move
    lda saved_hp
    sec
    sbc hp
    bcc unhurt
    eor #$FF                    ; win_bonus - A, down to 0
    adc win_bonus
    bcs store_bonus
    lda #0
store_bonus:
    sta win_bonus
unhurt:
    each_variable copy_bytes
    lda hp
    beq over
    lda xp
    cmp #CARD_COUNT
    bne write
over:
    lda #Status::OVER
    sta game_status
    jsr records_add_game
    book_chore records_mark_map
.endproc
.assert * = write, error, "write_move falls through"

.proc write
    lda #MAIN_PART
    with_part save_write, saved, ::SAVED_SIZE, ::SAVE_VERSION
    rts
.endproc

; Out: carry set, and no game or records, if there is no main part that can be used.
.proc load
    lda #MAIN_PART
    with_part save_read, saved, ::SAVED_SIZE, ::SAVE_VERSION
    bcs none
    jsr check
    bcs none
    lda option_music_off
    sta music_off
    lda game_status
    cmp #Status::OVER
    bne done
    book_chore records_mark_map ; the power may have failed before it was marked
done:
    clc
    rts
none:
    jsr clear
    sec
    rts
.endproc

; The main part is read again, because a ruined copy can only now lose its mark. Takes a frame.
; Out: as load.
.proc allow_saving
    lda #0
    sta save_read_only
    jsr next_frame
    jmp load
.endproc

; Erases the parts that cannot be read, and keeps the rest. Takes two frames. Clobbers: A, X, Y
.proc progress_erase_unreadable
    jsr allow_saving
    lda save_unreadable
    bcc erase
    ora #MAIN_BIT
erase:
    jsr save_erase_parts
    jsr next_frame
    jmp write                   ; maps with no main part would bring the question back
.endproc

; The main part first says that it is being erased, and goes last. So if the power fails,
; game_init can tell this from a save that has lost its main part. Clobbers: A, X, Y
.proc progress_erase
    lda #0
    sta save_read_only
    lda #Status::ERASING
    sta game_status
    jsr write
    lda #ALL_PARTS
    jsr save_erase_parts
    lda music_off
    beq clear
    jsr theme_switch
.endproc
.assert * = clear, error, "progress_erase falls through"

.proc clear
    ldx #SAVED_SIZE
    lda #0
next_byte:
    sta saved-1,x
    dex
    bne next_byte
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
    ldx #ROOM_SIZE + CARD_COUNT - 1
    .assert saved_deck = saved_room + ROOM_SIZE, error, "they are checked as one"
next_card:
    ldy saved_room,x
    .assert EMPTY = $FF, error, "INY makes it 0"
    iny
    cpy #CARD_COUNT + 1
    bcs done
    dex
    bpl next_card
done:
    rts
.endproc

.rodata
parts:
    .byte SAVE_VERSION, SAVED_SIZE
    .repeat Difficulty::COUNT
        .byte SAVE_VERSION, MAP_SIZE
    .endrepeat
    .res 2 * SAVE_PARTS - (* - parts), 0

limits:
    .byte Difficulty::COUNT, 2, MAP_SIZE + 1, 2, Status::COUNT
    .byte Difficulty::COUNT, 2, MAP_SIZE + 1, CARD_COUNT - ROOM_SIZE + 1
.assert * - limits = CHECKED_SIZE, error, "one for each byte"
