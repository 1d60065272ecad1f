"""Laying out the training material, from a sheet that the test draws."""

import tomllib

import pytest

from datasets import material
from datasets.drawing.artwork import HELD_OUT, load_backs, load_decks
from tests.stream_servers import program


def test_each_card_of_a_sheet_gets_its_own_name(tmp_path):
    program("rsvg-convert")
    cells = (
        f'<rect x="{x}" y="{y}" width="1" height="1" fill="rgb({20 * x},{50 * y},0)"/>'
        for x in range(13)
        for y in range(5)
    )
    sheet = tmp_path / "sheet.svg"
    sheet.write_text(
        f'<svg xmlns="http://www.w3.org/2000/svg" width="13" height="5">{"".join(cells)}</svg>'
    )
    material.lay_out_design(sheet, tmp_path / "german-plain")
    (deck,) = load_decks(tmp_path)
    colours = {str(card): face[100, 100].tolist() for card, face in deck.faces.items()}
    assert deck.language == "german"
    assert colours["AC"] == pytest.approx([0, 0, 0], abs=4)
    assert colours["10D"] == pytest.approx([0, 50, 180], abs=4)
    assert colours["KS"] == pytest.approx([0, 150, 240], abs=4)
    assert load_backs(tmp_path)[0][100, 100].tolist() == pytest.approx([0, 200, 40], abs=4)


def test_the_designs_that_training_leaves_out_can_be_had():
    designs = tomllib.loads(material.MANIFEST.read_text("utf-8"))["designs"]
    assert {name for package in designs.values() for name in package} > set(HELD_OUT)
