; Gives a screen's walls another of its palettes. See tint.s.

.global tint_draw, tint_reset, tint_walls
.globalzp tint
