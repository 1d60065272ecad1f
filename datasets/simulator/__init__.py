"""Simulated rounds, and their film."""
