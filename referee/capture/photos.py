"""Reading and writing photos."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from referee.errors import RefereeError


def load_photo(path: Path) -> NDArray[Any]:
    """BGR pixels, turned as the photo's EXIF orientation asks."""
    try:
        packed = np.frombuffer(path.read_bytes(), np.uint8)
    except OSError as error:
        raise RefereeError(
            f"Cannot open {path}: {error.strerror}. Check its name and folder."
        ) from error
    cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
    try:
        picture = cv2.imdecode(packed, cv2.IMREAD_COLOR)
    except cv2.error:
        picture = None
    if picture is None:
        raise RefereeError(f"{path} is not a photo that can be read. Give a JPEG, PNG or WebP.")
    return picture


def save_photo(path: Path, picture: NDArray[Any]) -> None:
    if not cv2.haveImageWriter(f"photo{path.suffix}"):
        raise RefereeError(
            f"Cannot tell what kind of picture {path} is. End its name in .jpg or .png."
        )
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(cv2.imencode(path.suffix, picture)[1].tobytes())
    except OSError as error:
        raise RefereeError(
            f"Cannot write {path}: {error.strerror}. Choose another place."
        ) from error
