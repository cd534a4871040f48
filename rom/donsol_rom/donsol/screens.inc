; The screens, and the ways into them. Scripts watch `screen`, so these numbers never change.

.include "main.inc"

.global credits_enter, ending_enter, how_to_enter, options_enter, pause_enter
.global play_enter, play_resume, title_enter, title_show_menu, title_start_game

.enum Screen
    TITLE
    PLAYING
    LOST
    WON
    OPTIONS
    CODE_ENTRY
    HOW_TO
    CREDITS
    PAUSE
.endenum
