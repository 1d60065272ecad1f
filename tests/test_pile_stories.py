"""What the watcher makes of hands and views at one pile, with no film and no model."""

import math
from types import SimpleNamespace

import numpy as np
import pytest

from referee.game.cards import DECK, Card
from referee.game.events import Doubt, RoundStarted, Window
from referee.game.outcome import Outcome
from referee.game.rules import Rules
from referee.game.seats import Seat
from referee.watch.claims import claims
from referee.watch.evidence import Flight, View, Visit
from referee.watch.examiner import Examiner
from referee.watch.ledger import Framing, Ledger
from referee.watch.pile import Pile
from referee.watch.story import Story
from referee.watch.teller import Teller

MS = 1_000_000
HOURS = {"Ada": 6, "Ben": 12, "Cy": 8}
SEATS = tuple(Seat(name, (hour,)) for name, hour in HOURS.items())
MIDDLE = np.array([480.0, 270.0])


def towards(hour):
    return np.array([math.sin(hour * math.pi / 6), -math.cos(hour * math.pi / 6)])


def around(ms):
    return Window((ms - 45) * MS, (ms + 45) * MS)


class Table:
    """One pile, which stands at `top`."""

    def __init__(self, top="4H"):
        self.first = self._view(top, 0)
        self.story, self.ledger = Story(0, [Card.parse(top)], self.first), Ledger(SEATS)
        self.pile = self.ledger.new_pile(Card.parse(top))
        self.events = [RoundStarted(SEATS, Rules())]

    @staticmethod
    def _view(card, ms):
        odds = np.full(53, 1e-4)
        odds[-1 if card == "back" else DECK.index(Card.parse(card))] = 1
        return View(ms * MS, MIDDLE, odds)

    def hand(
        self, player, ms, brings=True, takes=False, stays=250, still=True, hour=None, here=0.99
    ):
        way = towards(hour or HOURS[player])
        visit = Visit(MIDDLE, around(ms), way, 4.5 if brings else -4.5, 4.5 if takes else -4.5)
        visit.left_ns, visit.still_ns = (ms + stays) * MS, stays * MS * still
        visit.arm, visit.clarity = way, 8
        visit.colours = np.full((3, 3), 4 + HOURS[player] / 4)
        self.story.visited(visit, here)
        return visit

    def shows(self, card, ms, flew=None, twin=None, since=0):
        view = self._view(card, ms)
        view.twin, view.since_ns = twin, since * MS
        view.flight = Flight(around(flew[1]), towards(HOURS[flew[0]])) if flew else None
        self.story.views.append(view)
        self.story.tell(view.time_ns, view.time_ns)
        self.ledger.believe(self.pile, claims(self.story.accounts, MIDDLE))
        self.events += self.ledger.news(Framing(MIDDLE * 2, 90, np.eye(3)))
        return view

    @property
    def rulings(self):
        return Outcome.of(self.events).rulings

    @property
    def said(self):
        return [
            f"{r.landing.player} {r.landing.card} {r.verdict}{'' if r.sure else '?'}"
            for r in self.rulings
        ]


@pytest.fixture
def table():
    return Table()


def test_a_card_that_is_covered_before_it_is_read_still_wins_its_race(table):
    table.hand("Ada", 1000)
    table.hand("Ben", 1200)
    table.shows("5H", 1700, flew=("Ben", 1200), since=800)
    assert table.said == ["Ada 5H stands", "Ben 5H beaten"]


def test_the_card_on_top_settles_a_race_that_the_clock_cannot(table):
    assert not around(1000).clearly_before(around(1070))
    table.hand("Ada", 1000)
    table.hand("Ben", 1070)
    table.shows("5H", 1500, flew=("Ben", 1070), since=800)
    assert sorted(table.said) == ["Ada 5H stands", "Ben 5H beaten"]


def test_the_card_on_top_is_not_trusted_when_both_hands_came_together(table):
    table.hand("Ben", 1000)
    table.hand("Ada", 1010)
    table.shows("5H", 1500, flew=("Ben", 1000), since=800)
    assert sorted(table.said) == ["Ada 5H too_close?", "Ben 5H too_close?"]


@pytest.mark.parametrize("fetched", [False, True])
def test_with_no_sight_of_either_card_a_close_race_is_too_close(table, fetched):
    table.hand("Ada", 1000)
    table.hand("Ben", 1015)
    table.shows("5H", 1500, since=800)
    if fetched:
        table.hand("Ben", 2500, brings=False, takes=True)
        table.shows("5H", 3000, since=2300)
    assert table.said == ["Ada 5H too_close?", "Ben 5H too_close?"]


def test_a_loser_lifted_straight_off_was_in_the_race(table):
    table.hand("Ada", 1000)
    table.hand("Ben", 1200, takes=True, stays=450)
    table.shows("5H", 1900, flew=("Ada", 1000), since=800)
    assert table.said == ["Ada 5H stands", "Ben 5H beaten"]


