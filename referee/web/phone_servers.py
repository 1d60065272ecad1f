"""Letting phones in. They have apps of their own, so no host's route is ever on the network."""

from __future__ import annotations

import ipaddress
import logging
import secrets
import socket
import tempfile
import threading
from pathlib import Path

import ifaddr
import segno

from referee.capture.phone import PhoneCamera
from referee.errors import RefereeError
from referee.service.game_night import GameNight
from referee.web.base_app import Json
from referee.web.camera_app import camera_app
from referee.web.player_app import player_app
from referee.web.server import EVERY_NETWORK, LOOPBACK, ServerThread, listen

logger = logging.getLogger(__name__)
_LIKELIEST = [ipaddress.ip_network(n) for n in ("192.168.0.0/16", "10.0.0.0/8", "172.16.0.0/12")]
"""Home routers use the first. The last is more often a container's."""


def home_addresses() -> list[str]:
    """This computer's, the likeliest to be the Wi-Fi's first. Nothing is sent to learn them."""
    found = (str(ip.ip) for adapter in ifaddr.get_adapters() for ip in adapter.ips if ip.is_IPv4)
    usable = [a for a in map(ipaddress.ip_address, found) if not (a.is_loopback or a.is_link_local)]
    ranked = sorted(usable, key=lambda a: [a not in network for network in _LIKELIEST])
    return [str(a) for a in ranked] or [LOOPBACK]


def _listen_near(port: int) -> socket.socket:
    """The same port as last time if it can be had, so that phones find their way back."""
    try:
        return listen(port, EVERY_NETWORK)
    except RefereeError:
        logger.warning("Port %d is taken, so phones must scan the new code.", port)
        return listen(0, EVERY_NETWORK)


def _codes(scheme: str, server: ServerThread, key: str | None) -> list[Json]:
    links = [f"{scheme}://{host}:{server.port}/?key={key}" for host in home_addresses()]
    return [
        {"link": link, "qr": segno.make(link).svg_data_uri(light="#fff", omitsize=True)}
        for link in links
    ]


class PhoneServers:
    """Players come to the port after the dashboard's, and the camera to the one after that.

    `codes` holds the links and QR codes of each server that is open.
    """

    def __init__(self, night: GameNight, port: int) -> None:
        self.codes: dict[str, list[Json]] = {}
        self._night, self._port, self._lock = night, port, threading.RLock()
        self._servers: dict[str, ServerThread] = {}

    def __enter__(self) -> PhoneServers:
        self.follow_source()
        if self._night.setup.keys.players:
            self.set_players_enabled(True)
        return self

    def __exit__(self, *_: object) -> None:
        for name in list(self._servers):
            self._shut(name)

    def _shut(self, name: str) -> None:
        self.codes = {server: codes for server, codes in self.codes.items() if server != name}
        if server := self._servers.pop(name, None):
            server.shut()

    def set_players_enabled(self, wanted: bool) -> None:
        """Turning them off ends every secret that they hold."""
        with self._lock:
            if not wanted:
                self._night.update(lambda setup: setup.with_keys(players=None, pads={}))
                self._shut("players")
            elif "players" not in self._servers:
                key = self._key("players")
                server = ServerThread(player_app(self._night), _listen_near(self._port + 1))
                self._open("players", "http", server, key)

    def _key(self, name: str) -> str:
        """The one from last time, or else a new one."""
        new = secrets.token_urlsafe(16)
        setup = self._night.update(lambda s: s.with_keys(**{name: getattr(s.keys, name) or new}))
        return str(getattr(setup.keys, name))

    def _open(self, name: str, scheme: str, server: ServerThread, key: str) -> None:
        self._servers[name] = server
        self.codes = self.codes | {name: _codes(scheme, server, key)}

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
                    pem = certificate(night.data or Path(spare), [*home_addresses(), LOOPBACK])
                    server = ServerThread(camera_app(night), _listen_near(self._port + 2), pem)
                self._open("camera", "https", server, key)
