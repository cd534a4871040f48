; The sound test. Left and Right choose a tune or an effect, and A plays it.

.include "nes.inc"
.include "flows.inc"
.include "pad.inc"
.include "sound_test.inc"

.bss
chosen: .res 2                  ; the tune and the effect, from 0

.code

; For a screen that has been loaded. In: A = its number, flow_back.
.proc sound_test_enter
    sta screen
    store_address update, main_update
    store_address page_draw, main_draw
    lda #TUNE_SILENCE
    jsr theme_end_with
    open_page page
    rts
.endproc

.proc update
    if_pressed PAD_B | PAD_START, leave
    if_pressed PAD_A, play
    jmp page_update
play:
    ldx page_item
    ldy chosen,x
    iny
    sty sound_tune,x
    .assert sound_effect = sound_tune + 1, lderror, "X picks the request"
    rts
leave:
    lda #TUNE_SILENCE
    sta sound_tune
    jmp (flow_back)
.endproc

; In: A = 1 or -1.
.proc turn
    ldx page_item
    clc
    adc chosen,x
    bpl not_below
    ldy counts,x
    dey
    tya
not_below:
    cmp counts,x
    bcc store
    lda #0
store:
    sta chosen,x
    rts
.endproc

.proc print_tune
    lda chosen
    print_from music_tune_names
    rts
.endproc

.proc print_effect
    lda chosen+1
    print_from music_effect_names
    rts
.endproc

.rodata
counts: .byte MUSIC_TUNE_COUNT, MUSIC_EFFECT_COUNT
page:
    choice 12, print_tune, turn
    choice 18, print_effect, turn
    line    5, "- SOUND TEST -"
    line   10, "TUNE"
    line   16, "EFFECT"
    line   24, "A:PLAY   B:BACK"
    end_page
