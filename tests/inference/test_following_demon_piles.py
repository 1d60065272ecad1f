"""Counting a Demon pile by the faces that top it. In doubt, there is no number."""

from itertools import pairwise

import pytest

from referee.game.events import Sign
from referee.inference.observations import BACK, MS
from tests.scripted_table import ADA, BEN, Table, own

DEMON, WASTE = own(ADA, 0), own(ADA, 0, behind=1.3)


def playing(names, first_s=3, table=None):
    """Ada's Demon pile has these under its 9S. All but the last go to one foundation."""
    table = table or Table()
    table.move(first_s, "9S", DEMON, own(ADA, 3, 0.25), ADA, leaves=names[0])
    for turn, (name, under) in enumerate(pairwise(names), 1):
        table.move(first_s + 2 * turn, name, DEMON, 0, leaves=under)
    return table


def test_a_pile_that_nobody_has_played_from_is_whole():
    table = Table()
    table.watch(2)
    assert table.played(ADA) == []


def test_each_face_that_leaves_is_counted_once_and_the_waste_is_not_counted():
    table = playing(["AH", "2H", "QC"])
    for turn, name in enumerate(["4D", "7C", "10S", "4D"]):
        table.show(2 + 2 * turn, WASTE, name, ADA)
    table.show(9, DEMON, "QC", ADA)
    table.watch(11)
    assert (table.played(ADA), table.played(BEN)) == (["9S", "AH", "2H"], [])


@pytest.mark.parametrize("under", [BACK, None, "6D"])
def test_a_card_that_is_beaten_and_put_back_is_still_in_the_pile(under):
    table = playing(["AH", "2H"])
    table.move(8, "2H", DEMON, 0, leaves=under)
    table.show(9.5, DEMON, "2H", ADA)
    table.watch(11)
    assert table.played(ADA) == ["9S", "AH"]


def test_a_card_has_gone_before_the_next_is_turned_up():
    table = playing(["AH", BACK])
    table.watch(7)
    assert table.played(ADA) == ["9S", "AH"]


def test_a_waste_card_that_is_carried_over_the_pile_is_not_one_of_it():
    table = playing(["AH", "QC"])
    table.show(7, WASTE, "2H", ADA)
    table.show(8, DEMON, "2H", ADA, held=True)
    table.show(8.5, 0, "2H")
    table.watch(10)
    assert table.played(ADA) == ["9S", "AH"]


@pytest.mark.parametrize(("looks", "played"), [(1, ["9S", "AH", "2H"]), (0, None)])
def test_a_card_from_nowhere_counts_if_it_was_glimpsed_and_otherwise_loses_the_pile(looks, played):
    table = playing(["AH", BACK])
    table.show(6.2, DEMON, "2H", ADA, looks)
    table.show(6.8, 0, "2H")
    table.show(7.6, DEMON, "QC", ADA)
    table.watch(9)
    assert table.played(ADA) == played


def test_a_glimpsed_card_counts_though_another_player_has_just_played_the_same():
    table = playing(["AH", BACK])
    table.show(3, 1.5, "AH")
    table.show(4, own(BEN, 0, behind=1.3), "2H", BEN)
    table.show(5, 1.5, "2H")
    table.show(6.2, DEMON, "2H", ADA, looks=1)
    table.show(6.8, 0, "2H")
    table.show(7.6, DEMON, "QC", ADA)
    table.watch(9)
    assert table.played(ADA) == ["9S", "AH", "2H"]


def test_a_pile_that_is_dealt_face_up_is_whole():
    table = Table(players=(BEN,))
    for turn, name in enumerate(["2C", "KH", "6S"]):
        table.show(0.5 + 0.5 * turn, DEMON, name, ADA)
    table.deal(ADA, 2)
    playing(["AH", "QC"], 6, table).watch(10)
    assert table.played(ADA) == ["9S", "AH"]


def test_a_round_that_was_under_way_when_the_camera_began_has_no_numbers():
    table = playing(["AH", "QC"])
    table.show(0, 1.5, "4C")
    table.watch(8)
    assert (table.played(ADA), table.played(BEN)) == (None, None)


