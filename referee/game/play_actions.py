"""What people may say of one play. Each function checks it, and gives the event that says it."""

from __future__ import annotations

from collections.abc import Collection

from referee.errors import RefereeError
from referee.game import events as ev
from referee.game.cards import Card
from referee.game.events import Doubt, Window
from referee.game.missed_plays import landing_of, replaces
from referee.game.outcome import Outcome
from referee.game.questions import Subject
from referee.game.record import Record
from referee.game.ruling import Ruling, Verdict

YES_OR_NO = (Doubt.TOUCH, Doubt.OWN_PILE, Doubt.FOUL, Doubt.TAKEN_BACK, Doubt.CALL)
BY_EYE_NS = 100_000_000
"""How far either way a moment that people pick from the film may be out."""


def _card(record: Record, name: str) -> Card:
    try:
        return record.start.rules.deck.parse(name.strip())
    except ValueError as error:
        raise RefereeError(str(error)) from None


def challenge(outcome: Outcome, play: int, player: str) -> ev.Challenged | None:
    outcome.contest(play)
    event = ev.Challenged(play, outcome.record.name_of(player))
    return None if play in outcome.record.challenged else event


def name_owner(outcome: Outcome, play: int, player: str) -> ev.OwnerNamed:
    outcome.contest(play)
    return ev.OwnerNamed(play, outcome.record.name_of(player))


def name_card(outcome: Outcome, play: int, card: str) -> ev.CardNamed:
    outcome.contest(play)
    return ev.CardNamed(play, _card(outcome.record, card))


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


def name_first(outcome: Outcome, play: int, player: str) -> ev.Together:
    """That player got this card down first, whichever of its landings the camera gave them."""
    contest, player = outcome.contest(play), outcome.record.name_of(player)
    if not contest.is_race:
        landed = [ev.Answered(play, Doubt.TOUCH, True)] * (Doubt.TOUCH in contest.rulings[0].doubts)
        return ev.Together((ev.OwnerNamed(play, player), *landed))

    def is_theirs(ruling: Ruling) -> tuple[bool, ...]:
        is_anyones = ruling.landing.player is None or Doubt.PLAYER in ruling.landing.doubts
        return ruling.landing.player == player, is_anyones, ruling.stands

    first = max(contest.rulings, key=is_theirs).landing.play
    verdicts = (ev.Ruled(a.play, a.play == first) for a in contest.landings)
    return ev.Together((ev.OwnerNamed(first, player), *verdicts))


def own_card(outcome: Outcome, play: int) -> ev.Together:
    """It was a player moving their own cards. So was any rival that the camera saw on that pile."""
    landings = outcome.contest(play).landings
    return ev.Together(tuple(ev.Answered(a.play, Doubt.OWN_PILE, False) for a in landings))


def leave_open(outcome: Outcome, play: int) -> ev.LeftOpen | None:
    """Gives no event if the question has been left open already."""
    plays = {landing.play for landing in outcome.contest(play).landings}
    challenged = plays & outcome.record.challenged.keys()
    if plays & outcome.record.left_open and not challenged:
        return None
    return ev.LeftOpen(min(challenged, default=play))


def _added(
    record: Record, card: Card, player: str, window: Window, at: tuple[int, int], card_px: int
) -> ev.PlayAdded:
    if not record.start.watched:
        raise RefereeError("No camera watched this round. Type what each player played.")
    if record.role_at(at) not in (None, ev.PileRole.FOUNDATION):
        raise RefereeError("The table has said that this pile is a player's own. Undo that first.")
    added = ev.PlayAdded(record.next_added_play, card, record.name_of(player), window, at, card_px)
    plays = [landing for landing in record.landings.values() if record.is_play(landing)]
    landing = landing_of(added, plays)
    for other in (record.answers_to(play).applied(play) for play in plays):
        if replaces(landing, other) and Doubt.UNSEEN not in other.doubts:
            raise RefereeError(f"{added.player}'s {card.shown} is there already.")
    return added


def add_play(
    record: Record, card: str, player: str, time_ns: int, at: tuple[int, int], card_px: int
) -> ev.PlayAdded:
    """A card that landed at this place and time, whether it fitted or not."""
    if time_ns < record.start.at_ns:
        raise RefereeError("That is before the round began. Go later in the film.")
    window = Window(time_ns - BY_EYE_NS, time_ns + BY_EYE_NS)
    return _added(record, _card(record, card), player, window, at, card_px)


def add_rival(outcome: Outcome, play: int, player: str) -> ev.PlayAdded:
    """The same card from another player. It is level with this one, so the table is asked which
    was first."""
    seen = outcome.ruling(play).landing
    return _added(outcome.record, seen.card, player, seen.window, seen.at, seen.card_px)


def fill_gap(outcome: Outcome, play: int, player: str) -> ev.PlayAdded:
    """The lowest card that this play's pile went past. It landed after the card below it."""
    contest, record = outcome.contest(play), outcome.record
    asked = next((q for q in outcome.questions if q.contest is contest), None)
    if asked is None or asked.subject is not Subject.GAP:
        raise RefereeError("No card is missing under that one. Open the play again.")
    over, by_ns = asked.ruling.landing, asked.ruling.landing.window.after_ns
    under = (r.landing for r in outcome.rulings if r.landing.pile == over.pile and r.stands)
    times_ns = (a.window.by_ns for a in under if a.window.by_ns < by_ns)
    after_ns = max(times_ns, default=min(record.start.at_ns, by_ns - 2))
    window = Window(after_ns, (after_ns + by_ns) // 2)
    return _added(record, asked.card, player, window, over.at, over.card_px)
