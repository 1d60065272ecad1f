"""The photo finish as a picture and as a slowed clip."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from referee.capture.frame import Pixels
from referee.game.contests import Contest
from referee.game.record import Record
from referee.game.text import clock
from referee.recording.closeup import CloseupFrame, shown_at

SLOWED = 6
HOLD_NS, CLIP_STEP_NS = 1_500_000_000, 33_333_333
CLIP_PX, PANEL_PX = 720, 320
MARGIN_PX, ROW_PX = 20, 40
SEAT_COLOURS = (0x56B4E9, 0xF0A830, 0xE08FBB, 0x8FD460, 0xF0E442, 0xFF8A65, 0xB39DFF, 0x5FDCD0)
"""As on the dashboard."""
_PAPER, _INK, _QUIET, _DROPPED = (20, 22, 16), (239, 242, 238), (150, 160, 150), (80, 80, 240)


def _write(sheet: Pixels, text: str, at: tuple[int, int], size: float = 0.6) -> None:
    font = cv2.FONT_HERSHEY_SIMPLEX
    width = cv2.getTextSize(text, font, size, 1)[0][0]
    size *= min(1, (sheet.shape[1] - at[0] - MARGIN_PX) / width)
    cv2.putText(sheet, text, at, font, size, _INK, 1, cv2.LINE_AA)


def strip(
    contest: Contest,
    record: Record,
    stills: Sequence[CloseupFrame],
    width: int,
    now_ns: int | None = None,
) -> Pixels:
    """The verdict, a bar for each landing's window, and a tick for each frame."""
    height = (len(contest.rulings) + 2) * ROW_PX + MARGIN_PX
    sheet = np.full((height, width, 3), _PAPER, np.uint8)
    span = stills[0].time_ns, stills[-1].time_ns + 1

    def x(time_ns: int) -> int:
        return round(float(np.interp(time_ns, span, (MARGIN_PX, width - MARGIN_PX))))

    _write(sheet, contest.verdict, (MARGIN_PX, ROW_PX - 4), 0.85)
    for row, landing in enumerate(contest.landings, 1):
        seat = record.players.index(landing.player) if landing.player in record.players else None
        colour = _QUIET if seat is None else tuple(SEAT_COLOURS[seat].to_bytes(3, "little"))
        top, window = row * ROW_PX + 16, landing.window
        cv2.rectangle(sheet, (x(window.after_ns), top), (x(window.by_ns), top + 26), colour, -1)
        _write(
            sheet,
            f"{landing.player or 'Somebody'}, {landing.card}",
            (x(window.by_ns) + 8, top + 20),
        )
    for still in stills:
        at, colour = x(still.time_ns), _DROPPED if still.dropped else _QUIET
        cv2.line(sheet, (at, height - 30), (at, height - 16), colour, 3 if still.dropped else 1)
    if now_ns is not None:
        cv2.line(sheet, (x(now_ns), ROW_PX + 10), (x(now_ns), height - 10), _INK, 2)
    return sheet


def _panel(still: CloseupFrame, record: Record, px: int) -> Pixels:
    panel = cv2.resize(still.picture, (px, px), interpolation=cv2.INTER_CUBIC)
    cv2.rectangle(panel, (0, 0), (130, 30), _PAPER, -1)
    _write(panel, clock(still.time_ns - record.start.go_ns, 3), (8, 22))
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
