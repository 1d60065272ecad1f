"""Generators of training pictures and of filmed rounds."""
