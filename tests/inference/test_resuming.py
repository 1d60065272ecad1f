"""Piles that are picked up again: after a gap, after old cards, and after a mistake of the map."""

import json
import random
from dataclasses import replace
from pathlib import Path

import pytest

from datasets.evaluation.metrics import count_results, paired
from referee.game.events import PileRole
from referee.game.seats import Seat
from referee.inference.observations import MS
from referee.inference.plane import Plane
from referee.inference.table_map import TableMap
from referee.service.file_scoring import RoundOptions
from referee.service.round_watcher import RoundWatcher
from referee.store.round_json import round_json
from referee.tracking import stream
from tests.scripted_observations import MIDDLE, SEATS, Script, words

SAVED = Path(__file__).parents[1] / "data" / "streams" / "2001.observations"
TRUTH = json.loads(SAVED.with_suffix(".json").read_text("utf-8"))
OPTIONS = RoundOptions([Seat(name, (hour,)) for name, hour in TRUTH["seats"].items()])


@pytest.fixture(scope="module")
def snapshots():
    return list(stream.load(SAVED))


def resumed(snapshots, from_ns):
    """What a tracker gives that starts then. It finds each free card where it last lay."""
    first, *rest = (seen for seen in snapshots if seen.time_ns >= from_ns)
    lying = []
    for seen in (seen for seen in snapshots if seen.time_ns < from_ns):
        for card in (card for card in seen.readings if card.alone and card.odds):
            lying = [*(other for other in lying if card.lengths_to(other.at) > 0.55), card]
    covered = [point.at for point in (*first.hands, *first.cards)]
    lying = [card for card in lying if all(card.lengths_to(at) > 0.7 for at in covered)]

    def with_those(seen):
        found = (replace(card, time_ns=seen.time_ns, was_there=True) for card in lying)
        return replace(seen, readings=(*seen.readings, *found))

    return [replace(with_those(first), begins=True), with_those(rest[0]), *rest[1:]]


@pytest.mark.parametrize("seed", range(8))
def test_a_gap_invents_no_play_and_loses_no_pile(snapshots, seed):
    rng, match = random.Random(seed), OPTIONS.match()
    stopped_s = (seed + rng.random()) * (TRUTH["seconds"] - 4) / 8 + 1
    started_s = stopped_s + rng.uniform(0.6, 2)
    before = [seen for seen in snapshots if seen.time_ns < stopped_s * 1e9]
    for part in (before, resumed(snapshots, started_s * 1e9)):
        watcher = RoundWatcher(match)
        for seen in part:
            watcher.see(seen)
        watcher.finish()
    plays = round_json(match.round(1))["plays"]
    assert count_results(TRUTH, plays)["sure and wrong"] == 0
    scoring = [play for play in plays if play["ruling"] in ("stands", "too_close")]
    stood = [play for play in TRUTH["plays"] if play["ruling"] == "stands"]
    assert sorted(play["card"] for play in scoring) == sorted(play["card"] for play in stood)
    later = [(real, play) for real, play in paired(TRUTH, plays) if real in stood]
    assert all(play for real, play in later if real["time"] > started_s + 1)


def test_a_place_that_held_an_old_pile_at_the_start_is_played_on_once_it_is_swept():
    table = Script(top=None, zoned=False)
    table.lying("9C", lifted=1500)
    table.play("Ada", "AH", 4000)
    table.play("Ben", "2H", 6000)
    seen = table.snapshots()
    seen[75] = replace(seen[75], bare=(MIDDLE,))
    watcher = RoundWatcher(RoundOptions([Seat("Ada", (6,)), Seat("Ben", (12,))]).match())
    for one in (one for one in seen if not 1500 * MS < one.time_ns < 1900 * MS):
        watcher.see(one)
    watcher.finish()
    assert watcher.match.round(1).foundation_cards == {"Ada": 1, "Ben": 1}


class MapOfOwnCards(TableMap):
    def role_at(self, _):
        return PileRole.WASTE


def test_a_foundation_that_the_map_mistakes_for_a_long_while_gets_its_plays_back():
    table = Script(top=None, zoned=False)
    table.play("Ada", "AH", 1000)
    table.play("Ben", "2H", 3000)
    watcher, snapshots = RoundWatcher(RoundOptions(SEATS).match()), table.snapshots(32_000)

    def credited(from_s, to_s, drawn):
        for seen in snapshots[from_s * table.fps : to_s * table.fps]:
            watcher.see(replace(seen, table=drawn))
        return words(watcher.match.round(1).rulings)

    right = TableMap(Plane(0, 0, 0.01, 0.01j), foundations=(MIDDLE / 100,))
    assert credited(0, 8, right) == ["Ada AH stands", "Ben 2H stands"]
    assert credited(8, 30, MapOfOwnCards()) == []
    assert credited(30, 32, right) == ["Ada AH stands", "Ben 2H stands"]
