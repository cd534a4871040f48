; Whole screens, and the fades between them. See display.s.

.global display_brighten, display_init, display_load, display_palette
.globalzp display_darkness, display_mask, display_scroll_x

; Fades out and loads a 256x240 picture. Clobbers: A, X, Y
.macro load_screen picture
    load_address picture
    jsr display_load
.endmacro
