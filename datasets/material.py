"""Lays out the training material that `material.toml` lists, as FOLDER/decks and FOLDER/tables.

    python -m datasets.material

It needs Debian's apt-get, dpkg-deb and rsvg-convert (from librsvg2-bin), and installs nothing.
"""

from __future__ import annotations

import argparse
import io
import shutil
import subprocess
import tempfile
import tomllib
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from datasets import GENERATED
from datasets.drawing.artwork import file_name
from referee.game.cards import DECK

MANIFEST = Path(__file__).with_suffix(".toml")
PROGRAMS = ("apt-get", "dpkg-deb", "rsvg-convert")
ROWS, COLUMNS, SUITS, BACK = 5, 13, "CDHS", (4, 2)
"""A sheet has a row for each suit, and one more with the back."""
WIDTH, HEIGHT, OUTLINE_PX = 260, 360, 5
"""A real card has no outline, so that is cut from each edge of a face."""


@contextmanager
def _unpacked(package: str) -> Iterator[Path]:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(["apt-get", "download", "-qq", package], cwd=folder, check=True)
        subprocess.run(["dpkg-deb", "-x", *Path(folder).glob("*.deb"), folder], check=True)
        yield Path(folder)


def lay_out_design(sheet: Path, folder: Path) -> None:
    size = [f"--width={COLUMNS * WIDTH}", f"--height={ROWS * HEIGHT}"]
    command = ["rsvg-convert", "--background-color=white", *size, str(sheet)]
    png = subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout
    cells = np.asarray(Image.open(io.BytesIO(png)).convert("RGB"))
    cells = cells.reshape(ROWS, HEIGHT, COLUMNS, WIDTH, 3).swapaxes(1, 2)
    folder.mkdir(parents=True, exist_ok=True)
    Image.fromarray(cells[BACK]).save(folder / "back.webp", quality=90)
    for card in DECK:
        face = Image.fromarray(cells[SUITS.index(str(card)[-1]), card.rank - 1])
        ImageOps.crop(face, OUTLINE_PX).save(folder / file_name(card), quality=90)


def lay_out_tables(package: Path, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for path in sorted(package.rglob("*.sh3f")):
        with zipfile.ZipFile(path) as packed:
            packed.extractall(path.with_suffix(""))
    for number, path in enumerate(sorted(package.rglob("*.jpg"))):
        shutil.copyfile(path, folder / f"{number}-{path.name}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", type=Path, default=GENERATED)
    folder, manifest = parser.parse_args().folder, tomllib.loads(MANIFEST.read_text("utf-8"))
    if missing := [program for program in PROGRAMS if not shutil.which(program)]:
        parser.error(f"It needs {', '.join(missing)}. Run it on Debian, with librsvg2-bin.")
    for name, designs in manifest["designs"].items():
        with _unpacked(name) as package:
            for design, sheet in designs.items():
                lay_out_design(next(package.rglob(sheet)), folder / "decks" / design)
    for name in manifest["tables"]:
        with _unpacked(name) as package:
            lay_out_tables(package, folder / "tables" / name)
    print(f"Give --artwork {folder / 'decks'} --photos {folder / 'tables'}. For the fonts, run:")
    print("  sudo apt-get install", *manifest["fonts"])


if __name__ == "__main__":
    main()
