"""A deck with four colours of suit is never misnamed, and can be taught."""

from dataclasses import replace

import numpy as np
import pytest

from datasets.drawing.font_decks import draw_deck
from datasets.evaluation.reading import laid_out
from referee.game.cards import ORDINARY, Card
from referee.vision.deck_photos import DeckPhoto, faces_of
from referee.vision.models import Models
from referee.vision.photo import read_picture
from referee.vision.taught_decks import TaughtDecks

BLUE, PALE_BLUE, GREEN = (190, 70, 20), (220, 140, 30), (50, 130, 20)
CARDS = ["AD", "2D", "7D", "QD", "AC", "9C", "5H", "8S"]


def four_coloured(diamonds, clubs):
    deck = draw_deck(np.random.default_rng(1))
    faces = dict(deck.faces)
    for card, face in deck.faces.items():
        if ink := {"D": diamonds, "C": clubs}.get(card.suit):
            cover = (1 - face.min(2, keepdims=True) / face.max()).clip(0, 0.85) / 0.85
            faces[card] = (255 + cover * (np.array(ink) - 255)).astype(np.uint8)
    return replace(deck, faces=faces)


def names(deck, models):
    picture = laid_out(np.random.default_rng(2), deck, list(map(Card.parse, CARDS)), len(CARDS))
    return [seen.name for seen in read_picture(picture, models.finder, models.reader)]


@pytest.mark.parametrize("inks", [(BLUE, GREEN), (PALE_BLUE, None), (GREEN, BLUE)])
def test_a_card_in_an_odd_ink_has_its_own_name_or_none(inks, caplog):
    read = names(four_coloured(*inks), Models())
    assert all(name in (card, None) for name, card in zip(read, CARDS, strict=True)), read
    assert read[-2:] == CARDS[-2:]
    assert ("Teach it this deck" in caplog.text) == (None in read)


def test_once_taught_it_is_read(caplog):
    deck, models = four_coloured(BLUE, GREEN), Models()
    photo = DeckPhoto.of(laid_out(np.random.default_rng(1), deck), models)
    models.reader.taught = TaughtDecks(ORDINARY, [faces_of([photo], ORDINARY)])
    assert names(deck, models) == CARDS
    assert caplog.messages == []
