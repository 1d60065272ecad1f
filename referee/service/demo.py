"""The demo: a bundled round that runs itself. Nothing is saved."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from referee.bundled import DEMO_CLIP, DEMO_SEATS
from referee.capture.chapters import open_film
from referee.game.seats import Seat
from referee.service.deck_teaching import DeckTeacher
from referee.service.game_night import GameNight
from referee.service.match import Match
from referee.store.event_log import EventLog


@contextmanager
def demo_night() -> Iterator[GameNight]:
    with GameNight(Match(EventLog()), DeckTeacher(None)) as night:
        night.seat([Seat(name, (hour,)) for name, hour in DEMO_SEATS.items()])
        night.use(open_film([DEMO_CLIP]))
        night.feed.play_film()
        yield night
