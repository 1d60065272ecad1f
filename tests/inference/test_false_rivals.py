"""A rival's arm is plainly Ada's, and she has one other play."""

from types import SimpleNamespace

import numpy as np
import pytest

from referee.game.cards import Card
from referee.game.events import Window
from referee.game.seats import Seat
from referee.inference.false_rivals import false_rivals
from referee.inference.observations import MS
from referee.inference.pile_rules import Role
from referee.inference.play_estimates import PlayEstimate

ADA, PERHAPS_ADA = (0.995, 0.005), (0.9, 0.1)
SEATS = [Seat("Ada", (6,)), Seat("Ben", (12,))]


def play(name, role, ms, gone_ns=None):
    seen, window = SimpleNamespace(touch=object(), is_promoted=False), Window(ms * MS, ms * MS + 1)
    return PlayEstimate(name, Card.parse(name), role, window, 0, seen, gone_ns=gone_ns)


@pytest.mark.parametrize(
    ("name", "ms", "whose", "is_false"),
    [
        ("9C", 5100, ADA, True),
        ("9C", 5100, PERHAPS_ADA, False),
        ("9C", 5800, ADA, False),
        ("5H", 1000, ADA, True),
        ("5H", 4990, ADA, False),
        ("5H", 9000, ADA, False),
    ],
)
def test_it_is_false_if_her_hand_or_her_card_was_elsewhere(name, ms, whose, is_false):
    plays = [play("5H", Role.RIVAL, 5000, gone_ns=5500 * MS), play(name, Role.FAIR, ms)]
    assert false_rivals(plays, np.array([ADA, whose]), SEATS) == set(plays[:is_false])


def test_partners_can_lay_two_cards_at_once():
    plays = [play("5H", Role.RIVAL, 5000), play("9C", Role.FAIR, 5100)]
    assert not false_rivals(plays, np.array([ADA, ADA]), [Seat("Ada", (5, 7)), SEATS[1]])
