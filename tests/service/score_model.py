"""The score as someone with a pencil would keep it. It shares no code with the product."""

from copy import deepcopy
from dataclasses import dataclass, field

PILE, DECK = 13, 52
PER_LEFT, BONUS, FALSE_CALL = -2, 10, -10


@dataclass
class Sheet:
    """All that people have said of a round. People and plays are numbers."""

    is_stopped: bool = False
    caller: int | None = None
    left: dict = field(default_factory=dict)
    played: dict = field(default_factory=dict)
    false_calls: dict = field(default_factory=dict)
    owners: dict = field(default_factory=dict)
    cards: dict = field(default_factory=dict)
    landed: dict = field(default_factory=dict)


@dataclass
class Round:
    """Each play is alone on its pile, so it scores if it is an Ace, or it is the loser of a race
    with one, and scores only if that was no Ace on the pile after all."""

    teams: dict
    is_watched: bool
    plays: dict = field(default_factory=dict)
    sheet: Sheet = field(default_factory=Sheet)
    earlier: list = field(default_factory=list)
    later: list = field(default_factory=list)

    def edit(self):
        self.earlier.append(deepcopy(self.sheet))
        self.later = []
        return self.sheet

    def undo(self):
        self.later.append(self.sheet)
        self.sheet = self.earlier.pop()

    def redo(self):
        self.earlier.append(self.sheet)
        self.sheet = self.later.pop()

    def _is_ace(self, play):
        card = self.sheet.cards.get(play, self.plays[play]["card"])
        return card == "AS" and self.sheet.landed.get(play, True)

    def played(self, person):
        if person in self.sheet.played:
            return self.sheet.played[person]
        return sum(
            self.sheet.owners.get(play, seen["by"]) == person
            and self._is_ace(play)
            and not (seen["after"] and self._is_ace(seen["after"]))
            for play, seen in self.plays.items()
        )

    def left(self, person):
        return 0 if person == self.sheet.caller else self.sheet.left.get(person)

    def points(self, person):
        if not self.sheet.is_stopped or person not in self.teams:
            return 0
        return (
            self.played(person)
            + PER_LEFT * (self.left(person) or 0)
            + BONUS * (person == self.sheet.caller)
            + FALSE_CALL * self.sheet.false_calls.get(person, 0)
        )

    @property
    def is_whole(self):
        return self.sheet.is_stopped and all(
            self.left(person) is not None and (self.is_watched or person in self.sheet.played)
            for person in self.teams
        )


def points(rounds):
    """Of everyone who has played."""
    people = {person for one in rounds for person in one.teams}
    return {person: sum(one.points(person) for one in rounds) for person in people}


def teams_of(teams):
    """The people of each team, given each person's team."""
    return {team: {p for p in teams if teams[p] == team} for team in teams.values() if team}


def joined_to(people, groups):
    """Those people, and whoever came to be in a team with any of them, one seating at a time."""
    people = set(people)
    for group in groups:
        people |= group if group & people else set()
    return people
