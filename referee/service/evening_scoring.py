"""Scoring a film of several rounds. It is watched once, and its observations go to a file, from
which its seats and rounds are then worked out. So memory does not grow with its length."""

from __future__ import annotations

import secrets
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from itertools import groupby, islice
from pathlib import Path

from referee.capture.frame import Frame
from referee.capture.source import Frames
from referee.capture.video_file import VideoFile
from referee.counting.leftovers import LeftoverCounter
from referee.errors import RefereeError
from referee.game.events import Called, Event, RoundStarted, Sign
from referee.game.found_seats import with_found
from referee.game.rules import SECOND_NS, Rules
from referee.game.seats import Seat
from referee.inference.landings import arms_in
from referee.inference.observations import MS, Snapshot
from referee.inference.rounds import FoundRound, RoundFinder
from referee.inference.seats import seat_hours
from referee.inference.table_cards import FreshStart, TableCards
from referee.service.automatic_counts import AutomaticCounts
from referee.service.file_scoring import decoded_ahead, filtered
from referee.service.match import FOLLOW_ON_NS, Match
from referee.service.reference_pictures import KEPT_AFTER_CALL
from referee.service.round_watcher import RoundWatcher
from referee.store.event_log import EventLog
from referee.tracking import stream
from referee.tracking.listener import Listener
from referee.tracking.observer import Observer
from referee.tracking.tracker import Centre
from referee.vision.models import Models

AT_REST_NS, MOST_LOOKS, MOST_ARMS = 1200 * MS, 6, 600
SHARES = {"watch": (0, 0.84), "seat": (0.84, 0.9), "score": (0.9, 1)}
"""Of the whole work, for each pass over the film."""


def no_round(rules: Rules) -> str:
    return (
        f"No round was found. One begins with {rules.deck.a_first} on the bare table, with no card "
        "beside it."
    )


@dataclass(frozen=True)
class Span:
    """Where a round lies in a film. Its piles lie there `until_ns`, if that is known."""

    began_ns: int
    call: Called
    until_ns: int | None = None

    @classmethod
    def of(cls, found: FoundRound) -> Span:
        return cls(found.began_ns, found.call() or Called(None, None), found.clearing_ns)


