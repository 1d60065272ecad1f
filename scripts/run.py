#!/usr/bin/env python3
"""Runs `referee` from a checkout, installing what it needs first: python3 scripts/run.py demo"""

import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from scripts import environment

if __name__ == "__main__":
    environment.prepare()
    environment.run_module("referee", *sys.argv[1:])
