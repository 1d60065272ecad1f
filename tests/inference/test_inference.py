"""What is made of scripted observations: first what landed, and then the rules."""

from dataclasses import replace

import pytest

from referee.game.events import Doubt
from referee.inference.observations import MS, CameraPose
from referee.inference.visibility import Trouble
from referee.service.file_scoring import RoundOptions, referee_round
from referee.service.round_watcher import RoundWatcher
from tests.scripted_observations import MIDDLE, SEATS, Script, words

BESIDE = MIDDLE + 250


@pytest.fixture
def table():
    return Script()


@pytest.mark.parametrize("fps", [25, 30, 60])
def test_a_landing_in_view_is_timed_to_two_frames(fps):
    (table := Script(fps=fps)).play("Ada", "5H", 2000)
    (ruling,) = table.rulings()
    window, frame_ns = ruling.landing.window, 1000 * MS // fps
    assert window.width_ns <= 70 * MS
    assert window.after_ns - frame_ns <= 2000 * MS <= window.by_ns + frame_ns


def test_a_fair_card_is_ruled_on_within_three_frames_of_landing(table):
    table.play("Ada", "5H", 2000, stays=600)
    watcher = RoundWatcher(RoundOptions(SEATS).match())
    for seen in table.snapshots(until=2100):
        watcher.see(seen)
    assert words(watcher.match.round(1).rulings) == ["Ada 5H stands"]


def test_a_card_on_a_pile_has_landed_though_no_hand_was_seen(table):
    table.play("Ben", "5H", 2000, has_hand=False)
    assert table.said() == ["Ben 5H stands"]


def test_a_card_that_nothing_was_seen_to_bring_is_asked_about(table):
    table.play("Ben", "5H", 2000, has_hand=False, tracked=False)
    (ruling,) = table.rulings()
    assert (str(ruling.landing.card), ruling.stands, ruling.sure) == ("5H", True, False)


def test_a_card_that_was_hidden_in_its_hand_is_that_hands(table):
    table.play("Ben", "5H", 2000, tracked=False)
    assert [line.rstrip("?") for line in table.said()] == ["Ben 5H stands"]


def test_a_card_that_stays_though_its_arm_took_one_away_may_be_anyones(table):
    """The winner of the race was never seen, and lies just where the loser's card lay."""
    table.play("Ben", "5H", 1900, has_hand=False, tracked=False)
    table.play("Ada", "5H", 2000, lifted=2600)
    first, second = table.cards[-2:]
    second.at, second.angle = first.at, first.angle
    standing = [ruling for ruling in table.rulings() if ruling.stands]
    assert [(ruling.sure, "Ben" in ruling.landing.candidates) for ruling in standing] == [
        (False, True)
    ]


@pytest.mark.parametrize(("seen", "warnings"), [(False, {Trouble.MANY_UNCLEAR}), (True, set())])
def test_a_round_whose_plays_are_mostly_unseen_says_to_count_the_centre(table, seen, warnings):
    for number, name in enumerate(["5H", "6H", "7H", "8H", "9H", "10H", "JH"], 1):
        table.play("Ben", name, 2000 * number, has_hand=seen, tracked=seen)
    assert referee_round(table.snapshots(), RoundOptions(SEATS)).warnings == warnings


def test_cards_a_quarter_of_a_second_apart_are_both_seen(table):
    table.play("Ada", "5H", 2000, stays=60)
    table.play("Ben", "6H", 2250, stays=60)
    assert table.said() == ["Ada 5H stands", "Ben 6H stands"]


def test_landings_owe_nothing_to_the_rules(table):
    for turn, (player, card) in enumerate([("Ada", "7D"), ("Ben", "back"), ("Cy", "2C")], 1):
        table.play(player, card, 2000 * turn)
    assert table.landed() == ["Ada 7D", "Ben back", "Cy 2C"]


@pytest.mark.parametrize("card", ["5D", "6H", "3H", "9S"])
def test_the_rules_never_outvote_a_clear_reading(table, card):
    table.play("Ada", card, 2000)
    assert card in [str(ruling.landing.card) for ruling in table.rulings()]
    assert "Ada 5H stands" not in table.said()


def test_the_rules_choose_between_names_that_the_picture_leaves_open(table):
    table.play("Ada", "5H", 2000, odds=(("5D", 0.55), ("5H", 0.45)))
    table.play("Ben", "6H", 4000)
    assert table.said() == ["Ada 5H stands", "Ben 6H stands"]


def test_a_foul_needs_a_direct_reading(table):
    table.play("Ada", "9S", 2000, odds=(("9S", 0.6), ("9C", 0.3)), lifted=3500)
    assert not any(ruling.sure for ruling in table.rulings())


def test_a_misplay_that_goes_back_costs_no_other_play(table):
    table.play("Cy", "6H", 2000, lifted=3500)
    table.play("Ada", "5H", 5000)
    assert table.said() == ["Cy 6H illegal", "Ada 5H stands"]


