"""Soak tests: kills, memory, routes and phones."""
