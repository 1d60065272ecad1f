"""Several scripted rounds on one clock, and an observer that sees them in place of a frame's
picture. Times are in ms."""

import math
from dataclasses import dataclass, field, replace

from referee.inference.observations import GAP_NS, MS, Snapshot
from referee.inference.table_cards import FreshStart
from tests.scripted_observations import CARD_PX, MIDDLE, SIZE, Script

PLACES = {"S": MIDDLE - 220, "H": MIDDLE, "D": MIDDLE + 220}
PLAYS = "Ada AS, Ben AH, Cy 2S, Ada 2H, Ben 3S, Ada AD"
"""Ada plays three, Ben two and Cy one."""
EVERY_MS = 1500


@dataclass
class ScriptedRound:
    script: Script
    cleared_ms: float = math.inf

    @property
    def first_ms(self):
        return self.script.cards[0].ms

    @property
    def last_ms(self):
        return self.script.cards[-1].ms


@dataclass
class ScriptedEvening:
    rounds: list = field(default_factory=list)

    def play(self, first_ms, plays=PLAYS, every_ms=EVERY_MS):
        """Its piles lie there until its `cleared_ms`."""
        script, shift = Script(top=None), 25j * len(self.rounds)
        for index, (player, card) in enumerate(map(str.split, plays.split(", "))):
            script.play(player, card, first_ms + index * every_ms, at=PLACES[card[-1]] + shift)
        self.rounds.append(ScriptedRound(script))
        return self.rounds[-1]

    def snapshot(self, time_ns):
        ms, seen = time_ns // MS, Snapshot(time_ns, SIZE, CARD_PX, is_zoned=True)
        for one in self.rounds:
            if one.first_ms - 1000 <= ms < one.cleared_ms:
                seen = one.script.snapshot(ms)
            elif one.cleared_ms <= ms < one.cleared_ms + 1000:
                seen = replace(seen, bare=tuple(card.at for card in one.script.cards))
        return replace(seen, time_ns=time_ns, begins=False, is_stirring=bool(seen.hands))


class ScriptedObserver:
    """As a real one, it knows nothing of what came before its first frame, or before a gap."""

    def __init__(self, evening):
        self._evening, self._last_ns = evening, -math.inf

    def at(self, time_ns):
        seen = self._evening.snapshot(time_ns)
        if time_ns - self._last_ns > GAP_NS:
            self._fresh = FreshStart(seen.readings)
        self._last_ns = time_ns
        return self._fresh(seen)
