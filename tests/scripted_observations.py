"""Observations of a table as a script tells it, with no film and no model. Times are in ms."""

import cmath
import math
from dataclasses import dataclass, field, replace

from referee.game.rules import Rules
from referee.game.seats import Seat
from referee.inference.landings import landings_in
from referee.inference.observations import MS, Reading, Snapshot, TrackPoint
from referee.service.file_scoring import RoundOptions, referee_round

HOURS = {"Ada": 6, "Ben": 12, "Cy": 8}
SLEEVES = {"Ada": (4, 4, 5), "Ben": (4, 5, 4), "Cy": (5, 4, 4)}
SEATS = tuple(Seat(name, (hour,)) for name, hour in HOURS.items())
SIZE, MIDDLE, CARD_PX = (1280, 720), 640 + 360j, 100
REACH_MS, REACH_PX = 330, 330


def _way(fraction):
    """The share of a reach that is left, this far from its end."""
    return min(1, max(0, fraction)) ** 2


@dataclass
class Card:
    """It touches at `ms`, and its hand leaves `stays` later. One that `hovers` never stops."""

    name: str
    player: str | None
    ms: int
    at: complex
    angle: float
    stays: int = 200
    lifted: float = math.inf
    hour: float | None = None
    odds: tuple = ()
    tracked: bool = True
    has_hand: bool = True
    hovers: bool = False
    shows: bool = True
    nine: float = 0

    @property
    def arm(self):
        return cmath.rect(1, ((self.hour or HOURS[self.player]) - 3) * math.pi / 6)

    def place(self, ms):
        away = _way((self.ms - ms) / REACH_MS) + _way((ms - self.lifted) / REACH_MS)
        wobble = cmath.rect(12, ms / 50) * self.hovers
        return self.at + self.arm * REACH_PX * away + wobble

    def is_held(self, ms):
        return self.has_hand and (ms < self.ms + self.stays or ms > self.lifted - 150)

    def hand(self, ms):
        """Where its fingertips are, if they are in view."""
        home = _way((ms - self.ms - self.stays) / REACH_MS)
        home = min(home, _way((self.lifted - 150 - ms) / REACH_MS))
        is_out = self.ms - REACH_MS < ms < self.lifted + REACH_MS and home < 1
        return self.place(ms) + self.arm * (30 + REACH_PX * home) if is_out else None

    def reading(self, ms, alone):
        odds = self.odds or ((self.name, 0.999),)
        at, length = self.place(ms) if self.player else self.at, CARD_PX * (1 + 0.15 * self.hovers)
        at += ms // 100 % 3 / 10  # No two looks at a real card agree exactly.
        return Reading(
            ms * MS, at, self.angle, length, odds, 0, 0 if alone else 0.1, alone, not self.player,
            self.nine,
        )  # fmt: skip


@dataclass
class Script:
    """`top` lies in the middle from the start. Nothing is seen in the `hidden` spans."""

    top: str | None = "4H"
    zoned: bool = True
    fps: int = 30
    cards: list = field(default_factory=list)
    hidden: list = field(default_factory=list)
    rules: Rules = field(default_factory=Rules)

    def __post_init__(self):
        if self.top:
            self.lying(self.top)

    def lying(self, name, at=MIDDLE, **style):
        self.cards.append(Card(name, None, -1000, at, 1.5, has_hand=False, **style))

    def play(self, player, name, ms, at=MIDDLE, **style):
        """Each card lies a little differently."""
        count = len(self.cards)
        spot, angle = at + cmath.rect(9, 2.4 * count), 1.5 + 0.25 * math.sin(2 * count)
        self.cards.append(Card(name, player, ms, spot, angle, **style))

    def _is_covered(self, card, ms):
        later = (c for c in self.cards if c.ms > card.ms and ms < c.lifted + REACH_MS)
        at = card.place(ms) if card.player and ms > card.lifted else card.at
        return any(abs(c.place(ms) - at) < 0.45 * CARD_PX for c in later)

    def snapshot(self, ms):
        cards, hands, readings = [], [], []
        for number, card in enumerate(self.cards):
            if card.has_hand and (tips := card.hand(ms)):
                sleeve = (SLEEVES[card.player],) * 3
                hands.append(
                    TrackPoint(
                        ms * MS,
                        2 * number + (ms > card.lifted - 150 - REACH_MS > card.ms + 700),
                        tips,
                        0.7,
                        card.arm,
                        sleeve,
                    )
                )
        for number, card in enumerate(self.cards):
            if self._is_covered(card, ms) or not card.ms - REACH_MS < ms < card.lifted + REACH_MS:
                continue
            if not card.shows:
                continue
            is_alone = all(abs(hand.at - card.at) > 0.8 * CARD_PX for hand in hands)
            is_fresh = ms < card.ms + card.stays + 400 or ms > card.lifted
            if card.player and card.tracked and is_fresh:
                velocity, held = (card.place(ms) - card.place(ms - 33)) * 30, card.is_held(ms)
                seen = card.reading(ms, is_alone and not held) if abs(velocity) < 900 else None
                track = 2 * number + (ms > card.lifted > card.ms + card.stays + 400)
                cards.append(
                    TrackPoint(
                        ms * MS,
                        track,
                        card.place(ms),
                        0.75,
                        card.arm * held,
                        (),
                        velocity,
                        card.angle,
                        held,
                        0.8,
                        seen,
                    )
                )
            elif card.ms < ms < card.lifted and is_alone:
                readings.append(card.reading(ms, True))
        seen = Snapshot(
            ms * MS, SIZE, CARD_PX, begins=ms == 0, is_zoned=self.zoned, deck=self.rules.deck
        )
        if any(first <= ms <= last for first, last in self.hidden):
            return seen
        return replace(seen, cards=tuple(cards), hands=tuple(hands), readings=tuple(readings))

    def snapshots(self, until=None):
        last = max(c.lifted if c.lifted < math.inf else c.ms for c in self.cards) + 2500
        frames = range(round((until or last) * self.fps / 1000))
        return [self.snapshot(round(frame * 1000 / self.fps)) for frame in frames]

    def rulings(self, until=None):
        return (
            referee_round(self.snapshots(until), RoundOptions(SEATS, self.rules))
            .match.round(1)
            .rulings
        )

    def said(self, until=None):
        return words(self.rulings(until))

    def landed(self):
        landings, _ = landings_in(self.snapshots(), SEATS)
        return [f"{a.player} {a.card}{'' if a.sure else '?'}" for a in landings]


def words(rulings):
    standing = (ruling for ruling in rulings if ruling.verdict != "void")
    return [
        f"{r.landing.player} {r.landing.card} {r.verdict}{'' if r.sure else '?'}" for r in standing
    ]
