; The screens. Scripts watch `screen`, so these numbers never change.

.globalzp screen

.enum Screen
    TITLE
    PLAYING
    LOST
    WON
    CODE_ENTRY
    COUNT
.endenum
