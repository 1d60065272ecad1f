"""The live parts of `speed`: a film through a network camera, with Chromium watching."""

from __future__ import annotations

import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import psutil

from datasets.simulator.network_camera import NetworkCamera
from referee.capture.video_file import VideoFile
from referee.game.events import Landing
from referee.game.outcome import Outcome
from referee.game.ruling import Ruling
from referee.inference.observations import CameraPose
from referee.store.event_log import FILE_NAME, EventLog
from referee.tracking.card_reader import CardReader
from referee.vision.models import Models
from scripts.benchmarks.film import Film
from scripts.harness import Dashboard, chromium, dashboard, memory_mb

STILL_S, SEARCHED_S, MOST_MASKED, SAMPLE_S = 12, 3, 0.2, 0.5
_NOTE_RULINGS = """() => {
  window.shown = [];
  const note = (line) => line.querySelector?.(".card") && shown.push([line.querySelector(".card").textContent, Date.now() / 1000]);
  const seen = (changes) => changes.forEach((change) => change.addedNodes.forEach(note));
  new MutationObserver(seen).observe(document.getElementById("feed"), { childList: true });
}"""  # noqa: E501
_SUITS = str.maketrans("♠♥♦♣", "SHDC")


def first_card() -> float:
    """From the command to the card in a browser that is already open."""
    with chromium() as browser:
        page, began_s = browser.new_page(), time.perf_counter()
        with dashboard("demo") as host:
            page.goto(str(host.base_url))
            page.wait_for_selector(".pile")
            return time.perf_counter() - began_s


def _in_view_s(
    film: VideoFile, play: dict[str, Any], card_px: float, models: Models
) -> float | None:
    """When a landed card can first be read with no more than a fifth of it under a hand."""
    from_ns, at = round(play["time"] * 1e9), complex(*play["at"])
    for frame in film.between(from_ns, from_ns + SEARCHED_S * 10**9):
        reader = CardReader(models, frame, CameraPose())
        for outline, _ in reader.find([at], card_px, card_px)[:1]:
            seen = reader.read(outline)
            if seen and seen.name == play["card"] and seen.masked <= MOST_MASKED:
                return frame.time_ns / 1e9
    return None


def _delays_ms(
    film: Film, sent_s: Sequence[float], shown: Sequence[tuple[str, float]]
) -> list[float]:
    """For each standing card of the truth beside the film."""
    truth, models = film.truth, Models()
    delays = []
    for play in (play for play in truth["plays"] if play["ruling"] == "stands"):
        if view_s := _in_view_s(VideoFile(film.path), play, truth["card_px"], models):
            landed, in_view = (sent_s[round(s * truth["fps"])] for s in (play["time"], view_s))
            times = (
                t for card, t in shown if card.translate(_SUITS) == play["card"] and t > landed
            )
            delays.append((next(times, sent_s[-1]) - in_view) * 1000)
    return delays


def _changed(data: Path) -> tuple[int, int]:
    """How many plays had a first ruling that did not last, and of how many."""
    with closing(EventLog(data / FILE_NAME)) as log:
        events = log.events(1, 1)

    def said(ruling: Ruling) -> object:
        return ruling.landing.card, ruling.landing.player, ruling.verdict

    first: dict[int, object] = {}
    for count, event in enumerate(events, 1):
        if isinstance(event, Landing) and event.play not in first:
            rulings = Outcome.of(events[:count]).rulings
            first |= {r.landing.play: said(r) for r in rulings if r.landing.play == event.play}
    last = {ruling.landing.play: said(ruling) for ruling in Outcome.of(events).rulings}
    return sum(last.get(play) != ruling for play, ruling in first.items()), len(first)


def _used_s(referee: psutil.Process) -> float:
    """Of the processor's time, with its helpers'."""
    return sum(sum(one.cpu_times()[:4]) for one in (referee, *referee.children()))


def _share(referee: psutil.Process, camera: NetworkCamera, jpegs: list[bytes]) -> float:
    """Of one core, in percent, while the camera shows these."""
    used_s, began_s = _used_s(referee), time.perf_counter()
    camera.show(jpegs)
    return 100 * (_used_s(referee) - used_s) / (time.perf_counter() - began_s)


@contextmanager
def _peaks(referee: psutil.Process, host: Dashboard) -> Iterator[dict[str, float]]:
    """The most frames that wait, and the most MB. Memory that processes share counts once."""
    peaks, is_over = {"waiting": 0.0, "MB": 0.0}, threading.Event()

    def sample() -> None:
        while not is_over.wait(SAMPLE_S):
            peaks["waiting"] = max(peaks["waiting"], host.get("api/frames").json()["waiting"])
            peaks["MB"] = max(peaks["MB"], memory_mb(referee))

    with ThreadPoolExecutor(1) as pool:
        sampling = pool.submit(sample)
        try:
            yield peaks
        finally:
            is_over.set()
        sampling.result()


def live(film: Film) -> None:
    with film.played_live() as (jpegs, camera, host, referee, data), chromium() as browser:
        (page := browser.new_page()).goto(str(host.base_url))
        page.get_by_label("Every play").check()
        page.evaluate(_NOTE_RULINGS)
        camera.show(jpegs[:1] * 3 * camera.fps)
        with _peaks(referee, host) as peaks:
            psutil.cpu_percent()
            busy = _share(referee, camera, jpegs + jpegs[-1:] * 3 * camera.fps)
            whole = psutil.cpu_percent() * psutil.cpu_count()
            sent_s = camera.sent_s[1 + 3 * camera.fps :]
            while host.get("api/frames").json()["waiting"] > 1:
                camera.show(jpegs[-1:] * camera.fps)
            camera.show(jpegs[-1:] * 3 * camera.fps)
        still = _share(referee, camera, jpegs[-1:] * STILL_S * camera.fps)
        frames, shown = host.get("api/frames").json(), page.evaluate("shown")
        changed, rulings = _changed(data)
    print(f"live at {camera.fps} fps: {frames}")
    print(f"  at most {peaks['waiting'] / camera.fps:.1f} s behind, and {peaks['MB']:.0f} MB")
    print(f"  share of one core: {busy:.0f}% in play, {still:.0f}% on a still table")
    print(f"  the browser, the camera and the rest, in play: {whole - busy:.0f}%")
    print(f"  first rulings that were changed: {changed} of {rulings}")
    middle, high = np.percentile(delays := _delays_ms(film, sent_s, shown), (50, 95))
    print(f"  in view to ruling, of {len(delays)}: {middle:.0f} ms, and {high:.0f} at the 95th")
