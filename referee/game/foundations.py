"""A ruling for every landing of a round."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field, replace

from referee.game.answers import NO_ANSWERS
from referee.game.cards import Card, Deck
from referee.game.events import Doubt, Landing, PileRole
from referee.game.missed_plays import is_added
from referee.game.races import rule_race
from referee.game.record import Record
from referee.game.ruling import Reason, Ruling, Verdict


def judge(record: Record) -> list[Ruling]:
    """The rulings, in the order that the cards landed."""
    piles: dict[int, list[Landing]] = defaultdict(list)
    for landing in sorted(record.landings.values(), key=_by_time):
        if record.is_play(landing):
            piles[landing.pile].append(landing)
    deck = record.start.rules.deck
    rulings = [
        ruling if ruling.deck == deck else replace(ruling, deck=deck)
        for pile, landings in piles.items()
        for ruling in _rule_pile(pile, landings, record)
    ]
    return sorted(rulings, key=lambda ruling: _by_time(ruling.landing))


def _by_time(landing: Landing) -> tuple[int, int]:
    return landing.window.middle_ns, landing.play


def _rule_pile(pile: int, seen: list[Landing], record: Record) -> list[Ruling]:
    """As the table has corrected it."""
    landed, rulings, players = [], [], set(record.players)
    for landing in seen:
        answers = record.answers_to(landing)
        landing = landing if answers is NO_ANSWERS else answers.applied(landing)
        if landing.player is not None and landing.player not in players:
            doubts = tuple(dict.fromkeys((*landing.doubts, Doubt.PLAYER)))
            landing = replace(landing, player=None, doubts=doubts)
        if not players.issuperset(landing.candidates):
            landing = replace(
                landing, candidates=tuple(p for p in landing.candidates if p in players)
            )
        if answers.never_landed:
            rulings.append(Ruling(landing, Verdict.VOID, Reason.NEVER_LANDED))
        else:
            landed.append(landing)
    judged = [_with_decision(r, record) for r in _Foundation(record, pile).rule(landed)]
    seen = [landing for landing in seen if not is_added(landing)]
    if [a.card for a in landed] == [a.card for a in seen]:
        return rulings + judged
    before = {ruling.landing.play: ruling for ruling in _Foundation(record, pile).rule(seen)}
    return rulings + [_asked_afresh(r, before.get(r.landing.play, r), record) for r in judged]


def _asked_afresh(ruling: Ruling, before: Ruling, record: Record) -> Ruling:
    """A card that another's correction has made a misplay is asked about, and one that it has
    cleared is not."""
    doubts = [doubt for doubt in ruling.doubts if doubt is not Doubt.ORDER or ruling.rival]
    if ruling.verdict is not Verdict.ILLEGAL:
        doubts = [doubt for doubt in doubts if doubt is not Doubt.FOUL]
    elif before.verdict is not Verdict.ILLEGAL:
        doubts += {Doubt.FOUL} - record.answers_to(ruling.landing).settled - set(doubts)
    return replace(ruling, doubts=tuple(doubts))


def _with_decision(ruling: Ruling, record: Record) -> Ruling:
    """What a person says outranks what the camera saw. Until then the camera's doubts stand."""
    landing, scores = ruling.landing, record.ruled(ruling.landing)
    if ruling.verdict is Verdict.LATE:
        return ruling
    if scores is False:
        upheld = ruling.verdict is Verdict.ILLEGAL and not record.landings[landing.play].doubts
        upheld |= ruling.verdict is Verdict.ILLEGAL and record.answers_to(landing).is_misplay
        verdict = Verdict.ILLEGAL if upheld else Verdict.VOID
        return replace(ruling, verdict=verdict, reason=Reason.TABLE_DECIDED, doubts=())
    if scores:
        ruling = replace(ruling, verdict=Verdict.STANDS, reason=Reason.TABLE_DECIDED)
    elif ruling.reason is Reason.TABLE_DECIDED:
        return ruling
    unowned = (Doubt.PLAYER,) if landing.player is None and not landing.doubts else ()
    doubts = dict.fromkeys((*ruling.doubts, *landing.doubts, *unowned))
    # A tie is open for as long as it is a tie, and the call may have been moved.
    settled = record.answers_to(landing).settled - {Doubt.CALL}
    settled |= {Doubt.OWN_PILE} if record.role_at(landing.at) is PileRole.FOUNDATION else set()
    settled -= {Doubt.ORDER} if ruling.verdict is Verdict.TOO_CLOSE else set()
    return replace(ruling, doubts=tuple(doubt for doubt in doubts if doubt not in settled))


@dataclass
class _Step:
    """One card of a pile, with everyone who went for it."""

    rivals: list[Landing]
    onto: Card | None
    on_misplay: bool = False


