; The sprite list. See sprites.s.

.global sprites_add, sprites_clear, sprites_clear_all, sprites_keep
.globalzp sprite_x, sprite_y

; Adds cell Y of a sprite sheet at sprite_x and sprite_y, or at the place given. Clobbers: A, X, Y
.macro add_sprite sheet, left, top
    .ifnblank left
        lda #left
        sta sprite_x
    .endif
    .ifnblank top
        lda #top
        sta sprite_y
    .endif
    load_address sheet
    jsr sprites_add
.endmacro
