"""The demo, started from the page. It has a port of its own, so the table's game is untouched."""

from __future__ import annotations

import threading
from contextlib import ExitStack

from fastapi import APIRouter

from referee.service.demo import demo_night
from referee.web.base_app import Json
from referee.web.dashboard_app import dashboard_app
from referee.web.phone_servers import PhoneServers
from referee.web.server import ServerThread, listen


class DemoServer:
    def __init__(self) -> None:
        self._running, self._lock = ExitStack(), threading.RLock()
        self.routes = APIRouter(prefix="/demo")
        self.routes.post("")(self.start)
        self.routes.post("/close", status_code=204)(self.close)

    def start(self) -> Json:
        """From its beginning."""
        with self._lock:
            self.close()
            enter, listener = self._running.enter_context, listen(0)
            night = enter(demo_night())
            phones = enter(PhoneServers(night, listener.getsockname()[1]))
            server = ServerThread(dashboard_app(night, phones), listener)
            self._running.callback(server.shut)
            return {"port": server.port}

    def close(self) -> None:
        with self._lock:
            self._running.close()
