"""A film that the parts of `speed` measure on."""

from __future__ import annotations

import json
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import psutil

from datasets.simulator.network_camera import NetworkCamera, jpegs_of
from referee.capture.video_file import VideoFile
from referee.cli.options import parse_seats
from referee.service.file_scoring import RoundOptions
from scripts.harness import Dashboard, dashboard


class LiveTable(NamedTuple):
    """The `camera` is showing the first of the `jpegs`, and a round has just started."""

    jpegs: list[bytes]
    camera: NetworkCamera
    host: Dashboard
    referee: psutil.Process
    data: Path


@dataclass(frozen=True)
class Film:
    """A round has its truth beside it, ending .json, which gives its seats."""

    path: Path
    is_evening: bool = False

    @property
    def truth(self) -> Any:
        return json.loads(self.path.with_suffix(".json").read_text("utf-8"))

    @property
    def _seats(self) -> list[str]:
        return [f"{who}={hour}" for who, hour in self.truth["seats"].items()]

    @property
    def flags(self) -> list[str]:
        return ["--rounds"] if self.is_evening else [f"--seat={seat}" for seat in self._seats]

    @property
    def options(self) -> RoundOptions:
        return RoundOptions(parse_seats(self._seats))

    @contextmanager
    def played_live(self) -> Iterator[LiveTable]:
        jpegs = jpegs_of(self.path)
        fps = round(len(jpegs) / (VideoFile(self.path).seconds or 1))
        with (
            tempfile.TemporaryDirectory() as data,
            NetworkCamera(jpegs[0], fps) as camera,
            dashboard("play", "--source", camera.address, "--data", data, *self.flags) as host,
        ):
            assert host.process
            host.start_round()
            yield LiveTable(jpegs, camera, host, psutil.Process(host.process.pid), Path(data))
