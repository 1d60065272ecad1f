"""How events are written in the log: a name for each kind, and a JSON body."""

from __future__ import annotations

from typing import Any

from pydantic import TypeAdapter

from referee.game import events as ev
from referee.game import match_events

WHOLE_MATCH = 0
"""The round under which a match's own events are kept."""
_KINDS: dict[type, str] = {
    ev.RoundStarted: "round_started",
    ev.PileFound: "pile_found",
    ev.Landing: "landing",
    ev.TakenBack: "taken_back",
    ev.Retracted: "retracted",
    ev.Called: "called",
    ev.FalseCall: "false_call",
    ev.Counted: "counted",
    ev.CameraGap: "camera_gap",
    ev.Tallied: "tallied",
    ev.Added: "added",
    ev.Together: "together",
    ev.Challenged: "challenged",
    ev.Undone: "undone",
    ev.Redone: "redone",
    ev.OwnerNamed: "owner_named",
    ev.CardNamed: "card_named",
    ev.Answered: "answered",
    ev.Ruled: "ruled",
    ev.SeatsChanged: "seats_changed",
    ev.PlayResumed: "play_resumed",
    ev.CameraCounted: "camera_counted",
    ev.DemonPileSeen: "demon_pile_seen",
    ev.RoleNamed: "role_named",
    ev.SeatRemoved: "seat_removed",
    ev.Requested: "requested",
    ev.RequestAnswered: "request_answered",
    ev.PlayAdded: "play_added",
    ev.LeftOpen: "left_open",
    match_events.Renamed: "renamed",
    match_events.RoundCancelled: "round_cancelled",
    match_events.MatchEnded: "match_ended",
    match_events.AimChanged: "aim_changed",
    match_events.MatchTitled: "match_titled",
    match_events.MatchDeleted: "match_deleted",
}
_CODECS: dict[str, TypeAdapter[Any]] = {name: TypeAdapter(kind) for kind, name in _KINDS.items()}


def encode(event: ev.Event | match_events.MatchEvent) -> tuple[str, str]:
    """The event's kind and its body."""
    kind = _KINDS[type(event)]
    return kind, _CODECS[kind].dump_json(event).decode()


def decode(kind: str, body: str) -> Any:
    """Raises KeyError for an unknown kind, and ValueError for a body that does not fit it."""
    return _CODECS[kind].validate_json(body)
