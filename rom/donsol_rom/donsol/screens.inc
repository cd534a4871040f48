; The screens, and the ways into them. Scripts watch `screen`, so these numbers never change.

.include "main.inc"

.global credits_enter, demo_enter, ending_enter, finale_enter, how_to_enter, journey_continue
.global journey_enter, map_enter, options_enter, options_print_music, pause_enter, play_continue
.global play_enter, play_resume, replace_enter, title_enter, title_play, title_return
.global title_start_game, tutorial_enter, unreadable_enter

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
    MAP
    ERASE
    DEMO
    SOUND_TEST
    REPLACE
    UNREADABLE
    TUTORIAL
    JOURNEY
    FINALE
.endenum
