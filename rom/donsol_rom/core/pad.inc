; The first pad. See pad.s.

.global pad_read, pad_step_across, pad_step_down
.globalzp pad_held, pad_pressed

PAD_A      = $01
PAD_B      = $02
PAD_SELECT = $04
PAD_START  = $08
PAD_UP     = $10
PAD_DOWN   = $20
PAD_LEFT   = $40
PAD_RIGHT  = $80

; Branches if any of the buttons went down in this frame. Clobbers: A
.macro if_pressed buttons, target
    lda pad_pressed
    and #buttons
    bne target
.endmacro
