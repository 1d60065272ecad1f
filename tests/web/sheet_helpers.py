"""A table with no camera, served from this process, and short ways to play at it."""

from contextlib import contextmanager
from functools import cache

from playwright.sync_api import expect

from referee.game.events import RoundStarted
from referee.game.rules import Rules
from referee.game.seats import Seat
from referee.service import seating
from referee.service.deck_teaching import DeckTeacher
from referee.service.game_night import GameNight
from referee.service.match import Match
from referee.store.event_log import EventLog
from tests.helpers import served

SEATS = (Seat("Ada", (6,)), Seat("Ben", (12,)), Seat("Cy", (3,)))
teacher = cache(lambda: DeckTeacher(None))


@contextmanager
def table(page=None, seen=None, data=None, **rules):
    """With `seen` events, a watched round is in play."""
    match = Match(EventLog())
    if seen is not None:
        match.start_round(RoundStarted(SEATS, Rules(**rules)))
        match.saw(1, seen, 0)
    with GameNight(match, teacher(), data) as night, served(night) as host:
        night.seat(SEATS)
        night.change(rules=Rules(**rules))
        host.night = night
        if page:
            page.goto(str(host.base_url))
            page.wait_for_function("() => document.body.dataset.view")
        yield host


def play_round(host, *played, left=1):
    """The first player calls."""
    host.tell("start")
    now = host.state["round"]
    path, (caller, *others) = f"matches/{now['match']}/rounds/{now['number']}", now["players"]
    host.tell("call", player=caller)
    host.tell(f"{path}/count", what="played", counts=dict(zip(now["players"], played, strict=True)))
    host.tell(f"{path}/count", what="left", counts=dict.fromkeys(others, left))


def find_round(host):
    """As the camera does when a first Ace has lain."""
    with host.night.runner.turn() as game:
        game.state.start_found_round(10**12)


def find_seats(host, seats):
    """As the camera does, in round 1."""
    with host.night.runner.turn() as game:
        seating.reseat(game.state, game.state.match, 1, seats)


def totals(host):
    return {side["name"]: side["total"] for side in host.state["match"]["sides"]}


def press(page, name, **how):
    page.get_by_role("button", name=name, **how).last.click()


def box(page, label):
    return page.locator("#sheet").get_by_label(label, exact=True)


def joined(new_page, host, name, width=390):
    """A phone's page, once it is this player's."""
    (page := new_page(viewport={"width": width, "height": 780})).goto(host.link("players"))
    press(page, name)
    expect(page.locator("#me")).to_have_text(name)
    return page


def type_in(page, field, text):
    field.fill(str(text))
    page.keyboard.press("Tab")


def agree(page, yes=True):
    """Answers the page's questions, and gives the list that they are put in."""
    asked = []

    def answer(question):
        asked.append(question.message)
        question.accept() if yes else question.dismiss()

    page.on("dialog", answer)
    return asked


def open_more(page):
    """The part of set-up that a family does not need."""
    page.locator("#more > summary").click()


def choose_rules(page, name):
    """One of the presets that are a step further in."""
    page.get_by_label("Rules", exact=True).select_option(label="Other ways to score…")
    page.keyboard.press("Escape")  # The list has opened again.
    page.get_by_label("Rules", exact=True).select_option(name)
