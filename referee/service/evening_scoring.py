"""Scoring a film of several rounds. It is watched once, and its observations go to a file, from
which its rounds are then worked out side by side. So memory does not grow with its length."""

from __future__ import annotations

import math
import secrets
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import groupby, islice
from pathlib import Path
from typing import TypeVar

import cv2

from referee.capture.frame import Frame
from referee.capture.source import Frames
from referee.capture.video_file import VideoFile
from referee.counting.leftovers import LeftoverCounter
from referee.errors import RefereeError
from referee.game.events import Event
from referee.game.found_seats import ROUGHLY_GIVEN, SAME_SEAT, hours_apart, with_found
from referee.game.rules import SECOND_NS, Rules
from referee.game.seats import Seat, smallest_demon_pile
from referee.inference.observations import MS, Snapshot
from referee.inference.owners import ArmEvidence
from referee.inference.rounds import RoundFinder
from referee.inference.seats import seat_hours
from referee.inference.table_cards import FreshStart
from referee.processes import side_by_side
from referee.service.automatic_counts import AutomaticCounts
from referee.service.file_scoring import filtered
from referee.service.filmed_round import FilmedRound, Refereed, Span
from referee.service.match import Match
from referee.service.reference_pictures import ReferencePictures
from referee.service.table_counting import TableCounter
from referee.store.event_log import EventLog
from referee.tracking import stream
from referee.tracking.observer import Observer
from referee.tracking.track_listeners import TrackListeners
from referee.tracking.tracker import Centre
from referee.vision.models import Models

MOST_LOOKS, MOST_ARMS, MOST_WORKERS = 7, 600, 6
OTHER_SEATS = (
    "The players in this film do not sit where the set-up has them, so they have no names, teams "
    "or handicaps. Seat them as they are in the film, and score it again, or name them here."
)
Result = TypeVar("Result")
SHARES = {"watch": (0, 0.84), "seat": (0.84, 0.9), "score": (0.9, 1)}
"""Of the whole work, for each pass over the film."""


def no_round(rules: Rules) -> str:
    return (
        f"No round was found. One begins with {rules.deck.a_first} on the bare table, with no card "
        "beside it."
    )


