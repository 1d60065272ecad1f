"""The referee starts again in the middle of a round."""

from dataclasses import replace

import pytest

from referee.inference.observations import MS
from referee.inference.table_cards import FreshStart, TableCards
from referee.service.file_scoring import RoundOptions
from referee.service.game import Game
from referee.service.round_watcher import RoundWatcher
from tests import planted_faults as demo
from tests.scripted_observations import SEATS, Script, words

STOPPED_MS, STARTED_MS = 5000, 15_000


def restarted(script):
    match, every = RoundOptions(SEATS).match(), script.snapshots()
    first, *rest = (seen for seen in every if seen.time_ns >= STARTED_MS * MS)
    for part in (
        [seen for seen in every if seen.time_ns < STOPPED_MS * MS],
        [replace(first, begins=True), *rest],
    ):
        watcher = RoundWatcher(match)
        for seen in part:
            watcher.see(seen)
        watcher.finish()
    return words(match.round(1).rulings)


@pytest.mark.parametrize("misplay", ["8H", "2H", "KS"])
@pytest.mark.parametrize("lifted", [18_000, float("inf")])
def test_no_play_is_invented_and_the_pile_goes_on(misplay, lifted):
    script = Script("4H")
    script.play("Ada", "5H", 1000)
    script.play("Ben", misplay, 3000, lifted=lifted)
    script.play("Cy", "6H", 21_000)
    script.play("Ada", "7H", 23_000)
    assert restarted(script) == [
        "Ada 5H stands",
        f"Ben {misplay} illegal",
        "Cy 6H stands",
        "Ada 7H stands",
    ]


def test_players_own_piles_are_not_taken_for_foundations_that_the_gap_hid():
    match, cards = RoundOptions(demo.SEATS).match(), TableCards()
    before = [seen for seen in demo.as_filmed() if seen.time_ns < 25_000 * MS]
    for seen in before:
        cards.see(seen)
    after = map(FreshStart(cards.lying_at(25_000 * MS)), demo.as_filmed()[len(before) :])
    for part in ([seen for seen in before if seen.time_ns < 18_000 * MS], after):
        game = Game.of_one_round(match)
        for seen in part:
            game.see(seen)
        game.finish()
    stood = [play["card"] for play in demo.TRUTH["plays"] if play["ruling"] == "stands"]
    assert sorted(str(r.landing.card) for r in match.round(1).rulings if r.stands) == sorted(stood)
