"""Decks, hands, tables and camera effects, from which pictures are made."""
