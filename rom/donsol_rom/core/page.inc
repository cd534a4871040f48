; Pages of text lines, some of which may be a menu. See page.s.

.global page_draw, page_open, page_redraw, page_select, page_update
.globalzp page_item

PAGE_STRING = $80
PAGE_CHOICE = $40
PAGE_WHOLE  = $FF

; A page is a table of these macros, with its choices and buttons first. `text` is a string, or a
; routine that prints the line, which is given its row in A.

.macro line row, text, action, kind
    .if .match({text}, "")
        .byte row | PAGE_STRING | kind + 0
        string text
    .else
        .byte row | kind + 0
        .addr text
    .endif
    .addr action + 0
.endmacro

; Left, Right and A call the action, with -1 or 1 in A.
.macro choice row, text, action
    line row, text, action, PAGE_CHOICE
.endmacro

; A and Start call the action.
.macro button row, text, action
    line row, text, action
.endmacro

.macro end_page
    .byte 0
.endmacro

; Clobbers: A, X, Y
.macro open_page page
    load_address page
    jsr page_open
.endmacro
