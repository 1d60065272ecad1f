"""The table's screen. It is served on loopback alone, and whoever has it is the host."""

from __future__ import annotations

from fastapi import FastAPI

from referee.table.table import Table
from referee.web.guard import Guard
from referee.web.phones import Phones
from referee.web.routes.live import live_routes
from referee.web.routes.looking import looking_routes
from referee.web.routes.rounds import match_routes, round_routes
from referee.web.routes.setup import setup_routes
from referee.web.site import site


def host_app(table: Table, phones: Phones) -> FastAPI:
    app = site(
        "table",
        live_routes(table, phones),
        setup_routes(table, phones),
        looking_routes(table),
        match_routes(table.archive),
        round_routes(table),
    )
    app.add_middleware(Guard)
    return app
