"""The demo's saved observations, changed so that the camera gets particular plays wrong."""

import json
from collections import Counter
from contextlib import contextmanager
from dataclasses import replace
from functools import cache

from referee.bundled import DEMO_CLIP
from referee.capture.video_file import VideoFile
from referee.game.rules import Rules
from referee.game.seats import Seat
from referee.service.deck_teaching import DeckTeacher
from referee.service.file_scoring import RoundOptions, referee_round
from referee.service.game_night import GameNight
from referee.tracking import stream
from scripts.harness import ROOT
from tests.helpers import served

TRUTH = json.loads((ROOT / "tests" / "data" / "demo.json").read_text())
SEATS = tuple(Seat(name, (hour,)) for name, hour in TRUTH["seats"].items())
RULES = Rules(misplay=-1)
NEAR_PX = 1.5 * TRUTH["card_px"]


def true_play(card, player):
    return next(p for p in TRUTH["plays"] if (p["card"], p["player"]) == (card, player))


def true_scores(call_s=TRUTH["called_at"], misplay=RULES.misplay):
    worth = {"stands": 1, "illegal": misplay}
    scores = Counter({name: -2 * left for name, left in TRUTH["left"].items()})
    scores[TRUTH["caller"]] += RULES.caller_bonus
    for play in (play for play in TRUTH["plays"] if play["time"] <= call_s):
        scores[play["player"]] += worth.get(play["ruling"], 0)
    return dict(scores)


@cache
def as_filmed():
    return tuple(stream.load(ROOT / "tests" / "data" / "whole-table.observations"))


def _changed(snapshots, play, from_s, to_s, change, near_px=NEAR_PX):
    """`change` is given each hand, moving card and reading near the play's pile at those times."""
    at = complex(*play["at"])

    def each(points, near_px):
        return tuple(filter(None, (change(p) if abs(p.at - at) < near_px else p for p in points)))

    return [
        replace(
            seen,
            cards=each(seen.cards, near_px),
            hands=each(seen.hands, near_px),
            readings=each(seen.readings, 0.5 * TRUTH["card_px"]),
        )
        if from_s < seen.time_ns / 1e9 < to_s
        else seen
        for seen in snapshots
    ]


def unseen(snapshots, play, from_s, to_s):
    """Nothing is seen at the play's pile between those times."""
    return _changed(snapshots, play, from_s, to_s, lambda _: None)


def misread(snapshots, play, odds, for_s=60):
    """On and near its pile, the play's card is read with these odds."""

    def other(reading):
        return replace(reading, odds=odds) if reading and reading.name == play["card"] else reading

    def change(seen):
        return replace(seen, reading=other(seen.reading)) if hasattr(seen, "arm") else other(seen)

    return _changed(snapshots, play, play["time"] - 1, play["time"] + for_s, change)


def unread_among_own_cards(snapshots, play):
    """Until it nears its pile, the play's card is never read, so it tells nothing of its player."""
    at = complex(*play["at"])

    def is_told(reading):
        return reading and reading.name == play["card"] and abs(reading.at - at) > NEAR_PX / 2

    def hidden(reading):
        return replace(reading, odds=(("KS", 1.0),)) if is_told(reading) else reading

    return [
        replace(
            seen,
            readings=tuple(map(hidden, seen.readings)),
            cards=tuple(replace(card, reading=hidden(card.reading)) for card in seen.cards),
        )
        for seen in snapshots
    ]


def turned(snapshots, play, turn):
    """The play's arm comes from another side: all that moves is turned about the pile."""
    at = complex(*play["at"])

    def change(point):
        if not hasattr(point, "arm"):
            return point
        moved = {"at": at + (point.at - at) * turn, "velocity": point.velocity * turn}
        return replace(point, arm=point.arm * turn, sleeve=(), **moved)

    return _changed(snapshots, play, play["time"] - 0.6, play["time"] + 0.6, change)


def refereed(snapshots, call_s=TRUTH["called_at"]):
    known = {"call_ns": round(call_s * 1e9), "caller": TRUTH["caller"], "left": TRUTH["left"]}
    options = RoundOptions(SEATS, RULES, **known)
    return referee_round(snapshots, options).match


@contextmanager
def in_review(match):
    """The dashboard, with the demo's film behind the match."""
    with GameNight(match, DeckTeacher(None)) as night, served(night) as host:
        night.change(seats=SEATS, rules=RULES)
        night.archive.source = lambda: VideoFile(DEMO_CLIP)
        yield host
