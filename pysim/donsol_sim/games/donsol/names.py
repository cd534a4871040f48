"""What the cards are called."""

_NAMES = """
Dewdrop, Nettle Tea, Bitter Tonic, Moss Brew, Honey Draught, Red Cordial, Troll Broth, Ember Wine,
Elixir, Herbalist, Abbess, Alchemist, The Grail,
Pot Lid, Wicker Guard, Barrel Top, Hide Targe, Oak Roundel, Iron Buckler, Kite Shield, Steel Heater,
Tower Shield, Squire, Shieldmaiden, Warden King, The Aegis,
Grave Moth, Crypt Rat, Rattlebones, Ghoul, Bog Wight, Mummy, Banshee, Wraith,
Bone Giant, Bone Knave, Night Queen, Barrow King, The Reaper,
Cave Slug, Blind Bat, Pit Adder, Web Spinner, Tusker, Dire Wolf, Cave Bear, Marsh Troll,
Basilisk, Goblin, Gorgon, Minotaur, The Wyrm,
Sun Donsol, Moon Donsol
"""

NAMES = tuple(name.strip() for name in _NAMES.split(","))  # By card id.
