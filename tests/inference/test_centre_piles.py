"""A pile whose first two cards were never in view, and whose third lies there."""

from types import SimpleNamespace

from referee.game.cards import Card
from referee.game.events import PileRole, Window
from referee.inference.centre_piles import CentrePiles
from referee.inference.observations import Snapshot
from referee.inference.pile_rules import Role
from referee.inference.piles import Pile
from referee.inference.play_estimates import Foundation, PlayEstimate

LAST, LYING = Snapshot(0, (1280, 720)), SimpleNamespace(rests=[object()], touch=None)


def fair(name, seen=None):
    return PlayEstimate(name, Card.parse(name), Role.FAIR, Window(0, 1), 0, seen)


def judged(role):
    pile, reported = Pile(0, 0, role=role), set()
    run = Foundation(estimates=[fair("AH"), fair("2H"), fair("3H", LYING)])
    return pile, run, reported, CentrePiles({pile: [run]}, reported)


def test_it_is_passed_over_unless_the_map_calls_it_a_foundation():
    pile, _, _, centre = judged(None)
    assert not centre.has(pile, 0, LAST, is_final=True)


def test_it_is_asked_about_in_the_end_until_its_own_cards_prove_it():
    pile, run, reported, centre = judged(PileRole.FOUNDATION)
    assert not centre.has(pile, 0, LAST, is_final=False)
    for is_final in (True, False):
        assert centre.has(pile, 0, LAST, is_final)
        assert centre.may_be_own(pile, 0, LAST)
        reported.add((pile, 0))
    run.estimates[0] = fair("AH", LYING)
    assert centre.has(pile, 0, LAST, is_final=False)
    assert not centre.may_be_own(pile, 0, LAST)
