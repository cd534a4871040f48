; The sound driver, and the switch for the music. See sound.s and themes.s.

.include "music.inc"

.global sound_init, sound_tick, theme_end_with, theme_play, theme_print_switch, theme_switch
.globalzp music_off, sound_effect, sound_tune

.enum Region
    NTSC
    PAL
    DENDY
    COUNT
.endenum

; Clobbers: A
.macro play_effect effect
    lda #effect
    sta sound_effect
.endmacro
