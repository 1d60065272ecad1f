"""Values as people type them."""

import pytest

from referee.cli.options import parse_centre, parse_left, parse_seats, parse_time_ns
from referee.errors import RefereeError
from referee.game.rules import PRESETS, Ending, Rules
from referee.store.house_rules import RuleStore, read_rules, rules_named


@pytest.mark.parametrize(
    ("text", "seats"),
    [
        ("South=6,North=12", {"South": (6,), "North": (12,)}),
        ("Ada=6 Mary Ann = 12; Cy=3,", {"Ada": (6,), "Mary Ann": (12,), "Cy": (3,)}),
        ("Ada=5, 7, Ben=12:30", {"Ada": (5, 7), "Ben": (0.5,)}),
        ("Ada=6:30", {"Ada": (6.5,)}),
        ("=1+1=6", {"=1+1": (6,)}),
        ("E=mc2=6", {"E=mc2": (6,)}),
    ],
)
def test_seats(text, seats):
    assert {seat.name: seat.hours for seat in parse_seats([text])} == seats


@pytest.mark.parametrize("text", ["Ada=6Ben=12", "Ada=6/Ben=12", "Ada=6 7 Ben=12", "Ada=6:75"])
def test_seats_that_are_not_plain(text):
    with pytest.raises(RefereeError):
        parse_seats([text])


def test_a_pair_stays_a_pair_and_is_said_to_be_one(caplog):
    assert parse_seats(["West=9,5"])[0].hours == (9, 5)
    assert "9:00 and 5:00, a pair with one deck. For half past, write West=9:30" in caplog.text


def test_numbers():
    assert parse_left(["Ben=4, Cy=3"]) == {"Ben": 4, "Cy": 3}
    assert parse_time_ns("--from", "1,5") == 1_500_000_000
    for text in ("400, 220 1500, 240 1470, 830", "(400,220), (1500,240), (1470,830)"):
        assert parse_centre(text) == [(400, 220), (1500, 240), (1470, 830)]
    with pytest.raises(RefereeError, match="decimal comma"):
        parse_time_ns("--from", "1,500")


def test_rules_by_name(tmp_path):
    RuleStore(tmp_path).save("Boxing Day", ours := Rules(rounds=2))
    names = {"Nerts": PRESETS["nerts"], "Racing Demon": Rules(), "boxing day": ours}
    assert {name: rules_named(name, tmp_path) for name in names} == names


def read(tmp_path, text):
    (tmp_path / "a.toml").write_text(text, "utf-8")
    return read_rules(tmp_path / "a.toml")


def test_keys_and_words_in_any_case(tmp_path, caplog):
    assert read(tmp_path, 'TARGET = 150\nending = "Target"') == Rules(
        ending=Ending.TARGET, target=150
    )
    assert not caplog.text
    read(tmp_path, "target = 150")
    assert "target has no effect" in caplog.text


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("ending = \u201ctarget\u201d", "line 2: it has curly quotes"),
        ("by_hand = True", "line 2: true and false take small letters"),
        ("misplay = \u20131", "line 2: it has a dash for a minus"),
        ("ending = target", "line 2: a word needs quotes"),
        ("Rounds = 4", "given twice"),
        ("gap = " + "[" * 500 + "]" * 500, "over 100 brackets"),
        ("a." * 20_000 + "a = 1", "over 100 brackets and dots"),
        ("a" * 50_000 + " = 1", "no rule called"),
    ],
    ids=range(8),
)
def test_a_slip_in_a_rules_file_is_named_in_a_few_words(tmp_path, line, cause):
    with pytest.raises(RefereeError, match=cause) as refusal:
        read(tmp_path, f"rounds = 3\n{line}")
    assert len(str(refusal.value)) < 700
