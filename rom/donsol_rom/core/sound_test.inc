; A page on which to hear every tune and effect. See sound_test.s.

.global sound_test_enter

; Start and B lead to `leave`. Clobbers: A, X, Y
.macro open_sound_test number, leave
    load_page_screen
    store_address leave, flow_back
    lda #number
    jsr sound_test_enter
.endmacro
