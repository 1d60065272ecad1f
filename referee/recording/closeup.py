"""Frames of a round's film, whole or cut to one pile."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import median
from typing import Protocol

from referee.capture.frame import Frame, Pixels
from referee.capture.source import Seekable
from referee.errors import RefereeError
from referee.game.contests import Contest
from referee.game.events import DemonPileSeen, Doubt, Landing
from referee.game.record import Record
from referee.game.ruling import Verdict

BEFORE_NS, AFTER_NS, LONGEST_NS = 500_000_000, 500_000_000, 3_500_000_000
CARDS_ACROSS = 4.2
MOST_PX, WIDE_PX, WIDE_STEP_NS = 560, 800, 60_000_000
WHOLE_TABLE_PX = 1120
NO_FILM = "There is no film of this play. The ruling stands as it is."
NO_FILM_THEN = "There is no film of that moment. Go earlier or later."
SINCE_CALL_NS = (0, 1_000_000_000, 2_000_000_000)
"""When a caller's pile is shown. A hand may hide it in any one picture."""
LATE = 1.6
"""A frame that comes this many usual steps after the last shows that others were dropped."""
Box = tuple[int, int, int, int]
"""Left, top, right and bottom."""


class Place(Protocol):
    """Where a pile lies, and a card's length there, in pixels."""

    @property
    def at(self) -> tuple[int, int]: ...
    @property
    def card_px(self) -> int: ...


@dataclass(frozen=True, eq=False)
class CloseupFrame:
    """It shows the `box` of a picture of this `size`. `dropped` is how many frames seem to be
    missing just before this one."""

    time_ns: int
    picture: Pixels
    box: Box
    size: tuple[int, int]
    dropped: int = 0


def call_beside(contest: Contest, record: Record) -> int | None:
    """When play stopped, if a card was late or may have been."""
    is_near = any(r.verdict is Verdict.LATE or Doubt.CALL in r.doubts for r in contest.rulings)
    return record.stop_ns if is_near else None


def span_ns(contest: Contest, record: Record) -> tuple[int, int]:
    """The landings, with whatever else their rulings turn on. A long span keeps its end."""
    windows = [landing.window for landing in contest.landings]
    ends_ns = [window.by_ns for window in windows]
    ends_ns += filter(None, (landing.clearest_ns for landing in contest.landings))
    lifted = (ruling.landing for ruling in contest.rulings if Doubt.TAKEN_BACK in ruling.doubts)
    ends_ns += filter(None, map(record.gone_ns, lifted))
    starts_ns = [window.after_ns for window in windows]
    starts_ns += filter(None, [call_beside(contest, record)])
    end_ns = max(ends_ns) + AFTER_NS
    return max(min(starts_ns) - BEFORE_NS, end_ns - LONGEST_NS), end_ns


def _whole(frame: Frame, long_side: int) -> CloseupFrame:
    picture = frame.resized(min(long_side, max(frame.size)))
    return CloseupFrame(frame.time_ns, picture, (0, 0, *frame.size), frame.size)


def _cut(frame: Frame, pile: Place) -> CloseupFrame:
    step, whole = 2 * frame.shrink, min(frame.size)
    side = max(step, min(whole, round(CARDS_ACROSS * pile.card_px) or whole) // step * step)
    left, top = (
        min(max(0, at - side // 2), size - side) // step * step
        for at, size in zip(pile.at, frame.size, strict=True)
    )
    box, px = (left, top, left + side, top + side), min(side, MOST_PX)
    return CloseupFrame(frame.time_ns, frame.cut(box, (px, px)), box, frame.size)


def _with_dropped(cuts: Iterable[CloseupFrame], lack: str) -> list[CloseupFrame]:
    if not (stills := list(cuts)):
        raise RefereeError(lack)
    steps = [0, *(b.time_ns - a.time_ns for a, b in pairwise(stills))]
    usual_ns = median(steps[1:] or [1])
    dropped = (round(step / usual_ns) - 1 if step > LATE * usual_ns else 0 for step in steps)
    return [replace(still, dropped=count) for still, count in zip(stills, dropped, strict=True)]


def closeup(video: Seekable, contest: Contest, record: Record) -> list[CloseupFrame]:
    frames = video.between(*span_ns(contest, record))
    return _with_dropped((_cut(frame, contest.landings[0]) for frame in frames), NO_FILM)


def rewound(video: Seekable, from_ns: int, to_ns: int, pile: Place | None) -> list[CloseupFrame]:
    """Every frame between two times. With no `pile` they show the whole table."""
    frames = video.between(from_ns, min(to_ns, from_ns + LONGEST_NS))
    cuts = (_cut(frame, pile) if pile else _whole(frame, WHOLE_TABLE_PX) for frame in frames)
    return _with_dropped(cuts, NO_FILM_THEN)


def table_at(video: Seekable, time_ns: int) -> CloseupFrame:
    """The first frame from this time on."""
    with closing(video.between(time_ns, time_ns + AFTER_NS)) as frames:
        if (frame := next(frames, None)) is None:
            raise RefereeError(NO_FILM_THEN)
        return _whole(frame, WHOLE_TABLE_PX)


def pile_at_call(video: Seekable, pile: DemonPileSeen, call_ns: int) -> list[CloseupFrame]:
    """A few frames of a Demon pile. There are fewer while the film of them is still being made."""
    stills: list[CloseupFrame] = []
    with closing(video.between(call_ns - BEFORE_NS, call_ns + LONGEST_NS)) as frames:
        for frame in frames:
            if frame.time_ns >= call_ns - BEFORE_NS + SINCE_CALL_NS[len(stills)]:
                stills.append(_cut(frame, pile))
            if len(stills) == len(SINCE_CALL_NS):
                break
    if not stills:
        raise RefereeError("There is no film of the call. Look at the pile itself.")
    return stills


def wide_view(video: Seekable, landings: Sequence[Landing]) -> list[CloseupFrame]:
    """The whole picture while these cards land, in fewer and smaller frames."""
    span = landings[0].window.after_ns - BEFORE_NS, landings[-1].window.by_ns + AFTER_NS
    stills: list[CloseupFrame] = []
    for frame in video.between(*span):
        if not stills or frame.time_ns >= stills[-1].time_ns + WIDE_STEP_NS:
            stills.append(_whole(frame, WIDE_PX))
    if not stills:
        raise RefereeError(NO_FILM)
    return stills


def shown_at(stills: Sequence[CloseupFrame], time_ns: int) -> CloseupFrame:
    """The first frame at or after a time, or else the last."""
    return next((still for still in stills if still.time_ns >= time_ns), stills[-1])
