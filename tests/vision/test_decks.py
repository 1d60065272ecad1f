"""Decks with other letters, and teaching one that reads badly."""

import json

import cv2
import numpy as np
import pytest

from datasets.drawing.artwork import DeckArt
from datasets.drawing.font_decks import draw_deck
from datasets.evaluation.reading import in_order, laid_out, readings
from referee.errors import RefereeError
from referee.game.cards import JACK, ORDINARY, Card, Suit
from referee.service.deck_teaching import DeckTeacher
from referee.store.decks import DeckStore
from tests.helpers import ROOT, referee

IN_ORDER = in_order(ORDINARY)
COURTS = [card for card in IN_ORDER if card.rank >= JACK]


@pytest.fixture(scope="module")
def odd_deck():
    """Its courts have shapes in place of letters, so no reader could know their ranks."""
    faces = dict(draw_deck(np.random.default_rng(11)).faces)
    for card in COURTS:
        face = faces[card] = faces[Card(3, card.suit)].copy()
        face[:, :45] = face[:, -45:] = face[95:185] = face[140, 1]
        marker = (cv2.MARKER_STAR, cv2.MARKER_SQUARE, cv2.MARKER_TILTED_CROSS)[card.rank - JACK]
        for at, size in (((24, 30), 26), ((100, 140), 70), ((175, 249), 26)):
            cv2.drawMarker(face, at, (140, 60, 20), marker, size, 5)
    return DeckArt("odd", faces)


def photo(deck, cards=IN_ORDER, row=13):
    return laid_out(np.random.default_rng(1), deck, cards, row)


def read_right(deck, teacher):
    seen = readings(np.random.default_rng(2), deck, 150, teacher.models.reader)
    return sum(detection is not None and detection.card == card for card, detection in seen)


@pytest.mark.parametrize("indices", ["french", "german", "dutch"])
def test_other_letters_are_read_when_the_table_says_so(tmp_path, indices):
    deck = draw_deck(np.random.default_rng(12), language=indices)
    cv2.imwrite(str(path := tmp_path / "a.png"), photo(deck, COURTS, 6))
    cards = json.loads(referee("read", "--json", f"--indices={indices}", path).stdout)["cards"]
    named = {card["card"] for card in cards} - {None}
    assert named <= set(map(str, COURTS))
    assert len(named) >= 11


def test_a_taught_deck_reads_well_from_then_on_and_spoils_no_other(tmp_path, odd_deck):
    other, untaught = draw_deck(np.random.default_rng(13)), DeckTeacher(tmp_path)
    cv2.imwrite(str(path := tmp_path / "deck.jpg"), photo(odd_deck))
    result = referee("learn-deck", "Gran's / été", path, "--data", tmp_path)
    assert result.returncode == 0, result.stderr
    taught = DeckTeacher(tmp_path)
    assert taught.names == ["Gran's / été"]
    assert read_right(odd_deck, untaught) <= 43
    assert read_right(odd_deck, taught) >= 51
    assert read_right(other, taught) >= read_right(other, untaught)


def test_suits_may_come_in_any_order_over_several_photos_from_any_side(tmp_path, odd_deck):
    suits = [[card for card in IN_ORDER if card.suit is Suit(suit)] for suit in "CHSD"]
    photos = [np.rot90(photo(odd_deck, suit, 7)).copy() for suit in suits]
    (teacher := DeckTeacher(tmp_path)).teach("odd", photos)
    assert read_right(odd_deck, teacher) >= 51


def swapped(a, b):
    return [{a: IN_ORDER[b], b: IN_ORDER[a]}.get(i, card) for i, card in enumerate(IN_ORDER)]


@pytest.mark.parametrize(
    ("cards", "reason"),
    [
        (IN_ORDER[:-1], "51 cards are in view"),
        (swapped(4, 5), "6S lies where 5S should be"),
        (swapped(17, 30), "5D lies where 5H should be"),
        ([IN_ORDER[i * 5 % 52] for i in range(52)], "not in order"),
    ],
)
def test_a_wrong_layout_is_refused_and_changes_no_deck(tmp_path, odd_deck, cards, reason):
    faces = np.random.default_rng(0).integers(0, 255, (52, 24, 16, 3), np.uint8)
    DeckStore(tmp_path).save("odd", faces, ORDINARY)
    with pytest.raises(RefereeError, match=reason):
        DeckTeacher(tmp_path).teach("odd", [photo(odd_deck, cards)])
    assert np.array_equal(DeckStore(tmp_path).load(ORDINARY)["odd"], faces)


def test_a_deck_stored_in_version_1_opens():
    (name, faces), *_ = DeckStore(ROOT / "tests" / "data").load(ORDINARY).items()
    assert name == "a.b"
    assert faces[:, 0, 0, 0].tolist() == list(range(52))


def test_a_damaged_deck_is_reported_and_left_alone(tmp_path, caplog):
    path = DeckStore(tmp_path).save("odd", np.zeros((52, 24, 16, 3), np.uint8), ORDINARY)
    path.write_bytes(b"")
    assert DeckTeacher(tmp_path).names == []
    assert "damaged" in caplog.text
    assert path.exists()
