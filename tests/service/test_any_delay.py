"""Random evenings, each played twice: once with no delay, and once with random delays and kills.
The same people say the same things at the same times, and the scores must agree."""

import json
import math
import random
from collections import Counter, deque

import pytest

from referee.errors import RefereeError
from referee.game import actions, play_actions
from referee.game.found_seats import hours_apart
from referee.game.rules import Rules
from referee.inference.observations import MS
from referee.service import commands
from referee.service.game import Game
from referee.service.match import Match
from referee.service.startup import last_match
from referee.store.event_log import EventLog
from referee.store.setup import Automatic
from referee.tracking import stream
from scripts.harness import ROOT
from tests.scripted_evening import ScriptedEvening, ScriptedObserver
from tests.scripted_observations import HOURS, SEATS

STEP_MS, IDLE_STEP_MS = 50, 250
CARDS = ["AS", "AH", "2S", "2H", "3S"]


class Referee:
    """The loop round a `Game`, with the threads and the files left out. Frames are their times."""

    def __init__(self, evening):
        self.evening, self.log, self.filmed, self.waiting = evening, EventLog(), [], deque()
        self.game, self.view, self.now_ns = Game(Match(self.log)), None, 0
        self.rewatch_ns = 0
        self.tell(commands.SeatPlayers(SEATS))
        automatic = Automatic(seats=False, counts=False)
        self.tell(commands.ChangeSetup(rules=Rules(rounds=2), automatic=automatic))

    def film(self, ms):
        self.now_ns = ms * MS
        self.filmed.append(self.now_ns)
        self.waiting.append(self.now_ns)

    def watch(self, frames=math.inf):
        while self.waiting and (frames := frames - 1) >= 0:
            view = self.game.view_at(time_ns := self.waiting.popleft())
            self.rewatch_ns = self.game.rounds.rewatch_ns
            if view != self.view:
                self.view, self.observer = view, ScriptedObserver(self.evening)
            if view:
                self.game.see(self.observer.at(time_ns))
        if not self.waiting:
            self.game.advance(math.inf)

    def kill(self):
        """And start again. Only the log and the frames are left."""
        self.game, self.view = Game(last_match(self.log)), None
        from_ns = self.game.rounds.rewatch_ns if self.game.rounds.round else self.rewatch_ns
        self.waiting = deque(ns for ns in self.filmed if ns >= from_ns)

    def tell(self, command):
        if self.waiting or self.game.waiting:
            self.game.queue(command, self.now_ns)
        else:
            self.game.do(command)

    def say(self, action):
        match = self.game.shown.match
        self.tell(self.game.statement(match.id, len(match.rounds), action))

    def rounds(self):
        return [o for n in self.log.matches() for o in self.game.state.match_of(n).rounds]


def start(referee):
    referee.tell(commands.Start(referee.now_ns))


def cancel(referee):
    match = referee.game.shown.match
    if not match.is_in_play:
        raise RefereeError("The page offers no round to cancel.")
    referee.tell(commands.CancelRound(referee.game.address(match.id, len(match.rounds))))


def restore(referee):
    referee.tell(commands.RestoreRound(referee.game.shown.match.id))


def give_first_card_to(player, first_ms):
    def answer(outcome):
        plays = outcome.record.landings.values()
        if not (first := [a for a in plays if abs(a.window.by_ns / MS - first_ms) < 300]):
            raise RefereeError("The page does not show that card.")
        return play_actions.name_owner(outcome, first[0].play, player)

    return lambda referee: referee.say(answer)


def count(left):
    def counts(outcome):
        if outcome.scored:
            raise RefereeError("The page shows no sheet to fill in.")
        return actions.counts(outcome.record, {"left": left})

    return lambda referee: referee.say(counts)


