"""A round's plays as a person corrects them, to be saved as the truth of its film."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

from referee.errors import RefereeError
from referee.game.cards import Deck
from referee.game.ruling import Ruling, Verdict
from referee.game.seats import Seat, seat_of
from referee.game.text import question

RULINGS = ("stands", "illegal", "beaten")
HELP = """\
  N ok            play N is right          N drop         it did not happen
  N by NAME       it was NAME's            N card 10D     it was this card
  N stands, N illegal or N beaten          N at 12.35     it touched at this many seconds
  N copy          add a play that was missed, starting from a copy of N
  list            show the plays again     save           write the clip and its truth"""


@dataclass
class LabelledPlay:
    """`question` is empty once a person has looked at it."""

    card: str
    player: str | None
    pile: int
    time: float
    at: tuple[int, int]
    ruling: str
    question: str

    def __str__(self) -> str:
        what = (
            f"{self.time:7.2f} s  {self.card:>3} on pile {self.pile}  {self.player}  {self.ruling}"
        )
        return f"{what}  {self.question}".rstrip()


class RoundLabels:
    """`plays` are numbered from 1, and keep their numbers. Times are in the whole film."""

    def __init__(self, rulings: Sequence[Ruling], seats: Sequence[Seat], deck: Deck) -> None:
        self._seats, self._deck = seats, deck
        landed = (r for r in rulings if r.verdict is not Verdict.LATE)
        self.plays = {
            number: LabelledPlay(
                str(r.landing.card), r.landing.player, r.landing.pile,
                r.landing.window.middle_ns / 1e9, r.landing.at, r.verdict.value, question(r),
            )
            for number, r in enumerate(landed, 1)
        }  # fmt: skip

    def correct(self, line: str) -> int:
        """Applies one line of HELP, and returns the number of the play that it touched."""
        first, verb, value = [*line.split(maxsplit=2), "", "", ""][:3]
        if not first.isdecimal() or (number := int(first)) not in self.plays:
            raise RefereeError(f"There is no play {first!r}. Type `list` to see them.")
        play = self.plays[number]
        if verb == "drop":
            del self.plays[number]
        elif verb == "copy":
            number = max(self.plays) + 1
            self.plays[number] = replace(play, question="What was it?")
        else:
            self._change(play, verb, value.strip())
            play.question = ""
        return number

    def _change(self, play: LabelledPlay, verb: str, value: str) -> None:
        try:
            if verb == "by":
                play.player = seat_of(value, self._seats).name
            elif verb == "card":
                play.card = str(self._deck.parse(value))
            elif verb == "at" and 0 <= float(value) < 1e6:
                play.time = float(value)
            elif verb in RULINGS:
                play.ruling = verb
            elif verb != "ok":
                raise ValueError
        except ValueError:
            raise RefereeError(f"That is not one of these:\n{HELP}") from None

    def check(self) -> None:
        left = [str(n) for n, p in self.plays.items() if p.question or p.ruling not in RULINGS]
        if left:
            raise RefereeError(
                f"Still to settle: {', '.join(left)}. Confirm, correct or drop each."
            )

    def as_json(self, from_s: float) -> list[dict[str, Any]]:
        """In order, timed from `from_s`."""
        plays = [
            {**vars(play), "time": round(play.time - from_s, 3)}
            for play in sorted(self.plays.values(), key=lambda play: (play.pile, play.time))
        ]
        for a, b in pairwise(plays):
            if (a["pile"], a["card"]) == (b["pile"], b["card"]) and b["ruling"] == "beaten":
                b["race_gap"] = round(b["time"] - a["time"], 3)
                a.setdefault("race_gap", b["race_gap"])
        for play in plays:
            del play["question"]
        return sorted(plays, key=lambda play: play["time"])
