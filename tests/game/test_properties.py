"""What holds for any round at all, however muddled."""

import re
from dataclasses import replace

from hypothesis import given, settings
from hypothesis import strategies as st

from referee.game import events as ev
from referee.game.cards import Card
from referee.game.outcome import Outcome
from referee.game.rules import PRESETS
from referee.game.ruling import Verdict
from referee.game.text import describe, question
from referee.store.event_log import EventLog
from tests.game_events import MS, SEATS, scores_for

NAMES = [seat.name for seat in SEATS]
anyone = st.sampled_from([*NAMES, None])
times = st.integers(0, 40).map(lambda step: step * 100 * MS)
cards = st.sampled_from(["AH", "2H", "3H", "4H", "AS", "2S", "KH"]).map(Card.parse)
untimed = settings(deadline=None, max_examples=300, derandomize=True)


@st.composite
def rounds(draw):
    """Events in which nobody speaks twice of one thing."""
    rules = replace(
        draw(st.sampled_from(list(PRESETS.values()))),
        ties_both_score=draw(st.booleans()),
        built_on_misplay_scores=draw(st.booleans()),
        misplay=draw(st.sampled_from([0, -1])),
    )
    events = [ev.RoundStarted(SEATS, rules), ev.PileFound(2, Card.parse("QH"))]
    for play in range(draw(st.integers(0, 12))):
        after_ns, pile = draw(times), draw(st.integers(0, 2))
        window = ev.Window(after_ns, after_ns + draw(st.sampled_from([30, 100, 400])) * MS)
        over = draw(st.none() | st.integers(0, 12))
        landing = ev.Landing(play, draw(cards), draw(anyone), pile, window, over=over)
        later = [
            replace(landing, player=draw(anyone), revision=1),
            ev.TakenBack(play, window.by_ns + draw(times)),
            scores_for(play, draw(anyone)),
        ]
        events += [landing, *(event for event in later if draw(st.integers(0, 4)) == 0)]
    caller = draw(anyone)
    others = [name for name in NAMES if name != caller]
    events += [ev.Called(caller, draw(st.none() | times))]
    events += [ev.FalseCall(name) for name in draw(st.lists(st.sampled_from(others), max_size=2))]
    return events + [ev.Counted(name, draw(st.integers(0, 13))) for name in others]


@untimed
@given(rounds(), st.randoms())
def test_any_order_of_events_gives_the_same_rulings(events, random):
    told, shuffled = Outcome.of(events), Outcome.of(random.sample(events, len(events)))
    assert (shuffled.rulings, shuffled.scores) == (told.rulings, told.scores)


@untimed
@given(rounds())
def test_every_landing_has_one_ruling_in_words(events):
    rulings = Outcome.of(events).rulings
    plays = {event.play for event in events if isinstance(event, ev.Landing)}
    assert sorted(ruling.landing.play for ruling in rulings) == sorted(plays)
    for ruling in rulings:
        assert describe(ruling)
        assert bool(question(ruling)) != ruling.sure
        assert not (ruling.verdict is Verdict.TOO_CLOSE and ruling.sure)


@untimed
@given(rounds())
def test_scores_equal_their_stated_sums(events):
    outcome = Outcome.of(events)
    assert outcome.scored
    for player, score in outcome.scores.items():
        written, total = str(score).split(" = ")
        terms = re.findall(r"([+-]) (\d+) [a-zA-Z ]+?(?: x (\d+))?(?= [+-]|$)", f"+ {written}")
        assert sum(int(sign + n) * int(each or 1) for sign, n, each in terms) == int(total)
        assert int(total) == score.total
        standing = [r for r in outcome.rulings if r.stands and r.landing.player == player]
        assert written.startswith(f"{len(standing)} played")


@settings(untimed, max_examples=50)
@given(rounds())
def test_the_log_gives_back_what_it_was_given(events):
    log = EventLog()
    match = log.new_match()
    for event in events:
        log.append(match, 1, event)
    assert log.events(match, 1) == events
    log.close()
