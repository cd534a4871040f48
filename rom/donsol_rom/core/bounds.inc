; Promises about the code, for `donsol prove`, which relies on them and watches them in emulation.
; They take no room in the ROM: each is a label in the debug file. See docs/proofs.md.

.ifndef marks_made
marks_made .set 0

.macro leave_mark words
    ::marks_made .set ::marks_made + 1
    .ident(.sprintf("mark%d_%s", ::marks_made, words)):
.endmacro

; The next instruction uses up `units` of a `limit` that is renewed at the top of this .proc.
; Marks in it that name the same pool draw on the same limit.
.macro spends units, limit, pool
    leave_mark .sprintf("spends_%d_of_%d_%s", units, limit, pool)
.endmacro

; The next instruction runs at most this many times in one call of this .proc.
.macro at_most times
    spends 1, times, .sprintf("loop%d", ::marks_made)
.endmacro

; No indexed read in this .proc crosses a page.
.macro reads_stay_in_page
    leave_mark "in_page"
.endmacro

; A branch that is always taken, such as: always bne, again
.macro always branch, target
    leave_mark "always"
    branch target
.endmacro

.endif
