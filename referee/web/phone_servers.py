"""Letting phones and the room's screen in. Each has its own app, so no host's route is on the
network."""

from __future__ import annotations

import logging
import math
import secrets
import socket
import tempfile
import threading
import time
from functools import lru_cache
from pathlib import Path

import segno

from referee.capture.phone import PhoneCamera
from referee.errors import RefereeError
from referee.service.aiming import Aiming
from referee.service.game_night import GameNight
from referee.web.base_app import Json
from referee.web.camera_app import camera_app
from referee.web.networks import Network, networks
from referee.web.player_app import player_app
from referee.web.room_app import room_app
from referee.web.server import EVERY_NETWORK, LOOPBACK, ServerThread, listen
from referee.web.short_code import ShortCode

logger = logging.getLogger(__name__)
NETWORKS_EVERY_S = 2.0
_NO_PHONES: Json = {"pads": {}, "addresses": {}, "waiting": {}}


def _listen_near(port: int) -> socket.socket:
    """The same port as last time if it can be had, so that phones find their way back."""
    try:
        return listen(port, EVERY_NETWORK)
    except RefereeError:
        logger.warning("Port %d is taken, so phones must scan the new code.", port)
        return listen(0, EVERY_NETWORK)


@lru_cache(maxsize=32)
def _code(link: str, network: str) -> Json:
    qr = segno.make(link).svg_data_uri(light="#fff", omitsize=True)
    return {"link": link, "qr": qr, "network": network}


class PhoneServers:
    """Players, the camera and the room come to the three ports after the dashboard's.

    `network` is the one whose code comes first.
    """

    def __init__(self, night: GameNight, port: int, network: str | None = None) -> None:
        self._night, self._port, self._lock = night, port, threading.RLock()
        self._servers: dict[str, ServerThread] = {}
        self._links: dict[str, str] = {}
        self.room_code, self.aiming = ShortCode(), Aiming(night)
        self._wanted, self._networks, self._looked_s = network, list[Network](), -math.inf

    @property
    def codes(self) -> dict[str, list[Json]]:
        """The links and QR codes of each server that is open, for the networks as they are now."""
        if self._links and time.monotonic() - self._looked_s > NETWORKS_EVERY_S:
            self._networks = networks(self._wanted) or [Network("no network", LOOPBACK)]
            self._looked_s = time.monotonic()
        return {
            name: [_code(link.format(one.address), one.name) for one in self._networks]
            for name, link in self._links.items()
        }

    def __enter__(self) -> PhoneServers:
        self.follow_source()
        if self._night.setup.keys.players:
            self.set_players_enabled(True)
        if self._night.setup.keys.room:
            self.set_room_enabled(True)
        return self

    def __exit__(self, *_: object) -> None:
        for name in list(self._servers):
            self._shut(name)

    def _shut(self, name: str) -> None:
        self._links = {other: link for other, link in self._links.items() if other != name}
        if server := self._servers.pop(name, None):
            server.shut()

    def set_players_enabled(self, wanted: bool) -> None:
        """Turning them off ends every secret that they hold."""
        with self._lock:
            if not wanted:
                self._night.update(lambda setup: setup.with_keys(players=None, **_NO_PHONES))
                self._shut("players")
            elif "players" not in self._servers:
                key = self._key("players")
                server = ServerThread(player_app(self._night), _listen_near(self._port + 1))
                self._open("players", "http", server, key)

    def set_room_enabled(self, wanted: bool) -> None:
        """Turning it off ends its secret and its code. The server stops first: a TV that is refused
        loads its page again, and would be left on the browser's own error page."""
        with self._lock:
            if not wanted:
                self._shut("room")
                self._night.update(lambda setup: setup.with_keys(room=None))
                self.room_code.renew()
            elif "room" not in self._servers:
                key, app = self._key("room"), room_app(self._night, self.room_code)
                self._open("room", "http", ServerThread(app, _listen_near(self._port + 3)), key)

    def _key(self, name: str) -> str:
        """The one from last time, or else a new one."""
        new = secrets.token_urlsafe(16)
        setup = self._night.update(lambda s: s.with_keys(**{name: getattr(s.keys, name) or new}))
        return str(getattr(setup.keys, name))

    def _open(self, name: str, scheme: str, server: ServerThread, key: str) -> None:
        self._servers[name] = server
        self._links = self._links | {name: f"{scheme}://{{}}:{server.port}/?key={key}"}

    def follow_source(self) -> None:
        """The camera's server is open just while a phone is the source."""
        from referee.web.certificate import certificate

        with self._lock:
            night = self._night
            if not isinstance(night.capture.source, PhoneCamera):
                night.update(lambda setup: setup.with_keys(camera=None))
                self._shut("camera")
            elif "camera" not in self._servers:
                key = self._key("camera")
                with tempfile.TemporaryDirectory() as spare:
                    pem = certificate(
                        night.data or Path(spare), [*(one.address for one in networks()), LOOPBACK]
                    )
                    server = ServerThread(
                        camera_app(night, self.aiming), _listen_near(self._port + 2), pem
                    )
                self._open("camera", "https", server, key)
