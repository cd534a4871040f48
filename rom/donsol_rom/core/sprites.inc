; The sprite list. See sprites.s.

.global sprite_add, sprites_clear
.globalzp sprite_x, sprite_y

; Adds tile number Y of a compiled sprite sheet, at sprite_x and sprite_y. Clobbers: A, X
.macro sprite_add_from sheet
    ldx .ident(.sprintf("%s_attributes", .string(sheet))),y
    lda sheet,y
    jsr sprite_add
.endmacro
