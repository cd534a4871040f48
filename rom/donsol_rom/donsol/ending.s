; The screens of death and victory.

.include "nes.inc"
.include "art.inc"
.include "deal_code.inc"
.include "deck.inc"
.include "display.inc"
.include "hero.inc"
.include "pad.inc"
.include "page.inc"
.include "room.inc"
.include "rules.inc"
.include "screens.inc"
.include "setup.inc"
.include "text.inc"

.import card_print_name, random_stir

.code

; In: `screen` is LOST or WON, and stays so.
.proc ending_enter
    store_address update, main_update
    store_address page_draw, main_draw
    load_address art_death
    ldy screen
    cpy #Screen::WON
    bne load
    load_address art_victory
load:
    jsr display_load
    text_area 2, 28
    open_page ending
    rts
.endproc

.proc update
    lda pad_held
    jsr random_stir
    jmp page_update
.endproc

.proc new_dungeon
    jsr code_forget
    lda dungeon
    beq start
step:
    lda #1
    jsr dungeon_step
    lda dungeon
    beq step                    ; after the last comes the first
start:
    jmp title_start_game
.endproc

.proc print_new
    lda dungeon
    beq random
    print "NEXT DUNGEON"
    rts
random:
    print "A NEW DUNGEON"
    rts
.endproc

.proc print_fate
    lda hp
    bne alive
    print "SLAIN BY "
    ldx cursor
    lda room,x
    jmp card_print_name
alive:
    print "OUT ALIVE WITH "
    lda hp
    jsr text_add_number
    print " HP"
    rts
.endproc

.proc print_score
    lda xp
    jsr text_add_number
    print " XP, "
    jmp setup_print
.endproc

.rodata
ending:
    button 22, print_new, new_dungeon
    button 24, "THE SAME AGAIN", play_enter
    button 26, "TITLE", title_enter
    line   17, print_fate
    line   19, print_score
    end_page
