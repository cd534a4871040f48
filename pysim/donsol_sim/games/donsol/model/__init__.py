"""Donsol's rules (rules.py), and what its cartridge must show, play and save (model.py).

room       the four cards on the table; also the screen that shows them
hero       the player's health and shield
deal code  the 32-bit seed that fixes a game's shuffles
dungeon    a deal. The numbered ones, in dungeons.toml, can all be won.
journey    twenty of them, in order of how hard they are. See medals.py.
set-up     a line such as "code=1F3A09C4 difficulty=hard redeal=off" that starts a game
word       one action in a planned game, such as "run" or "pause". See script.py.
"""
