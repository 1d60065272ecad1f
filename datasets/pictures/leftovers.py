"""Cards dealt out to be counted: patches to train the counter, and whole tables to measure it."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from datasets.drawing import camera_effects
from datasets.drawing.artwork import FACE_SIZE
from datasets.drawing.assets import Assets
from datasets.drawing.canvas import CARD_WIDTH, Canvas, Shadow, camera, cut_out, place
from datasets.drawing.font_decks import WHITE, draw_back, draw_deck
from datasets.drawing.glyphs import scribble
from datasets.drawing.random_choices import Rng, colour, heading, log_uniform, pick
from datasets.drawing.surfaces import blocks, checks, printed, wood
from datasets.pictures.scene_builder import SceneBuilder
from referee.vision.geometry import (
    Picture,
    Quad,
    contains,
    grown,
    length,
    project,
    rectangle,
    share_within,
    shared_area,
)
from referee.vision.model_io import COUNTER_CARD_PX
from referee.vision.picture_checks import BURNT, LEAST_CARD_PX, LEAST_WHITE, MOST_BURNT

SCENE_PX = 192
TOO_LARGE_PX = (105, 130), (130, 240)
"""At the first, half a card has the size and shape of a whole one."""
A_LITTLE, A_LOT = 0.25, 0.45
"""The most of a card that others cover: as players are asked to deal, and as training allows."""
MOST_TRIES = 200
TABLE_SIZE = (1920, 1080)
BETWEEN_PLAYERS = 0.45
"""In card lengths."""


def any_back(rng: Rng, prints: Sequence[Picture]) -> Picture:
    """An engraved back, or a picture, a pattern or a plain colour, with a border or without."""
    if rng.random() < 0.35:
        return draw_back(rng)
    if rng.random() < 0.4:  # With no border, only faint edges tell one card from the next.
        back = cv2.resize(draw_back(rng)[18:-18, 18:-18], FACE_SIZE)
        return cv2.addWeighted(
            back, (bold := rng.random()), np.full_like(back, colour(rng)), 1 - bold, 0
        )
    back = cv2.resize(pick(rng, prints), FACE_SIZE, interpolation=cv2.INTER_AREA)
    if rng.random() < 0.3:
        back[:] = colour(rng)
    if rng.random() < 0.5:
        back[140:] = back[139::-1, ::-1]
    ink = pick(rng, (WHITE, colour(rng)))
    for _ in range(pick(rng, (0, 1, 1, 2, 3))):
        inset = int(rng.integers(6, 60))
        if rng.random() < 0.6:
            far = FACE_SIZE[0] - inset, FACE_SIZE[1] - inset
            cv2.rectangle(back, (inset, inset), far, ink, int(rng.integers(1, 7)))
        else:
            axes, width = (100 - inset, 140 - inset), pick(rng, (-1, 2, 6))
            cv2.ellipse(back, (100, 140), axes, 0, 0, 360, colour(rng), width, cv2.LINE_AA)
    if rng.random() < 0.4:
        scribble(rng, back, (0.5, rng.uniform(0.2, 0.8), 0.7, rng.uniform(0.05, 0.25)), ink)
    if rng.random() < 0.65:
        border = WHITE if rng.random() < 0.8 else colour(rng)
        cv2.rectangle(back, (0, 0), FACE_SIZE, border, int(rng.integers(8, 36)))
    return back


def _in_rows(rng: Rng, count: int, most_covered: float, width: float) -> list[Quad]:
    per_row = min(count, int(rng.integers(3, 8)))
    across = width * (1 + rng.uniform(-most_covered * 0.85, 0.15)) * pick(rng, (1, -1))
    down, mess = 1 + rng.uniform(-most_covered * 0.4, 0.15), log_uniform(rng, 0.006, 0.05)
    spots = (np.array([i % per_row * across, i // per_row * down]) for i in range(count))
    return [place(at + rng.normal(0, mess, 2), rng.normal(0, 2 * mess), width) for at in spots]


def _covered(cards: Sequence[Quad]) -> float:
    """The most that any card is covered, or a little more."""
    return max(share_within(card, cards[index + 1 :]) for index, card in enumerate(cards))


def _scattered(rng: Rng, count: int, most_covered: float, width: float) -> list[Quad]:
    cards, turn = [place(np.zeros(2), rng.normal(0, 0.3), width)], pick(rng, (0.15, 0.4, 2))
    while len(cards) < count:
        at = pick(rng, cards).mean(0) + heading(rng.uniform(0, 7)) * rng.uniform(0.45, 1.05)
        if _covered(more := [*cards, place(at, rng.normal(0, turn), width)]) <= most_covered:
            cards = more
    return cards


def dealt_out(rng: Rng, count: int, most_covered: float, width: float = CARD_WIDTH) -> list[Quad]:
    """Where one player's cards lie, around (0, 0), in the order that they were dealt."""
    deal = _in_rows if rng.random() < 0.7 else _scattered
    while _covered(cards := deal(rng, count, most_covered, width)) > most_covered:
        pass
    return list(np.array(cards) - np.mean(cards, axis=(0, 1)))


