"""Training pictures: scenes for the finder and straightened crops for the reader."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from datasets.drawing import camera_effects
from datasets.drawing.artwork import DeckArt, glyph
from datasets.drawing.assets import Assets
from datasets.drawing.canvas import CARD_WIDTH, camera, place
from datasets.drawing.numbered_decks import NumberedDesign
from datasets.drawing.random_choices import Rng, heading, log_uniform, pick
from datasets.pictures.scene_builder import SceneBuilder
from referee.game.cards import ACE, JACK, KING, QUEEN, Card, CardColour, Deck, Suit
from referee.vision.geometry import Picture, Quad, homography, is_sound, length, project, rectangle
from referee.vision.model_io import CROP_CARD, CROP_SIZE, FINDER_CARD_PX, GLYPHS, NUMBERS, Kind

SCENE_PX = 160
MOST_BURIED = 0.3
"""A card with more than this under other cards is not one to find."""
LEAST_SHOWN = 0.36
BY_MARK_ALONE = 0.3
UNSET = -1


@dataclass(frozen=True)
class Scene:
    picture: Picture
    cards: list[Quad]


@dataclass(frozen=True)
class Crop:
    """`glyph` and `suit` are indices or UNSET. `buried` and `masked` are the shares of the card
    under other cards and under anything else. `corners` is None where there is no card.
    `numbers` are the x, y and height of those on a numbered card that is all in view."""

    picture: Picture
    kind: Kind
    glyph: int = UNSET
    suit: int = UNSET
    corners: Quad | None = None
    buried: float = 0
    masked: float = 0
    numbers: tuple[tuple[float, ...], ...] = ()


def scene(rng: Rng, assets: Assets) -> Scene:
    """A patch of table with its uncovered cards' corners."""
    too_large = rng.random() < 0.08
    card_px = log_uniform(rng, 145, 400) if too_large else log_uniform(rng, *FINDER_CARD_PX)
    span = SCENE_PX / card_px / 2
    tilt = math.radians(rng.uniform(0, 25) if rng.random() < 0.5 else rng.uniform(20, 55))
    size = SCENE_PX, SCENE_PX
    view = camera(size, card_px, tilt, rng.uniform(0, 7), max(3, span * 3) * log_uniform(rng, 1, 3))
    dealer = SceneBuilder(rng, assets, size, view)
    for _ in range(pick(rng, (0, 0, 0, 1, 1, 2, 3))):
        dealer.clutter(rng.uniform(-span, span, 2) * 1.2)
    if rng.random() < 0.2:
        _deal_rows(dealer, span)
    else:
        for _ in range(int(rng.integers(1, int(2.5 + 2 * span**2)))):
            at, angle = rng.uniform(-span, span, 2) * 0.8, rng.uniform(0, 7)
            dealer.heap(at, angle, pick(rng, (0, 0, 0, 1, 2, 3, 5)))
            dealer.card(place(at, angle, dealer.width))
    held = rng.random() < 0.3
    if held:
        at = pick(rng, dealer.laid).mean(0) + rng.normal(0, 0.15, 2)
        dealer.card(place(at, rng.uniform(0, 7), dealer.width), moved=dealer.carried())
    layers = [n for n in range(1, len(dealer.laid) + 1) if dealer.buried(n) <= MOST_BURIED]
    if held:
        dealer.hold(at)
    if rng.random() < 0.1:
        dealer.clutter(rng.uniform(-span, span, 2) * 1.3)
    if rng.random() < 0.25:
        dealer.hold(pick(rng, dealer.laid).mean(0) + rng.normal(0, 0.3, 2))
    elif rng.random() < 0.15:
        dealer.reach_past(pick(rng, dealer.laid).mean(0))
    shown = [] if too_large else [n for n in layers if dealer.shown(n) >= LEAST_SHOWN]
    cards = [project(dealer.laid[layer - 1], view) for layer in shown]
    picture = camera_effects.light(rng, dealer.canvas.picture)
    return Scene(camera_effects.capture(rng, picture, pick(rng, (1, 1, 1, 0.75))), cards)


