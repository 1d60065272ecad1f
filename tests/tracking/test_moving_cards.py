"""Which of the motion model's marks are read."""

from dataclasses import replace

import numpy as np

from referee.capture.frame import Frame
from referee.capture.video_file import VideoFile
from referee.inference.observations import MS, TrackPoint
from referee.tracking.card_reader import CardReader
from referee.tracking.movement import MovementFinder
from referee.tracking.moving_cards import MovingCards
from referee.tracking.pile_scanner import PileScanner
from referee.vision.models import Models
from scripts.harness import CENTRE_CLIP
from tests.helpers import lull_after


def test_a_mark_on_a_settled_pile_is_read_only_if_something_stirs_there_and_may_matter():
    at_ns, models = round(lull_after(2) * 1e9), Models()
    picture = next(VideoFile(CENTRE_CLIP).between(at_ns, at_ns + 100 * MS)).picture
    frames = [Frame.of_picture(picture, n * 33 * MS) for n in range(30)]
    finder = MovementFinder(frames[0], models.motion)
    scanner, readings = PileScanner(finder.see(frames[0], 0).seen, None), []
    for frame in frames[1:]:
        seen = (moved := finder.see(frame, 0)).seen
        reader, clear = CardReader(models, frame, seen.camera), np.zeros_like(seen.moving)
        readings += scanner.scan(reader, moved, clear, []).readings
    top = readings[-1]
    mark = TrackPoint(seen.time_ns, 0, top.at, 0.9, 0j, angle=top.angle, shown=1)
    (calm,) = MovingCards(0, scanner).read([mark], reader, moved, clear)
    moved = replace(moved, seen=replace(seen, moving=~clear))
    (stirred,) = MovingCards(0, scanner).read([mark], reader, moved, clear)
    assert (calm.reading, stirred.reading.name) == (None, top.name)
    carried, own = replace(mark, velocity=5 * top.length), replace(moved, centre=clear)
    assert MovingCards(0, scanner).read([carried], reader, moved, clear)[0].reading
    assert not MovingCards(0, scanner).read([carried], reader, own, clear)[0].reading
    assert MovingCards(0, scanner).read([mark], reader, own, clear)[0].reading