def moved(cards: Sequence[Quad], angle: float, to: NDArray[Any]) -> list[Quad]:
    return [card @ np.array([heading(angle), heading(angle + math.pi / 2)]) + to for card in cards]


@dataclass(frozen=True)
class MarkedCard:
    """A card, and the share of it that is in view."""

    corners: Quad
    face_down: bool
    shown: float


@dataclass(frozen=True)
class Patch:
    picture: Picture
    cards: list[MarkedCard]


def _stretched_cloth(rng: Rng) -> Picture:
    """The counter zooms and stretches whatever it takes for a card until it has a card's shape."""
    zoom, stretch = log_uniform(rng, 0.8, 2.5), log_uniform(rng, 0.6, 1.6)
    size = round(384 / zoom * stretch), round(384 / zoom)
    return cv2.resize(pick(rng, (printed, checks))(rng, size), (384, 384))


def _at_the_edge(rng: Rng, whole: Patch) -> Patch:
    """Where the counter looks past a picture's edge, it sees the last pixels drawn out."""
    angle = rng.uniform(0, 2 * math.pi)
    out, streak = heading(angle), heading(angle + rng.normal(0, 0.15))
    on_edge = SCENE_PX / 2 + out * rng.uniform(0.1, 0.45) * SCENE_PX
    pixels = np.indices((SCENE_PX, SCENE_PX))[::-1].transpose(1, 2, 0)
    beyond = np.maximum((pixels - on_edge) @ out, 0) / (streak @ out)
    taken = (pixels - beyond[..., None] * streak).astype(np.float32)
    picture = cv2.remap(whole.picture, taken, None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
    (inside,) = moved([rectangle(-4, -4, 0, 4) * SCENE_PX], angle, on_edge)
    cards = [
        replace(card, shown=card.shown * share_within(card.corners, [inside]))
        for card in whole.cards
    ]
    return Patch(picture, cards)


def patch(rng: Rng, assets: Assets) -> Patch:
    """Part of one player's cards, or now and then the bare table, or cards too large to find."""
    too_large, size = rng.random() < 0.18, (SCENE_PX, SCENE_PX)
    card_px = log_uniform(rng, *(pick(rng, TOO_LARGE_PX) if too_large else COUNTER_CARD_PX))
    span, tilt = SCENE_PX / card_px / 2, math.radians(rng.uniform(0, 42))
    view = camera(size, card_px, tilt, rng.uniform(0, 7), rng.uniform(6, 16))
    back = pick(rng, assets.backs) if rng.random() < 0.2 else any_back(rng, assets.surfaces)
    is_floor = rng.random() < 0.22
    if is_floor or rng.random() < 0.3:  # These pass for cards most.
        surface = blocks(rng, (384, 384)) if is_floor else _stretched_cloth(rng)
        assets = replace(assets, surfaces=[surface])
    dealer = SceneBuilder(rng, assets, size, view)
    for _ in range(pick(rng, (0, 0, 0, 0, 0, 1, 2))):
        dealer.clutter(rng.uniform(-span, span, 2) * 1.2)
    most_covered = pick(rng, (A_LITTLE, A_LITTLE, A_LOT))
    cards = dealt_out(rng, int(rng.integers(1, 14)), most_covered, dealer.width)
    is_bare = rng.random() < (0.5 if is_floor else 0.12)
    cards = [] if is_bare else moved(cards, rng.uniform(0, 7), rng.normal(0, 0.5, 2))
    cards = [where for where in cards if np.abs(where.mean(0)).max() < span * 1.3 + 0.7]
    down = (rng.random(len(cards)) < pick(rng, (0, 0.5, 1, 1))).tolist()
    for where, is_down in zip(cards, down, strict=True):
        dealer.card(where, back if is_down else dealer.deck.any_face(rng))
    if rng.random() < 0.06:
        dealer.hold(rng.uniform(-span, span, 2))
    glimpses = [
        MarkedCard(project(where, view), is_down, dealer.shown(layer))
        for layer, (where, is_down) in enumerate(zip(cards, down, strict=True), 1)
    ]
    picture = camera_effects.capture(rng, camera_effects.light(rng, dealer.canvas.picture), 1)
    whole = Patch(picture, [] if too_large else glimpses)
    return _at_the_edge(rng, whole) if rng.random() < 0.2 else whole


@dataclass(frozen=True)
class Layout:
    """A whole table. `cards` holds each seat's outlines, and `face_down` how many show a back."""

    picture: Picture
    hours: list[float]
    cards: list[list[Quad]]
    face_down: list[int]


def room_at_seat(
    rng: Rng, count: int, hour: float, view: Any, size: tuple[int, int], taken: Sequence[Quad]
) -> list[Quad]:
    """Places in front of a seat for as many of `count` cards as fit in view, clear of others."""
    out, middle = heading((hour - 3) * math.pi / 6), np.array(size) / 2
    inside, edge = rectangle(4, 4, size[0] - 4, size[1] - 4), np.min(middle / (np.abs(out) + 1e-6))
    kept_clear = [grown(card, 1 + 2 * BETWEEN_PLAYERS / CARD_WIDTH) for card in taken]
    for fewer in range(4 * count):
        shape = dealt_out(rng, count - fewer // 4, A_LITTLE)
        angle = (hour - 6) * math.pi / 6 + rng.normal(0, 0.15)
        out_by = heading((hour - 3) * math.pi / 6 + rng.normal(0, 0.08)) * edge
        for share in np.arange(0.9, 0.4, -0.05):
            at = project((middle + out_by * share)[None], np.linalg.inv(view))[0]
            cards = moved(shape, angle, at)
            seen = [project(card, view) for card in cards]
            in_view = all(contains(inside, at) for card in seen for at in card)
            in_view &= min(map(length, seen)) >= LEAST_CARD_PX
            if in_view and not any(shared_area(a, b) > 0 for a in cards for b in kept_clear):
                return cards
    return []


def fairly_lit(rng: Rng, picture: Picture) -> Picture:
    """In any light that the set-up's checks would pass: white is not dim, nor much burnt out."""
    small = cv2.resize(picture, None, fx=1 / 8, fy=1 / 8, interpolation=cv2.INTER_AREA)
    while True:
        seed = int(rng.integers(2**32))
        card, table = (
            camera_effects.light(np.random.default_rng(seed), p)
            for p in (np.full_like(small, 235), small)
        )
        if np.median(card) >= LEAST_WHITE and (table.min(2) >= BURNT).mean() <= MOST_BURNT:
            return camera_effects.light(np.random.default_rng(seed), picture)


def layout(rng: Rng, assets: Assets, backs: Sequence[Picture], any_light: bool = False) -> Layout:
    """Two to six players' leftovers, one back to a player. The first player went out."""
    players, first = int(rng.integers(2, 7)), rng.integers(12)
    hours = [float((first + round(12 * seat / players)) % 12 + 1) for seat in range(players)]
    tilt, card_px = math.radians(rng.uniform(0, 35)), rng.uniform(130, 200)
    view = camera(TABLE_SIZE, card_px, tilt, rng.uniform(0, 7), 14)
    dealer = SceneBuilder(rng, assets, TABLE_SIZE, view)
    dealt: list[list[Quad]] = [[]]
    face_down = [0]
    for hour, back in zip(hours[1:], rng.permutation(len(backs)), strict=False):
        cards = room_at_seat(rng, int(rng.integers(1, 14)), hour, view, TABLE_SIZE, dealer.laid)
        deck, down = pick(rng, assets.decks), rng.random(len(cards)) < pick(rng, (0, 0.5, 1, 1))
        for where, is_down in zip(cards, down, strict=True):
            dealer.card(where, backs[back] if is_down else deck.any_face(rng))
        dealt.append([project(where, view) for where in cards])
        face_down.append(int(down.sum()))
    picture = camera_effects.capture(
        rng, (camera_effects.light if any_light else fairly_lit)(rng, dealer.canvas.picture), 1
    )
    return Layout(picture, hours, dealt, face_down)


def leftovers(rng: Rng, counts: Mapping[float, int], down: float = 0.5) -> Picture:
    """A plain 720p table, with so many cards in front of the seat at each hour.

    `down` is the chance that a player deals face down.
    """
    size = (1280, 720)
    view = camera(size, 100, 0.1, rng.uniform(0, 7), 14)
    table = Canvas.covered(wood(rng, (512, 512)), place(np.zeros(2), 0, 11, 11), size, view)
    for _ in range(MOST_TRIES):
        dealt: list[list[Quad]] = []
        for hour, count in counts.items():
            taken = [card for cards in dealt for card in cards]
            dealt.append(room_at_seat(rng, count, hour, view, size, taken))
        if list(map(len, dealt)) == list(counts.values()):
            break
    else:
        raise ValueError(f"There is no room for {counts}.")
    faces = draw_deck(rng).faces
    for cards in dealt:
        back, is_down = draw_back(rng), rng.random() < down
        for where in cards:
            art = cut_out(back if is_down else faces[pick(rng, list(faces))], (0.92, 0.95, 0.96))
            table.lay(art, where, Shadow((0.008, 0.008), 0.005, 0.45))
    return cv2.GaussianBlur(table.picture, (3, 3), 0.6)