def _deal_rows(dealer: SceneBuilder, span: float) -> None:
    rng = dealer.rng
    angle, gap, origin = rng.uniform(0, 7), rng.uniform(-0.06, 0.3), rng.uniform(-0.5, 0.5, 2)
    across, down = (
        heading(angle) * (dealer.width + gap),
        heading(angle + math.pi / 2) * (1.05 + gap),
    )
    for row in range(pick(rng, (1, 2))):
        for column in range(-2, 3):
            at = origin + across * column + down * (row - 0.4) + rng.normal(0, 0.025, 2)
            if np.abs(at).max() < span + 0.4 or column == 0:
                dealer.card(place(at, angle + rng.normal(0, 0.06), dealer.width))


def _misplaced(rng: Rng, error: float) -> Quad:
    """The card's corners in a crop cut by a finder that is off by about `error` card lengths."""
    middle = CROP_CARD.mean(0)
    while True:
        turn = rng.normal(0, error * 1.5)
        warp = np.array([[1, turn], [-turn, 1]]) + rng.normal(0, error, (2, 2))
        shift = (rng.normal(0, 0.6, 2) + rng.normal(0, 0.5, (4, 2))) * error * 120
        if is_sound(corners := (CROP_CARD - middle) @ warp + middle + shift):
            return np.asarray(corners)


@cache
def _hard_ones_often(deck: Deck) -> tuple[Card, ...]:
    if deck.is_numbered:
        return deck.cards
    return deck.cards + 2 * tuple(c for c in deck.cards if c.rank in (ACE, JACK, QUEEN, KING))


def _told_by_its_mark(rng: Rng, assets: Assets) -> tuple[DeckArt, Card]:
    """A 6 or 9 that only a mark could tell. These are the slowest to be learned."""
    while not getattr((art := pick(rng, assets.decks)).faces, "needs_marks", False):
        pass
    return art, Card(pick(rng, (6, 9)), pick(rng, art.deck.suits))


def _names(rng: Rng, art: DeckArt, card: Card) -> tuple[int, int]:
    """Its glyph and suit. A 6 that nothing tells from a 9 is called either, so that the reader
    learns to leave it open, and not to go by some quirk of a font."""
    if not isinstance(art.faces, NumberedDesign):
        return GLYPHS.index(glyph(card, art.language)), list(Suit).index(Suit(card.suit))
    rank = pick(rng, (6, 9)) if art.faces.is_open(card) else card.rank
    return NUMBERS.index(rank), list(CardColour).index(CardColour(card.suit))


def crop(rng: Rng, assets: Assets) -> Crop:
    """What the reader is shown for one find, right or wrong."""
    kind = Kind(int(rng.choice(len(Kind), p=(0.77, 0.035, 0.13, 0.03, 0.035))))
    corners = _misplaced(rng, log_uniform(rng, 0.008, 0.1))
    turns = pick(rng, (0, 2)) + (kind is Kind.SIDEWAYS)
    here, where = np.zeros(2), place(np.zeros(2), 0)
    dealer = SceneBuilder(
        rng, assets, CROP_SIZE, homography(np.roll(where, turns, axis=0), corners)
    )
    detail = min(1.0, log_uniform(rng, 0.4, 2))
    if rng.random() < 0.15:
        dealer.clutter(rng.normal(0, 0.8, 2))
    if kind is Kind.NOTHING:
        _lay_no_card(dealer)
        return Crop(
            camera_effects.capture(rng, camera_effects.light(rng, dealer.canvas.picture), detail),
            kind,
        )
    dealer.heap(here, 0, pick(rng, (0, 0, 1, 2, 3)))
    deck = dealer.deck.deck
    card = pick(rng, _hard_ones_often(deck))
    if deck.is_numbered and kind is Kind.FACE and rng.random() < BY_MARK_ALONE:
        dealer.deck, card = _told_by_its_mark(rng, assets)
    art = pick(rng, assets.backs) if kind is Kind.BACK else dealer.deck.faces[card]
    art, held = cv2.flip(art, 1) if kind is Kind.MIRRORED else art, rng.random() < 0.33
    layer = dealer.card(where, art, dealer.carried() * (held and rng.random() < 0.4))
    for _ in range(pick(rng, (0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 2))):
        at = heading(rng.uniform(0, 7)) * rng.uniform(0.2, 0.95)
        dealer.card(place(at, rng.normal(0, pick(rng, (0.15, 1)))))
    buried = dealer.buried(layer)
    if held:
        dealer.hold(here)
    elif rng.random() < 0.12:
        dealer.reach_past(here)
    elif rng.random() < 0.05:
        dealer.thing(
            heading(rng.uniform(0, 7)) * rng.uniform(0.7, 1.1), rng.uniform(0, 7), (1, 1.4)
        )
    masked = max(0, 1 - buried - dealer.shown(layer))
    picture = dealer.canvas.picture
    picture = (
        camera_effects.bend(rng, picture, rng.uniform(0, 2)) if rng.random() < 0.3 else picture
    )
    if deck.is_numbered and rng.random() < 0.3:
        picture = camera_effects.under_lamp(picture, rng.uniform(-0.35, 0.4))
    picture = camera_effects.capture(rng, camera_effects.light(rng, picture), detail)
    if buried + masked > 0.75:
        return Crop(picture, Kind.NOTHING)
    if kind is not Kind.FACE or buried > 0.45:
        return Crop(picture, kind, UNSET, UNSET, corners, buried, masked)
    numbers = _numbers(dealer, where) if buried + masked < 0.12 else ()
    return Crop(picture, kind, *_names(rng, dealer.deck, card), corners, buried, masked, numbers)


