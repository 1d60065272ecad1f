"""Decks other than Ace to King in four suits: their rules, rulings and words."""

import pytest

import referee
from referee.errors import RefereeError
from referee.game import play_actions
from referee.game.cards import FOUR_COLOURS, NUMBERED
from referee.game.events import Tally
from referee.game.limits import check_tally
from referee.game.rules import PRESETS
from referee.game.seats import Seat, check_seats
from referee.game.table_words import rules_sentence
from referee.game.text import describe
from referee.service.file_scoring import RoundOptions, check_readable
from referee.service.seat_check import check_seats_apart
from referee.service.startup import StartOptions
from referee.store.house_rules import RuleStore, read_rules
from tests.game_events import centre, judged, lands, outcome

NUMBERS = {"colours": FOUR_COLOURS, "last_rank": 10}
SIX = 'colours = ["blue", "red", "yellow", "green", "orange", "purple"]\nlast_rank = 12'


def rules_in(tmp_path, text):
    (path := tmp_path / "rules.toml").write_text(text)
    return read_rules(path)


@pytest.mark.parametrize("name", ["dutch-blitz", "ligretto"])
def test_both_games_are_watched_and_have_forty_numbered_cards(name):
    rules = PRESETS[name]
    assert (rules.by_hand, rules.deck, len(rules.deck.cards)) == (False, NUMBERED, 40)


def test_misplays_are_told_in_the_decks_own_words():
    cards = [("2R", 2), ("1R", 1), ("2G", 1), ("4R", 1), ("2R", 1)]
    story = [lands(card, "Ada", 3000 * n, pile) for n, (card, pile) in enumerate(cards)]
    assert list(map(describe, judged(*story, **NUMBERS))) == [
        "illegal: a pile starts with a 1",
        "starts a pile",
        "illegal: wrong colour on 1R",
        "illegal: does not follow 1R",
        "stands",
    ]


def test_the_last_rank_finishes_a_pile_and_takes_the_bonus():
    played = outcome(centre("9G"), lands("10G", "Ada", 0), king_bonus=5, **NUMBERS)
    assert played.tallies["Ada"][Tally.KINGS] == 1
    assert "each 10 scores 5 points" in rules_sentence(played.record.start.rules)
    with pytest.raises(RefereeError, match="cannot have 5 10s"):
        check_tally(played.record, "Ada", Tally.KINGS, 5)


def test_piles_may_be_built_downwards():
    story = [lands(card, "Ada", 3000 * n) for n, card in enumerate(["KS", "QS", "JS", "QS"])]
    assert [r.stands for r in judged(*story, first_rank=13, last_rank=1)] == [1, 1, 1, 0]


def test_a_card_of_another_deck_is_refused():
    with pytest.raises(RefereeError, match=r"not a card of this deck.*1B or 10G"):
        play_actions.name_card(outcome(play := lands("1R", "Ada", 0), **NUMBERS), play.play, "AS")
    with pytest.raises(RefereeError, match="'1R' is not a card of this deck"):
        referee.judge([referee.Landing("1R", "Ada", 1, (1, 1.1))])


def test_the_api_judges_twelve_players_of_ligretto():
    landings = [referee.Landing("1y", f"P{n}", n, (n, n + 0.1)) for n in range(12)]
    assert set(referee.judge(landings, rules="ligretto").foundation_cards.values()) == {1}


def test_the_api_still_judges_ordinary_cards_by_a_boxed_games_scoring():
    landings = [referee.Landing("AS", "Ada", 1, (1, 1.1))]
    assert referee.judge(landings, rules="dutch-blitz", caller="Ada").scores == {"Ada": 1}


@pytest.mark.parametrize(
    "text",
    [
        SIX,
        'Colors = "Purple, orange, red, blue, green and yellow"\nlast-rank = 12',
        'preset = "ligretto"\ncolours = ["B", "R", "Y", "G", "O", "P"]\nlast_rank = 12',
    ],
)
def test_a_rules_file_gives_the_deck_and_so_its_size(tmp_path, text):
    rules = rules_in(tmp_path, text)
    assert str(rules.deck) == "1 to 12 in blue, red, yellow, green, orange and purple"
    assert rules.deck_cards == 72
    (store := RuleStore(tmp_path)).save("Six", rules)
    assert store.load() == {"Six": rules}


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ('colours = ["red", "mauve"]', "cannot have 'mauve'. Give the nearest of blue"),
        ('colours = ["red", "Red"]', "has red twice"),
        ("colours = 4", "Give a list"),
        ('colours = ["red"]', "last_rank must be 12 or less"),
        ("first_rank = 13", "cannot be the rank that starts a pile"),
        (SIX + "\ndeck_cards = 40", "cannot be under 72"),
    ],
)
def test_an_impossible_deck_is_refused(tmp_path, text, complaint):
    with pytest.raises(RefereeError, match=complaint):
        rules_in(tmp_path, text)


def test_rules_that_differ_only_in_their_cards_are_another_wish(tmp_path):
    digests = {StartOptions(rules=rules_in(tmp_path, t)).digest for t in (SIX, "rounds = 5")}
    assert len(digests) == 2


def test_scoring_by_hand_stays_a_choice(tmp_path):
    rules = rules_in(tmp_path, 'preset = "dutch-blitz"\nby_hand = true')
    with pytest.raises(RefereeError, match="scored by hand"):
        check_readable([tmp_path / "a.mp4"], RoundOptions([], rules))


def seated(*hours):
    return [Seat(f"P{n}", (hour,)) for n, hour in enumerate(hours, 1)]


def test_a_table_seats_twelve():
    check_seats(seated(*range(1, 13)))
    with pytest.raises(RefereeError, match="1 to 12"):
        check_seats(seated(0.5, *range(1, 13)))


@pytest.mark.parametrize(
    ("hours", "ok", "advice"),
    [
        ((3, 6, 9, 12), True, "Far enough"),
        (range(1, 13), True, "Unlike sleeves"),
        ((6, 11.75, 0.25), False, "P2 and P3 sit too close to tell apart"),
    ],
)
def test_the_check_says_when_seats_are_too_close(hours, ok, advice):
    (check,) = check_seats_apart(seated(*hours))
    assert check.ok is ok
    assert advice in check.advice
