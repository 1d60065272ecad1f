"""Draws a played round at any instant."""

from __future__ import annotations

import math
from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from datasets.drawing import camera_effects
from datasets.drawing.artwork import DeckArt
from datasets.drawing.canvas import CARD_WIDTH, Canvas, Shadow, cut_out, place
from datasets.drawing.hands import ArmSprite, ArmStyle, grip
from datasets.drawing.random_choices import Colour, heading, pick
from datasets.simulator.disturbances import Disturbances
from datasets.simulator.moves import ArmMove, LaidCard
from datasets.simulator.play import Round
from referee.vision.geometry import Picture

SLIDE_S = 0.12
GROWTH = 0.14
"""How much larger a card looks at the top of its arc."""


def _disc(*rings: tuple[int, Colour]) -> Picture:
    sprite = np.zeros((100, 100, 4), np.uint8)
    for radius, paint in rings:
        cv2.circle(sprite, (50, 50), radius, (*paint, 255), -1, cv2.LINE_AA)
    return sprite


_MUG, _HEAD = _disc((48, (235, 238, 240)), (39, (30, 55, 90))), _disc((48, (25, 35, 50)))


@dataclass(frozen=True)
class Light:
    """`sun` is where a thing one card length high throws its shadow. `softness` is that shadow's
    blur, and `depth` scales how dark all shadows are."""

    sun: NDArray[Any]
    softness: float = 0.6
    depth: float = 1
    shutter_s: float = 0.012


@dataclass(frozen=True)
class Player:
    """`home` is where their hand rests, out of the picture, and `shoulder` lies behind it."""

    look: ArmStyle
    limbs: tuple[list[ArmSprite], list[ArmSprite]]
    """Some poses of the right hand, and of the left."""
    deck: DeckArt
    back: Picture
    home: NDArray[Any]
    shoulder: NDArray[Any]
    partner: Player | None = None
    """Who shares the deck, from another seat."""


def _progress(time_s: float, start_s: float, end_s: float) -> float:
    return min(1.0, max(0.0, (time_s - start_s) / (end_s - start_s)))


def _eased(share: float) -> float:
    """The smoothest start and stop, which is close to how people reach."""
    return share**3 * (10 - 15 * share + 6 * share**2)


def _slid(time_s: float, start_s: float) -> float:
    return 1 - (1 - _progress(time_s, start_s, start_s + SLIDE_S)) ** 2


def resting_place(laid: LaidCard, time_s: float) -> NDArray[Any]:
    moves = [(laid.touch_s, laid.slide), *laid.shoves]
    return sum((by * _slid(time_s, start_s) for start_s, by in moves), laid.at)


def _carried(reach: ArmMove, home: NDArray[Any], time_s: float) -> tuple[NDArray[Any], float]:
    """Where the hand's card is, or would be, and its height from 0 to 1."""
    rng = np.random.default_rng(reach.seed)
    swerve, softness = rng.normal(0, 0.35, 2), rng.uniform(0.74, 1)
    hover = 0 if reach.touches else 0.5
    there = resting_place(reach.brings, time_s) if reach.brings else reach.to
    if reach.push is not None:
        there = there + reach.push * _slid(time_s, reach.arrive_s)
    if time_s <= reach.leave_s:
        home = home if reach.origin is None else reach.origin
        share = _progress(time_s, reach.start_s, reach.arrive_s)
        # Below 1, `softness` has the card meet the pile while it is still moving.
        away = 1 - _eased(share * softness) / _eased(softness)
    else:
        away = _eased(_progress(time_s, reach.leave_s, reach.end_s))
    wobble = heading(time_s * 9 + reach.seed) * rng.uniform(0.02, 0.1) * hover
    at = there + (home - there) * away + swerve * math.sin(math.pi * away) + wobble
    return at, max(hover, min(1, 2 * math.sqrt(away)))