@dataclass
class Evening:
    """`observations` is the file that they are in, or go to. `progress` is given the share of the
    work that is done, and may stop it by raising. `warnings` are the troubles that it has met.
    `seated` are the players, as far as they are known beforehand."""

    film: VideoFile | None
    observations: Path
    models: Models
    rules: Rules
    progress: Callable[[float], None] = lambda _: None
    warnings: set[str] = field(default_factory=set)
    cores: int = field(default_factory=cv2.getNumberOfCPUs)
    seated: Sequence[Seat] = ()

    def _finder(self) -> RoundFinder:
        return RoundFinder(smallest_demon_pile(self.seated, self.rules))

    def _report(self, work: str, done: float) -> None:
        first, last = SHARES[work]
        self.progress(first + (last - first) * min(1, done))

    def watch(
        self, centre: Centre | None = None, from_ns: int = 0, listens: bool = True
    ) -> list[Span]:
        """Saves the observations, and returns their `spans`."""
        assert self.film
        self.film.listens, self.film.skims, shouts_ns = listens, True, deque[tuple[float, int]]()
        observer = Observer(self.models, lambda _: centre, cores=self.cores)
        finder, seen = self._finder(), None
        frames = _listened_to(self.film.frames(), self.rules.call, from_ns, shouts_ns)
        snapshots = observer.see_all(frames := filtered(frames))
        with stream.saving(self.observations) as add, closing(frames), closing(snapshots):

            def save(seen: Snapshot) -> None:
                add(seen)
                finder.see(seen)

            for seen in snapshots:
                heard = []
                while shouts_ns and shouts_ns[0][0] <= seen.time_ns:
                    heard.append(shouts_ns.popleft()[1])
                save(replace(seen, shouts_ns=tuple(heard)) if heard else seen)
                self._report("watch", seen.time_ns / 1e9 / (self.film.seconds or 1e9))
            self.warnings |= self.film.warnings
            if seen is None:
                raise RefereeError(f"{self.film.name} ends before --from. Give an earlier start.")
            if shouts_ns:
                last = Snapshot(seen.time_ns + MS, seen.size, seen.card_px, camera=seen.camera)
                late = tuple(ns for _, ns in shouts_ns)
                save(replace(last, is_zoned=seen.is_zoned, deck=seen.deck, shouts_ns=late))
        return list(map(Span.of, finder.finish()))

    def spans(self) -> list[Span]:
        finder = self._finder()
        for seen in stream.load(self.observations):
            finder.see(seen)
            self._report("seat", 0)
        return list(map(Span.of, finder.finish()))

    def _rounds(self, spans: Sequence[Span]) -> Iterator[FilmedRound]:
        """Each span's snapshots, as far as the next span or the clearing of its piles."""
        finder = self._finder()

        def span_of(seen: Snapshot) -> Span | None:
            span = next((span for span in reversed(spans) if span.began_ns <= seen.time_ns), None)
            return span if span and seen.time_ns <= (span.until_ns or seen.time_ns) else None

        for span, snapshots in groupby(map(finder.see, stream.load(self.observations)), span_of):
            if span:
                fresh = FreshStart(finder.cards.lying_at(span.began_ns))
                yield FilmedRound(span, list(map(fresh, snapshots)))

    def _of_each(
        self, spans: Sequence[Span], name: str, work: Callable[[FilmedRound], Result]
    ) -> Iterator[Result]:
        workers = min(len(spans), self.cores, MOST_WORKERS)
        with closing(side_by_side(work, self._rounds(spans), workers)) as results:
            for done, result in enumerate(results, 1):
                self._report(name, done / len(spans))
                yield result

    def seats(self, spans: Sequence[Span]) -> tuple[Seat, ...]:
        """The players who are `seated`, if each of them is seen to play, and anyone else who is."""
        arms, dealt = list[ArmEvidence](), list[float]()
        for its_arms, hours in self._of_each(spans, "seat", FilmedRound.sitters):
            arms += its_arms
            dealt += [h for h in hours if all(hours_apart(h, at) > SAME_SEAT for at in dealt)]
        hours = seat_hours(arms[:: len(arms) // MOST_ARMS + 1], dealt)
        if spans and not hours:
            raise RefereeError("No arm was seen to bring a card. Give the seats, as --seat Ada=6.")
        given = self.seated
        if len(hours) < sum(len(seat.hours) for seat in given) or not all(
            any(hours_apart(at, hour) <= ROUGHLY_GIVEN for hour in hours)
            for seat in given
            for at in seat.hours
        ):
            self.warnings.add(OTHER_SEATS)
            given = ()
        return with_found(given, hours, (), (), lambda: secrets.token_hex(6))

    def events(self, spans: Sequence[Span], seats: Sequence[Seat]) -> list[list[Event]]:
        """Each round's, as the log holds them."""
        referee, scored = partial(FilmedRound.refereed, seats=seats, rules=self.rules), {}
        for one in self._of_each(spans, "score", referee):
            self.warnings |= one.warnings
            scored[one.span] = self._with_leftovers(one) if one.rests_ns else one.events
        return [scored.get(span) or referee(FilmedRound(span)).events for span in spans]

    def _with_leftovers(self, one: Refereed) -> list[Event]:
        with closing(EventLog()) as log:
            (match := Match(log)).replace_rounds([one.events])
            counts, references = AutomaticCounts(match, 1, 0), ReferencePictures()
            counter = LeftoverCounter(self.models)
            for frame in self._frames_at(one.rests_ns[:MOST_LOOKS]):
                if not counts.is_done:
                    table = TableCounter(counter, match.round(1), {}, references, self.film)
                    counts.look(table.leftovers(frame))
            return log.events(match.id, 1)

    def _frames_at(self, times_ns: Iterable[int]) -> Iterator[Frame]:
        for time_ns in times_ns if self.film else ():
            assert self.film
            with closing(self.film.between(time_ns, time_ns + SECOND_NS)) as frames:
                yield from islice(frames, 1)


def _listened_to(
    frames: Frames, call: str, from_ns: int, shouts_ns: deque[tuple[float, int]]
) -> Frames:
    """The frames from this time on. The calls in their sound are added to `shouts_ns`, each
    after the time of the frame with which it was heard."""
    listener = TrackListeners(call)
    with closing(frames):
        for frame in (frame for frame in frames if frame.time_ns >= from_ns):
            for sound in frame.heard:
                shouts_ns += [(frame.time_ns, ns) for ns in listener.hear(sound)]
            yield frame
    shouts_ns += [(math.inf, ns) for ns in listener.finish()]
