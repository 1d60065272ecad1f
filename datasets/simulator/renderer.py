"""Draws a game at any instant: the table, the cards on it, shadows, and the people above it."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Sequence

import cv2
import numpy as np

from datasets.drawing.hands import HAND_BOX
from datasets.drawing.random_choices import heading
from datasets.simulator.bodies import END, RADII, START
from datasets.simulator.camera import Camera
from datasets.simulator.layout import CARD_LENGTH, CARD_WIDTH, Vector
from datasets.simulator.motion import CardPose, Motion
from datasets.simulator.rasteriser import Box, Rasteriser
from datasets.simulator.scenery import Scenery
from referee.vision.geometry import Picture

SHADOW_SCALE = 4
"""Shadows are soft, so they are drawn this many times smaller."""
DETAIL = 1.5
"""A card's picture has this many times the pixels, each way, that it takes up in the film."""
_PHOTO_CORNERS = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * HAND_BOX


def _over(top: Picture, under: Picture, lit: Picture | None = None) -> Picture:
    """`top` is BGRA, multiplied by its alpha. `lit` is the light on `under`, up to 255."""
    clear = cv2.bitwise_not(cv2.extractChannel(top, 3))
    clear = clear if lit is None else cv2.multiply(clear, lit, scale=1 / 255)
    showing = cv2.multiply(under, cv2.cvtColor(clear, cv2.COLOR_GRAY2BGR), scale=1 / 255)
    return cv2.add(showing, cv2.cvtColor(top, cv2.COLOR_BGRA2BGR))


def _outermost(poses: Sequence[CardPose]) -> list[CardPose]:
    """Leaves out most of the inside of each thick packet, which is hidden."""
    packets = defaultdict(list)
    for pose in poses:
        packets[pose.card.owner, pose.roll, pose.bow, round(pose.at[0] * 20)].append(pose)
    kept = []
    for packet in packets.values():
        packet.sort(key=lambda pose: -pose.at[2])
        kept += [
            pose
            for n, pose in enumerate(packet)
            if n % 6 == 0 or n == len(packet) - 1 or math.dist(pose.at, packet[n - 1].at) > 0.004
        ]
    return kept


