"""The photo finish as a picture and as a slowed clip."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from referee.capture.frame import Pixels
from referee.game.contests import Contest
from referee.game.record import Record
from referee.game.table_words import what_happened
from referee.game.text import clock
from referee.recording.closeup import CloseupFrame, call_beside, shown_at
from referee.recording.drawing import INK, PAPER, QUIET, blank, colour_of, write

SLOWED = 6
HOLD_NS, CLIP_STEP_NS = 1_500_000_000, 33_333_333
CLIP_PX, PANEL_PX = 720, 320
MARGIN_PX, ROW_PX = 20, 40
_DROPPED = (80, 80, 240)


def _title(contest: Contest, record: Record) -> str:
    first = contest.rulings[0]
    alone = f"{first.landing.player or 'Somebody'} {what_happened(first, record.start.rules)}"
    return f"{first.landing.card.shown}  {contest.verdict if contest.is_race else alone}"


def strip(
    contest: Contest,
    record: Record,
    stills: Sequence[CloseupFrame],
    width: int,
    now_ns: int | None = None,
) -> Pixels:
    """The verdict, a bar for each landing's window, and a tick for each frame."""
    height = (len(contest.rulings) + 2) * ROW_PX + MARGIN_PX
    sheet = blank(width, height)
    span = stills[0].time_ns, stills[-1].time_ns + 1

    def x(time_ns: int) -> int:
        return round(float(np.interp(time_ns, span, (MARGIN_PX, width - MARGIN_PX))))

    write(sheet, _title(contest, record), (MARGIN_PX, ROW_PX - 4), 0.85)
    if (call_ns := call_beside(contest, record)) is not None:
        cv2.line(sheet, (x(call_ns), ROW_PX + 10), (x(call_ns), height - 10), _DROPPED, 2)
        write(sheet, "The call", (x(call_ns) + 6, height - 34), 0.5, _DROPPED)
    for row, landing in enumerate(contest.landings, 1):
        colour = colour_of(landing.player, record.players)
        top, window = row * ROW_PX + 16, landing.window
        cv2.rectangle(sheet, (x(window.after_ns), top), (x(window.by_ns), top + 26), colour, -1)
        write(
            sheet,
            f"{landing.player or 'Somebody'}, {landing.card.shown}",
            (x(window.by_ns) + 8, top + 20),
        )
    for still in stills:
        at, colour = x(still.time_ns), _DROPPED if still.dropped else QUIET
        cv2.line(sheet, (at, height - 30), (at, height - 16), colour, 3 if still.dropped else 1)
    if now_ns is not None:
        cv2.line(sheet, (x(now_ns), ROW_PX + 10), (x(now_ns), height - 10), INK, 2)
    return sheet


def _panel(still: CloseupFrame, record: Record, px: int) -> Pixels:
    panel = cv2.resize(still.picture, (px, px), interpolation=cv2.INTER_CUBIC)
    cv2.rectangle(panel, (0, 0), (130, 30), PAPER, -1)
    write(panel, clock(still.time_ns - record.start.go_ns, 2), (8, 22))
    return panel


def photo_finish(contest: Contest, record: Record, stills: Sequence[CloseupFrame]) -> Pixels:
    """The frames at which the first window opens, each one closes, and the hands have gone."""
    windows = [landing.window for landing in contest.landings]
    times = [windows[0].after_ns, *(window.by_ns for window in windows), stills[-1].time_ns]
    panels = np.hstack([_panel(shown_at(stills, t), record, PANEL_PX) for t in sorted(times)])
    return np.vstack([panels, strip(contest, record, stills, panels.shape[1])])


def slowed(
    contest: Contest, record: Record, stills: Sequence[CloseupFrame]
) -> Iterator[tuple[int, Pixels]]:
    """Frames at a steady rate, which every player can show. The last is held."""
    first_ns = stills[0].time_ns
    for time_ns in range(0, (stills[-1].time_ns - first_ns) * SLOWED + HOLD_NS, CLIP_STEP_NS):
        still = next(s for s in reversed(stills) if s.time_ns <= first_ns + time_ns // SLOWED)
        below = strip(contest, record, stills, CLIP_PX, still.time_ns)
        yield time_ns, np.vstack([_panel(still, record, CLIP_PX), below])
