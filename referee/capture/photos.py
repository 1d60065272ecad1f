"""Reading and writing photos."""

from __future__ import annotations

import io
import math
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import BinaryIO

import cv2
import numpy as np
from PIL import Image, ImageOps, UnidentifiedImageError

from referee.capture.frame import Pixels
from referee.errors import RefereeError
from referee.files import atomic_write

MOST_MEGAPIXELS, MOST_KEPT_PIXELS = 210, 52_000_000
_JPEG_START, _JPEG_END = b"\xff\xd8", b"\xff\xd9"
_BEHIND = (96, 96, 96, 255)
"""What shows through a clear pixel. A card shows against it; the pixel's own colour is anything."""
if HAS_HEIF := find_spec("pi_heif") is not None:  # It has no build for Windows on ARM.
    import pi_heif

    pi_heif.register_heif_opener()
_FORMATS = ("JPEG", "PNG", "WEBP", *["HEIF"] * HAS_HEIF, "AVIF", "BMP", "TIFF")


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
    return photo if photo.mode == "RGB" else photo.convert("RGB")


def _decoded(file: BinaryIO) -> tuple[Pixels, float]:
    with _own_limit(), Image.open(file, "r", _FORMATS) as opened:
        side, times = (
            max(opened.size),
            math.ceil(math.sqrt(math.prod(opened.size) / MOST_KEPT_PIXELS)),
        )
        if times > 1:  # A JPEG is then never whole in memory.
            opened.draft(None, (opened.width // times, opened.height // times))
        ImageOps.exif_transpose(opened, in_place=True)
        photo = _flattened(opened)
        if times > 1 and max(photo.size) == side:
            photo = photo.reduce(times)
        return cv2.cvtColor(np.asarray(photo), cv2.COLOR_RGB2BGR), side / max(photo.size)


def _without_its_end(packed: bytes) -> tuple[Pixels, float]:
    """A JPEG that lacks only its end marker shows the same whatever follows it."""
    first, second = (
        _decoded(io.BytesIO(packed + more + _JPEG_END)) for more in (b"", b"\x55" * 64)
    )
    if not np.array_equal(first[0], second[0]):
        raise EOFError
    return first


def load_photo(path: Path) -> Pixels:
    return load_scaled_photo(path)[0]


def load_scaled_photo(path: Path) -> tuple[Pixels, float]:
    """BGR pixels, turned as the photo's EXIF orientation asks, and how many of the photo's pixels
    each is wide. That is 1 unless the photo is very large."""
    try:
        file = path.open("rb")
    except OSError as error:
        raise RefereeError(
            f"Cannot open {path}: {error.strerror}. Check its name and folder."
        ) from error
    try:
        with file:
            try:
                return _decoded(file)
            except OSError:
                file.seek(0)
                if file.read(2) != _JPEG_START:
                    raise
                return _without_its_end(_JPEG_START + file.read())
    except MemoryError as error:
        raise RefereeError(f"{path} is too large for this memory. Save a smaller copy.") from error
    except Image.DecompressionBombError as error:
        raise RefereeError(
            f"{path} has over {MOST_MEGAPIXELS} megapixels. Save a smaller copy."
        ) from error
    except UnidentifiedImageError as error:
        raise RefereeError(
            f"{path} is not a photo that can be read. Give a JPEG, PNG"
            + (", WebP or HEIC." if HAS_HEIF else " or WebP.")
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