def test_a_work_pile_is_not_taken_for_a_demon_pile_that_is_out_of_view():
    table = Table(players=(BEN,))
    for along, name in enumerate(["AH", "8C", "JH", "5D"], 1):
        table.show(0, own(ADA, along), name, ADA)
    for turn, (name, after) in enumerate([("AH", "2H"), ("2H", "3H"), ("3H", "KS")]):
        table.move(3 + 3 * turn, name, own(ADA, 1), 0)
        table.show(4.5 + 3 * turn, own(ADA, 1), after, ADA)
    table.watch(13)
    assert table.layout(ADA) is not None
    assert table.played(ADA) is None


def test_a_round_ends_with_the_last_card_of_a_pile():
    table = playing(["AH", "2H", "3H", None])
    assert table.watch(11, demon_cards=4).round.call() is None
    call = table.watch(13, demon_cards=4).round.call()
    assert (call.sign, call.at_ns) == (Sign.EMPTIED, 9000 * MS)


def test_a_round_goes_on_while_cards_are_played_after_a_pile_is_empty():
    table = playing(["AH", "2H", "3H", None])
    table.show(11.5, 0, "4H")
    assert table.watch(16, demon_cards=4).round.call() is None


def test_a_back_that_cannot_be_seen_is_not_an_empty_pile():
    table = playing(["AH", None])
    table.show(6.5, DEMON, "2H", ADA)
    table.move(8, "2H", DEMON, 0)
    assert table.watch(14, demon_cards=4).round.call() is None


def test_the_next_deal_is_counted_from_the_start():
    table = playing(["AH", "2H", "QC"])
    for at in [0, *(own(player, along) for player in (ADA, BEN) for along in range(5))]:
        table.show(12, at, None)
    table.deal(ADA, 20)
    playing(["AD", "KH"], 25, table)
    assert len(table.watch(30).past) == 1
    assert table.played(ADA) == ["9S", "AD"]


def test_the_first_card_counts_though_the_row_was_not_found_until_after_it():
    table = Table(players=(BEN,))
    table.show(0, DEMON, "AD", ADA)
    table.show(4.5, DEMON, "AD", ADA, looks=1)
    table.show(4.8, DEMON, "QC", ADA)
    table.show(5, 0, "AD")
    for along, name in enumerate(["KD", "8C", "JH", "5D"], 1):
        table.show(7, own(ADA, along), name, ADA)
    table.watch(9)
    assert table.played(ADA) == ["AD"]


def test_a_card_from_nowhere_is_not_from_a_pile_that_lay_in_view():
    table = playing(["AH", BACK])
    table.show(8, 0, "2H")
    table.watch(10)
    assert table.played(ADA) == ["9S", "AH"]


@pytest.mark.parametrize(("after", "played"), [("QC", None), ("JS", ["9S", "AH"])])
def test_a_face_that_will_not_read_loses_the_pile_unless_it_is_then_read(after, played):
    table = playing(["AH", BACK])
    table.show(6.5, DEMON, "JS?", ADA, looks=5)
    table.show(8, DEMON, after, ADA)
    table.watch(10)
    assert table.played(ADA) == played


def test_a_pile_that_is_bare_too_soon_has_no_number():
    table = playing(["AH", "2H", None])
    assert table.watch(12).round.call() is None
    assert table.played(ADA) is None


def test_own_piles_that_are_swept_up_do_not_turn_into_foundations():
    table = Table()
    for turn, name in enumerate(["AD", "2D", "KS", "7C"]):
        table.show(2 + turn, WASTE, name, ADA)
    table.show(10, 0, "AS")
    table.show(11, 0, "2S")
    for at in [WASTE, *(own(ADA, along) for along in range(5))]:
        table.show(14, at, None)
    found = table.watch(18).round
    assert (found.began_ns, found.clearing_ns) == (7000 * MS, None)


def test_a_card_that_has_left_and_is_carried_past_again_has_not_been_put_back():
    table = playing(["AH", "2H"])
    table.move(8, "2H", DEMON, 0, leaves="QC")
    table.show(7.8, DEMON, "AH", ADA, held=True)
    table.watch(10)
    assert table.played(ADA) == ["9S", "AH", "2H"]
