"""What a player's phone is told."""

from __future__ import annotations

from functools import lru_cache

from referee.game.limits import wants_kings
from referee.game.match_state import MatchState
from referee.game.outcome import Outcome
from referee.game.own_questions import own_questions
from referee.game.scores import lacking
from referee.service.game_night import GameNight
from referee.web.page_states import PhoneRound, PhoneState
from referee.web.progress import progress
from referee.web.views import countdown, play_view, round_summary, round_view, words

PLAYS_SHOWN = 8


@lru_cache(maxsize=4)
def _brief(match_id: int, number: int, slot: int, outcome: Outcome) -> PhoneRound:
    whole = round_view(match_id, number, slot, outcome)
    return {
        **round_summary(match_id, number, slot, outcome),
        "deck_cards": whole["deck_cards"],
        "cards": whole["cards"],
        "asks_kings": whole["asks_kings"],
        "asked": len(whole["questions"]) + bool(whole["doubted_call"]),
        "plays": whole["plays"][: -PLAYS_SHOWN - 1 : -1],
    }


def player_of(night: GameNight, phone_key: str | None) -> str | None:
    """By the name that the latest round has for them, if they are in it."""
    key, match = night.setup.keys.pads.get(phone_key or ""), night.match
    seated = {seat.key: seat.name for seat in night.setup.seats}
    in_round = {s.key: s.name for one in match.rounds[-1:] for s in one.record.start.seats}
    if key not in seated and (key not in in_round or match.is_between_rounds):
        return None
    return (seated | in_round)[key]


def _owed(state: MatchState, player: str) -> int | None:
    """The number of the last round before the latest that lacks a count of this player's."""
    for number, outcome in reversed(list(enumerate(state.rounds[:-1], 1))):
        record = outcome.record
        if player in record.players and (lacking(record, player) or wants_kings(record, player)):
            return number
    return None


def phone_state(night: GameNight, phone_key: str | None) -> PhoneState:
    """Once a match is won, its questions are for the shared screen alone."""
    state, setup = (match := night.match).state, night.setup
    rounds, player = state.rounds, player_of(night, phone_key)
    asked = own_questions(rounds[-1], player) if rounds and player and not state.is_won else []
    wanted = setup.keys.waiting.get(phone_key or "")

    def brief(number: int | None) -> PhoneRound | None:
        if not number:
            return None
        return _brief(match.id, number, state.slot_of(number), rounds[number - 1])

    return {
        **progress(night, match, state),
        "player": player,
        "waiting": next((seat.name for seat in setup.seats if seat.key == wanted), None),
        "ready": [seat.name for seat in setup.seats if seat.key in night.ready],
        "words": words(setup.rules),
        "listening": setup.automatic.listens != "off",
        "replays": setup.replays_on_phones,
        "questions": [play_view(ruling, rounds[-1].record.start.rules) for ruling in asked],
        "free": [seat.name for seat in setup.free_seats()],
        "countdown": countdown(rounds, night.capture.now_ns),
        "round": brief(len(rounds)),
        "owed": brief(_owed(state, player) if player else None),
    }
