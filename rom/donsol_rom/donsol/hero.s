; What each card does to the player.

.include "bounds.inc"
.include "deck.inc"
.include "hero.inc"
.include "rules.inc"

.zeropage
hp:          .res 1
shield:      .res 1
shield_wear: .res 1             ; the value of the last monster it stopped; 0 while it is new
potion_sick: .res 1
.assert * - hp = HERO_SIZE, error, "the preview saves them as one"

.code

; Clobbers: A
.proc hero_new
    lda #MAX_HP
    sta hp
    lda #0
    sta shield
    sta shield_wear
    sta potion_sick
    rts
.endproc

; In: Y = a card. Out: Y = the event. Clobbers: A
.proc hero_face
    lda card_values,y
    cpy #FIRST_SHIELD
    bcc drink
    cpy #FIRST_MONSTER
    ldy #0
    sty potion_sick
    bcs fight
    sta shield
    sty shield_wear
    ldy #Event::EQUIPPED
    rts
.endproc

; In: A = the potion's value, carry clear. Out: Y = the event.
.proc drink
    ldy potion_sick
    bne wasted
    inc potion_sick
    adc hp
    cmp #MAX_HP
    bcc store
    lda #MAX_HP
store:
    sta hp
    ldy #Event::HEALED
    rts
wasted:
    ldy #Event::WASTED
    rts
.endproc

; In: A = the monster's value. Out: Y = the event.
.proc fight
    ldy shield
    beq unshielded
    ldy shield_wear
    beq block
    cmp shield_wear
    bcc block
    ldy #0
    sty shield
    sty shield_wear
    ldy #Event::BROKE
    always bne, hurt
unshielded:
    ldy #Event::HIT
    always bne, hurt
block:
    sta shield_wear
    ldy #Event::BLOCKED
    sec
    sbc shield
    bcs hurt
    rts
.endproc

; In: A = the damage, Y = the event. Out: Y = that event, or DIED.
.proc hurt
    cmp hp
    bcs fatal
    eor #$FF                    ; hp - damage
    sec
    adc hp
    sta hp
    rts
fatal:
    lda #0
    sta hp
    ldy #Event::DIED
    rts
.endproc

.rodata
card_values:
    .repeat 2
        .byte 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 11, 11, 11    ; hearts, diamonds
    .endrepeat
    .repeat 2
        .byte 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 13, 15, 17    ; spades, clubs
    .endrepeat
    .byte 21, 21                                            ; the Donsols
.assert * - card_values = CARD_COUNT, error, "one value for each card"