@dataclass
class Evening:
    """`observations` is the file that they are in, or go to. `progress` is given the share of the
    work that is done, and may stop it by raising. `warnings` are the troubles that it has met."""

    film: VideoFile | None
    observations: Path
    models: Models
    rules: Rules
    progress: Callable[[float], None] = lambda _: None
    warnings: set[str] = field(default_factory=set)

    def _report(self, work: str, time_ns: int) -> None:
        seconds, (first, last) = self.film and self.film.seconds, SHARES[work]
        self.progress(first + (last - first) * min(1, time_ns / 1e9 / (seconds or 1e9)))

    def watch(self, centre: Centre | None = None, from_ns: int = 0, listens: bool = True) -> None:
        assert self.film
        self.film.listens, shouts_ns = listens, deque[int]()
        observer, seen = Observer(self.models, lambda _: centre), None
        frames = decoded_ahead(filtered(_listened_to(self.film.frames(), from_ns, shouts_ns)))
        with stream.saving(self.observations) as save, closing(frames):
            for frame in frames:
                heard = tuple(shouts_ns.popleft() for _ in range(len(shouts_ns)))
                save(seen := replace(observer.see(frame), shouts_ns=heard))
                self._report("watch", frame.time_ns)
            if seen is None:
                raise RefereeError(f"{self.film.name} ends before --from. Give an earlier start.")
            if shouts_ns:
                last = Snapshot(seen.time_ns + MS, seen.size, seen.card_px, camera=seen.camera)
                save(
                    replace(
                        last, is_zoned=seen.is_zoned, deck=seen.deck, shouts_ns=tuple(shouts_ns)
                    )
                )

    def spans(self) -> list[Span]:
        finder = RoundFinder()
        for seen in stream.load(self.observations):
            finder.see(seen)
            self._report("seat", 0)
        return [Span.of(found) for found in finder.finish()]

    def _rounds(
        self, spans: Sequence[Span], work: str
    ) -> Iterator[tuple[Span, Iterator[Snapshot]]]:
        """Each span's snapshots, as far as the next span or the clearing of its piles."""
        cards = TableCards()

        def span_of(seen: Snapshot) -> Span | None:
            cards.see(seen)
            cards.forget(seen.time_ns)
            self._report(work, seen.time_ns)
            span = next((span for span in reversed(spans) if span.began_ns <= seen.time_ns), None)
            return span if span and seen.time_ns <= (span.until_ns or seen.time_ns) else None

        for span, snapshots in groupby(stream.load(self.observations), span_of):
            if span:
                yield span, map(FreshStart(cards.lying_at(span.began_ns)), snapshots)

    def seats(self, spans: Sequence[Span]) -> tuple[Seat, ...]:
        arms = []
        for span, snapshots in self._rounds(spans, "seat"):
            stop_ns = span.call.at_ns
            arms += arms_in(s for s in snapshots if stop_ns is None or s.time_ns <= stop_ns)
        hours = seat_hours(arms[:: len(arms) // MOST_ARMS + 1])
        if spans and not hours:
            raise RefereeError("No arm was seen to bring a card. Give the seats, as --seat Ada=6.")
        return with_found((), hours, (), (), lambda: secrets.token_hex(6))

    def events(self, spans: Sequence[Span], seats: Sequence[Seat]) -> list[list[Event]]:
        """Each round's, as the log holds them."""
        scored = {
            span: self._events(span, seats, seen) for span, seen in self._rounds(spans, "score")
        }
        return [scored.get(span) or self._events(span, seats, iter(())) for span in spans]

    def _events(
        self, span: Span, seats: Sequence[Seat], snapshots: Iterator[Snapshot]
    ) -> list[Event]:
        with closing(EventLog()) as log:
            match = Match(log)
            match.start_round(RoundStarted(tuple(seats), self.rules, span.began_ns, found=True))
            watcher = RoundWatcher(match)
            match.say(1, lambda _: replace(span.call, player=None))
            end_ns, rests_ns, stirred_ns = match.round(1).record.end_ns, list[int](), None
            for seen in snapshots:
                if end_ns is None or seen.time_ns <= end_ns + FOLLOW_ON_NS:
                    watcher.see(seen)
                elif seen.is_stirring:
                    stirred_ns = seen.time_ns
                elif stirred_ns is not None and seen.time_ns - stirred_ns > AT_REST_NS:
                    rests_ns, stirred_ns = [*rests_ns, seen.time_ns], None
            watcher.finish()
            self.warnings |= set(map(str, watcher.warnings))
            if span.call.sign is Sign.HEARD and end_ns is not None:
                self._count_leftovers(match, end_ns, rests_ns[:MOST_LOOKS])
            return log.events(match.id, 1)

    def _count_leftovers(self, match: Match, end_ns: int, rests_ns: Sequence[int]) -> None:
        counts, counter = AutomaticCounts(match, 1), LeftoverCounter(self.models)
        at_call = (end_ns + seconds * SECOND_NS for seconds in range(KEPT_AFTER_CALL))
        before = [frame.preview for frame in self._frames_at(at_call if rests_ns else ())]
        for frame in self._frames_at(rests_ns):
            if not counts.is_done:
                counts.look(counter.leftovers(frame.picture, match.round(1).record, {}, before))

    def _frames_at(self, times_ns: Iterable[int]) -> Iterator[Frame]:
        for time_ns in times_ns if self.film else ():
            assert self.film
            with closing(self.film.between(time_ns, time_ns + SECOND_NS)) as frames:
                yield from islice(frames, 1)


def _listened_to(frames: Frames, from_ns: int, shouts_ns: deque[int]) -> Frames:
    """The frames from this time on. The calls in their sound are added to `shouts_ns`."""
    listener = Listener()
    with closing(frames):
        for frame in (frame for frame in frames if frame.time_ns >= from_ns):
            for sound in frame.heard:
                shouts_ns += listener.hear(sound)
            yield frame
    shouts_ns += listener.finish()
