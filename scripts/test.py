#!/usr/bin/env python3
"""Runs the tests, installing what they need first. Arguments go to pytest."""

import os
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

from scripts import environment

if __name__ == "__main__":
    environment.prepare("test")
    os.chdir(environment.ROOT)
    environment.run_module("pytest", *sys.argv[1:])
