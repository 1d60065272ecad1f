"""What happens to a match as a whole. These are stored: a new field needs a default."""

from __future__ import annotations

from dataclasses import dataclass

from referee.game.rules import Rules


@dataclass(frozen=True)
class Renamed:
    """The player or team with this id, in every round."""

    id: str
    name: str


@dataclass(frozen=True)
class RoundCancelled:
    """Or, if not `cancelled`, brought back. `slot` is the round's number in the log."""

    slot: int
    cancelled: bool = True


@dataclass(frozen=True)
class MatchEnded:
    """Early, with the round in this slot as its last. None opens it again."""

    slot: int | None


@dataclass(frozen=True)
class AimChanged:
    """The match ends as these rules say, until a round after `slot` brings its own. None puts the
    latest round's ending back."""

    slot: int
    rules: Rules | None


@dataclass(frozen=True)
class MatchTitled:
    title: str | None


@dataclass(frozen=True)
class MatchDeleted:
    """Or, if not `deleted`, brought back."""

    deleted: bool = True


MatchEvent = Renamed | RoundCancelled | MatchEnded | AimChanged | MatchTitled | MatchDeleted
