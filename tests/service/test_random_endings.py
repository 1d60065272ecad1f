"""Random evenings of short matches. Whatever phones and set-up do, a match that is won stays so."""

import itertools
import random
from collections import Counter
from contextlib import ExitStack

from scripts.harness import phone
from tests.web.sheet_helpers import table

ENDINGS = [{"rounds": 1}, {"rounds": 2}, {"ending": "target", "target": 20}, {"rounds": 9}]


class Ending:
    """All goes through the routes. One that is refused has simply changed nothing."""

    def __init__(self, host, phones):
        self.host, self.phones, self.rng = host, phones, random.Random(1)
        self.numbers, self.won = itertools.count(1), {}

    def _phone(self, command, **body):
        self._from(self.rng.choice(self.phones), command, **body)

    def _from(self, sender, command, **body):
        assert sender.post(f"api/{command}", json=body).status_code in (204, 409)

    def _seats(self, change):
        seats = self.host.state["setup"]["seats"]
        change(seats, self.rng.randrange(len(seats)))
        self._from(self.host, "seats", seats=seats)

    def _number(self):
        return self.rng.randint(1, self.host.state["round"]["number"])

    def play_to_a_win(self):
        """The phones are handed to whoever is seated."""
        while not (state := self.host.state)["match"] or not state["match"]["is_over"]:
            if state["phase"] != "playing":
                self.host.tell("start")
            now = self.host.state["round"]
            path, players = f"matches/{now['match']}/rounds/{now['number']}", now["players"]
            self.host.tell("call", player=None)
            for what, most in (("played", 30), ("left", 3)):
                counts = {player: self.rng.randint(1, most) for player in players}
                self.host.tell(f"{path}/count", what=what, counts=counts)
            if self.rng.random() < 0.3:
                self.host.tell(f"matches/{now['match']}/end")
        for own, seat in zip(self.phones, state["setup"]["seats"], strict=False):
            self._from(own, "join", player=seat["name"])
        self.won[state["match"]["match"]] = self._result(state["match"]["match"])

    def _result(self, match):
        return self.host.get(f"api/matches/{match}/export?kind=json").json()

    def count(self):
        what, count = self.rng.choice(["left", "played", "kings"]), self.rng.randint(0, 4)
        self._phone("count", round=self._number(), correcting=True, **{what: count})

    def go_out(self):
        self._phone("went-out", round=self._number())

    def call(self):
        self._phone("call")

    def name_self(self):
        self._phone("name", name=f"Zoë {next(self.numbers)}")

    def start(self):
        self._phone("start")

    def all_ready(self):
        for own in self.phones:
            self._from(own, "ready", ready=True)

    def type_a_name(self):
        self._seats(lambda seats, n: seats[n].update(name=f"Ada {next(self.numbers)}"))

    def regroup(self):
        teams = [f"Team {self.rng.randrange(4)}" for _ in "AB"]
        self._seats(lambda seats, _: [seat.update(team=self.rng.choice(teams)) for seat in seats])

    def change_rules(self):
        self._from(self.host, "rules", settings=self.rng.choice(ENDINGS))

    def start_by_mistake(self):
        self.host.tell("start")
        now = self.host.state["round"]
        self.host.tell(f"matches/{now['match']}/rounds/{now['number']}/cancel")

    def check(self):
        """The one before too, since its phones and set-up have only just moved on."""
        for match in list(self.won)[-2:]:
            assert self._result(match) == self.won[match]


WEIGHTS = {
    "count": 4, "go_out": 1, "call": 1, "name_self": 1, "start": 1, "all_ready": 1,
    "type_a_name": 1, "regroup": 2, "change_rules": 2, "start_by_mistake": 2,
}  # fmt: skip


def test_no_phone_and_no_set_up_changes_a_match_that_is_won():
    with table(rounds=1) as host, ExitStack() as phones:
        host.tell("phones", on=True)
        ending = Ending(host, [phones.enter_context(phone(host.link("players"))) for _ in "ABC"])
        actions = ending.rng.choices(list(WEIGHTS), list(WEIGHTS.values()), k=150)
        for action in actions:
            if (match := host.state["match"]) is None or match["match"] not in ending.won:
                ending.play_to_a_win()
            getattr(ending, action)()
            ending.check()
    assert len(ending.won) > 8
    assert min(Counter(actions)[action] for action in WEIGHTS) > 3
