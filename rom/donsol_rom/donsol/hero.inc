; The player. See hero.s.

.global card_values, hero_face, hero_new
.globalzp hp, potion_sick, shield, shield_wear

MAX_HP = 21
HERO_SIZE = 4                   ; the bytes from hp on
