"""Thousands of random actions, against an independent model of the score."""

import itertools
import random
from collections import Counter

import pytest

from referee.errors import RefereeError
from referee.game import actions, play_actions
from referee.game.events import Doubt, RoundStarted, Tally
from referee.game.rules import Rules
from referee.game.seats import Seat
from referee.service.deck_teaching import DeckTeacher
from referee.service.game_night import GameNight
from referee.service.match import Match
from referee.store.event_log import EventLog
from tests.game_events import lands
from tests.service.score_model import DECK, PILE, Round, joined_to, points, teams_of

RULES, TEAMS = Rules(rounds=999), ["Team A", "Team B", "Team C"]


class Evening:
    """Each action returns False if it does not apply now."""

    def __init__(self, seed, teacher):
        self.rng, self.teacher = random.Random(seed), teacher
        self.night = GameNight(Match(EventLog()), teacher)
        self.numbers = itertools.count(1)
        self.names, self.seated, self.rounds, self.cancelled = {}, {}, [], []
        self.regroupings, self.has_cancelled = [], False
        self.join()
        self.join()
        self.deal_teams()
        self.start()

    @property
    def match(self):
        return self.night.match

    def _seat(self):
        """By name alone, as a program would."""
        self.night.seat([Seat(self.names[p], (h,), t) for p, (h, t) in self.seated.items()])
        self.regroupings += teams_of({p: team for p, (_, team) in self.seated.items()}).values()

    def _sides(self):
        """Each side, with its players and its leavers as people."""
        people = {name: person for person, name in self.names.items()}
        return [
            (side, {people[n] for n in side.players}, {people[n] for n in side.leavers})
            for side in self.match.state.standings.sides
        ]

    def _round(self, stopped=None):
        number = self.rng.choice([len(self.rounds)] * 3 + [self.rng.randint(0, len(self.rounds))])
        one = self.rounds[number - 1] if number else None
        return (number, one) if one and stopped in (None, one.sheet.is_stopped) else (0, None)

    def _name(self, person):
        return self.rng.choice([str, str.upper])(self.names[person])

    def rename(self):
        self.names[self.rng.choice(list(self.seated))] = f"Zoë {next(self.numbers)}"
        self._seat()

    def join(self):
        free = sorted(set(range(1, 7)) - {hour for hour, _ in self.seated.values()})
        if not free:
            return False
        away = [p for p in self.names if p not in self.seated]
        person = self.rng.choice([*away[-2:], next(self.numbers)])
        self.names.setdefault(person, f"Ada {person}")
        self.seated[person] = self.rng.choice(free), None
        return self._seat()

    def leave(self):
        if len(self.seated) < 3:
            return False
        del self.seated[self.rng.choice(list(self.seated))]
        return self._seat()

    def change_teams(self):
        teams = self.rng.choice([[None], TEAMS, [*TEAMS, None]])
        self.seated = {p: (h, self.rng.choice(teams)) for p, (h, _) in self.seated.items()}
        self._seat()

    def deal_teams(self):
        """To alternate seats, with the letters starting again from A."""
        teams = itertools.cycle(TEAMS[: self.rng.randint(2, 3)])
        self.seated = {p: (self.seated[p][0], next(teams)) for p in sorted(self.seated)}
        self._seat()

    def start(self):
        if self.rounds and not self.rounds[-1].is_whole:
            return False
        is_watched, before = self.rng.random() < 0.7, self._sides()
        self.match.start_round(RoundStarted(self.night.setup.seats, RULES, watched=is_watched))
        self.rounds.append(Round({p: team for p, (_, team) in self.seated.items()}, is_watched))
        self._check_teams(before)
        self.cancelled, self.regroupings = [], []
        return None

    def _check_teams(self, before):
        """A leaver's points stay with those they played beside, and never go to strangers."""
        teams, now = self.rounds[-1].teams, self._sides()
        playing = {side.name: players for side, players, _ in now if side.is_playing}
        assert playing == teams_of(teams) | {self.names[p]: {p} for p in teams if not teams[p]}
        veterans = {person for _, players, leavers in before for person in players | leavers}
        for side, players, leavers in before:
            members = players | leavers
            if not (gone := members - set(teams)) or side.name in map(self.names.get, members):
                continue
            ((holder, holders),) = [(s, own) for s, own, left in now if gone <= own | left]
            if members - gone in [own & veterans or None for own in teams_of(teams).values()]:
                assert holders & veterans == members - gone
            elif holder.is_playing and not self.has_cancelled:
                assert holders & joined_to(members, self.regroupings)

    def play(self):
        if not self.rounds or (one := self.rounds[-1]).sheet.is_stopped or not one.is_watched:
            return False
        keys = {seat.name: seat.key for seat in self.match.rounds[-1].record.start.seats}
        pile, first = next(self.numbers), None
        for ms in (100, 400)[: self.rng.randint(1, 2)]:
            by, card = self.rng.choice(list(one.teams)), self.rng.choice(["AS", "AS", "9H"])
            landing = lands(card, keys[self.names[by]], ms, pile, doubts=(Doubt.PLAYER,))
            self.match.saw(self.match.state.slot, [landing], 0)
            one.plays[landing.play] = {"by": by, "card": card, "after": first}
            first = landing.play
        return None

    def call(self):
        if not self.rounds or (one := self.rounds[-1]).sheet.is_stopped:
            return False
        sheet = one.edit()
        sheet.is_stopped, sheet.caller = True, self.rng.choice([None, *one.teams])
        return self.match.call(sheet.caller and self._name(sheet.caller), 10**10)

    def false_call(self):
        if not self.rounds or not self.rounds[-1].sheet.caller:
            return False
        sheet = self.rounds[-1].edit()
        sheet.false_calls[sheet.caller] = sheet.false_calls.get(sheet.caller, 0) + 1
        sheet.is_stopped, sheet.caller, sheet.left, sheet.played = False, None, {}, {}
        return self.match.false_call()

    def change_caller(self):
        number, one = self._round(stopped=True)
        if not one:
            return False
        caller = one.edit().caller = self.rng.choice([None, *one.teams])
        return self.match.name_caller(number, caller and self._name(caller))

    def count(self):
        number, one = self._round(stopped=True)
        if not one:
            return False
        others = [p for p in one.teams if p != one.sheet.caller]
        left = {p: self.rng.randint(0, PILE) for p in others}
        one.edit().left |= left
        self.match.count(number, {self._name(p): n for p, n in left.items()})
        if not one.is_watched:
            one.edit().played = played = {p: self.rng.randint(0, DECK - PILE) for p in one.teams}
            self.match.tally(number, Tally.PLAYED, {self._name(p): n for p, n in played.items()})
        return None

    def correct(self):
        number, one = self._round(stopped=True)
        if not one:
            return False
        person = self.rng.choice([p for p in one.teams if p != one.sheet.caller])
        what, count = self.rng.choice(["left", "played"]), self.rng.choice([None, 0, 5, 13, 53, -1])
        column = {"left" if what == "left" else Tally.PLAYED: {self._name(person): count}}
        if count in (53, -1):
            with pytest.raises(RefereeError, match="cannot have"):
                self.match.say(number, lambda o: actions.counts(o.record, column))
            return None
        counts = getattr(one.edit(), what)
        counts[person] = count
        if count is None:
            del counts[person]
        return self.match.say(number, lambda o: actions.counts(o.record, column))

    def answer(self):
        number, one = self._round()
        if not one or not one.plays:
            return False
        play, sheet, kind = self.rng.choice(list(one.plays)), one.edit(), self.rng.randrange(3)
        if kind == 0:
            by = sheet.owners[play] = self.rng.choice(list(one.teams))
            return self.match.say(
                number, lambda o: play_actions.name_owner(o, play, self._name(by))
            )
        if kind == 1:
            card = sheet.cards[play] = self.rng.choice(["AS", "9H"])
            return self.match.say(number, lambda o: play_actions.name_card(o, play, card))
        yes = sheet.landed[play] = self.rng.random() < 0.5
        return self.match.say(number, lambda o: play_actions.answer(o, play, Doubt.TOUCH, yes))

    def _can_go_to(self, number, sheets):
        return bool(sheets) and (number == len(self.rounds) or sheets[-1].is_stopped)

    def undo(self):
        number, one = self._round()
        if not one or not self._can_go_to(number, one.earlier):
            return False
        one.undo()
        return self.match.undo(number)

    def redo(self):
        number, one = self._round()
        if not one or not self._can_go_to(number, one.later):
            return False
        one.redo()
        return self.match.redo(number)

    def undo_then_redo(self):
        number, one = self._round()
        if not one or not self._can_go_to(number, one.earlier):
            return False
        before = self.match.round(number)
        self.match.undo(number)
        self.match.redo(number)
        after = self.match.round(number)
        assert (after.rulings, after.scores) == (before.rulings, before.scores)
        assert after.record == before.record
        return None

    def cancel(self):
        if not self.rounds:
            return False
        self.has_cancelled = True
        self.night.cancel_round(self.match.id, len(self.rounds))
        return self.cancelled.append(self.rounds.pop())

    def restore(self):
        if not self.cancelled or (self.rounds and not self.rounds[-1].sheet.is_stopped):
            return False
        self.rounds.append(self.cancelled.pop())
        return self.match.restore_round()

    def restart(self):
        if not self.match.id:
            return False
        self.night = GameNight(Match.stored(self.match.log, self.match.id), self.teacher)
        return None

    def check(self):
        """Every number agrees with the model, so no action changed one that it was not about."""
        sides, expected = self._sides(), points(self.rounds)
        assert sum(side.total for side, *_ in sides) == sum(expected.values())
        assert sorted(p for _, own, left in sides for p in (*own, *left)) == sorted(expected)
        for side, players, leavers in sides:
            assert side.total == sum(expected[person] for person in players | leavers)
        for one, outcome in zip(self.rounds, self.match.rounds, strict=True):
            assert outcome.scored == one.is_whole
            for person in one.teams:
                name = self.names[person]
                assert outcome.foundation_cards[name] == one.played(person)
                assert outcome.record.left.get(name) == one.sheet.left.get(person)
                assert outcome.points.get(name, 0) == one.points(person)


WEIGHTS = {
    "rename": 2, "join": 2, "leave": 3, "change_teams": 1, "deal_teams": 2, "start": 12, "play": 14,
    "call": 8, "false_call": 1, "change_caller": 2, "count": 8, "correct": 3, "answer": 6,
    "undo": 3, "redo": 8, "undo_then_redo": 2, "cancel": 1, "restore": 3, "restart": 1,
}  # fmt: skip


def test_the_totals_always_agree():
    teacher, done = DeckTeacher(None), Counter()
    for seed in range(40):
        evening = Evening(seed, teacher)
        weights = WEIGHTS | {"cancel": 3 * (seed % 2)}
        for action in evening.rng.choices(list(weights), list(weights.values()), k=300):
            if getattr(evening, action)() is not False:
                done[action] += 1
                evening.check()
    assert done.total() > 4000
    assert min(done[action] for action in WEIGHTS) > 30
