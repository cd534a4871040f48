; Limits on loops, for `donsol prove`. They take no room in the ROM: each is a label in the debug
; file. docs/proofs.md explains them.

.ifndef marks_made
marks_made .set 0

; The next instruction uses up `units` of a `limit` that lasts for one call of the routine.
; Marks in a routine that give the same pool draw on the same limit.
.macro spends units, limit, pool
    ::marks_made .set ::marks_made + 1
    .ident(.sprintf("spends_%d_of_%d_%s_%d", units, limit, pool, ::marks_made)):
.endmacro

; The next instruction runs at most this many times in one call of the routine.
.macro at_most times
    spends 1, times, .sprintf("loop%d", ::marks_made)
.endmacro

.endif
