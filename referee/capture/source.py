"""What every source of frames promises, and the limits on what it may bring."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Generator
from typing import Protocol

from referee.capture.frame import Frame
from referee.errors import RefereeError

LEAST_SIDE_PX, MOST_SIDE_PX = 64, 8192
Frames = Generator[Frame, None, None]


class Source(ABC):
    """`name` is safe to show and to log. `address` opens it again, unless that takes a secret.
    Its frames bring its sound only if it `listens` when they are asked for."""

    name: str
    address: str | None
    listens = False

    @abstractmethod
    def frames(self) -> Frames:
        """Their times rise. A live source ends when it is lost, and reconnects if called again."""

    def check(self) -> None:  # noqa: B027
        """Raises RefereeError if it is plainly not there."""

    def hold_focus(self, held: bool) -> None:  # noqa: B027
        """Hands make autofocus hunt, so it is held during play where that can be done."""

    def close(self) -> None:
        """Called from another thread than `frames`."""
        self.hold_focus(False)


class Seekable(Protocol):
    """Film that can be looked at again."""

    def between(self, from_ns: int, to_ns: int) -> Frames: ...


def check_size(name: str, width: int, height: int) -> None:
    if min(width, height) < LEAST_SIDE_PX or max(width, height) > MOST_SIDE_PX:
        raise RefereeError(
            f"{name} is {width}x{height}, and each side must be {LEAST_SIDE_PX} to {MOST_SIDE_PX} "
            "pixels. 1920x1080 is best."
        )