def random_evening(rng):
    """What happens on the table, what people do and when, and the callers and counts they give."""
    evening, acts, sheets, ms = ScriptedEvening(), [], [], 5000
    for _ in range(3):
        plays = ", ".join(
            f"{rng.choice(list(HOURS))} {card}" for card in CARDS[: rng.randint(3, 5)]
        )
        one, caller = evening.play(ms, plays), rng.choice(list(HOURS))
        left = {player: rng.randint(1, 13) for player in HOURS if player != caller}
        call = lambda r, caller=caller: r.tell(commands.Call(caller, r.now_ns))  # noqa: E731
        acts += [(one.last_ms + 1200, call), (one.last_ms + 3500, count(left))]
        if rng.random() < 0.3 and not sheets:
            acts.append((ms - 2000, start))
        if rng.random() < 0.3:
            acts += [(ms + 2600, cancel), (one.last_ms + 700, restore)]
        if rng.random() < 0.3:
            acts.append((one.last_ms + 3000, give_first_card_to(rng.choice(list(HOURS)), ms)))
        if len(sheets) == 1 and rng.random() < 0.5:
            acts.append((one.last_ms + 4000, lambda r: r.tell(commands.NewMatch())))
        sheets.append((caller, left))
        one.cleared_ms = one.last_ms + 4500
        ms = one.cleared_ms + 5000
    return evening, sorted(acts, key=lambda act: act[0]), sheets


def played(evening, acts, rng=None, kills=0):
    """With no `rng`, the referee keeps up. Someone who is refused waits, and tries again."""
    referee, acts, ms, speed = Referee(evening), deque(acts), 0, math.inf
    end_ms = evening.rounds[-1].cleared_ms
    kills_ms = sorted((rng.uniform(0, end_ms) for _ in range(kills)), reverse=True)
    while ms < end_ms:
        referee.film(ms)
        if rng and rng.random() < 0.02:
            speed = rng.choice([0, 0, 1, 5])
        referee.watch(speed)
        while acts and acts[0][0] <= ms:
            try:
                (act := acts.popleft()[1])(referee)
            except RefereeError:
                assert rng, "a referee that keeps up refuses none of these"
                referee.watch()
                act(referee)
        while kills_ms and kills_ms[-1] <= ms:
            kills_ms.pop()
            referee.kill()
        is_busy = any(one.first_ms - 700 < ms < one.last_ms + 1000 for one in evening.rounds)
        ms += STEP_MS if is_busy else IDLE_STEP_MS
    referee.watch()
    assert [str(turn.refusal) for turn in referee.game.refused] == []
    return referee


def scores(referee):
    matches = [referee.game.state.match_of(number) for number in referee.log.matches()]
    return [([o.points for o in m.rounds], m.state.standings.winners) for m in matches if m.rounds]


@pytest.mark.parametrize("seed", range(4))
def test_delays_change_no_score_and_kills_only_raise_questions(seed):
    evening, acts, sheets = random_evening(rng := random.Random(seed))
    kept_up = played(evening, acts)
    assert len(kept_up.rounds()) == 3
    assert scores(played(evening, acts, rng)) == scores(kept_up)

    killed = played(evening, acts, rng, kills=3)
    assert [(o.record.caller, o.record.left) for o in killed.rounds()] == sheets
    assert scores(killed) == [
        ([o.points for o in m.rounds], m.state.standings.winners)
        for m in (Match.stored(killed.log, number) for number in killed.log.matches())
    ]
    for got, wanted in zip(killed.rounds(), kept_up.rounds(), strict=True):
        assert len(got.record.answers) == len(wanted.record.answers)
        ours, theirs = Counter(got.foundation_cards), Counter(wanted.foundation_cards)
        assert max((ours - theirs).total(), (theirs - ours).total()) <= len(got.questions)


def test_a_whole_table_is_seated_stopped_and_scored_from_its_saved_observations():
    """Nobody touches anything, but for New match, which waits behind the whole round."""
    truth = json.loads((ROOT / "tests" / "data" / "demo.json").read_text())
    game = Game(Match(EventLog()))
    game.queue(commands.NewMatch(), 10**12)
    for seen in stream.load(ROOT / "tests" / "data" / "whole-table.observations"):
        game.see(seen)
    game.advance(math.inf)
    (outcome,), seats = game.state.match_of(1).rounds, truth["seats"]
    played = Counter(play["player"] for play in truth["plays"] if play["ruling"] == "stands")
    assert len(outcome.record.players) == len(seats)
    for seat in outcome.record.start.seats:
        name = min(seats, key=lambda name: hours_apart(seats[name], seat.hours[0]))
        bonus = 10 * (name == truth["caller"])
        assert outcome.points[seat.name] == played[name] - 2 * truth["left"][name] + bonus
    assert not outcome.questions
    assert not game.state.match.rounds
