"""Drahkarin, a card game by Ed T. Toton III."""