@pytest.mark.parametrize(
    "hand", [{"takes": True, "still": False}, {"brings": False}], ids=["feint", "empty"]
)
def test_a_hand_that_leaves_nothing_makes_no_play(table, hand):
    table.hand("Ada", 1000, **hand)
    table.shows("4H", 1500, twin=table.first, since=800)
    assert table.said == []


def test_a_nudged_or_turned_pile_is_no_play(table):
    table.hand("Ada", 1000, brings=False)
    table.shows("4H", 1500, since=800)
    table.hand("Ada", 3000, brings=False)
    table.shows("back", 3500, since=2800)
    assert table.said == []


def test_two_hands_and_a_skipped_rank_are_two_fair_plays(table):
    table.hand("Ada", 1000)
    table.hand("Cy", 1600)
    table.shows("6H", 2100, flew=("Cy", 1600), since=800)
    assert table.said == ["Ada 5H stands", "Cy 6H stands"]


def test_one_hand_and_a_skipped_rank_is_a_misplay_that_goes_back(table):
    table.hand("Cy", 1000)
    table.shows("6H", 1500, flew=("Cy", 1000), since=850)
    table.hand("Cy", 2500, brings=False, takes=True)
    table.shows("4H", 3000, twin=table.first, since=2300)
    table.hand("Ada", 4000)
    table.shows("5H", 4500, since=3800)
    assert table.said == ["Cy 6H illegal", "Ada 5H stands"]


def test_a_card_that_was_never_in_view_is_asked_about_and_nobody_is_accused(table):
    table.hand("Cy", 2000)
    table.shows("6H", 2500, flew=("Cy", 2000), since=500)
    assert "Cy 6H illegal" not in table.said
    table.hand("Ada", 3500)
    table.shows("7H", 4000, since=3300)
    unseen, *_ = table.rulings
    assert (str(unseen.landing.card), unseen.doubts) == ("5H", (Doubt.UNSEEN,))
    assert table.said[1:] == ["Cy 6H stands", "Ada 7H stands"]


def test_an_arm_between_two_seats_is_asked_about_until_its_sleeve_is_known(table):
    table.hand("Cy", 1000, hour=7)
    table.shows("5H", 1500, since=800)
    assert table.rulings[0].doubts == (Doubt.PLAYER,)
    assert set(table.rulings[0].landing.candidates) == {"Ada", "Cy"}
    for step, player in enumerate(["Ada", "Cy"] * 4):
        table.hand(player, ms := 3000 + 2000 * step)
        table.shows(str(Card(6 + step, Card.parse("4H").suit)), ms + 500, since=ms - 200)
    assert table.said[0] == "Cy 5H stands"


def test_one_player_cannot_have_played_both_cards_of_a_race(table):
    table.hand("Ada", 1000)
    table.hand("Cy", 1250, hour=6.95)
    table.shows("5H", 1700, since=800)
    assert table.said == ["Ada 5H stands", "Cy 5H beaten"]


def test_a_hand_that_may_have_raced_for_either_of_two_cards_is_named_in_the_question(table):
    for player, ms in (("Ada", 1000), ("Ben", 1370), ("Cy", 1800)):
        table.hand(player, ms)
    table.shows("6H", 2300, flew=("Cy", 1800), since=800)
    assert table.said[0].startswith("Ada 5H")
    assert table.said[1:] == ["Ben 6H too_close?", "Cy 6H too_close?"]


def test_what_shows_under_the_fingers_tells_which_card_a_hand_raced_for(table):
    table.hand("Ada", 1000)
    table.hand("Ben", 1370).glimpses = [Table._view("6H", 0).odds[:-1]]
    table.hand("Cy", 1800)
    table.shows("6H", 2300, flew=("Cy", 1800), since=800)
    assert table.said == ["Ada 5H stands", "Ben 6H stands", "Cy 6H beaten"]


@pytest.mark.parametrize("here", [0.3, 0.45, 0.6])
def test_nobody_is_surely_beaten_by_a_hand_that_may_have_been_elsewhere(table, here):
    table.hand("Cy", 980, here=here)
    table.hand("Ada", 1000)
    table.shows("5H", 1500, flew=("Ada", 1000), since=800)
    assert "Ada 5H beaten" not in table.said
    assert any(line.startswith("Ada 5H") for line in table.said)


@pytest.mark.parametrize(
    ("cards", "own_cards_in_view", "doubts"),
    [
        (["5H"], False, [()]),
        (["5H"], True, [(Doubt.OWN_PILE,)]),
        (["5H", "6H"], True, [(), ()]),
        (["3H"], False, []),
    ],
)
def test_with_no_zone_one_card_in_suit_may_be_chance(table, cards, own_cards_in_view, doubts):
    pile, other = (Pile(MIDDLE, 90, None, 0, story=story) for story in (table.story, Story(0)))
    other.own = own_cards_in_view
    for step, card in enumerate(cards, 1):
        table.hand("Ada", 2000 * step)
        table.story.views.append(table._view(card, 2000 * step + 500))
    now = SimpleNamespace(time_ns=9000 * MS)
    Teller(table.ledger, None, [now], [pile, other], False, None).tell(pile, now.time_ns)
    table.events += table.ledger.news(Framing(MIDDLE * 2, 90, np.eye(3)))
    assert [ruling.doubts for ruling in table.rulings] == doubts


