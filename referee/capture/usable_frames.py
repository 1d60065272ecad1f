"""Which of a source's frames are worth watching."""

from __future__ import annotations

from referee.capture.frame import Frame
from referee.capture.frame_filter import FrameFilter
from referee.capture.picture_faults import PictureFaults


class UsableFrames:
    """Give it every frame of one source. It leaves out those that are faulty or add nothing."""

    def __init__(self, is_film: bool = False) -> None:
        self.faults, self.filter = PictureFaults(fills_waits=is_film), FrameFilter()

    def of(self, frame: Frame) -> list[Frame]:
        return [kept for sound in self.faults.sound(frame) for kept in self.filter.kept(sound)]
