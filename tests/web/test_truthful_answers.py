"""Each kind of question arises on the demo's film, and its true answer gives the true score."""

import math
from dataclasses import replace

import pytest

from referee.game.cards import Card
from referee.game.events import Challenged, Doubt, Landing, Retracted, TakenBack, Window
from referee.game.questions import Subject
from tests.planted_faults import (
    TRUTH,
    as_filmed,
    in_review,
    misread,
    refereed,
    true_play,
    true_scores,
    unseen,
)

ROUND = "matches/1/rounds/1"
CALL_S = true_play("5C", "Ada")["time"] - 0.01


def with_events(change):
    """For what the demo's observations cannot be made to show. `change` is given the camera's
    landing of any true play, and returns more events."""
    match = refereed(as_filmed())
    landings = {(str(a.card), a.player): a for a in match.round(1).record.landings.values()}
    match.saw(1, change(lambda *key: replace(landings[key], revision=99)), 0)
    return match


def level_with_its_rival(landing):
    first, second = landing("2H", "Cy"), landing("2H", "Ada")
    both = {"window": first.window, "over": None, "doubts": (Doubt.ORDER,)}
    return [replace(first, player="Ada", **both), replace(second, player="Ada", **both)]


def never_seen(landing):
    return [replace(landing("5H", "Cy"), player=None, doubts=(Doubt.UNSEEN,))]


def on_own_pile(doubt):
    """Ben turns up a card on his waste pile at 31.3 s."""
    window = Window(31_300_000_000, 31_366_000_000)
    card = Card.parse("AS" if doubt is Doubt.OWN_PILE else "7S")
    return lambda _: [Landing(99, card, "Ben", 99, window, (410, 108), doubts=(doubt,), card_px=90)]


def cy_unseen():
    return unseen(unseen(as_filmed(), play := true_play("4D", "Cy"), 32.6, 33.5), play, 35, 36)


FILMS = {
    "the first of two cards is hidden": (Subject.FIRST, lambda: refereed(cy_unseen())),
    "a race is given to one player": (Subject.FIRST, lambda: with_events(level_with_its_rival)),
    "a card is never seen": (Subject.UNSEEN, lambda: with_events(never_seen)),
    "a card is missed altogether": (
        Subject.GAP,
        lambda: with_events(lambda landing: [Retracted(landing("6H", "Cy").play)]),
    ),
    "a misplay has no plain arm": (
        Subject.PLAYER,
        lambda: refereed(unseen(as_filmed(), true_play("3S", "Ada"), 30.8, 33.2)),
    ),
    "a card is hidden as it lands": (
        Subject.TOUCH,
        lambda: refereed(unseen(as_filmed(), true_play("5C", "Ada"), 34.42, 60)),
    ),
    "a card will not read": (
        Subject.CARD,
        lambda: refereed(
            misread(as_filmed(), true_play("5C", "Ada"), (("3C", 0.3), ("5S", 0.3), ("5C", 0.1)))
        ),
    ),
    "a misplay reads badly": (
        Subject.FOUL,
        lambda: refereed(misread(as_filmed(), true_play("3S", "Ada"), (("3S", 0.5), ("8S", 0.3)))),
    ),
    "an own card looks like a misplay": (
        Subject.FOUL,
        lambda: with_events(on_own_pile(Doubt.FOUL)),
    ),
    "an own Ace looks like a play": (
        Subject.OWN_PILE,
        lambda: with_events(on_own_pile(Doubt.OWN_PILE)),
    ),
    "a card seems to leave": (
        Subject.TAKEN_BACK,
        lambda: with_events(lambda landing: [TakenBack(landing("7H", "Ada").play, 31 * 10**9)]),
    ),
    "a card lands at the call": (Subject.CALL, lambda: refereed(as_filmed(), CALL_S)),
    "a fair card is challenged": (
        Subject.CHALLENGE,
        lambda: with_events(lambda landing: [Challenged(landing("7H", "Ada").play, "Ben")]),
    ),
}


def truthful_label(asks, play, call_s):
    """From the true plays of the card that is asked about, on the pile that is ringed."""
    real = [
        one
        for one in TRUTH["plays"]
        if one["card"] == asks["card"] and math.dist(one["at"], play["at"]) < TRUTH["card_px"]
    ]
    if not real:
        return "That is their own card"
    return {
        "foul": "Yes, it did not fit"
        if real[0]["ruling"] == "illegal"
        else "No, it fitted and scores",
        "taken_back": "Yes" if "lifted" in real[0] else "No",
        "call": "Yes" if real[0]["time"] <= call_s else "No",
        "card": "Yes",
        "touch": "Yes",
        "challenge": "The ruling is right",
    }.get(asks["subject"], real[0]["player"])


def test_every_kind_of_question_has_a_film():
    assert {subject for subject, _ in FILMS.values()} == set(Subject)


@pytest.mark.parametrize("name", FILMS)
def test_the_true_answer_gives_the_true_score(name):
    (subject, film), asked = FILMS[name], []
    call_s = CALL_S if subject is Subject.CALL else TRUTH["called_at"]
    with in_review(film()) as host:
        while (now := host.state["round"])["questions"]:
            contest = next(one for one in now["contests"] if one["asks"])
            asked.append(asks := contest["asks"])
            assert len(asked) <= 2
            assert contest["span"][0] <= asks["moment"] <= contest["span"][1]
            play = next(play for play in now["plays"] if play["id"] == asks["play"])
            choices, label = asks["choices"] + asks["others"], truthful_label(asks, play, call_s)
            assert len({choice["label"] for choice in choices}) == len(choices)
            (choice,) = (choice for choice in choices if choice["label"] == label)
            host.tell(f"{ROUND}/plays/{choice['play']}/{choice['verb']}", **choice["body"])
    assert asked[0]["subject"] == subject
    assert {line["name"]: line["score"]["total"] for line in now["lines"]} == true_scores(call_s)
    assert now["check"]["held"] == now["check"]["credited"]
