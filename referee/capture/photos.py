"""Reading and writing photos."""

from __future__ import annotations

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import cv2
import numpy as np
import pi_heif
from PIL import Image, ImageOps, UnidentifiedImageError

from referee.capture.frame import Pixels
from referee.errors import RefereeError
from referee.files import atomic_write

MOST_MEGAPIXELS = 210
_FORMATS = ("JPEG", "PNG", "WEBP", "HEIF", "AVIF", "BMP", "TIFF")
_BEHIND = (96, 96, 96, 255)
"""What shows through a clear pixel. A card shows against it; the pixel's own colour is anything."""
pi_heif.register_heif_opener()


@contextmanager
def _own_limit() -> Iterator[None]:
    """Pillow warns at its limit and refuses at twice. The limit is shared, so it is put back."""
    usual, Image.MAX_IMAGE_PIXELS = Image.MAX_IMAGE_PIXELS, MOST_MEGAPIXELS * 10**6 // 2
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        Image.MAX_IMAGE_PIXELS = usual


def _flattened(photo: Image.Image) -> Image.Image:
    if photo.mode.startswith("I;16"):
        photo = Image.fromarray((np.asarray(photo) >> 8).astype(np.uint8))
    if photo.has_transparency_data:
        photo = Image.alpha_composite(Image.new("RGBA", photo.size, _BEHIND), photo.convert("RGBA"))
    return photo.convert("RGB")


def load_photo(path: Path) -> Pixels:
    """BGR pixels, turned as the photo's EXIF orientation asks."""
    try:
        file = path.open("rb")
    except OSError as error:
        raise RefereeError(
            f"Cannot open {path}: {error.strerror}. Check its name and folder."
        ) from error
    try:
        with (
            file,
            _own_limit(),
            Image.open(file, "r", _FORMATS) as photo,
        ):
            ImageOps.exif_transpose(photo, in_place=True)
            return cv2.cvtColor(np.asarray(_flattened(photo)), cv2.COLOR_RGB2BGR)
    except Image.DecompressionBombError as error:
        raise RefereeError(
            f"{path} has over {MOST_MEGAPIXELS} megapixels. Save a smaller copy."
        ) from error
    except UnidentifiedImageError as error:
        raise RefereeError(
            f"{path} is not a photo that can be read. Give a JPEG, PNG, WebP or HEIC."
        ) from error
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError) as error:
        raise RefereeError(f"{path} is damaged or cut off. Copy it again.") from error


def as_jpeg(picture: Pixels, quality: int = 80) -> bytes:
    return cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, quality])[1].tobytes()


def save_photo(path: Path, picture: Pixels) -> None:
    if not cv2.haveImageWriter(f"photo{path.suffix}"):
        raise RefereeError(
            f"Cannot tell what kind of picture {path} is. End its name in .jpg or .png."
        )
    with atomic_write(path) as draft:
        draft.write_bytes(cv2.imencode(path.suffix, picture)[1].tobytes())
