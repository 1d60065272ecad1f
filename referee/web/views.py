"""Rounds and the set-up as the pages show them. A round is kept, since pages often ask."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import asdict
from functools import lru_cache

from referee.game import demon_piles
from referee.game.cards import Card, Deck
from referee.game.contests import Contest
from referee.game.events import Tally
from referee.game.final_piles import FinalPile
from referee.game.limits import missing, queries, wants_kings
from referee.game.outcome import Outcome
from referee.game.round_story import Step, story
from referee.game.rules import SECOND_NS, Rules
from referee.game.ruling import Ruling
from referee.game.scores import is_tallied, seen_tallies
from referee.game.seats import Seat
from referee.game.settings import LABELS, settings_of, unlikely
from referee.game.standings import aim
from referee.game.table_words import call_question, rules_sentence, what_happened
from referee.game.text import describe_user_event
from referee.recording.closeup import call_beside, span_ns
from referee.store.round_json import play_json
from referee.store.setup import Setup
from referee.web import view_models as view
from referee.web.page_states import Phase, SetupView
from referee.web.question_views import question_view


def phase(rounds: Sequence[Outcome]) -> Phase:
    if not rounds:
        return "ready"
    if rounds[-1].record.call is None:
        return "playing"
    return "scored" if rounds[-1].scored else "counting"


def countdown(rounds: Sequence[Outcome], now_ns: int) -> int | None:
    """The seconds until play begins, and 0 for the first of play."""
    if phase(rounds) != "playing" or not (start := rounds[-1].record.start).countdown_ns:
        return None
    left = -((now_ns - start.go_ns) // SECOND_NS)
    return min(left, start.countdown_ns // SECOND_NS) if left >= 0 else None


def contest_view(contest: Contest, outcome: Outcome) -> view.ContestView:
    plays, challenged = [landing.play for landing in contest.landings], outcome.record.challenged
    first, rules = contest.rulings[0], outcome.record.start.rules
    alone = f"{first.landing.player or 'Somebody'} {what_happened(first, rules)}"
    asked = next((q for q in outcome.questions if q.contest is contest), None)
    call_ns = call_beside(contest, outcome.record)
    return {
        "plays": plays,
        "verdict": contest.verdict,
        "said": contest.verdict if contest.is_race else alone,
        "contested": contest.is_contested,
        "challenger": next((challenged[play] for play in plays if play in challenged), None),
        "span": [time_ns / 1e9 for time_ns in span_ns(contest, outcome.record)],
        "call": None if call_ns is None else call_ns / 1e9,
        "asks": question_view(asked, outcome.record) if asked else None,
    }


def _pile(pile: FinalPile) -> list[view.PileCardView]:
    overs = dict(pile.gaps())
    return [
        {"card": str(one.card), "player": one.player, "play": shows.landing.play}
        for one in pile.cards
        for shows in [one.ruling or overs[one.card]]
    ]


def _check(outcome: Outcome) -> view.PileCheckView | None:
    if not outcome.piles:
        return None
    held, credited = outcome.cards_in_piles, sum(outcome.foundation_cards.values())
    return {"piles": list(map(_pile, outcome.piles)), "held": held, "credited": credited}


def _steps(steps: Sequence[Step]) -> list[view.StepView]:
    return [
        {
            "time": step.time_ns / 1e9,
            "player": step.player,
            "points": step.points,
            "play": step.play,
        }
        for step in steps
    ]


def _story(outcome: Outcome) -> view.StoryView | None:
    if (told := story(outcome)) is None:
        return None
    steps, turns = _steps(told.steps), _steps(told.turns)
    return {"steps": steps, "turns": turns, "has_demon_piles": told.has_demon_piles}


def words(rules: Rules) -> view.Words:
    call, deck = rules.call, rules.deck
    return {
        "call": call.word,
        "pile": call.pile,
        "centre_pile": call.centre_pile,
        "suit": deck.suit_word,
        "first": deck.first_word,
        "last": deck.last_word,
    }


def cards(deck: Deck) -> list[list[str]]:
    """A row for each suit."""
    return [[str(Card(rank, suit)) for rank in deck.ranks] for suit in deck.suits]


def play_view(ruling: Ruling, rules: Rules) -> view.PlayView:
    return {
        **play_json(ruling),
        "id": ruling.landing.play,
        "card_px": ruling.landing.card_px,
        "doubts": ruling.doubts,
        "said": what_happened(ruling, rules),
    }


def _doubted_call(outcome: Outcome) -> view.DoubtedCallView | None:
    if (doubted := outcome.doubted_call) is None:
        return None
    question = call_question(doubted, outcome.record.start.rules)
    return {"player": doubted.player, "left": doubted.left, "question": question}


def _call(outcome: Outcome) -> view.CallView | None:
    call = outcome.record.call
    if call is None or call.at_ns is None:
        return None
    latest_s = (outcome.record.latest_call_ns or 0) / 1e9
    return {
        "at": call.at_ns / 1e9,
        "latest": latest_s,
        "proposed": call.proposed,
        "sign": call.sign,
    }


def _seat(seat: Seat) -> view.SeatView:
    return {
        "name": seat.name,
        "hours": seat.hours,
        "team": seat.team,
        "demon_pile": seat.demon_pile,
        "id": seat.id,
        "team_id": seat.team_id,
    }


def _line(outcome: Outcome, seat: Seat, in_pile: int | None) -> view.LineView:
    record, name, counts = outcome.record, seat.name, outcome.tallies[seat.name]
    score = outcome.scores.get(name) if record.call else None
    return {
        **_seat(seat),
        "played": counts[Tally.PLAYED],
        "kings": counts[Tally.KINGS],
        "misplays": counts[Tally.MISPLAYS],
        "false_calls": counts[Tally.FALSE_CALLS],
        "demon_pile": record.demon_pile(name),
        "left": record.left.get(name),
        "seen": seen_tallies(outcome.rulings, name)[Tally.PLAYED] if record.start.watched else None,
        "in_pile": in_pile,
        "followed": name in record.followed,
        "by_camera": name in record.camera_counted,
        "tallied": is_tallied(record, name),
        "wants_kings": wants_kings(record, name),
        "queries": queries(outcome, name),
        "score": {"total": score.total, "sum": str(score)} if score else None,
    }


def round_summary(match_id: int, number: int, slot: int, outcome: Outcome) -> view.RoundSummary:
    record, in_piles = outcome.record, demon_piles.counts(outcome.record)
    return {
        "match": match_id,
        "number": number,
        "slot": slot,
        "words": words(record.start.rules),
        "players": record.players,
        "lines": [_line(outcome, seat, in_piles.get(seat.name)) for seat in record.start.seats],
        "caller": record.caller,
        "watched": record.start.watched,
    }


@lru_cache(maxsize=2)
def round_view(match_id: int, number: int, slot: int, outcome: Outcome) -> view.RoundView:
    record, rules = outcome.record, outcome.record.start.rules
    costs = {Tally.KINGS: rules.king_bonus, Tally.MISPLAYS: rules.misplay}
    return {
        **round_summary(match_id, number, slot, outcome),
        "extras": [*(what for what, points in costs.items() if points), Tally.FALSE_CALLS],
        "started_s": record.start.go_ns / 1e9,
        "asks_kings": bool(rules.king_bonus) and not record.start.watched,
        "deck_cards": rules.deck_cards,
        "cards": cards(rules.deck),
        "missing": missing(outcome),
        "found": record.start.found,
        "stopped": record.call is not None,
        "call": _call(outcome),
        "doubted_call": _doubted_call(outcome),
        "undoes_the_call": record.call is not None and record.to_undo is record.logged_call,
        "undo": describe_user_event(record.to_undo, record) if record.to_undo else None,
        "redo": describe_user_event(record.to_redo, record) if record.to_redo else None,
        "both_may_stay": rules.ties_both_score,
        "gaps": [[gap.after_ns / 1e9, gap.by_ns / 1e9] for gap in record.gaps_in_play],
        "plays": [play_view(ruling, rules) for ruling in outcome.rulings],
        "contests": [contest_view(contest, outcome) for contest in outcome.contests],
        "questions": [question.play for question in outcome.questions],
        "check": _check(outcome),
        "story": _story(outcome),
        "demon_piles": [
            {"player": player, "at": pile.at, "card_px": pile.card_px}
            for player, pile in demon_piles.followed(record).items()
        ],
    }


def setup_view(setup: Setup) -> SetupView:
    waiting = setup.keys.waiting.values()
    return {
        "seats": list(map(_seat, setup.seats)),
        "rules": settings_of(setup.rules),
        "aim": aim(setup.rules),
        "words": words(setup.rules),
        "rules_sentence": rules_sentence(setup.rules),
        "centre": setup.centre,
        "backs": setup.backs_of(setup.seats),
        "rule_labels": LABELS,
        "rule_queries": unlikely(setup.rules),
        "audited": setup.audited,
        "tried": setup.tried,
        "automatic": asdict(setup.automatic),
        "replays_on_phones": setup.replays_on_phones,
        "phones_waiting": [seat.name for seat in setup.seats if seat.key in waiting],
    }


def freeze(outcome: Outcome, now_ns: int) -> int | None:
    """A play of the race for which play must stop."""
    asked = () if outcome.record.call else outcome.questions
    return next((q.play for q in asked if q.contest.freezes(outcome.record, now_ns)), None)
