"""What people may say of a round. Each function checks it, and gives the event that says it."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Literal

from referee.errors import NeedsConfirmationError, RefereeError
from referee.game import events as ev
from referee.game.calls import proposed_call
from referee.game.events import Doubt, Tally
from referee.game.limits import check_left, check_tally, wants_kings
from referee.game.outcome import Outcome
from referee.game.record import Record, is_on
from referee.game.ruling import Ruling, Verdict
from referee.game.seats import seat_of

Column = Tally | Literal["left"]
Columns = Mapping[Column, Mapping[str, int | None]]
"""Counts, by what they count and then by player."""
YES_OR_NO = (Doubt.TOUCH, Doubt.OWN_PILE, Doubt.FOUL, Doubt.TAKEN_BACK, Doubt.CALL)


def _name(record: Record, player: str) -> str:
    return seat_of(player, record.start.seats).name


def _call(record: Record) -> ev.Called:
    if record.call is None:
        raise RefereeError("Play has not stopped. End the round first.")
    return record.call


def call(
    record: Record, player: str | None, at_ns: int | None, by_button: bool
) -> ev.Called | None:
    """None if that player has just stopped play already."""
    player = None if player is None else _name(record, player)
    if record.call and record.call.sign and not record.is_ended_by_people:
        return name_caller(record, player) if player not in (None, record.caller) else None
    if record.call and record.caller != player:
        first = f"{record.caller} called first" if record.caller else "Play has stopped"
        raise RefereeError(f"{first}. The caller can be changed on the score sheet.")
    if record.call:
        return None
    if by_button and at_ns is not None and record.start.watched:
        return proposed_call(record, player, at_ns)
    return ev.Called(player, at_ns)


def name_caller(record: Record, player: str | None) -> ev.Called:
    """The moment stays."""
    player = None if player is None else _name(record, player)
    return replace(_call(record), player=player)


def move_call(record: Record, at_ns: int) -> ev.Called:
    if (call := record.call) is None or (last_ns := record.latest_call_ns) is None:
        raise RefereeError("Play has not been stopped, so there is no call to move.")
    return ev.Called(call.player, min(max(record.start.at_ns, at_ns), last_ns), last_ns)


def false_call(record: Record, ends_round: bool = False) -> ev.FalseCall:
    if record.caller is None:
        raise RefereeError("Nobody has called, so there is no call to overrule.")
    is_unnamed = record.caller in record.followed
    return ev.FalseCall(record.caller, not ends_round, ends_round, is_unnamed)


def play_on(record: Record) -> ev.PlayResumed:
    _call(record)
    return ev.PlayResumed()


def camera_counts(
    record: Record, seen: Mapping[str, int], unsure: Collection[str]
) -> ev.CameraCounted | None:
    """None unless they complete the sheet beyond doubt. Only a call that was heard shows that the
    one player with nothing left is out, and is not merely slow."""
    wanted = [p for p in record.players if p != record.caller and p not in record.left]
    empty = [player for player in wanted if not seen.get(player)]
    lacks_caller = record.caller is None and _call(record).sign is ev.Sign.HEARD
    if lacks_caller and any(record.left.get(player) == 0 for player in record.followed):
        return None
    counted = [player for player in wanted if player not in empty]
    if len(empty) != lacks_caller or not counted or set(counted) & set(unsure):
        return None
    return ev.CameraCounted(next(iter(empty), None), tuple(ev.Counted(p, seen[p]) for p in counted))


def name_role(
    record: Record, at: tuple[int, int], card_px: int, is_foundation: bool
) -> ev.RoleNamed | ev.Undone | None:
    """None if the table has said so already. A change of mind straight away is an undo, so that
    the pile is again what the camera took it for."""
    if not record.start.watched:
        raise RefereeError("No camera watched this round, so it has no piles to correct.")
    said, last = record.role_at(at), record.to_undo
    if said and (said is ev.PileRole.FOUNDATION) == is_foundation:
        return None
    if isinstance(last, ev.RoleNamed) and is_on(last, at):
        return ev.Undone()
    named = ev.RoleNamed(at, card_px, ev.PileRole.FOUNDATION)
    if is_foundation:
        return named
    is_demon = any(is_on(named, pile.at) for pile in record.demon_piles.values())
    return replace(named, role=ev.PileRole.DEMON if is_demon else ev.PileRole.WORK)


def remove_seat(record: Record, player: str) -> ev.SeatRemoved:
    seat = seat_of(player, record.start.seats)
    player = seat.name
    if player == record.caller or player in (a.owner for a in record.answers.values()):
        raise RefereeError(
            f"{player} has been named as a caller or a card's player. Undo that first."
        )
    if len(record.players) == 1:
        raise RefereeError("A round needs one player at least. Cancel the round instead.")
    return ev.SeatRemoved(player, seat.key)


def count_events(
    record: Record, columns: Columns, may_replace: bool = True
) -> list[ev.Counted | ev.Tallied]:
    """An event for each count, once it has been checked. None rubs a count out."""
    events: list[ev.Counted | ev.Tallied] = []
    for what, column in columns.items():
        for player, count in ((_name(record, name), count) for name, count in column.items()):
            given = (
                record.left.get(player) if what == "left" else record.tallied.get((player, what))
            )
            if not may_replace and given not in (None, count):
                raise NeedsConfirmationError(
                    f"{player}'s count was given as {given}. Replace it with {count}?"
                )
            if isinstance(what, Tally):
                check_tally(record, player, what, count or 0)
                events.append(ev.Tallied(player, what, count))
            else:
                check_left(record, player, count or 0)
                events.append(ev.Counted(player, count))
    _call(record)
    return events


def together(events: Sequence[ev.Counted | ev.Tallied]) -> ev.UserEvent | None:
    return ev.Together(tuple(events)) if len(events) > 1 else next(iter(events), None)


def counts(record: Record, columns: Columns, may_replace: bool = True) -> ev.UserEvent | None:
    """The table's own counts, which outrank the camera's."""
    return together(count_events(record, columns, may_replace))


def no_other_kings(record: Record) -> ev.UserEvent | None:
    """A 0 for each player whose Kings are still wanted."""
    wanted = (player for player in record.players if wants_kings(record, player))
    return counts(record, {Tally.KINGS: dict.fromkeys(wanted, 0)})


def add(outcome: Outcome, player: str, cards: int) -> ev.Added:
    record, player = outcome.record, _name(outcome.record, player)
    check_tally(record, player, Tally.PLAYED, outcome.foundation_cards[player] + cards)
    return ev.Added(player, cards)


def challenge(outcome: Outcome, play: int, player: str) -> ev.Challenged | None:
    outcome.contest(play)
    event = ev.Challenged(play, _name(outcome.record, player))
    return None if play in outcome.record.challenged else event


def name_owner(outcome: Outcome, play: int, player: str) -> ev.OwnerNamed:
    outcome.contest(play)
    return ev.OwnerNamed(play, _name(outcome.record, player))


def name_card(outcome: Outcome, play: int, card: str) -> ev.CardNamed:
    outcome.contest(play)
    try:
        return ev.CardNamed(play, outcome.record.start.rules.deck.parse(card.strip()))
    except ValueError as error:
        raise RefereeError(str(error)) from None


def answer(outcome: Outcome, play: int, doubt: Doubt, yes: bool) -> ev.Answered:
    outcome.contest(play)
    if doubt not in YES_OR_NO:
        raise RefereeError("That question takes a player or a card, not yes or no.")
    if doubt is Doubt.CALL and outcome.record.stop_ns is None:
        raise RefereeError("Play has not been stopped, so no card is late.")
    return ev.Answered(play, doubt, yes, outcome.record.stop_ns if doubt is Doubt.CALL else None)


def _in_time(ruling: Ruling, record: Record) -> list[ev.Answer]:
    if ruling.verdict is Verdict.LATE or Doubt.CALL in ruling.doubts:
        return [ev.Answered(ruling.landing.play, Doubt.CALL, True, record.stop_ns)]
    return []


def _card_as_read(landing: ev.Landing) -> list[ev.Answer]:
    return [ev.CardNamed(landing.play, landing.card)] if Doubt.CARD in landing.doubts else []


def settle(outcome: Outcome, play: int, winners: Collection[int]) -> ev.Together:
    """Of a play and its rivals, only `winners` score. Of a race, it settles only the order."""
    contest, record = outcome.contest(play), outcome.record
    if not set(winners) <= {landing.play for landing in contest.landings}:
        raise RefereeError("That card was not in this race. Open the play again.")
    if len(set(winners)) > 1 and not record.start.rules.ties_both_score:
        raise RefereeError("These rules do not let both stay. Choose one, or play it again.")
    if any(a.play in winners and a.player is None for a in contest.landings):
        raise RefereeError("Nobody knows whose that card was. Choose a player for it.")
    answers: list[ev.Answer] = [ev.Ruled(a.play, a.play in winners) for a in contest.landings]
    first, *rivals = contest.rulings
    if not rivals and winners:
        owner = name_owner(outcome, play, first.landing.player or "")
        answers += [owner, *_card_as_read(first.landing), *_in_time(first, record)]
    elif not rivals and first.verdict is Verdict.LATE:
        answers = [ev.Answered(play, Doubt.CALL, False, record.stop_ns)]
    return ev.Together(tuple(answers))


def decide(outcome: Outcome, play: int, player: str | None) -> ev.Together:
    """One name for whatever is open. Asked whose or when, it is only the owner of a card that was
    down in time, and the rules then judge it. Otherwise it scores for that player, or nobody."""
    ruling, record = outcome.ruling(play), outcome.record
    if player is None:
        is_late = ruling.verdict is Verdict.LATE
        no = ev.Answered(play, Doubt.CALL, False, record.stop_ns)
        return ev.Together((no if is_late else ev.Ruled(play, False),))
    owner = name_owner(outcome, play, player)
    answers = [owner, *_card_as_read(ruling.landing), *_in_time(ruling, record)]
    if {Doubt.PLAYER, Doubt.UNSEEN, Doubt.CALL} & set(ruling.doubts):
        as_judged = {Doubt.TOUCH, Doubt.OWN_PILE, Doubt.FOUL, Doubt.TAKEN_BACK}
        answers += [ev.Answered(play, d, True) for d in ruling.landing.doubts if d in as_judged]
        return ev.Together(tuple(answers))
    rivals = (a for a in outcome.contest(play).landings if a.play != play and record.ruled(a))
    ousted = [] if record.start.rules.ties_both_score else [ev.Ruled(a.play, False) for a in rivals]
    return ev.Together((ev.Ruled(play, True), *answers, *ousted))


def undo(record: Record) -> ev.Undone:
    if record.to_undo is None:
        raise RefereeError("There is nothing to undo in this round.")
    return ev.Undone()


def redo(record: Record) -> ev.Redone:
    if record.to_redo is None:
        raise RefereeError("There is nothing to redo in this round.")
    return ev.Redone()
