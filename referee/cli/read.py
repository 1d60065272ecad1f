"""`referee read`."""

from __future__ import annotations

import json
import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from referee.capture.photos import load_scaled_photo, save_photo
from referee.errors import RefereeError
from referee.vision.annotate import outlined
from referee.vision.detection import CardDetection
from referee.vision.models import Models
from referee.vision.photo import read_picture

logger = logging.getLogger(__name__)


def _card_json(detection: CardDetection, scale: float) -> dict[str, Any]:
    return {
        "card": detection.name,
        "confidence": round(detection.confidence, 3),
        "corners": (detection.corners * scale).round().astype(int).tolist(),
    }


def _drawing_paths(photos: Sequence[str], draw: Path) -> list[Path]:
    if len(photos) == 1 and not draw.is_dir():
        paths = [draw]
    else:
        paths = [draw / f"{n}-{Path(photo).stem}.jpg" for n, photo in enumerate(photos, 1)]
    if {path.resolve() for path in paths} & {Path(photo).resolve() for photo in photos}:
        raise RefereeError(f"--draw {draw} would overwrite a photo. Choose another name.")
    return paths


def read_photos(photos: Sequence[str], as_json: bool, draw: Path | None, models: Models) -> None:
    """One bad photo does not stop the rest, but makes the command fail."""
    drawings = _drawing_paths(photos, draw) if draw else []
    failed = False
    for index, photo in enumerate(photos):
        try:
            picture, scale = load_scaled_photo(Path(photo))
        except RefereeError as error:
            logger.error("%s", error)
            failed = True
            continue
        detections = read_picture(picture, models.finder, models.reader)
        if as_json:
            print(json.dumps({"file": photo, "cards": [_card_json(s, scale) for s in detections]}))
        else:
            print(f"{photo}: {' '.join(s.name or '?' for s in detections) or 'no cards'}")
        if drawings:
            save_photo(drawings[index], outlined(picture, detections))
    if failed:
        raise SystemExit(1)
