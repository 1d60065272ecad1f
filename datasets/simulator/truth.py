"""What truly happened in a film, as JSON. datasets/README.md describes the keys."""

from __future__ import annotations

import math
from typing import Any

import cv2
import numpy as np

from datasets.simulator.centre import Play
from datasets.simulator.layout import CARD_LENGTH, CARD_WIDTH, Seat, Vector
from datasets.simulator.piles import Pile
from datasets.simulator.play import Round
from datasets.simulator.player import CALL_AFTER_S, Player
from datasets.simulator.staging import Staging
from referee.game.rules import DEFAULT_PRESET, PRESETS

Json = dict[str, Any]
NAMES = ("Ada", "Ben", "Cy", "Dee", "Eve", "Flo")


def truth_of(staging: Staging) -> Json:
    """A film of one round has that round's keys at the top, and a longer one has `rounds`."""
    spec, camera, layout = staging.spec, staging.camera, staging.game.layout
    to_pixels = camera.homography() @ np.diag([0.001, 0.001, 1])
    marks = _Marks(staging)
    facts = {
        "seed": spec.seed, "seconds": round(staging.seconds, 4), "fps": spec.fps,
        "size": list(spec.size), "card_px": round(camera.card_px, 1), "tilt": round(spec.tilt, 1),
        "table": layout.shape.value, "homography": (to_pixels / to_pixels[2, 2]).tolist(),
        "card_mm": [CARD_WIDTH * 1000, CARD_LENGTH * 1000],
        "seats": {NAMES[n]: marks.hour(seat) for n, seat in enumerate(layout.seats)},
    }  # fmt: skip
    preset = next((name for name, rules in PRESETS.items() if rules == spec.game.rules), None)
    if preset not in (None, DEFAULT_PRESET):
        facts["rules"] = preset
    if math.isfinite(spec.disturbances.knock_s):
        facts["knocked_at"] = round(spec.disturbances.knock_s, 2)
    if not spec.centre_px:
        facts["centre"] = marks.centre()
    rounds = [marks.round(played) for played in staging.game.rounds]
    return facts | (rounds[0] if len(rounds) == 1 else {"rounds": rounds})


class _Marks:
    """Turns the game's times and places into the film's."""

    def __init__(self, staging: Staging) -> None:
        self._staging, self._size = staging, staging.spec.size

    def time(self, time_s: float) -> float:
        return round(float(time_s - self._staging.start_s), 4)

    def pixel(self, at: Vector, time_s: float = 0) -> list[int]:
        pose = self._staging.spec.disturbances.pose(max(0, self.time(time_s)), self._size)
        x, y, _ = pose @ np.append(self._staging.camera.pixels(at), 1)
        return [round(float(x)), round(float(y))]

    def hour(self, seat: Seat) -> float:
        """Over a bare centre nobody is in view, so a seat is given by where its arm comes in."""
        at = seat.at_edge
        if self._staging.spec.centre_px:
            at = np.append((at + seat.shoulder) / 4, 0.08)
        x, y = self._staging.camera.pixels(at) - np.array(self._size) / 2
        return round(math.atan2(x, -y) * 6 / math.pi % 12, 1) or 12

    def centre(self) -> list[list[int]]:
        """The smallest rectangle on the table that holds the foundations, with a margin."""
        rounds = self._staging.game.rounds
        places = [play.at for played in rounds for play in played.centre.plays] or [np.zeros(2)]
        middle, (width, length), turn = cv2.minAreaRect(np.array(places, np.float32))
        corners = cv2.boxPoints((middle, (width + CARD_LENGTH, length + CARD_LENGTH), turn))
        return [self.pixel(corner) for corner in corners]

    def round(self, played: Round) -> Json:
        calls, centre, players = played.calls, played.centre, played.players
        assert calls.caller is not None
        piles: list[tuple[Pile, Json]] = []
        piles += [(pile, {}) for player in players for pile in player.own.on_table]
        piles += [(pile, {}) for pile in played.leftovers]
        piles += [(one.pile, {"pile": one.number}) for one in centre.foundations if one.number]
        swept = played.swept_from_s
        return {
            "began": self.time(played.began_s),
            "caller": NAMES[calls.caller],
            "went_out_at": self.time(calls.went_out_s),
            "called_at": self.time(calls.went_out_s + CALL_AFTER_S),
            "counted_at": self.time(played.counted_s - 0.1),
            "swept_at": self.time(swept) if math.isfinite(swept) else None,
            "false_calls": [{"player": NAMES[n], "time": self.time(s)} for n, s in calls.false],
            "left": {NAMES[player.number]: player.left for player in players},
            "demon_piles": {NAMES[player.number]: self._demon_pile(player) for player in players},
            "piles": [self._pile(pile, swept) | more for pile, more in piles if pile.path],
            "plays": [self._play(play) for play in centre.plays if play.ruling],
            "hovers": [self._play(play) for play in centre.plays if not play.ruling],
        }

    def _is_in_view(self, pile: Pile) -> bool:
        """Whether all of a card is inside the picture, where the pile began."""
        cos, sin = math.cos(pile.angle), math.sin(pile.angle)
        corners = np.array([(1, 1), (1, -1), (-1, 1), (-1, -1)]) * (CARD_LENGTH, CARD_WIDTH) / 2
        seen = self._staging.camera.pixels(pile.path[0][1] + corners @ [[cos, sin], [-sin, cos]])
        return bool(((seen >= 0) & (seen < self._size)).all())

    def _demon_pile(self, player: Player) -> Json:
        time_s, at = player.own.demon.path[0]
        return {
            "at": self.pixel(at, time_s),
            "in_view": self._is_in_view(player.own.demon),
            "face_up": player.is_demon_face_up,
            "faces": [str(card.face) for card in player.demon_cards],
            "cards_left_it_at": [self.time(time_s) for time_s in player.gone_s],
        }

    def _pile(self, pile: Pile, until_s: float) -> Json:
        time_s, at = pile.path[0]
        return {
            "role": pile.role.value,
            "owner": None if pile.owner is None else NAMES[pile.owner],
            "at": self.pixel(at, time_s),
            "at_mm": np.round(at * 1000).tolist(),
            "in_view": self._is_in_view(pile),
            "path": [[self.time(s), *self.pixel(to, s)] for s, to in pile.path if s < until_s],
        }

    def _arm(self, play: Play) -> list[int]:
        """A pixel on the line of the forearm that brought the card, which rises from the table."""
        way = self._staging.game.layout.seats[play.card.owner].shoulder - play.at
        return self.pixel(np.append(play.at + way / math.hypot(*way) * 0.25, 0.07), play.time_s)

    def _play(self, play: Play) -> Json:
        said = {
            "card": str(play.card.face), "player": NAMES[play.card.owner],
            "pile": play.foundation.number, "time": self.time(play.time_s),
            "at": self.pixel(play.at, play.time_s + 0.2), "from": play.source.value,
            "arm": self._arm(play),
        }  # fmt: skip
        if play.ruling:
            said["ruling"] = play.ruling
        if play.race_gap_s is not None:
            said["race_gap"] = round(play.race_gap_s, 4)
        if math.isfinite(play.lifted_s):
            said["lifted"] = self.time(play.lifted_s)
        return said
