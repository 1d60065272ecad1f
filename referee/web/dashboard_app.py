"""The dashboard. It is served on loopback alone, and whoever has it is the host."""

from __future__ import annotations

from fastapi import APIRouter, FastAPI

from referee.service.film_import import FilmImport
from referee.service.game_night import GameNight
from referee.web.access import AccessMiddleware
from referee.web.base_app import base_app
from referee.web.phone_servers import PhoneServers
from referee.web.room_app import room_pages
from referee.web.routes.aiming import aiming_routes
from referee.web.routes.backups import backup_routes
from referee.web.routes.films import film_routes
from referee.web.routes.inspection import inspection_routes
from referee.web.routes.keepsakes import keepsake_routes
from referee.web.routes.live import live_routes
from referee.web.routes.matches import match_routes
from referee.web.routes.players import player_routes
from referee.web.routes.plays import play_routes
from referee.web.routes.replays import replay_routes
from referee.web.routes.rounds import round_routes
from referee.web.routes.setup import setup_routes
from referee.web.routes.sound import sound_routes


def dashboard_app(night: GameNight, phones: PhoneServers, *more: APIRouter) -> FastAPI:
    films = FilmImport(night)
    app = base_app(
        "dashboard",
        live_routes(night, phones),
        film_routes(night, films),
        sound_routes(night, "computer"),
        setup_routes(night, phones),
        aiming_routes(night, phones.aiming),
        inspection_routes(night),
        match_routes(night),
        backup_routes(night),
        round_routes(night),
        play_routes(night),
        replay_routes(night),
        keepsake_routes(night),
        player_routes(night),
        *more,
        room=room_pages(night, lambda _: True),
    )
    app.add_middleware(AccessMiddleware, unlimited=("/api/film", "/api/backup"))
    return app
