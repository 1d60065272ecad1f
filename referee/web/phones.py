"""Letting phones in. They have apps of their own, so no host's route is ever on the network."""

from __future__ import annotations

import ipaddress
import secrets
import socket
import tempfile
import threading
from dataclasses import replace
from pathlib import Path

import ifaddr
import segno

from referee.capture.phone import PhoneCamera
from referee.errors import RefereeError
from referee.store.setup import Keys
from referee.table.table import Table
from referee.web.camera_app import camera_app
from referee.web.pad_app import pad_app
from referee.web.server import EVERY_NETWORK, LOOPBACK, Door, listen
from referee.web.site import Json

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
        return listen(0, EVERY_NETWORK)


def _codes(scheme: str, door: Door, key: str | None) -> list[Json]:
    links = [f"{scheme}://{host}:{door.port}/?key={key}" for host in home_addresses()]
    return [
        {"link": link, "qr": segno.make(link).svg_data_uri(light="#fff", omitsize=True)}
        for link in links
    ]


class Phones:
    """Players come to the port after the dashboard's, and the camera to the one after that.

    `codes` holds the links and QR codes of each door that is open.
    """

    def __init__(self, table: Table, port: int) -> None:
        self.codes: dict[str, list[Json]] = {}
        self._table, self._port, self._lock = table, port, threading.RLock()
        self._doors: dict[str, Door] = {}

    def __enter__(self) -> Phones:
        self.follow_source()
        if self._table.setup.keys.players:
            self.let_players_in(True)
        return self

    def __exit__(self, *_: object) -> None:
        for name in list(self._doors):
            self._shut(name)

    def _shut(self, name: str) -> None:
        self.codes = {door: codes for door, codes in self.codes.items() if door != name}
        if door := self._doors.pop(name, None):
            door.shut()

    def let_players_in(self, wanted: bool) -> None:
        """Turning them off ends every secret that they hold."""
        with self._lock:
            keys = self._table.setup.keys
            if not wanted:
                self._table.change(keys=Keys(camera=keys.camera))
                self._shut("players")
            elif "players" not in self._doors:
                keys = replace(keys, players=keys.players or secrets.token_urlsafe(16))
                self._table.change(keys=keys)
                door = self._doors["players"] = Door(
                    pad_app(self._table), _listen_near(self._port + 1)
                )
                self.codes = self.codes | {"players": _codes("http", door, keys.players)}

    def follow_source(self) -> None:
        """The camera's door is open just while a phone is the source."""
        from referee.web.certificate import certificate

        with self._lock:
            table = self._table
            if not isinstance(table.feed.source, PhoneCamera):
                table.change(keys=replace(table.setup.keys, camera=None))
                self._shut("camera")
            elif "camera" not in self._doors:
                key = table.setup.keys.camera or secrets.token_urlsafe(16)
                table.change(keys=replace(table.setup.keys, camera=key))
                with tempfile.TemporaryDirectory() as spare:
                    pem = certificate(table.data or Path(spare), [*home_addresses(), LOOPBACK])
                    door = Door(camera_app(table), _listen_near(self._port + 2), pem)
                self._doors["camera"] = door
                self.codes = self.codes | {"camera": _codes("https", door, key)}
