"""Short ways to tell the story of a round."""

import itertools

from referee.game.cards import Card
from referee.game.events import (
    DemonPileSeen,
    Landing,
    OwnerNamed,
    PileFound,
    RoundStarted,
    Ruled,
    Together,
    Window,
)
from referee.game.outcome import Outcome
from referee.game.rules import Rules
from referee.game.seats import Seat

MS = 1_000_000
SEATS = (Seat("Ada", (6,)), Seat("Ben", (12,)), Seat("Cy", (3,)))
_numbers = itertools.count(1)


def lands(card, by, ms, pile=1, width_ms=50, over=None, doubts=()):
    window = Window(ms * MS, (ms + width_ms) * MS)
    under = over.play if over else None
    return Landing(next(_numbers), Card.parse(card), by, pile, window, over=under, doubts=doubts)


def scores_for(play, player):
    """The table's word that a play is this player's and scores, or with None that it does not."""
    return Together((Ruled(play, bool(player)), *[OwnerNamed(play, player)] * bool(player)))


def demon_pile(player, *played_ms, **more):
    """Each card left it within 100 ms of its time. Each player's lies in a place of its own."""
    played = tuple(Window(ms * MS, (ms + 100) * MS) for ms in played_ms)
    at = (300 * [seat.name for seat in SEATS].index(player) + 200, 100)
    return DemonPileSeen(player, played, at=at, card_px=100, **more)


def centre(card, pile=1):
    return PileFound(pile, Card.parse(card))


def outcome(*events, **rules):
    return Outcome.of([RoundStarted(SEATS, Rules(**rules)), *events])


def judged(*events, **rules):
    """The rulings, in the order in which the story gives the landings."""
    by_play = {ruling.landing.play: ruling for ruling in outcome(*events, **rules).rulings}
    plays = dict.fromkeys(event.play for event in events if isinstance(event, Landing))
    return [by_play[play] for play in plays]
