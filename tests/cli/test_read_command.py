import json

import cv2
import numpy as np
import pytest
from PIL import Image

from datasets.drawing.canvas import Canvas, Shadow, camera, cut_out, place
from datasets.drawing.font_decks import draw_back, draw_deck
from datasets.drawing.surfaces import wood
from referee.game.cards import Card
from referee.vision.geometry import overlap, project
from tests.helpers import referee

LAYOUT = [
    ("9C", (-1.28, -0.5), 0.5),  # Buried under the next.
    ("10D", (-1.2, -0.6), 0.2),
    ("QC", (0, -0.6), 1.4),
    ("back", (1.2, -0.6), 2.5),
    ("AS", (-0.7, 0.7), 0.8),
    ("7H", (0.7, 0.7), 3.0),
]
UNCOVERED = sorted(name for name, _, _ in LAYOUT[1:])


def photograph(card_px=160, tilt=0.4):
    rng, size = np.random.default_rng(77), (card_px * 5, card_px * 7 // 2)
    deck, view = draw_deck(rng), camera(size, card_px, tilt, 0, 8)
    table = Canvas.covered(wood(rng, (512, 512)), place(np.zeros(2), 0, 6, 6), size, view)
    outlines = {}
    for name, at, angle in LAYOUT:
        art = draw_back(rng) if name == "back" else deck.faces[Card.parse(name)]
        table.lay(
            cut_out(art), where := place(np.array(at), angle), Shadow((0.008, 0.008), 0.005, 0.5)
        )
        outlines[name] = project(where, view)
    return table.picture, outlines


def read(path, *options):
    result = referee("read", "--json", path, *options)
    assert result.returncode == 0, result.stderr
    answer = json.loads(result.stdout)
    assert answer["file"] == str(path)
    return answer["cards"]


@pytest.mark.parametrize(("card_px", "tilt"), [(90, 0), (160, 0.6), (600, 0.3)])
def test_uncovered_cards_are_named_and_outlined_at_any_size(tmp_path, card_px, tilt):
    picture, outlines = photograph(card_px, tilt)
    cv2.imwrite(str(tmp_path / "a.jpg"), picture)
    cards = read(tmp_path / "a.jpg")
    assert sorted(card["card"] for card in cards) == UNCOVERED
    assert all(overlap(np.array(card["corners"]), outlines[card["card"]]) > 0.85 for card in cards)


def test_a_mirrored_picture_is_read(tmp_path):
    cv2.imwrite(str(tmp_path / "a.png"), photograph()[0][:, ::-1])
    assert sorted(card["card"] for card in read(tmp_path / "a.png")) == UNCOVERED


def test_corners_follow_a_photo_that_asks_to_be_turned(tmp_path):
    picture, outlines = photograph()
    exif = Image.Exif()
    exif[0x0112] = 6
    Image.fromarray(np.rot90(picture)[..., ::-1]).save(
        path := tmp_path / "côté jardin.jpg", exif=exif
    )
    cards = read(path, "--draw", tmp_path / "drawn.png")
    assert len(cards) == len(UNCOVERED)
    assert all(overlap(np.array(card["corners"]), outlines[card["card"]]) > 0.85 for card in cards)
    drawn = cv2.imread(str(tmp_path / "drawn.png"))
    assert drawn.shape == picture.shape
    assert (cv2.absdiff(drawn, picture) > 100).mean() > 0.005


@pytest.mark.parametrize("size", [(1, 1), (600, 400), (3, 900)])
def test_a_bare_table_has_no_cards(tmp_path, size):
    cv2.imwrite(
        str(tmp_path / "a.png"), wood(np.random.default_rng(1), (900, 900))[: size[1], : size[0]]
    )
    assert read(tmp_path / "a.png") == []


def test_one_bad_photo_does_not_stop_the_rest(tmp_path):
    cv2.imwrite(str(tmp_path / "a.jpg"), photograph()[0])
    result = referee("read", tmp_path / "missing.jpg", tmp_path / "a.jpg")
    assert result.returncode == 1
    assert "missing.jpg" in result.stderr
    assert sorted(result.stdout.rpartition(": ")[2].split()) == UNCOVERED