@dataclass
class _Foundation:
    record: Record
    pile: int
    steps: list[_Step] = field(default_factory=list)
    misplays: list[Landing] = field(default_factory=list)

    @property
    def _deck(self) -> Deck:
        return self.record.start.rules.deck

    def rule(self, landings: list[Landing]) -> list[Ruling]:
        rulings = []
        waiting = list(landings)
        while waiting:
            landing = self._take_next(waiting)
            if refusal := self._place(landing):
                rulings.append(refusal)
        for step in self.steps:
            rulings += [replace(ruling, onto=step.onto) for ruling in self._rule_step(step)]
        return [self._beside_call(ruling) for ruling in rulings]

    def _take_next(self, waiting: list[Landing]) -> Landing:
        """The earliest landing. Where the frames cannot tell, nobody is taken to have misplayed."""
        first = waiting[0]
        level = (a for a in waiting if a is first or not first.window.clearly_before(a.window))
        landing = next((a for a in level if self._race(a) or self._fits(a)), first)
        waiting.remove(landing)
        return landing

    def _gone(self, landing: Landing, by: Landing) -> bool:
        gone_ns = self.record.gone_ns(landing)
        return gone_ns is not None and gone_ns <= by.window.by_ns

    def _is_struck(self, landing: Landing) -> bool:
        return self.record.ruled(landing) is False

    def _top(self, landing: Landing) -> _Step | None:
        lying = (
            s for s in reversed(self.steps) if not all(self._gone(a, landing) for a in s.rivals)
        )
        return next(lying, None)

    def _onto(self, landing: Landing) -> Card | None:
        top = self._top(landing)
        return top.rivals[0].card if top else self.record.found.get(self.pile)

    def _fits(self, landing: Landing) -> bool:
        return self._deck.follows(landing.card, self._onto(landing))

    def _race(self, landing: Landing) -> _Step | None:
        for step in reversed(self.steps):
            first = step.rivals[0]
            behind_ns = landing.window.after_ns - first.window.by_ns
            replayed = all(self._is_struck(a) for a in step.rivals)
            in_time = replayed or behind_ns <= self.record.start.rules.race_ns
            if first.card == landing.card and in_time and not self._fits(landing):
                return step
        return None

    def _is_late(self, landing: Landing) -> bool:
        if (stop_ns := self.record.stop_ns) is None:
            return False
        said = self.record.answers_to(landing).was_late(stop_ns)
        return landing.window.after_ns >= stop_ns if said is None else said

    def _place(self, landing: Landing) -> Ruling | None:
        """Adds a landing to the pile, or gives the ruling that keeps it off."""
        onto, top = self._onto(landing), self._top(landing)
        if self._is_late(landing):
            return Ruling(landing, Verdict.LATE, Reason.AFTER_CALL, onto)
        lying = [a for a in self.misplays if not self._gone(a, landing)]
        if race := self._race(landing):
            race.rivals.append(landing)
        elif self._fits(landing) or self.record.ruled(landing):
            self.steps.append(_Step([landing], onto, on_misplay=bool(top and top.on_misplay)))
            self.misplays.clear()
        elif lying and self._deck.follows(landing.card, lying[-1].card):
            self.steps.append(_Step([landing], lying[-1].card, on_misplay=True))
            self.misplays.clear()
        else:
            self.misplays.append(landing)
            if onto is None:
                return Ruling(landing, Verdict.ILLEGAL, Reason.NO_ACE)
            reason = Reason.WRONG_RANK if landing.card.suit is onto.suit else Reason.WRONG_SUIT
            return Ruling(landing, Verdict.ILLEGAL, reason, onto)
        return None

    def _rule_step(self, step: _Step) -> list[Ruling]:
        if step.on_misplay and not self.record.start.rules.built_on_misplay_scores:
            return [Ruling(a, Verdict.ILLEGAL, Reason.BUILT_ON_MISPLAY) for a in step.rivals]
        # A card that the table struck out is out of the race, though the pile goes on from it.
        struck = [a for a in step.rivals if self._is_struck(a)]
        rulings = [Ruling(a, Verdict.VOID, Reason.TABLE_DECIDED) for a in struck]
        rivals = [a for a in step.rivals if a not in struck]
        if len(rivals) > 1:
            return rulings + rule_race(rivals, self.record)
        return rulings + [self._rule_alone(landing, step.onto) for landing in rivals]

    def _rule_alone(self, landing: Landing, onto: Card | None) -> Ruling:
        if self.record.gone_ns(landing) is not None:
            return Ruling(landing, Verdict.VOID, Reason.WITHDRAWN, doubts=(Doubt.TAKEN_BACK,))
        return Ruling(landing, Verdict.STANDS, Reason.NEXT_IN_SUIT if onto else Reason.STARTS_PILE)

    def _beside_call(self, ruling: Ruling) -> Ruling:
        stop_ns, call, window = self.record.stop_ns, self.record.call, ruling.landing.window
        if stop_ns is None or call is None:
            return ruling
        if self.record.answers_to(ruling.landing).was_late(stop_ns) is not None:
            return ruling
        before_press = call.proposed and window.after_ns < (call.pressed_ns or 0)
        if (
            before_press
            if ruling.verdict is Verdict.LATE
            else ruling.stands and window.by_ns > stop_ns
        ):
            return replace(ruling, doubts=(*ruling.doubts, Doubt.CALL))
        return ruling
