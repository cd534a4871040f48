; Choosing, typing and printing the deal code. See deal_code.s.

.global code_choose, code_entry_open, code_entry_update, code_forget, code_is_given, code_print
.globalzp deal_code
