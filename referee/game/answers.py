"""What the table has said of one play. Each answer settles only what it is about."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import assert_never

from referee.game import events as ev
from referee.game.cards import Card
from referee.game.events import Doubt

_OF_THE_VERDICT = {Doubt.ORDER, Doubt.FOUL, Doubt.TOUCH, Doubt.TAKEN_BACK, Doubt.OWN_PILE}


@dataclass(frozen=True)
class Answers:
    """`scores` is the table's own verdict, if it gave one. The card was down by `down_by_ns`, and
    was not yet at `down_after_ns`. It `stayed` if it only seemed to be taken back."""

    owner: str | None = None
    card: Card | None = None
    scores: bool | None = None
    never_landed: bool = False
    stayed: bool = False
    is_misplay: bool = False
    down_by_ns: int | None = None
    down_after_ns: int | None = None
    settled: frozenset[Doubt] = frozenset()

    def after(self, answer: ev.Answer, seen: Card | None) -> Answers:
        """`seen` is the card by the camera."""
        match answer:
            case ev.OwnerNamed():
                return replace(self, owner=answer.owner)._settling(Doubt.PLAYER, Doubt.UNSEEN)
            case ev.CardNamed():
                named = replace(self, card=answer.card)._settling(Doubt.CARD)
                if answer.card == (self.card or seen):
                    return named
                return replace(named, scores=None)._settling(Doubt.FOUL)  # It was of another card.
            case ev.Ruled():
                landed = self.never_landed and not answer.scores
                ruled = replace(self, scores=answer.scores, never_landed=landed)
                return ruled._settling(*_OF_THE_VERDICT)
            case ev.Answered():
                return self._yes_or_no(answer)._settling(answer.doubt)
            case _:
                assert_never(answer)

    def _settling(self, *doubts: Doubt) -> Answers:
        return replace(self, settled=self.settled.union(doubts))

    def _yes_or_no(self, answer: ev.Answered) -> Answers:
        doubt, yes = answer.doubt, answer.yes
        if doubt is Doubt.CALL:
            by_ns, after_ns = (answer.stop_ns, None) if yes else (None, answer.stop_ns)
            return replace(self, down_by_ns=by_ns, down_after_ns=after_ns)
        if doubt is Doubt.FOUL:
            return replace(self, scores=None if yes else True, is_misplay=yes)
        if doubt is Doubt.TAKEN_BACK:
            return replace(self, stayed=not yes)
        return replace(self, never_landed=not yes)

    def was_late(self, stop_ns: int) -> bool | None:
        """None if what was said does not tell, as when the call has been moved since."""
        if self.down_by_ns is not None and self.down_by_ns <= stop_ns:
            return False
        return True if self.down_after_ns is not None and self.down_after_ns >= stop_ns else None

    def applied(self, landing: ev.Landing) -> ev.Landing:
        doubts = tuple(doubt for doubt in landing.doubts if doubt not in self.settled)
        card, player = self.card or landing.card, self.owner or landing.player
        return replace(landing, card=card, player=player, doubts=doubts)


NO_ANSWERS = Answers()
