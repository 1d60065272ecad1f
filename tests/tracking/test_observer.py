"""Snapshots do not depend on how the work is shared out, and a known card costs little."""

from contextlib import closing
from dataclasses import replace
from functools import cache

import cv2
import numpy as np
import pytest

from referee.capture.frame import MOST_PREVIEW_PX, Frame
from referee.capture.video_file import VideoFile
from referee.tracking.observer import Observer
from referee.vision.geometry import rectangle
from referee.vision.models import Models
from referee.vision.reader import straighten
from scripts.harness import CENTRE_CLIP
from tests.helpers import TRUTH, lull_after

STEP_NS = 10**9 // TRUTH["fps"]


@cache
def frames():
    return list(VideoFile(CENTRE_CLIP).between(0, round(lull_after(2) * 1e9)))


def test_two_cores_give_the_snapshots_of_one_even_through_a_gap():
    models, again = Models(), frames()[-40:]
    given = [*frames(), *(replace(frame, time_ns=frame.time_ns + 10**10) for frame in again)]
    alone = list(Observer(models).see_all(given))
    assert (sum(seen.begins for seen in alone), any(seen.cards for seen in alone)) == (2, True)
    assert list(Observer(models, cores=2).see_all(given)) == alone
    with closing(Observer(models, cores=2)) as live:
        assert [live.see(f, given[n + 1 : n + 1 + n % 2]) for n, f in enumerate(given)] == alone


def test_the_largest_small_picture_fits_between_the_processes():
    picture = cv2.resize(frames()[-1].picture, (MOST_PREVIEW_PX, MOST_PREVIEW_PX))
    given = [Frame.of_picture(np.roll(picture, n, 0), n * STEP_NS) for n in range(12)]
    assert list(Observer(Models(), cores=2).see_all(given))[-1].card_px


def test_the_zero_of_the_clock_changes_nothing_that_is_seen():
    def seen_from(zero_ns):
        given = (replace(frame, time_ns=frame.time_ns + zero_ns) for frame in frames())
        every = Observer(Models()).see_all(given)
        return [[point.at for point in (*s.cards, *s.hands, *s.readings)] for s in every]

    assert seen_from(7_000_666_667) == seen_from(0)


def test_a_shadow_that_comes_to_rest_is_not_searched(monkeypatch):
    models, last, searches = Models(), frames()[-1], []
    observer, picture = Observer(models), last.picture
    for n in range(12):
        assert observer.see(Frame.of_picture(picture, n * STEP_NS)).card_px
    monkeypatch.setattr(models.finder, "find", lambda *_: searches.append(1) or [])
    y, x = np.indices(picture.shape[:2]) / (2 * TRUTH["card_px"])
    shaded = (picture * (1 - 0.4 * np.exp(-((x**2 + y**2) ** 2)))[..., None]).astype(np.uint8)
    for n in range(12, 30):
        observer.see(Frame.of_picture(shaded, n * STEP_NS))
    assert not searches
    shaded[20:110, 20:90] = 235
    for n in range(30, 40):
        observer.see(Frame.of_picture(shaded, n * STEP_NS))
    assert searches


@pytest.mark.parametrize("card_px", [90, 170, 400])
@pytest.mark.parametrize("left", [-30, 300])
def test_a_card_straightened_from_the_planes_is_as_from_the_whole_picture(card_px, left):
    frame, corners = frames()[-1], rectangle(left, 150, left + 0.7 * card_px, 150 + card_px)
    corners[0] += 9
    gaps = straighten(frame, corners).astype(int) - straighten(frame.picture, corners)
    assert np.abs(gaps).mean() < 1.5
