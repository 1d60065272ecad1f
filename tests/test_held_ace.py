"""A new pile is examined under a hand only when one still hand plainly holds down an Ace."""

from types import SimpleNamespace
from unittest.mock import Mock

import numpy as np
import pytest

from referee.game.cards import DECK, Card
from referee.game.events import Window
from referee.watch.evidence import Visit
from referee.watch.examiner import Examiner
from referee.watch.pile import Pile

MS = 1_000_000
AT = np.array([200.0, 200.0])


def is_examined(card="AH", odds=0.999, still_ms=100, hands=1, moving=False, story=None):
    stop = Visit(AT, Window(800 * MS, 890 * MS), np.array([0.0, 1.0]), 4.5, -4.5)
    stop.still_ns = still_ms * MS
    stop.glimpses.append(np.eye(53)[DECK.index(Card.parse(card))] * odds)
    reach = SimpleNamespace(stop=stop, is_at=lambda *_: True)
    pile = Pile(AT, 90, None, 0, story=story)
    pile.stirred_ns = 900 * MS
    examiner = Examiner(Mock(), SimpleNamespace(reaches=[reach] * hands), Mock(), [pile])
    examiner._examine, examiner._glimpse = Mock(), Mock()
    glance = SimpleNamespace(time_ns=1000 * MS, moving=np.full((400, 400), moving))
    examiner.tend(pile, None, glance, None)
    return examiner._examine.called


def test_an_ace_need_not_wait_for_the_hand_to_lift():
    assert is_examined()


@pytest.mark.parametrize(
    "doubt",
    [
        {"card": "4H"},
        {"odds": 0.9},
        {"still_ms": 0},
        {"hands": 2},
        {"moving": True},
        {"story": "a foundation already"},
    ],
    ids=str,
)
def test_anything_less_plain_waits(doubt):
    assert not is_examined(**doubt)
