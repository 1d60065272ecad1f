from dataclasses import replace

import pytest

from referee.errors import RefereeError
from referee.game.events import Called, Counted, RoundStarted, Tallied, Tally
from referee.game.outcome import Outcome
from referee.game.rules import PRESETS, Ending, LevelFinish, Rules
from referee.game.seats import Seat, check_seats
from referee.game.standings import standings
from referee.game.statistics import Finish, closest_finish, player_stats
from tests.game_events import MS, centre, lands, outcome

ADA, BEN, CY, DEE = (
    Seat(name, (hour,)) for hour, name in enumerate(["Ada", "Ben", "Cy", "Dee"], 1)
)


def played(rules, *sheets, seats=(ADA, BEN)):
    """Rounds with no caller, in which each player scored just so much."""

    def events(sheet):
        yield from (RoundStarted(seats, rules, watched=False), Called(None, None))
        for seat, points in zip(seats, sheet, strict=True):
            yield from (Tallied(seat.name, Tally.PLAYED, points), Counted(seat.name, 0))

    return [Outcome.of(events(sheet)) for sheet in sheets]


@pytest.mark.parametrize(
    ("rules", "sheets", "winners"),
    [
        (Rules(rounds=2), [(50, 1), (0, 40)], ("Ada",)),
        (PRESETS["nerts"], [(50, 49), (49, 50), (1, 0)], ("Ada",)),
        (PRESETS["nerts"], [(50, 45), (49, 45), (2, 20)], ("Ben",)),
        (PRESETS["dutch-blitz"], [(37, 1), (37, 1), (1, 1)], ("Ada",)),
        (PRESETS["ligretto"], [(1, 49), (1, 49), (1, 1)], ("Ben",)),
        (Rules(ending=Ending.GAP, gap=20), [(25, 5), (6, 5)], ("Ada",)),
        (Rules(ending=Ending.WINS, rounds=3), [(50, 1), (1, 2), (1, 2)], ("Ben",)),
        (Rules(rounds=2), [(3, 1), (1, 3)], ("Ada", "Ben")),
    ],
)
def test_a_match_ends_with_its_last_round_and_not_before(rules, sheets, winners):
    rounds = played(rules, *sheets)
    assert standings(rounds[:-1]).winners == ()
    assert standings(rounds).winners == winners


def test_a_level_finish_may_take_another_round():
    rounds = played(Rules(rounds=1, level_finish=LevelFinish.PLAY_ON), (3, 3), (1, 2))
    assert (standings(rounds[:1]).winners, standings(rounds[:1]).is_level) == ((), True)
    assert standings(rounds).winners == ("Ben",)


@pytest.mark.parametrize("ties", [1, 2])
def test_a_play_off_has_a_winner_though_it_takes_the_totals_below_the_target(ties):
    rules = Rules(ending=Ending.TARGET, target=20, level_finish=LevelFinish.PLAY_ON)
    losing = replace(rules, per_foundation_card=-1)
    rounds = played(rules, (20, 20)) + played(losing, *[(3, 3)] * (ties - 1), (3, 2))
    assert standings(rounds[:-1]).is_level
    assert standings(rounds).winners == ("Ben",)
    assert standings(played(rules, (5, 5), (3, 2))).winners == ()


def test_teams_pool_their_scores():
    seats = [replace(seat, team="RB"[n % 2]) for n, seat in enumerate((ADA, BEN, CY, DEE))]
    table = standings(played(Rules(rounds=1), (20, 11, 1, 12), seats=tuple(seats)))
    assert [(s.name, s.players, s.total) for s in table.sides] == [
        ("B", ("Ben", "Dee"), 23),
        ("R", ("Ada", "Cy"), 21),
    ]


def test_one_who_has_left_keeps_their_total_but_cannot_win():
    rules = Rules(rounds=2)
    table = standings(played(rules, (50, 1)) + played(rules, (2, 9), seats=(BEN, CY)))
    assert [(side.name, side.rounds) for side in table.sides] == [
        ("Cy", (None, 9)),
        ("Ben", (1, 2)),
        ("Ada", (50, None)),
    ]
    assert table.winners == ("Cy",)


def test_nobody_wins_while_an_earlier_round_lacks_a_count():
    rules = Rules(rounds=2)
    unscored = Outcome.of([RoundStarted((ADA, BEN), rules), Called("Ada", None)])
    assert standings([unscored, *played(rules, (1, 2))]).winners == ()


@pytest.mark.parametrize(
    ("seat", "cause"),
    [(replace(ADA, team="Ben"), "both a team and a player"), (replace(ADA, demon_pile=0), "1 to")],
)
def test_a_bad_team_or_handicap_is_refused(seat, cause):
    with pytest.raises(RefereeError, match=cause):
        check_seats([seat, BEN])


def test_statistics():
    race = centre("4H"), lands("5H", "Ben", 1000), lands("5H", "Ada", 1300)
    ending = Called("Ada", 30_000 * MS), Counted("Ben", 0), Counted("Cy", 1)
    rounds = [outcome(*race, lands("6H", "Ben", 4000), *ending), *played(Rules(), (7, 4))]
    assert [
        (f.cards, f.cards_a_minute, f.races, f.races_won, f.calls) for f in player_stats(rounds)
    ] == [
        (7, 0, 1, 0, 1),
        (6, 4, 1, 1, 0),
        (0, 0, 0, 0, 0),
    ]
    assert closest_finish(rounds) == Finish(2, "Ada", "Ben", 3)
