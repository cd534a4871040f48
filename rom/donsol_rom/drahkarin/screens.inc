; The screens, and the ways into them. Scripts watch `screen`, so these numbers never change.

.include "main.inc"

.global credits_enter, death_enter, learn_enter, pause_enter, play_deal, play_enter
.global play_resume, records_enter, replace_enter, setup_enter, title_enter, title_start_game
.global unreadable_enter

.enum Screen
    TITLE
    PLAYING
    OVER                        ; the table, once Death is drawn
    DEATH_CARD
    RANKING
    SETUP
    CODE_ENTRY
    HOW_TO
    CREDITS
    PAUSE
    RECORDS
    ERASE
    SOUND_TEST
    REPLACE
    UNREADABLE
    LADDER
    CROWN                       ; the end of the ladder
    LEARN                       ; the choice of the first game or the rules
.endenum
