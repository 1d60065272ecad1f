"""Rounds of earlier formats become today's events. Each total here is what 1409360 gave."""

import json
import sqlite3
from contextlib import closing

import pytest

from referee.errors import RefereeError
from referee.service.match import Match
from referee.store.event_log import EventLog
from tests.store.test_event_log import stored

MIGRATED = ("migrated", {})


def started(watched=True, teams=(None, None), **rules):
    seats = [
        {"name": name, "hours": [hour], "team": team}
        for name, hour, team in zip(("Ada", "Ben"), (6, 12), teams, strict=True)
    ]
    return "round_started", {"seats": seats, "rules": rules, "watched": watched}


def ace(play, player, at_s):
    window = {"after_ns": at_s * 10**9, "by_ns": at_s * 10**9 + 1}
    card = {"rank": 1, "suit": "S"}
    return "landing", {"play": play, "card": card, "player": player, "pile": 1, "window": window}


def by_hand(ada, ben, **more):
    yield from (started(False, **more), ("called", {"player": None, "at_ns": None}))
    for player, count in (("Ada", ada), ("Ben", ben)):
        yield "tallied", {"player": player, "what": "played", "count": count}
        yield "counted", {"player": player, "left": 0}


@pytest.fixture
def opened(tmp_path):
    """Stores these rounds as match 2 of a log in format 4, and opens the log."""
    logs, path = [], stored(tmp_path, 4)

    def opened(*rounds, of_match=()):
        with closing(sqlite3.connect(path)) as db, db:
            db.execute("INSERT INTO matches VALUES (2, '2026-12-25T08:00:00+00:00')")
            db.executemany(
                "INSERT INTO events VALUES (NULL, 2, ?, '2026-12-25T09:00:00+00:00', ?, ?)",
                [
                    (slot, kind, json.dumps(body))
                    for slot, events in enumerate((of_match, *rounds))
                    for kind, body in events
                ],
            )
        logs.append(EventLog(path))
        return logs[0]

    yield opened
    logs[0].close()


def totals(match):
    return [(side.name, side.total) for side in match.state.standings.sides]


def test_a_late_card_that_was_let_score_beats_no_rival(opened):
    ending = ("called", {"player": None, "at_ns": 15 * 10**8})
    decided = ("decided", {"play": 2, "player": "Ben"})
    match = Match.stored(
        opened(
            [
                started(),
                ace(1, "Ada", 1),
                ace(2, "Ben", 2),
                ending,
                decided,
                ("counted", {"player": "Ada", "left": 0}),
                ("counted", {"player": "Ben", "left": 0}),
                MIGRATED,
            ]
        ),
        2,
    )
    assert totals(match) == [("Ada", 1), ("Ben", 1)]
    assert match.film_of(1) == ("2", 1)


def test_points_stay_with_the_side_that_they_were_scored_for_and_follow_a_new_name(opened):
    rounds = [*by_hand(5, 3), MIGRATED], [*by_hand(1, 2, teams=("Reds", "Blues")), MIGRATED]
    match = Match.stored(opened(*rounds, of_match=[("renamed", {"id": "Ada", "name": "Adah"})]), 2)
    assert totals(match) == [("Blues", 2), ("Reds", 1), ("Adah", 5), ("Ben", 3)]


def test_a_round_that_lacked_a_number_counts_nothing_until_it_is_whole(opened):
    match = Match.stored(opened([*list(by_hand(5, 3))[:-1], MIGRATED]), 2)
    assert totals(match) == [("Ada", 0), ("Ben", 0)]
    match.count(1, {"Ben": 1})
    assert totals(match) == [("Ada", 5), ("Ben", 1)]


@pytest.mark.parametrize(("rounds", "winners", "kings"), [(1, ("Ada",), 2), (2, (), 0)])
def test_a_match_that_was_won_with_no_kings_typed_is_still_won(opened, rounds, winners, kings):
    match = Match.stored(opened(by_hand(5, 3, king_bonus=5, rounds=rounds)), 2)
    assert match.state.standings.winners == winners
    assert sum(what == "kings" for _, what in match.round(1).record.tallied) == kings


def test_a_damaged_match_keeps_no_other_from_opening(opened):
    log = opened([started(), ("landing", {"play": "torn"}), MIGRATED])
    assert Match.stored(log, 1).round(1).scored
    with pytest.raises(RefereeError, match="is damaged"):
        Match.stored(log, 2)


def test_the_converted_log_holds_no_old_event_and_is_append_only_again(tmp_path):
    EventLog(path := stored(tmp_path, 1)).close()
    with closing(sqlite3.connect(path)) as db:
        kinds = {kind for (kind,) in db.execute("SELECT kind FROM events")}
        with pytest.raises(sqlite3.IntegrityError, match="append-only"):
            db.execute("DELETE FROM events")
    assert not kinds & {"decided", "migrated"}
