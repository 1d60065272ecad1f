"""Scripted rounds with numbered cards, whose 6 and 9 may look the same."""

from dataclasses import replace

import pytest

from referee.game.events import RoundStarted, Window
from referee.game.outcome import Outcome
from referee.game.rules import PRESETS, SECOND_NS
from referee.inference.gaps import GapReconciler
from referee.inference.rounds import RoundFinder
from tests.game_events import SEATS, centre, lands
from tests.inference.test_gaps import lying
from tests.scripted_observations import Script

LIGRETTO = PRESETS["ligretto"]
OPEN = {"name": "6R", "nine": 0.5}


def pile(top, *cards, rules=LIGRETTO):
    table = Script(top, rules=rules)
    for turn, card in enumerate(cards, 1):
        style = card if isinstance(card, dict) else {"name": card}
        table.play(("Ada", "Ben")[turn % 2], ms=2000 * turn, **style)
    return table


def test_the_rules_choose_between_an_unmarked_6_and_9():
    said = pile("5R", OPEN, "7R", "8R", OPEN, "10R").said()
    assert [line[4:] for line in said] == [f"{n}R stands" for n in range(6, 11)]


def test_landings_leave_it_open_unless_it_is_marked():
    assert pile("5R", OPEN).landed() == ["Ben 6R?"]
    assert pile("5R", OPEN | {"nine": 1}).landed() == ["Ben 9R"]


def test_a_marked_9_on_a_5_is_never_surely_a_6():
    assert "Ben 6R stands" not in pile("5R", OPEN | {"nine": 1}).said()


def test_a_6_that_the_reader_takes_for_a_9_is_never_a_sure_foul():
    rulings = pile("5R", OPEN | {"nine": 1}, "7R").rulings()
    assert [(str(r.landing.card), r.stands) for r in rulings] == [("6R", True), ("7R", True)]


@pytest.mark.parametrize("after", ["7R", "10R"])
def test_the_next_card_tells_which_was_found_on_the_table(after):
    (table := pile(None, after)).lying(**OPEN)
    table.cards.reverse()
    assert table.said() == [f"Ben {after} stands"]


def test_a_1_starts_a_new_pile_on_a_finished_one():
    assert pile("10R", "1G", "2G").said() == ["Ben 1G stands", "Ada 2G stands"]


def test_a_deck_may_be_built_downwards():
    rules = replace(LIGRETTO, first_rank=10, last_rank=1)
    said = pile(None, "10R", OPEN, "8R", rules=rules).said()
    assert said == ["Ben 10R stands", "Ada 9R stands", "Ben 8R stands"]


def test_a_round_is_found_from_its_first_1_and_followed_through_the_9():
    finder = RoundFinder()
    for seen in pile(None, "1R", "2R", "3R", "4R", "5R", OPEN, "7R", "8R", OPEN).snapshots():
        finder.see(seen)
    assert len(finder.finish()) == 1
    assert [str(spot.stands) for spot in finder.cards.spots] == ["9R"]


def test_a_pile_that_is_carried_off_in_a_gap_was_built_to_10():
    events = [
        RoundStarted(SEATS, LIGRETTO),
        centre("7R"),
        replace(lands("8R", "Ada", 500), at=(200, 200)),
        replace(lands("1B", "Ben", 900, pile=2), at=(600, 200)),
    ]
    gap = Window(SECOND_NS, 9 * SECOND_NS)
    reconciler = GapReconciler(Outcome.of(events), gap, [])
    events += reconciler.join([], [lying("1B", (600, 200))], 15 * SECOND_NS)
    assert [str(r.landing.card) for r in Outcome.of(events).rulings if not r.sure] == ["9R", "10R"]
