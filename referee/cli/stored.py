"""Opening stored matches, for the commands that only read them."""

from __future__ import annotations

import logging
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path

from referee.errors import RefereeError
from referee.service.match import Match
from referee.store.event_log import FILE_NAME, EventLog

logger = logging.getLogger(__name__)


def _nothing(data: Path) -> RefereeError:
    return RefereeError(f"No match is kept in {data}. Play one, or choose another --data folder.")


@contextmanager
def stored_log(data: Path) -> Iterator[EventLog]:
    if not (data / FILE_NAME).exists():
        raise _nothing(data)
    with closing(EventLog.for_reading(data / FILE_NAME)) as log:
        if log.commands():
            logger.warning(
                "The referee has not caught up, so the last round may be missing or unfinished. "
                "`referee play` finishes it."
            )
        yield log


@contextmanager
def stored(data: Path, match_id: int | None, every: bool) -> Iterator[list[Match]]:
    """The match that is named, or `every` one, or else the latest."""
    with stored_log(data) as log:
        if match_id is not None:
            yield [Match.stored(log, match_id)]
            return
        newest_first = (Match.stored(log, number) for number in reversed(log.matches()))
        listed = (match for match in newest_first if match.state.is_listed)
        if not (chosen := list(islice(listed, None if every else 1))):
            raise _nothing(data)
        yield chosen[::-1]
