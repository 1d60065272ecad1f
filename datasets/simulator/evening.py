"""Several rounds at one table: play, a call, leftovers laid out, and the piles carried off."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from datasets.drawing.canvas import Canvas, camera, place
from datasets.drawing.random_choices import Rng, heading, pick
from datasets.drawing.surfaces import SURFACES
from datasets.simulator.disturbances import spare_reach
from datasets.simulator.film import (
    FilmSpec,
    edges_of,
    seat_players,
    through_webcam,
    truth_of,
    write_film,
)
from datasets.simulator.moves import OWN_PILE, LaidCard
from datasets.simulator.play import Round
from datasets.simulator.renderer import Light, Renderer
from datasets.speech.room import add
from referee.capture.sound import RATE, Samples
from referee.vision.geometry import Picture

CLEAR_OF_THE_EDGE = (2.9, 2.1)
"""In card lengths, across and down: room for leftovers around the foundations."""
DEALING_S, COUNTING_S, BETWEEN_S = 2.6, 4.0, 2.5
"""From the call to the first leftover, from then to the clearing, and on to the next round."""


def lay_row(
    rng: Rng,
    played: Round,
    player: int,
    middle: NDArray[Any],
    facing: float,
    count: int,
    from_s: float,
) -> list[LaidCard]:
    """A player spreads so many cards, face up. `facing` is the way to their seat."""
    reach = spare_reach(rng, played, player, from_s, middle, 0.3)
    along, row, cards = heading(facing - math.pi / 2), [], played.deck.cards
    for number, index in enumerate(rng.permutation(len(cards))[:count].tolist()):
        at = middle + along * 0.24 * (number - (count - 1) / 2) + rng.normal(0, 0.008, 2)
        angle, touch_s = facing - math.pi / 2 + rng.normal(0, 0.02), reach.arrive_s + 0.03 * number
        row.append(LaidCard(cards[index], player, OWN_PILE, touch_s, at, angle, np.zeros(2)))
    reach.brings = row[0]
    played.laid += row
    return row


def _carry_off(
    rng: Rng, played: Round, heaps: Sequence[Sequence[LaidCard]], from_s: float
) -> float:
    """Each by whoever laid its last card. Returns when the last has gone."""
    for number, heap in enumerate(heaps):
        reach = spare_reach(rng, played, heap[-1].player, from_s + 0.45 * number, heap[-1].at, 0.15)
        reach.takes = heap[-1]
        for laid in heap:
            laid.lifted_s = reach.leave_s
    return played.reaches[-1].end_s


class Evening:
    """`spec.seconds` is the length of each round's play. In `truth`, each round has its plays, its
    call, and the cards that the others had `left`, which lie still at `counted_at`."""

    def __init__(self, spec: FilmSpec, rounds: int) -> None:
        self._rng = rng = np.random.default_rng(spec.seed)
        view = camera(spec.size, spec.card_px, rng.uniform(0, spec.tilt), rng.uniform(0, 7), 14)
        surface = (spec.surface or pick(rng, SURFACES))(rng, (1024, 1024))
        table = Canvas.covered(surface, place(np.zeros(2), 0, 11, 11), spec.size, view)
        players, half = seat_players(rng, spec), np.array(spec.size) / spec.card_px / 2
        self._edges, self._names, self._now_s = edges_of(players), list(spec.seats), 0.5
        self._half = half
        whole = Round(rng, len(players), 0, half, spec.style)
        self.truth: dict[str, Any] = {"fps": spec.fps, "card_px": spec.card_px, "rounds": []}
        for _ in range(rounds):
            until_s, centre = self._now_s + spec.seconds, half - CLEAR_OF_THE_EDGE
            played = Round(rng, len(players), until_s, centre, spec.style, self._now_s)
            plays = truth_of(spec, played, view)["plays"]
            self.truth["rounds"].append({"plays": plays} | self._finish(played))
            whole.laid += sorted(played.laid, key=lambda laid: laid.touch_s)
            whole.reaches += played.reaches
        self.truth |= {"seconds": self._now_s, "seats": dict(spec.seats)}
        self.spec = replace(spec, seconds=self._now_s)
        light = Light(heading(rng.uniform(0, 7)))
        self._stage = Renderer(table, players, whole, light, spec.disturbances)

    def _finish(self, played: Round) -> dict[str, Any]:
        rng, lying = self._rng, [laid for laid in played.laid if math.isinf(laid.lifted_s)]
        called_s = max(laid.touch_s for laid in played.laid) + rng.uniform(0.5, 1)
        caller = Counter(laid.player for laid in lying).most_common(1)[0][0]
        heaps = [[laid for laid in lying if laid.pile == n] for n in {laid.pile for laid in lying}]
        left = {}
        for player, edge in enumerate(self._edges):
            if player != caller:
                left[self._names[player]] = count = int(rng.integers(1, 7))
                facing = math.atan2(edge[1], edge[0])
                room = self._half - 0.65 - 0.6 * np.abs(heading(facing))[::-1]
                middle = edge * np.min(room / (np.abs(edge) + 1e-6))
                from_s = called_s + DEALING_S + rng.uniform(0, 0.5)
                heaps.append(lay_row(rng, played, player, middle, facing, count, from_s))
        counted_s = called_s + DEALING_S + COUNTING_S
        self._now_s = _carry_off(rng, played, heaps, counted_s) + BETWEEN_S
        ending = {"called_at": called_s, "caller": self._names[caller], "left": left}
        return ending | {"counted_at": counted_s - 0.1}

    def frames(self) -> Iterator[tuple[int, Picture]]:
        return through_webcam(self._rng, self.spec, self._stage)

    def sound(self, shout: Samples, also_at_s: Sequence[float] = ()) -> Samples:
        """A quiet room, with the shout at each call, and at any other times."""
        sound = self._rng.normal(0, 0.003, round(self.spec.seconds * RATE))
        for time_s in (*(one["called_at"] for one in self.truth["rounds"]), *also_at_s):
            add(sound, shout, round(time_s * RATE))
        return sound.astype(np.float32)

    def write(self, path: Path, sound: Samples | None) -> None:
        write_film(path, self.spec, self.frames(), sound)
