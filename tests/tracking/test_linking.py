"""Joining cards' points from frame to frame."""

from referee.inference.observations import MS, Reading, TrackPoint
from referee.tracking.linking import Linker

CARD_PX, PILE, FRAME_MS = 100, 500 + 300j, 33


def point(frame, at, step=0, arm=0):
    time_ns = frame * FRAME_MS * MS
    reading = Reading(time_ns, at, 1.5, CARD_PX, (("5H", 0.99),))
    velocity = step * 1000 / FRAME_MS
    return TrackPoint(time_ns, 0, at, 0.8, arm, (), velocity, 1.5, abs(arm), 0.8, reading)


def test_cards_that_cross_keep_their_tracks():
    linker, tracks = Linker(), set()
    for frame in range(-6, 7):
        across, down = (
            point(frame + 6, PILE + 40 * frame, 40, -1),
            point(frame + 6, PILE + 10 + 40j * frame, 40j, -1j),
        )
        tracks.add(tuple(card.track for card in linker.link([across, down], CARD_PX)))
    assert tracks == {(1, 2)}
