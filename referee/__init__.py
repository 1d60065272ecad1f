"""A camera referee and scorer for Racing Demon. These names are the whole of its Python API."""

from referee.api import Landing, Play, Round, SeenCard, judge, read_photo, score_film
from referee.errors import RefereeError

__all__ = [
    "Landing",
    "Play",
    "RefereeError",
    "Round",
    "SeenCard",
    "judge",
    "read_photo",
    "score_film",
]
