"""Real stream servers on loopback: MediaMTX for RTSP, and FFmpeg's own for MJPEG."""

import os
import shutil
import socket
import subprocess
import time
from contextlib import ExitStack, contextmanager

import psutil
import pytest

LOGIN = "ada:hunter2"
_CONFIG = """
rtspAddress: 127.0.0.1:{port}
rtspTransports: [tcp]
rtmp: false
hls: false
webrtc: false
srt: false
authInternalUsers:
  - {{user: ada, pass: hunter2, permissions: [{{action: publish}}, {{action: read}}]}}
paths:
  table:
"""


def program(name):
    """.ci/run installs these, and there a missing one is a failure."""
    if path := shutil.which(name):
        return path
    assert not os.environ.get("CI"), f"{name} is not installed"
    return pytest.skip(f"{name} is not installed")


def ffmpeg(*arguments):
    return [program("ffmpeg"), "-nostdin", "-v", "error", *map(str, arguments)]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        return taken.getsockname()[1]


@contextmanager
def running(command, is_ready):
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        try:
            while not is_ready(psutil.Process(process.pid).net_connections()):
                assert process.poll() is None, process.stdout.read()
                time.sleep(0.05)
            yield process
        finally:
            process.kill()


def _is_listening(links):
    return any(link.status == psutil.CONN_LISTEN for link in links)


@contextmanager
def rtsp_server(film, port):
    (config := film.with_name("mediamtx.yml")).write_text(_CONFIG.format(port=port))
    address = f"rtsp://{LOGIN}@127.0.0.1:{port}/table"
    publish = ffmpeg(
        "-re", "-i", film, "-c", "copy", "-rtsp_transport", "tcp", "-f", "rtsp", address
    )
    with ExitStack() as stack:
        server = stack.enter_context(running([program("mediamtx"), config], _is_listening))
        stack.enter_context(running(publish, bool))
        next(line for line in server.stdout if b"is publishing" in line)
        yield address


@contextmanager
def mjpeg_server(film, port):
    address = f"http://127.0.0.1:{port}/table"
    serve = ffmpeg("-re", "-i", film, "-q:v", "3", "-f", "mpjpeg", "-listen", "1", address)
    with running(serve, _is_listening):
        yield address
