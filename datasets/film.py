"""Films a seeded round, and writes its truth beside it.

python -m datasets.film OUT.mp4 --seed 3 --players 4 --seconds 40
"""

from __future__ import annotations

import argparse
import json
import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import av
import cv2
import numpy as np

from datasets.artwork import load_decks
from datasets.canvas import Canvas, camera, place
from datasets.chance import Rng, clouds, heading, pick
from datasets.drawn import draw_back, draw_deck
from datasets.hands import Look
from datasets.play import Manner, Round
from datasets.stage import Player, Stage, resting_place
from datasets.surfaces import SURFACES, Size
from referee.vision.geometry import Picture, project


@dataclass(frozen=True)
class Shoot:
    """`noise` is the sensor's, in grey levels. With no `artwork`, every deck is drawn."""

    seed: int
    seats: Mapping[str, float]
    seconds: float = 40
    size: Size = (1280, 720)
    fps: int = 30
    card_px: float = 130
    noise: float = 2.5
    quality: int = 23
    manner: Manner = field(default_factory=Manner)
    surface: Callable[[Rng, Size], Picture] | None = None
    artwork: Path | None = None


def _seat_players(rng: Rng, shoot: Shoot) -> list[Player]:
    half = np.array(shoot.size) / shoot.card_px / 2
    loaded = load_decks(shoot.artwork) if shoot.artwork else []
    decks = [deck for deck in loaded if deck.language == "english"]
    decks += [draw_deck(rng) for _ in range(max(len(shoot.seats), len(decks) // 4))]
    players: list[Player] = []
    for hour in shoot.seats.values():
        out = heading((hour - 3) * math.pi / 6 + rng.normal(0, 0.05))
        edge = float(np.min(half / np.maximum(np.abs(out), 1e-6)))
        deck = pick(rng, decks) if loaded else decks[len(players)]
        home, shoulder = out * (edge + 1.3), out * (edge + rng.uniform(2.5, 4))
        players.append(Player(Look.random(rng), deck, draw_back(rng), home, shoulder))
    return players


def _through_webcam(rng: Rng, shoot: Shoot, stage: Stage) -> Iterator[Picture]:
    """Frames under an uneven, flickering lamp, with noise and an exposure that hunts."""
    width, height = shoot.size
    lamp = np.clip(0.88 + 0.05 * clouds(rng, shoot.size, (3, 2)), 0.6, 1)[..., None]
    lamp = (lamp * np.array([rng.uniform(0.85, 1), 0.97, 1]) * 255).astype(np.uint8)
    grain = rng.normal(0, shoot.noise, (height + 64, width + 64, 3)).round().astype(np.int8)
    exposure, usual = 1.0, 0.0
    for index in range(round(shoot.seconds * shoot.fps)):
        picture = cv2.GaussianBlur(stage.draw(index / shoot.fps), (3, 3), 0.6)
        brightness = float(picture[::16, ::16].mean())
        usual = usual or brightness
        exposure += (math.sqrt(usual / brightness) - exposure) * 3 / shoot.fps
        picture = cv2.multiply(picture, lamp, scale=exposure * rng.normal(1, 0.006) / 255)
        x, y = rng.integers(0, 64, 2)
        yield cv2.add(picture, grain[y : y + height, x : x + width], dtype=cv2.CV_8U)


def _truth(shoot: Shoot, played: Round, view: Any) -> dict[str, Any]:
    plays = []
    for laid in played.laid:
        at = project(resting_place(laid, laid.touch_s + 0.2)[None], view)[0]
        race = {} if laid.race_gap_s is None else {"race_gap": round(laid.race_gap_s, 4)}
        plays.append({
            "card": str(laid.card), "player": list(shoot.seats)[laid.player], "pile": laid.pile,
            "time": round(laid.touch_s, 4), "at": [round(float(v)) for v in at],
            "ruling": laid.ruling, **race,
        })  # fmt: skip
    facts = {"seconds": shoot.seconds, "fps": shoot.fps, "card_px": shoot.card_px}
    return {**facts, "seats": dict(shoot.seats), "plays": plays}


def film(shoot: Shoot, path: Path) -> dict[str, Any]:
    """Writes the round as H.264 and returns its truth."""
    rng = np.random.default_rng(shoot.seed)
    view = camera(shoot.size, shoot.card_px, rng.uniform(0, 0.3), rng.uniform(0, 7), 14)
    surface = (shoot.surface or pick(rng, SURFACES))(rng, (1024, 1024))
    table = Canvas.covered(surface, place(np.zeros(2), 0, 11, 11), shoot.size, view)
    players = _seat_players(rng, shoot)
    centre = np.array(shoot.size) / shoot.card_px / 2 - (1.4, 1.0)
    played = Round(rng, len(players), shoot.seconds, centre, shoot.manner)
    stage = Stage(table, players, played, heading(rng.uniform(0, 7)))
    path.parent.mkdir(parents=True, exist_ok=True)
    with av.open(path, "w") as container:
        options = {"crf": str(shoot.quality), "preset": "veryfast", "g": str(2 * shoot.fps)}
        stream = container.add_stream("libx264", shoot.fps, options)
        assert isinstance(stream, av.VideoStream)
        stream.width, stream.height = shoot.size
        for picture in _through_webcam(rng, shoot, stage):
            container.mux(stream.encode(av.VideoFrame.from_ndarray(picture, "bgr24")))
        container.mux(stream.encode())
    return _truth(shoot, played, view)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--players", type=int, default=4, choices=range(2, 9))
    parser.add_argument("--seconds", type=float, default=40)
    parser.add_argument("--artwork", type=Path, help="a folder of card designs to deal from")
    args = parser.parse_args()
    hours = [(args.seed + round(12 * i / args.players)) % 12 + 1 for i in range(args.players)]
    seats = {f"P{number}": hour for number, hour in enumerate(hours, 1)}
    truth = film(Shoot(args.seed, seats, args.seconds, artwork=args.artwork), args.out)
    args.out.with_suffix(".json").write_text(json.dumps(truth, indent=1))


if __name__ == "__main__":
    main()
