"""Where rounds begin and end, from what lies on the table."""

import pytest

from referee.game.events import Sign
from referee.inference.observations import MS, Reading, Snapshot
from referee.inference.rounds import RoundFinder

STEP_S = 0.25


def watched(script, seconds):
    """Each line is a time, a place in card lengths, and the card that it then shows. None is a bare
    table, and a line with no place is a shout."""
    finder, found = RoundFinder(), {}
    for step in range(int(seconds / STEP_S)):
        now = [line for line in script if line[0] == step * STEP_S]
        time_ns, cards = round(step * STEP_S * 1e9), [line[1:] for line in now if line[1:]]
        readings = [
            Reading(time_ns, 100 * at, 0, 100, ((name, 0.99),), alone=True)
            for at, name in cards
            if name
        ]
        bare = tuple(100 * at for at, name in cards if not name)
        shouts = tuple(time_ns for line in now if not line[1:])
        finder.see(
            Snapshot(time_ns, (1280, 720), 100, readings=(*readings,), bare=bare, shouts_ns=shouts)
        )
        found[step * STEP_S] = finder.round
    return finder, found


def endings(finder):
    calls = [found.call() for found in finder.finish()]
    return [call and (call.sign, call.at_ns / 1e9) for call in calls]


PLAY = [(5, 2, "AS"), (6, 4, "AH"), (7, 2, "2S"), (8, 6, "AD"), (10, 4, "2H"), (12, 2, "3S")]
SWEEP = [(25, 2, None), (26, 4, None), (27, 6, None)]


def later(script, by_s):
    return [(time_s + by_s, *rest) for time_s, *rest in script]


def test_the_first_ace_opens_a_round_from_a_little_before_it():
    _, found = watched(PLAY[:1], 8)
    assert found[4.75] is None
    assert (found[7].began_ns, found[7].is_sure) == (2000 * MS, False)


def test_rounds_with_no_call_end_after_their_last_card_once_the_piles_have_gone():
    finder, found = watched([*PLAY, *SWEEP, *later(PLAY + SWEEP, 30)], 60)
    assert found[26.5].call() is None
    assert endings(finder) == [(Sign.CLEARED, 14), (Sign.CLEARED, 44)]
    assert [one.began_ns for one in finder.finish()] == [2000 * MS, 32_000 * MS]


def test_a_shout_ends_a_round_only_once_play_has_stopped():
    finder, found = watched([*PLAY, (7.5,), (13,)], 20)
    assert next(time_s for time_s, one in found.items() if one and one.call()) == 16
    assert endings(finder) == [(Sign.HEARD, 13)]


def test_a_shout_in_a_lull_is_taken_back_when_play_goes_on():
    finder, found = watched([*PLAY, (13,), (20, 4, "3H"), (21, 2, "4S"), *SWEEP], 30)
    assert found[19].call().sign is Sign.HEARD
    assert found[21].call() is None
    assert endings(finder) == [(Sign.CLEARED, 23)]


def test_neither_a_late_card_nor_one_that_is_shown_afterwards_undoes_the_call():
    finder, _ = watched([*PLAY, (13,), (13.5, 6, "2D"), (22, 4, "3H"), *SWEEP], 30)
    assert endings(finder) == [(Sign.HEARD, 13)]


def test_cards_between_two_shouts_are_in_doubt():
    (found,) = watched([*PLAY, (11.5,), (13,)], 20)[0].finish()
    call = found.call()
    assert call.proposed
    assert call.at_ns < 12_000 * MS < call.pressed_ns


@pytest.mark.parametrize("ace", range(4))
def test_an_ace_among_dealt_cards_opens_no_round(ace):
    names = ["9C", "KD", "6H"]
    names.insert(ace, "AS")
    finder, found = watched([(2 + n / 2, 2 + 0.8 * n, name) for n, name in enumerate(names)], 12)
    assert not any(found.values())
    assert finder.finish() == []


def test_leftovers_and_sorting_by_backs_are_part_of_no_round():
    leftovers = [(17, 2 + 5j, "AC"), (17.5, 2.8 + 5j, "7D"), (24, 2 + 5j, None)]
    sorting = [(30 + n, 3 * (n % 3) + 2j, "back") for n in range(9)]
    finder, _ = watched([*PLAY, *leftovers, *SWEEP, *sorting], 45)
    assert endings(finder) == [(Sign.CLEARED, 14)]


@pytest.mark.parametrize(("others", "ends_s"), [([], (19, 19)), ([(18, 9 + 6j, "7D")], (14, 19))])
def test_with_no_call_a_last_ace_that_comes_with_leftovers_is_asked_about(others, ends_s):
    ace = [(17, 4 + 3j, "AC"), (27.5, 4 + 3j, None)]
    (found,) = watched([*PLAY, *ace, *others, *SWEEP], 32)[0].finish()
    call = found.call()
    assert (call.at_ns / 1e9, call.pressed_ns / 1e9, call.proposed) == (*ends_s, bool(others))


def test_piles_that_are_pushed_or_hidden_for_a_while_are_the_same_round():
    pushed = [(14, 2, None), (14.25, 2 + 1j, "3S"), (15, 2 + 1j, "4S")]
    hidden = [(17, at, None) for at in (2 + 1j, 4, 6)] + [(21, 2 + 1j, "4S"), (21, 4, "2H")]
    finder, found = watched([*PLAY, *pushed, *hidden, (23, 4, "3H")], 30)
    assert found[20].call().sign is Sign.CLEARED
    assert endings(finder) == [None]


def test_a_finished_pile_that_is_turned_over_is_no_clearing():
    names = ["A", *map(str, range(2, 11)), "J", "Q", "K"]
    run = [(5 + n, 2, f"{name}S") for n, name in enumerate(names)]
    _, found = watched([*run, (6, 4, "AH"), (19, 2, "back")], 25)
    assert found[24].clearing_ns is None


def test_what_the_table_has_overruled_is_not_found_again():
    finder, _ = watched([*PLAY, (13,)], 20)
    finder.go_on()
    assert endings(finder) == [None]