def test_a_card_that_was_never_in_view_is_one_question_and_nobody_is_accused(table):
    table.play("Ada", "5H", 2000, has_hand=False, shows=False)
    table.hidden.append((1500, 3550))
    for turn, card in enumerate(["6H", "7H", "8H"]):
        table.play("Ben", card, 3900 + 1500 * turn)
    unseen, *others = table.rulings()
    assert (str(unseen.landing.card), unseen.doubts) == ("5H", (Doubt.UNSEEN,))
    assert words(others) == ["Ben 6H stands", "Ben 7H stands", "Ben 8H stands"]


@pytest.mark.parametrize("lifted", [2600, 4000])
def test_the_card_underneath_wins_its_race(table, lifted):
    table.play("Ada", "5H", 2000)
    table.play("Ben", "5H", 2150, lifted=lifted)
    assert table.said() == ["Ada 5H stands", "Ben 5H beaten"]


def test_cards_that_land_together_are_asked_about(table):
    table.play("Ada", "5H", 2000)
    table.play("Ben", "5H", 2010)
    assert table.rulings()
    assert not any(ruling.sure for ruling in table.rulings())


def test_a_card_that_is_only_held_over_a_pile_is_no_play(table):
    table.play("Ada", "9S", 2000, hovers=True, lifted=2250, stays=300)
    assert table.said() == table.landed() == []


def changed(snapshots, first, last, change):
    """With the cards of those milliseconds changed. None takes one out."""
    return [
        replace(seen, cards=tuple(filter(None, map(change, seen.cards))))
        if first <= seen.time_ns / MS < last
        else seen
        for seen in snapshots
    ]


def said(snapshots):
    return words(referee_round(snapshots, RoundOptions(SEATS)).match.round(1).rulings)


@pytest.mark.parametrize("ms", [1900, 2070])
def test_a_card_whose_track_breaks_at_the_pile_is_one_play(table, ms):
    table.play("Ada", "5H", 2000)
    broken = changed(table.snapshots(), ms, 9000, lambda card: replace(card, track=99))
    assert said(broken) == ["Ada 5H stands"]


def test_a_card_that_is_lost_from_sight_on_its_way_in_is_placed_on_its_pile(table):
    table.play("Ada", "5H", 2000, stays=30)
    table.play("Ben", "5H", 2150)
    lost = changed(table.snapshots(), 1850, 9000, lambda card: None if card.track == 2 else card)
    first, _ = referee_round(lost, RoundOptions(SEATS)).match.round(1).rulings
    assert first.landing.player == "Ada"
    assert abs(complex(*first.landing.at) - MIDDLE) < 10


def test_a_reading_of_the_card_underneath_is_not_the_new_cards(table):
    table.play("Ada", "5H", 2000, stays=400)
    under = table.cards[0].reading

    def misread(card):
        return replace(card, reading=under(round(card.time_ns / MS), False))

    assert said(changed(table.snapshots(), 1900, 2200, misread)) == ["Ada 5H stands"]


def test_a_pile_under_a_sleeve_of_the_tables_colour_has_not_gone(table):
    table.play("Ada", "5H", 2000)
    table.play("Ben", "6H", 5000)
    seen = table.snapshots()
    seen[105] = replace(seen[105], readings=(), bare=(table.cards[1].at,))
    assert said(seen) == ["Ada 5H stands", "Ben 6H stands"]


def test_a_misplay_that_went_back_is_not_taken_for_that_card_played_later(table):
    table.play("Cy", "6H", 2000, lifted=3000)
    table.play("Ada", "5H", 4000)
    table.play("Ben", "6H", 5000, tracked=False)
    assert [line.rstrip("?") for line in table.said()][1:] == ["Ada 5H stands", "Ben 6H stands"]


def test_a_long_round_tells_each_play_once():
    table, cards = Script(None), [f"{rank}H" for rank in ["A", *range(2, 11), "J", "Q", "K"]]
    for turn, card in enumerate(cards, 1):
        table.play(("Ada", "Ben")[turn % 2], card, 1500 * turn, tracked=turn % 3 > 0)
    assert [line.split()[1] for line in table.said()] == cards


def test_turning_a_pile_over_is_no_play():
    (table := Script("KH")).play("Ada", "back", 2000)
    assert table.said() == []


def test_an_arm_between_two_seats_is_asked_about_until_its_sleeve_is_known(table):
    table.play("Cy", "5H", 2000, hour=7)
    (asked,) = table.rulings()
    assert asked.doubts == (Doubt.PLAYER,)
    assert set(asked.landing.candidates) == {"Ada", "Cy"}
    for turn, rank in enumerate(["6", "7", "8", "9", "10", "J", "Q", "K"]):
        table.play(("Ada", "Cy")[turn % 2], f"{rank}H", 3500 + 1500 * turn)
    assert table.said()[0] == "Cy 5H stands"


