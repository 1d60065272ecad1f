"""Generators of training pictures and of filmed rounds."""

from pathlib import Path

GENERATED = Path(__file__).resolve().with_name("generated")
"""Where output goes, unless another folder is given."""
