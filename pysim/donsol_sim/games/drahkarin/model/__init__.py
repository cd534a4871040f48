"""Drahkarin's rules (rules.py), and what its cartridge must show, play and save (model.py).

seat       a player's place at the table
slot       the cards that one seat holds, face up
rung       one game of the ladder, numbered from 1
deal code  the 32-bit seed that fixes a game's shuffle
set-up     a line such as "code=1F3A09C4 seats=p12 decks=3" that starts a game
word       one action in a planned game, such as "draw" or "pause". See script.py.
"""
