; Chooses a numbered dungeon, and prints which game is being played.

.include "nes.inc"
.include "deal_code.inc"
.include "fields.inc"
.include "medals.inc"
.include "rules.inc"
.include "setup.inc"

.import dungeon_codes
.importzp DUNGEON_COUNT

.zeropage
dungeon: .res 1                 ; 1 to DUNGEON_COUNT, or 0 for none
codes:   .res 2

.code

; After the last comes the first. Clobbers: X
.proc dungeon_next
    ldx dungeon
    cpx #DUNGEON_COUNT
    bcc store
    ldx #0
store:
    inx
    stx dungeon
    rts
.endproc

; Sets deal_code to the dungeon's code, or else the given one, or else a random one.
; Clobbers: A, X, Y
.proc dungeon_choose_code
    ldy dungeon
    bne proven
    jmp code_choose
proven:
    lda difficulty
    asl
    tax
    lda dungeon_codes,x
    sta codes
    lda dungeon_codes+1,x
    sta codes+1
    dey
    tya
    asl
    asl
    tay
    bcc copy
    inc codes+1
copy:
    ldx #0
next_byte:
    lda (codes),y
    sta deal_code,x
    iny
    inx
    cpx #4
    bne next_byte
    rts
.endproc

; In: A = 1 or -1. Clobbers: A
.proc difficulty_step
    clc
    adc difficulty
    and #Difficulty::COUNT - 1
    sta difficulty
    rts
.endproc

; The difficulty, and the dungeon's number or the deal code. Clobbers: A, X, Y
.proc setup_print
    lda difficulty
    sta said_difficulty
    lda dungeon
    sta said_dungeon
    bne numbered
    jmp say_setup_dealt
numbered:
    jsr journey_has_dungeon
    beq door
    jmp say_setup_numbered
door:
    inx
    stx said_total
    jmp say_setup_journey
.endproc
