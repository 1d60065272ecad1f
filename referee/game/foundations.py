"""A ruling for every landing of a round."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, field, replace

from referee.game.cards import Card
from referee.game.events import Doubt, Landing
from referee.game.races import rule_race
from referee.game.record import Record
from referee.game.ruling import Reason, Ruling, Verdict


def judge(record: Record) -> list[Ruling]:
    """The rulings, in the order that the cards landed."""
    piles: dict[int, list[Landing]] = defaultdict(list)
    for landing in sorted(record.landings.values(), key=_by_time):
        if landing.play in record.decided or landing.play not in record.retracted:
            piles[landing.pile].append(landing)
    rulings = [
        _with_decision(ruling, record)
        for pile, landings in piles.items()
        for ruling in _Foundation(record, record.found.get(pile)).rule(landings)
    ]
    return sorted(rulings, key=lambda ruling: _by_time(ruling.landing))


def _by_time(landing: Landing) -> tuple[int, int]:
    return landing.window.middle_ns, landing.play


def _with_decision(ruling: Ruling, record: Record) -> Ruling:
    """What a person says outranks what the camera saw. Until then the camera's doubts stand."""
    landing = ruling.landing
    if landing.play not in record.decided:
        if ruling.verdict is Verdict.LATE or ruling.reason is Reason.TABLE_DECIDED:
            return ruling
        unowned = (Doubt.PLAYER,) if landing.player is None and not landing.doubts else ()
        doubts = (*ruling.doubts, *landing.doubts, *unowned)
        return replace(ruling, doubts=tuple(dict.fromkeys(doubts)))
    upheld = ruling.verdict is Verdict.ILLEGAL and not landing.doubts
    verdict = Verdict.ILLEGAL if upheld else Verdict.VOID
    if (player := record.decided[landing.play]) is not None:
        landing, verdict = replace(landing, player=player), Verdict.STANDS
    return replace(ruling, landing=landing, verdict=verdict, reason=Reason.TABLE_DECIDED, doubts=())


@dataclass
class _Step:
    """One card of a pile, with everyone who went for it."""

    rivals: list[Landing]
    onto: Card | None
    on_misplay: bool = False


@dataclass
class _Foundation:
    record: Record
    base: Card | None
    steps: list[_Step] = field(default_factory=list)
    misplays: list[Landing] = field(default_factory=list)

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
        return self.record.decided.get(landing.play, "") is None

    def _top(self, landing: Landing) -> _Step | None:
        lying = (
            s for s in reversed(self.steps) if not all(self._gone(a, landing) for a in s.rivals)
        )
        return next(lying, None)

    def _onto(self, landing: Landing) -> Card | None:
        top = self._top(landing)
        return top.rivals[0].card if top else self.base

    def _fits(self, landing: Landing) -> bool:
        return landing.card.follows(self._onto(landing))

    def _race(self, landing: Landing) -> _Step | None:
        for step in reversed(self.steps):
            first = step.rivals[0]
            behind_ns = landing.window.after_ns - first.window.by_ns
            replayed = all(self._is_struck(a) for a in step.rivals)
            in_time = replayed or behind_ns <= self.record.start.rules.race_ns
            if first.card == landing.card and in_time and not self._fits(landing):
                return step
        return None

    def _place(self, landing: Landing) -> Ruling | None:
        """Adds a landing to the pile, or gives the ruling that keeps it off."""
        stop_ns, onto, top = self.record.stop_ns, self._onto(landing), self._top(landing)
        if stop_ns is not None and landing.window.after_ns >= stop_ns:
            return Ruling(landing, Verdict.LATE, Reason.AFTER_CALL, onto)
        lying = [a for a in self.misplays if not self._gone(a, landing)]
        if race := self._race(landing):
            race.rivals.append(landing)
        elif self._fits(landing) or self.record.decided.get(landing.play) is not None:
            self.steps.append(_Step([landing], onto, on_misplay=bool(top and top.on_misplay)))
            self.misplays.clear()
        elif lying and landing.card.follows(lying[-1].card):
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
        before_press = call.proposed and window.after_ns < (call.pressed_ns or 0)
        if (
            before_press
            if ruling.verdict is Verdict.LATE
            else ruling.stands and window.by_ns > stop_ns
        ):
            return replace(ruling, doubts=(*ruling.doubts, Doubt.CALL))
        return ruling