def test_a_gap_keeps_what_was_learned_of_sleeves():
    before, after = Script("4H"), Script("QH")
    for turn, rank in enumerate(["5", "6", "7", "8", "9", "10", "J", "Q"]):
        before.play(("Ada", "Cy")[turn % 2], f"{rank}H", 2000 + 1500 * turn)
    after.play("Cy", "KH", 22_000, hour=7)
    later = [seen for seen in after.snapshots() if seen.time_ns > 20_000 * MS]
    stream = [*before.snapshots(), replace(later[0], begins=True), *later[1:]]
    assert (
        words(referee_round(stream, RoundOptions(SEATS)).match.round(1).rulings)[-1]
        == "Cy KH stands"
    )


def test_a_deck_has_one_of_each_card(table):
    table.lying("4H", BESIDE)
    table.play("Ada", "5H", 2000, at=BESIDE, hour=6.2)
    table.play("Cy", "5H", 4000, hour=7)
    assert table.said() == ["Ada 5H stands", "Cy 5H stands"]


@pytest.mark.parametrize(
    ("cards", "own_cards", "doubts"),
    [
        (["5H"], [], [()]),
        (["5H"], ["9C", "2D"], [(Doubt.OWN_PILE,)]),
        (["5H", "6H"], ["9C", "2D"], [(), ()]),
        (["3H"], [], []),
    ],
)
def test_with_no_zone_one_card_in_suit_may_be_chance(cards, own_cards, doubts):
    table = Script(zoned=False)
    for turn, card in enumerate(own_cards, 1):
        table.play("Ada", card, 1500 * turn, at=BESIDE)
    for turn, card in enumerate(cards):
        table.play("Ada", card, 5000 + 1500 * turn)
    assert [ruling.doubts for ruling in table.rulings()] == doubts


@pytest.mark.parametrize(("card", "said"), [("5H", ["Ada 5H stands"]), ("9S", [])])
def test_only_a_fair_card_is_ruled_on_while_the_hand_is_on_it(table, card, said):
    table.play("Ada", card, 2000, stays=2000)
    watcher = RoundWatcher(RoundOptions(SEATS).match())
    for seen in table.snapshots(until=2300):
        watcher.see(seen)
    assert words(watcher.match.round(1).rulings) == said


def test_a_live_rounds_last_card_is_settled_when_the_round_ends(table):
    """Its doubt would wait for the pile to be quiet, and nothing so long after a call counts."""
    table.play("Cy", "5H", 2000, hour=7, stays=1000)
    for turn in range(8):
        table.play(
            "Ben", "9S", 2700 + 300 * turn, at=MIDDLE - 40j, hovers=True, lifted=2800 + 300 * turn
        )
    watcher = RoundWatcher(RoundOptions(SEATS, call_ns=2100 * MS).match())
    for seen in table.snapshots():
        watcher.see(seen)
    assert "5H" in [str(ruling.landing.card) for ruling in watcher.match.round(1).rulings]


def panning(seen):
    return replace(seen, camera=CameraPose(1, seen.time_ns / 1e7))


def colourless(seen):
    return replace(seen, has_colour=False)


def with_cards_that_will_not_read(seen):
    unread = (replace(r, at=r.at + way, odds=()) for r in seen.readings for way in (-300, 300))
    return replace(seen, readings=(*seen.readings, *unread))


@pytest.mark.parametrize(
    ("spoil", "trouble"),
    [
        (panning, Trouble.MOVING),
        (colourless, Trouble.NO_COLOUR),
        (with_cards_that_will_not_read, Trouble.UNREADABLE),
    ],
)
def test_a_camera_that_cannot_see_says_so_and_nothing_is_sure(table, spoil, trouble):
    table.play("Ada", "5H", 3000)
    watcher = RoundWatcher(RoundOptions(SEATS).match())
    for seen in table.snapshots():
        watcher.see(spoil(seen))
    assert watcher.troubles == [trouble]
    watcher.finish()
    assert watcher.warnings == {trouble}
    assert words(watcher.match.round(1).rulings) == ["Ada 5H stands?"]


@pytest.mark.parametrize("lifted", [2060, 2100, 2140])
def test_a_card_that_is_snatched_away_just_before_its_rival_lands_is_no_sure_winner(table, lifted):
    table.play("Ada", "5H", 2000, lifted=lifted)
    table.play("Ben", "5H", 2220)
    assert "Ada 5H stands" not in table.said()


def test_a_card_that_is_carried_past_a_new_pile_is_not_under_its_ace():
    table = Script(None, zoned=False)
    table.play("Ben", "5H", 1900, lifted=1910)
    table.play("Ada", "AC", 2000)
    table.play("Cy", "2C", 5000)
    assert [said.rstrip("?") for said in table.said()] == ["Ada AC stands", "Cy 2C stands"]


def test_a_run_in_suit_is_a_foundation_whatever_seemed_to_lie_under_its_ace():
    table = Script("KD", zoned=False)
    for rank, name in enumerate(("AD", "2D", "3D", "4D", "5D")):
        table.play("Ada", name, 2000 + 1500 * rank)
    assert [said.split()[1] for said in table.said()] == ["AD", "2D", "3D", "4D", "5D"]
