"""Running the product as a user does, and a network camera for it to watch."""

import json
import re
import subprocess
import sys
import threading
import time
from collections import Counter
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import pairwise, takewhile
from pathlib import Path

import av
import cv2
import httpx
import uvicorn

from referee.bundled import DEMO_CLIP
from referee.web.server import address, listen

ROOT = Path(__file__).parents[1]
TRUTH = json.loads((ROOT / "tests" / "data" / "demo.json").read_text())
SEAT_FLAGS = [f"--seat={name}={hour}" for name, hour in TRUTH["seats"].items()]
COMMAND = [sys.executable, "-m", "referee"]


def referee(*arguments, typed=""):
    command = [*COMMAND, *map(str, arguments)]
    return subprocess.run(
        command, input=typed, capture_output=True, text=True, cwd=ROOT, timeout=600
    )


def true_counts(from_s=0, to_s=1e9):
    standing = [p for p in TRUTH["plays"] if p["ruling"] == "stands" and from_s < p["time"] < to_s]
    counts = Counter(play["player"] for play in standing)
    return {name: counts[name] for name in TRUTH["seats"]}


def lull_after(time_s):
    """The middle of the first second and a half with no landing."""
    times = [play["time"] for play in TRUTH["plays"]]
    return next((a + b) / 2 for a, b in pairwise(times) if a > time_s and b - a > 1.5)


@contextmanager
def dashboard(*arguments):
    """Starts the command and gives a client for its dashboard."""
    command = [*COMMAND, *map(str, arguments), "--port=0", "--no-browser"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, text=True, cwd=ROOT, **pipes) as process:
        try:
            found = (
                re.search(r"dashboard is at (http://[^\s#]+)", line) for line in process.stdout
            )
            where = next(filter(None, found))[1]
            with httpx.Client(base_url=where, timeout=60, trust_env=False) as client:
                yield client
        finally:
            process.terminate()


@contextmanager
def served(app):
    """Serves an app from this process, and gives its address."""
    server = uvicorn.Server(uvicorn.Config(app, log_level="warning", timeout_graceful_shutdown=1))
    with listen(0) as listener:
        (thread := threading.Thread(target=server.run, args=([listener],))).start()
        try:
            yield address(listener)
        finally:
            server.should_exit = True
            thread.join()


def wait_for(client, condition):
    deadline = time.monotonic() + 120
    while not condition(state := client.get("api/state").json()):
        assert time.monotonic() < deadline, state
        time.sleep(0.1)
    return state


class NetworkCamera(ThreadingHTTPServer):
    """Serves the demo clip as MJPEG. It shows the first frame until `roll` is set, then the film
    up to `seconds`, then the last frame. It sends nothing while `unplugged` is set."""

    def __init__(self, seconds):
        super().__init__(("127.0.0.1", 0), _Mjpeg)
        self.address = f"http://127.0.0.1:{self.server_port}/video"
        self.roll, self.done, self.unplugged = (threading.Event() for _ in range(3))
        with av.open(DEMO_CLIP) as film:
            frames = takewhile(lambda frame: frame.time < seconds, film.decode(video=0))
            self.jpegs = [cv2.imencode(".jpg", f.to_ndarray(format="bgr24"))[1] for f in frames]
        self.shown = 0
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def __exit__(self, *error):
        self.unplugged.set()
        self.shutdown()
        super().__exit__(*error)


class _Mjpeg(BaseHTTPRequestHandler):
    def do_GET(self):
        camera = self.server
        self.send_response(200)
        self.send_header("Content-Type", "multipart/x-mixed-replace; boundary=frame")
        self.end_headers()
        with suppress(OSError):
            while not camera.unplugged.wait(1 / TRUTH["fps"]):
                jpeg = camera.jpegs[camera.shown].tobytes()
                head = f"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: {len(jpeg)}\r\n\r\n"
                self.wfile.write(head.encode() + jpeg + b"\r\n")
                if camera.shown == len(camera.jpegs) - 1:
                    camera.done.set()
                elif camera.roll.is_set():
                    camera.shown += 1

    def log_message(self, *_):
        pass