def test_a_race_is_asked_about_when_the_top_card_is_traced_to_the_other_hands_moment(table):
    table.hand("Ben", 1000)
    table.hand("Ada", 1065)
    table.shows("5H", 1500, flew=("Ada", 965), since=800)
    assert sorted(table.said) == ["Ada 5H too_close?", "Ben 5H too_close?"]


def glimpsed(table, card):
    """Ada's hand is still on the pile, and this card shows between its fingers."""
    visit = table.hand("Ada", 1000)
    visit.glimpses.append(table._view(card, 1050).odds[:-1])
    pile = Pile(MIDDLE, 90, None, 0, table.pile, story=table.story)
    traffic, now = SimpleNamespace(visits=[visit]), SimpleNamespace(time_ns=1100 * MS)
    teller = Teller(table.ledger, traffic, [now], [pile], True, None)
    teller.glimpses(pile, visit)
    table.events += table.ledger.news(Framing(MIDDLE * 2, 90, np.eye(3)))
    return teller, pile


@pytest.mark.parametrize(("card", "said"), [("5H", ["Ada 5H stands"]), ("9S", [])])
def test_only_a_fair_card_is_ruled_on_while_the_hand_is_on_it(table, card, said):
    glimpsed(table, card)
    assert table.said == said


@pytest.mark.parametrize(
    ("top", "card", "said"), [("QH", "KH", ["Ben KH stands", "Ada KH beaten"]), ("4H", "5H", [])]
)
def test_a_race_is_ruled_on_under_the_losers_hand_unless_it_may_hide_the_next_card(top, card, said):
    (table := Table(top)).hand("Ben", 800, stays=150)
    glimpsed(table, card)
    assert table.said == said


@pytest.mark.parametrize(("card", "is_ahead"), [("6H", True), ("7H", False), ("6D", False)])
def test_a_card_is_soon_believed_if_one_covered_card_explains_it(table, card, is_ahead):
    assert Pile(MIDDLE, 90, None, 0, story=table.story).is_just_ahead(Card.parse(card)) is is_ahead


def test_a_ruling_from_a_glimpse_gives_way_to_the_uncovered_pile(table):
    teller, pile = glimpsed(table, "5H")
    view = table._view("4H", 1600)
    view.twin = table.first
    teller._add(pile, view)
    table.events += table.ledger.news(Framing(MIDDLE * 2, 90, np.eye(3)))
    assert "Ada 5H stands" not in table.said


@pytest.mark.parametrize(("cards", "is_doubted"), [("5H 6H", False), ("5H 6H 9S 7H", True)])
def test_a_run_in_suit_among_misplays_may_be_a_players_own_pile(table, cards, is_doubted):
    for turn, card in enumerate(cards.split(), 1):
        table.hand("Ada", 2000 * turn)
        table.shows(card, 2000 * turn + 500, flew=("Ada", 2000 * turn), since=2000 * turn - 200)
    beside = Pile(MIDDLE + 90, 90, None, 0, own=True, story=Story(0))
    teller = Teller(table.ledger, None, [], [beside], False, None)
    assert teller._may_be_own(table.story) is is_doubted


def test_a_card_held_over_a_place_long_since_taken_was_in_no_race(table):
    table.hand("Ada", 1000)
    table.hand("Ben", 1520, takes=True, stays=300)
    table.shows("5H", 2100, flew=("Ada", 1000), since=800)
    assert table.said == ["Ada 5H stands"]


@pytest.mark.parametrize(("card", "number"), [("6H", 7), ("AH", 0), ("6S", 0)])
def test_a_foundation_that_was_lost_from_sight_goes_on_in_its_suit(table, card, number):
    lost, found = Pile(MIDDLE, 90, None, 0, 7, story=table.story), Pile(MIDDLE + 9, 90, None, 0)
    look = SimpleNamespace(sighting=SimpleNamespace(card=Card.parse(card)))
    Examiner(None, None, None, [found], [lost])._resume_any_lost(found, look)
    assert (found.number, found.story is table.story) == (number, bool(number))


def test_a_card_that_comes_with_no_hand_and_goes_again_is_no_sure_foul(table):
    table.hand("Cy", 1000).inferred = True
    table.shows("9S", 1500, flew=("Cy", 1000), since=850)
    table.shows("4H", 1900, twin=table.first, since=1600)
    assert table.said == ["Cy 9S illegal?"]


def test_a_card_that_reads_as_the_one_under_it_is_asked_about(table):
    table.hand("Ada", 9000)
    view = table._view("4H", 9500)
    view.odds[DECK.index(Card.parse("5H"))] = 0.002
    table.story.views.append(view)
    table.story.tell(view.time_ns, view.time_ns)
    told = claims(table.story.accounts, MIDDLE)
    assert [(str(claim.card), claim.doubts) for claim in told] == [("5H", (Doubt.CARD,))]
