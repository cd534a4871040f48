; What the cards are called.

.include "nes.inc"
.include "deck.inc"
.include "text.inc"

.export card_print_name

.code

; In: A = a card. Clobbers: A, X, Y
.proc card_print_name
    print_from names
    rts
.endproc

.rodata
names:
    ; Hearts
    string "DEWDROP"
    string "NETTLE TEA"
    string "BITTER TONIC"
    string "MOSS BREW"
    string "HONEY DRAUGHT"
    string "RED CORDIAL"
    string "TROLL BROTH"
    string "EMBER WINE"
    string "ELIXIR"
    string "HERBALIST"
    string "ABBESS"
    string "ALCHEMIST"
    string "THE GRAIL"
    ; Diamonds
    string "POT LID"
    string "WICKER GUARD"
    string "BARREL TOP"
    string "HIDE TARGE"
    string "OAK ROUNDEL"
    string "IRON BUCKLER"
    string "KITE SHIELD"
    string "STEEL HEATER"
    string "TOWER SHIELD"
    string "SQUIRE"
    string "SHIELDMAIDEN"
    string "WARDEN KING"
    string "THE AEGIS"
    ; Spades
    string "GRAVE MOTH"
    string "CRYPT RAT"
    string "RATTLEBONES"
    string "GHOUL"
    string "BOG WIGHT"
    string "MUMMY"
    string "BANSHEE"
    string "WRAITH"
    string "BONE GIANT"
    string "BONE KNAVE"
    string "NIGHT QUEEN"
    string "BARROW KING"
    string "THE REAPER"
    ; Clubs
    string "CAVE SLUG"
    string "BLIND BAT"
    string "PIT ADDER"
    string "WEB SPINNER"
    string "TUSKER"
    string "DIRE WOLF"
    string "CAVE BEAR"
    string "MARSH TROLL"
    string "BASILISK"
    string "GOBLIN"
    string "GORGON"
    string "MINOTAUR"
    string "THE WYRM"
    ; Jokers
    string "SUN DONSOL"
    string "MOON DONSOL"
.assert * - names = 2 * CARD_COUNT, error, "one name for each card"
