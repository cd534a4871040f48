; Reads art from the switched banks. See far.s.

.global far_close, far_open
.globalzp far

FAR_SIZE = 3                    ; a far address is: low, high, bank
