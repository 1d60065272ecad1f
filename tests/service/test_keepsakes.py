"""A match's highlights, and their film."""

from dataclasses import replace

import pytest

from referee.capture.video_file import VideoFile
from referee.errors import RefereeError
from referee.game.events import RoundStarted
from referee.game.highlights import highlights
from referee.game.rules import Rules
from referee.service.keepsakes import film_of_match, highlight_stills
from referee.service.match import Match
from referee.service.match_archive import MatchArchive
from referee.store.event_log import EventLog
from scripts.harness import CENTRE_CLIP
from tests.game_events import SEATS, centre, lands


@pytest.fixture
def match():
    match = Match(EventLog())
    match.start_round(RoundStarted(SEATS, Rules()))
    run = [lands(f"{rank}H", "Ada", 500 * rank) for rank in (2, 3, 4)]
    slower = [lands(f"{rank}S", "Ben", 1500 * rank, 2) for rank in (2, 3, 4)]
    races = [lands("4H", "Cy", 2400), lands("4S", "Cy", 6150, 2)]
    plays = [replace(play, at=(300 * play.pile, 300)) for play in (*run, *slower, *races)]
    match.saw(1, [centre("AH"), centre("AS", 2), *plays], 0)
    return match


def test_the_closest_race_and_the_quickest_of_the_longest_runs_are_chosen(match):
    assert [(one.kind, one.who, one.what) for one in highlights(match.rounds)] == [
        ("race", "Ben and Cy", "Ben first, by about a tenth of a second"),
        ("run", "Ada", "3 cards in 1.0 seconds"),
    ]


def test_a_run_is_filmed_from_before_its_first_card_until_after_its_last(match):
    archive = replace(MatchArchive.of(match), source=lambda: VideoFile(CENTRE_CLIP))
    first, *_, last = highlight_stills(archive, match.id, "run")
    assert first.time_ns < 1e9 < 2.05e9 < last.time_ns


def test_with_no_film_and_no_comeback_there_is_no_film_of_highlights(match):
    with pytest.raises(RefereeError, match="Save its picture instead"):
        film_of_match(MatchArchive.of(match), match.id)
