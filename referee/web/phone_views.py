"""What a player's phone is told."""

from __future__ import annotations

from collections.abc import Callable
from functools import lru_cache

from referee.game.found_seats import is_unnamed
from referee.game.limits import wants_kings
from referee.game.match_state import MatchState
from referee.game.outcome import Outcome
from referee.game.own_questions import own_questions
from referee.game.scores import lacking
from referee.game.statistics import player_stats
from referee.service.game_night import GameNight
from referee.web.page_states import OwnRoundView, PhoneRound, PhoneState
from referee.web.progress import progress
from referee.web.views import (
    contest_view,
    countdown,
    phase,
    play_view,
    round_summary,
    round_view,
    words,
)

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


@lru_cache(maxsize=12)
def _own_round(
    best_before: Callable[[str, int], int | None], match_id: int, state: MatchState, player: str
) -> OwnRoundView | None:
    """The player's figures for the latest round, once it is scored. An unnamed player has no
    earlier matches."""
    *earlier, latest = state.rounds
    form = next((form for form in player_stats([latest]) if form.player == player), None)
    if form is None or not latest.record.start.watched:
        return None
    scores = [one.scores[player].total for one in earlier if one.scored and player in one.scores]
    best = None if is_unnamed(player) else best_before(player, match_id)
    scores += [] if best is None else [best]
    return {
        "cards": form.cards,
        "cards_a_minute": form.cards_a_minute,
        "races_won": form.races_won,
        "races_lost": form.races - form.races_won,
        "is_best": bool(scores) and latest.scores[player].total > max(scores),
    }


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
        "questions": [play_view(q.ruling, rounds[-1].record.start.rules) for q in asked],
        "asks": contest_view(asked[0].contest, rounds[-1]) if asked else None,
        "own_round": _own_round(night.archive.best_round, match.id, state, player)
        if player and phase(rounds) == "scored"
        else None,
        "free": [seat.name for seat in setup.free_seats()],
        "countdown": countdown(rounds, night.capture.now_ns),
        "round": brief(len(rounds)),
        "owed": brief(_owed(state, player) if player else None),
    }
