import json
import math
import os
import signal

import pytest

from scripts.harness import CENTRE_CLIP, dashboard
from tests.helpers import SEAT_FLAGS, TRUTH, lull_after, referee, true_counts


def score(*arguments):
    result = referee("score", CENTRE_CLIP, *SEAT_FLAGS, *arguments)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout) if "--json" in arguments else result.stdout


@pytest.fixture(scope="module")
def whole():
    return score("--json")


@pytest.mark.skipif(os.name == "nt", reason="Ctrl+C cannot be sent to one process")
def test_what_is_changed_in_a_review_is_printed_at_its_end():
    with dashboard("score", CENTRE_CLIP, *SEAT_FLAGS, "--call-at=1", "--review", "--json") as host:
        host.tell("matches/1/rounds/1/count", what="played", counts={"South": 9})
        host.process.send_signal(signal.SIGINT)
        assert json.loads(host.process.stdout.read())["foundation_cards"]["South"] == 9


def reports_of(real, plays):
    return [
        play
        for play in plays
        if (play["card"], play["player"]) == (real["card"], real["player"])
        and math.dist(play["at"], real["at"]) < TRUTH["card_px"] / 2
        and abs(play["landed"][1] - real["time"]) < 0.5
    ]


def test_every_play_is_reported_once_with_its_ruling_and_time(whole):
    assert len(whole["plays"]) == len(TRUTH["plays"])
    piles, frame_s = set(), 1 / TRUTH["fps"]
    for real in TRUTH["plays"]:
        (play,) = reports_of(real, whole["plays"])
        assert play["ruling"] == real["ruling"]
        slack_s = frame_s * (3 if real["ruling"] == "illegal" else 1)  # No race turns on a misplay.
        assert play["landed"][0] - slack_s <= real["time"] <= play["landed"][1] + slack_s
        piles.add((real["pile"], play["pile"]))
    assert (
        len(piles) == len({real["pile"] for real in TRUTH["plays"]}) == len({p for _, p in piles})
    )
    assert whole["foundation_cards"] == true_counts()
    assert "scores" not in whole


def test_a_round_cut_from_the_middle_takes_the_piles_as_they_lie():
    start_s, call_s = lull_after(4), lull_after(12)
    counts = true_counts(start_s, call_s)
    caller, *others = counts
    left = [f"--left={name}=3" for name in others]
    answer = score(
        "--json", f"--from={start_s}", f"--call-at=0:{call_s}", f"--caller={caller}", *left
    )
    assert answer["foundation_cards"] == counts
    assert answer["scores"] == {n: c + (10 if n == caller else -6) for n, c in counts.items()}
    assert all(play["ruling"] == "late" for play in answer["plays"] if play["landed"][0] > call_s)


def test_cards_outside_the_centre_are_ignored():
    x, y = TRUTH["plays"][0]["at"]
    zone = f"{x - 70},{y - 70} {x + 70},{y - 70} {x + 70},{y + 70} {x - 70},{y + 70}"
    plays = score("--json", "--centre", zone, f"--call-at={lull_after(6)}")["plays"]
    assert plays
    assert {play["pile"] for play in plays} == {1}


def test_the_summary_lists_races_and_spells_out_scores():
    call_s, name = lull_after(6), next(iter(TRUTH["seats"]))
    text = score(f"--call-at={call_s}", f"--left={name}=2", "--rules=nerts-light")
    played = true_counts(to_s=call_s)[name]
    assert f"{played} played - 2 left = {played - 2}" in text
    assert "beaten by" in text.partition("Races")[2]
    assert "needs --left" in text
