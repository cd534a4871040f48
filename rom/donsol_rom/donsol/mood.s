; The dungeon's colour and music. They follow from the game's state alone, so a game that is
; resumed looks and sounds as it did.

.include "nes.inc"
.include "deck.inc"
.include "hero.inc"
.include "mood.inc"
.include "rules.inc"
.include "sound.inc"

.code

; It goes by the pile, which never grows and changes only when a room is dealt.
; Out: A = the Depth.
.proc mood_depth
    lda deck_count
    cmp #38
    bcs cellars
    cmp #26
    bcs caves
    cmp #14
    bcs crypt
    lda #Depth::ABYSS
    rts
crypt:
    lda #Depth::CRYPT
    rts
caves:
    lda #Depth::CAVES
    rts
cellars:
    lda #Depth::CELLARS
    rts
.endproc

; Out: carry set if there is one in the room. Clobbers: A, X
.proc mood_has_donsol
    ldx #ROOM_SIZE - 1
next_slot:
    lda room,x
    bmi skip
    cmp #FIRST_DONSOL
    bcs done
skip:
    dex
    bpl next_slot
    clc
done:
    rts
.endproc

; Out: carry set if HP is low in a game that goes on. Clobbers: A
.proc mood_is_in_danger
    clc
    lda hp
    beq done
    lda #CARD_COUNT - 1
    cmp xp
    bcc done
    lda #LOW_HP
    cmp hp
done:
    rts
.endproc

; A Donsol brings the colour of the abyss with it. Out: A = the tint. Clobbers: X
.proc mood_tint
    jsr mood_has_donsol
    bcc mood_depth
    lda #Depth::ABYSS
    rts
.endproc

; Starts the music that suits the game, unless that is playing. Clobbers: A, X
.proc mood_play
    lda #TUNE_DEATH
    ldx hp
    beq jingle
    lda #TUNE_VICTORY
    ldx xp
    cpx #CARD_COUNT
    beq jingle
    jsr mood_has_donsol
    lda #TUNE_DONSOL
    bcs theme
    jsr mood_is_in_danger
    lda #TUNE_HEARTBEAT
    bcs theme
    jsr mood_depth
    tax
    lda depth_tunes,x
theme:
    jmp theme_play
jingle:
    jmp theme_end_with
.endproc

.rodata
depth_tunes: .byte TUNE_DUNGEON, TUNE_CAVES, TUNE_CRYPT, TUNE_ABYSS
