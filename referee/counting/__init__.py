"""Leftover cards to a count for each player."""