def _numbers(dealer: SceneBuilder, where: Quad) -> tuple[tuple[float, ...], ...]:
    if not isinstance(design := dealer.deck.faces, NumberedDesign):
        return ()
    places = np.array(design.number_places).reshape(-1, 3)
    onto = dealer.canvas.view @ homography(rectangle(0, 0, 1, 1), where)
    return tuple(map(tuple, np.c_[project(places[:, :2], onto), places[:, 2] * length(CROP_CARD)]))


def _lay_strip(dealer: SceneBuilder) -> None:
    """What shows of a half-buried card, stretched by a find that took it for the whole."""
    rng = dealer.rng
    along = np.eye(2)[int(rng.random() < 0.3)] * pick(rng, (1, -1))
    stretch = np.eye(2) + np.outer(along, along) * rng.uniform(0.55, 1.5)
    edge = along * (CARD_WIDTH / 2, 0.5)
    under = place(np.zeros(2), 0) @ stretch
    dealer.card(under + edge @ stretch - edge)
    over = place(rng.normal(0, 0.04, 2), rng.normal(0, 0.15)) @ stretch
    dealer.card(over + edge @ stretch + edge * rng.uniform(0.4, 1.1))


def _lay_no_card(dealer: SceneBuilder) -> None:
    """A wrong find: a thing, part of a card, a gap between cards, a hand or the bare table."""
    rng, luck = dealer.rng, dealer.rng.random()
    if luck < 0.17:
        dealer.thing(np.zeros(2), 0, (dealer.width, 1))
    elif luck < 0.35:
        _lay_strip(dealer)
    elif luck < 0.68:
        zoom = log_uniform(rng, 1.5, 3.5)
        angle, step = (
            pick(rng, (0, math.pi / 2)),
            heading(rng.uniform(0, 7)) * rng.uniform(0.15, 0.5),
        )
        for above in range(-1, pick(rng, (0, 1, 2, 3))):
            at = (step * above + rng.normal(0, 0.12, 2)) * zoom
            turn = rng.normal(0, pick(rng, (0.1, 0.3, 1)))
            dealer.card(place(at, angle + turn, dealer.width * zoom, zoom))
    elif luck < 0.77:
        zoom, angle = rng.uniform(0.3, 0.6), rng.uniform(0, 7)
        for _ in range(int(rng.integers(1, 6))):
            at = rng.normal(0, 0.3, 2)
            dealer.card(place(at, angle + rng.normal(), dealer.width * zoom, zoom))
    elif luck < 0.85:
        pointing = rng.uniform(0, 7)
        dealer.hand(heading(pointing) * rng.uniform(0.3, 3), pointing)