class Renderer:
    def __init__(
        self,
        table: Canvas,
        players: list[Player],
        played: Round,
        light: Light,
        disturbances: Disturbances,
    ) -> None:
        self._upsets = disturbances
        self._table, self._players, self._round, self._light = table, players, played, light
        self._still: tuple[list[LaidCard], Picture] = [], table.picture

    def draw(self, time_s: float) -> Picture:
        lying = [laid for laid in self._round.laid if laid.touch_s <= time_s < laid.lifted_s]
        canvas = self._with_still_cards(lying, time_s)
        reaches = [r for r in self._round.reaches if r.start_s <= time_s <= r.end_s]
        for reach in self._round.reaches:
            if reach.mug and time_s >= reach.start_s:
                at, _ = _carried(
                    reach, self._players[reach.player].home, min(time_s, reach.leave_s)
                )
                canvas.lay(_MUG, place(at, 0, 0.95, 0.95), self._shadow(0.3, 0.4))
        for reach in sorted(reaches, key=lambda reach: reach.arrive_s):
            self._draw_reach(canvas, reach, time_s)
        if lean := self._upsets.lean(time_s):
            home = self._players[0].home
            at = home * (1 + (0.5 - 1.8 * lean) / math.hypot(*home))
            canvas.lay(_HEAD, place(at, 0, 3, 3.4), self._shadow(0.5, 0.3), coarse=3)
        return canvas.picture

    def _with_still_cards(self, lying: list[LaidCard], time_s: float) -> Canvas:
        """Draws again only the cards from the first one that has changed."""

        def stirs(laid: LaidCard) -> bool:
            moves = (laid.touch_s, laid.turned_s, *(t for t, _ in laid.shoves))
            return any(0 <= time_s - t < SLIDE_S + 0.1 for t in moves)

        drawn, picture = self._still
        if drawn != lying[: len(drawn)] or any(map(stirs, drawn)):
            drawn, picture = [], self._table.picture
        canvas = Canvas(picture.copy(), self._table.view)
        for index, laid in enumerate(lying[len(drawn) :], len(drawn)):
            where = place(resting_place(laid, time_s), laid.angle)
            canvas.lay(
                self._sprite(laid, time_s >= laid.turned_s), where, self._shadow(0.008, 0.45)
            )
            if not any(map(stirs, lying[: index + 1])):
                self._still = lying[: index + 1], canvas.picture.copy()
        return canvas

    def _sprite(self, laid: LaidCard, face_down: bool) -> Picture:
        owner = self._players[laid.player]
        return cut_out(owner.back if face_down else owner.deck.faces[laid.card], (0.92, 0.95, 0.96))

    def _shadow(self, height: float, depth: float) -> Shadow:
        x, y = self._light.sun * height
        return Shadow((x, y), height * self._light.softness, depth * self._light.depth)

    def _draw_reach(self, canvas: Canvas, reach: ArmMove, time_s: float) -> None:
        player, rng = self._players[reach.player], np.random.default_rng(reach.seed + 1)
        player = player.partner if player.partner and reach.seed % 2 else player
        at, height = _carried(reach, player.home, time_s)
        moved = at - _carried(reach, player.home, time_s - self._light.shutter_s)[0]
        twist, flips = rng.normal(0, 0.5), rng.random() < 0.3 and reach.origin is None
        coming = time_s < reach.arrive_s
        held = reach.brings if coming else reach.takes
        if held and (coming or not reach.touches or time_s >= reach.leave_s):
            turned = _progress(time_s, reach.start_s, reach.arrive_s - 0.15) if flips else 1
            width = CARD_WIDTH * max(0.1, abs(math.cos(math.pi * turned)))
            size = 1 + GROWTH * height
            where = place(at, held.angle + twist * height**2, width * size, size)
            shadow = self._shadow(0.008 + 0.25 * height, 0.35)
            sprite = self._sprite(held, turned < 0.5)
            if reach.pinch:  # A card that is held by a corner bows.
                sprite = camera_effects.bend(np.random.default_rng(reach.seed), sprite, 5 * height)
            canvas.lay(sprite, where, shadow, moved=moved)
        left = reach.left_hand
        facing = math.atan2(*(-player.home)[::-1])
        shoulder = player.shoulder + heading(facing + math.pi / 2) * (-1.1 if left else 1.1)
        arm = math.atan2(*(at - shoulder)[::-1])
        pointing = arm + rng.normal(0, 0.12) + rng.normal(0, 0.15) * height
        tips = at + grip(rng, pointing, reach.pinch)
        if reach.restless and not reach.takes:
            since_s = min(max(0, time_s - reach.arrive_s), 0.2)
            tips = tips + heading(arm + math.pi + rng.normal()) * since_s * 2
        if reach.throw:  # The hand falls behind the card on the last of the way.
            short = math.dist(at, reach.to)
            tips = tips - heading(arm) * (math.hypot(short, reach.throw) - short)
        limb = pick(rng, player.limbs[left])
        places = limb.places(tips, pointing, arm)
        places[1][2:] += (places[1][2:] - places[1][1::-1]) * 0.6  # Long enough for the far corner.
        shadow = self._shadow(0.06 + 0.2 * height, 0.3)
        for sprite, where, coarse in zip((limb.hand, limb.arm), places, (1, 3), strict=True):
            canvas.lay(sprite, where, shadow, moved=moved, coarse=coarse)