class Renderer:
    """The table and its cards are kept from frame to frame, and drawn again only where they have
    changed. Close it after use."""

    def __init__(self, motion: Motion, camera: Camera, scenery: Scenery) -> None:
        self._motion, self._camera, self._scenery = motion, camera, scenery
        length = round(DETAIL * camera.card_px)
        size = round(length * CARD_WIDTH / CARD_LENGTH), length
        art = {
            (owner, face): cv2.resize(picture, size, interpolation=cv2.INTER_AREA)
            for owner, (deck, back) in enumerate(scenery.decks)
            for face, picture in (*deck.faces.items(), (None, back))
        }
        self._layers = {key: layer for layer, key in enumerate(art)}
        self._gl = Rasteriser(camera, [*art.values()], scenery.layout.outline, scenery.light.way)
        self._bare = scenery.bare_table(camera)
        self._table, self._drawn = self._bare.copy(), set[CardPose]()

    def close(self) -> None:
        self._gl.close()

    def draw(self, time_s: float) -> Picture:
        motion = self._motion
        lying, moving = motion.cards(time_s)
        self._update_table(lying)
        moving = _outermost(moving)
        bodies = self._scenery.bodies
        hands = [motion.hand(player, time_s) for player in range(len(bodies))]
        limbs = np.vstack([
            body.limbs(hands[player], motion.stock(player, time_s))
            for player, body in enumerate(bodies)
        ])  # fmt: skip
        above = self._gl.moving(self._rows(moving), limbs)
        for body, hand in sorted(zip(bodies, hands, strict=True), key=lambda pair: pair[1].at[2]):
            if body.photo:
                self._lay_photo(above, body.photo.hand, body.on_photo(hand, _PHOTO_CORNERS))
        for player in range(len(bodies)):
            self._blur_hand(above, player, time_s)
        return _over(above, self._table, self._light_on_table(moving, limbs))

    def _lay_photo(self, above: Picture, photo: Picture, corners: Vector) -> None:
        if not (box := self._box(corners.mean(0), 0.16)):
            return
        left, top, width, height = box
        onto = cv2.getPerspectiveTransform(
            (_PHOTO_CORNERS * len(photo) / HAND_BOX[1]).astype(np.float32),
            (self._camera.pixels(corners) - (left, top)).astype(np.float32),
        )
        laid = cv2.warpPerspective(cv2.cvtColor(photo, cv2.COLOR_RGBA2mRGBA), onto, (width, height))
        clear = cv2.merge([cv2.bitwise_not(cv2.extractChannel(laid, 3))] * 4)
        part = above[top : top + height, left : left + width]
        part[:] = cv2.add(laid, cv2.multiply(part, clear, scale=1 / 255))

    def _rows(self, poses: Sequence[CardPose]) -> Vector:
        rows = []
        for pose in poses:
            sides = (self._layers[pose.card.owner, face] for face in (pose.card.face, None))
            rows.append((*pose.at, pose.angle, pose.roll, pose.bow, *sides))
        return np.array(rows).reshape(-1, 8)

    def _box(self, at: Vector, radius: float) -> Box | None:
        """The part of the picture that is within `radius` of a point, if any is."""
        corners = self._camera.pixels(
            at + radius * np.array([(1, 1, 0), (1, -1, 0), (-1, 1, 0), (-1, -1, 0)])
        )
        left, top = np.maximum(corners.min(0), 0).astype(int).tolist()
        right, bottom = np.minimum(corners.max(0) + 1, self._camera.size).astype(int).tolist()
        return (left, top, right - left, bottom - top) if right > left and bottom > top else None

    def _update_table(self, lying: list[CardPose]) -> None:
        changed, self._drawn = list(self._drawn ^ set(lying)), set(lying)
        while changed:
            at = changed[0].at
            changed = [pose for pose in changed if math.dist(pose.at, at) > 0.015]
            if box := self._box(at, 0.073):
                near = [pose for pose in lying if math.dist(pose.at, at) < 0.2]
                part = np.s_[box[1] : box[1] + box[3], box[0] : box[0] + box[2]]
                self._table[part] = _over(self._gl.lying(self._rows(near), box), self._bare[part])

    def _blur_hand(self, above: Picture, player: int, time_s: float) -> None:
        """Smears a playing hand and its card by as far as they move while the shutter is open."""
        camera, motion = self._camera, self._motion
        now = motion.hand(player, time_s).at
        before = motion.hand(player, time_s - self._scenery.light.shutter_s).at
        shift = (camera.pixels(now) - camera.pixels(before)) / 4
        behind = np.append(heading(self._scenery.layout.seats[player].facing) * -0.06, 0.02)
        if np.abs(shift).max() < 0.5 or not (box := self._box(now + behind, 0.14)):
            return
        left, top, width, height = box
        blurred = part = above[top : top + height, left : left + width]
        while np.abs(shift).max() >= 0.5:
            x, y = np.round(shift).astype(int).tolist()
            edged = cv2.copyMakeBorder(
                blurred, abs(y), abs(y), abs(x), abs(x), cv2.BORDER_REPLICATE
            )
            one, other = (
                edged[abs(y) + way * y :, abs(x) + way * x :][:height, :width] for way in (1, -1)
            )
            blurred, shift = cv2.addWeighted(one, 0.5, other, 0.5, 0), shift / 2
        stock = camera.pixels(motion.stock(player, time_s)) - (left, top)
        mask = np.ones((height, width), np.uint8)
        cv2.circle(mask, stock.astype(int).tolist(), round(0.85 * camera.card_px), 0, -1)
        part[:] = cv2.copyTo(blurred, mask, part.copy())

    def _light_on_table(self, cards: Sequence[CardPose], limbs: Vector) -> Picture:
        """255 where no shadow falls."""
        camera, light = self._camera, self._scenery.light
        width, height = camera.size
        shadow = np.zeros((height // SHADOW_SCALE, width // SHADOW_SCALE), np.uint8)

        def cast(points: Vector) -> Vector:
            on_table = points[..., :2] - points[..., 2:] * light.way[:2] / light.way[2]
            return np.round(camera.pixels(on_table) / SHADOW_SCALE * 16).astype(np.int32)

        limbs = limbs[limbs[:, START][:, 2] > 0]
        heights = (limbs[:, START][:, 2] + limbs[:, END][:, 2]) / 2
        order = np.argsort(-heights)
        widths = limbs[:, RADII].mean(1) * 2 * camera.card_px / CARD_LENGTH / SHADOW_SCALE
        starts, ends = cast(limbs[:, START]).tolist(), cast(limbs[:, END]).tolist()
        for n in order.tolist():  # What is high up casts a fainter shadow.
            depth = 255 * max(0.1, 1 - 3 * heights[n])
            cv2.line(shadow, starts[n], ends[n], depth, max(1, round(widths[n])), shift=4)
        packets = {(*np.round(pose.at[:2] * 100), pose.roll): pose for pose in cards}
        for pose in (pose for pose in packets.values() if pose.at[2] > 0):
            along = np.append(heading(pose.angle), 0) * CARD_LENGTH / 2
            across = np.append(heading(pose.angle - math.pi / 2), 0) * CARD_WIDTH / 2
            across *= math.cos(pose.roll)
            corners = pose.at + np.array(
                [along + across, along - across, -along - across, across - along]
            )
            cv2.fillConvexPoly(shadow, cast(corners), 255, shift=4)
        soft = cv2.GaussianBlur(shadow, (0, 0), light.softness * camera.card_px / SHADOW_SCALE)
        return cv2.resize(cv2.convertScaleAbs(soft, alpha=-light.depth, beta=255), camera.size)
