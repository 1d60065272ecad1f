"""Each question in the table's words, with every answer that could be the true one."""

from __future__ import annotations

from collections.abc import Mapping
from typing import assert_never

from referee.game.events import Doubt
from referee.game.questions import Question, Subject
from referee.game.record import Record
from referee.game.ruling import Verdict
from referee.game.table_words import what_happened
from referee.web.view_models import ChoiceView, QuestionView

LET_GO_NS = 300_000_000
"""About how long after a card has landed, or been lifted, the hand is clear of the pile."""


def _choice(label: str, play: int, verb: str, **body: object) -> ChoiceView:
    return {"label": label, "play": play, "verb": verb, "body": body}


def _words(question: Question, record: Record) -> tuple[str, str]:
    """The question, and what to look for."""
    card, player = question.card.shown, question.ruling.landing.player
    whose = f"{player}'s {card}" if player else f"the {card}"
    onto = question.ruling.onto.shown if question.ruling.onto else "the bare table"
    over = question.ruling.landing.card.shown
    words: Mapping[Subject, tuple[str, str]] = {
        Subject.FIRST: (
            f"Who got the {card} down first?",
            "Follow the arm to its seat. If two went for it, the card underneath was first.",
        ),
        Subject.GAP: (
            f"The pile went on to the {over}, but nobody has its {card}. Who played that?",
            "Rewind, or look at the back of that card.",
        ),
        Subject.UNSEEN: (
            f"Who played the {card}?",
            "The camera did not see it land. Rewind, or look at the back of that card.",
        ),
        Subject.PLAYER: (f"Whose was the {card}?", "Follow the arm to its seat."),
        Subject.TOUCH: (f"Did {whose} touch the pile?", "A card that only hovered is no play."),
        Subject.OWN_PILE: (
            f"Was {whose} played to the centre?",
            "It may be on a player's own pile.",
        ),
        Subject.CARD: (f"Was it the {card}?", "The card was hard to read."),
        Subject.FOUL: (f"Was {whose} a misplay?", f"The camera has it landing on {onto}."),
        Subject.TAKEN_BACK: (
            f"Was {whose} taken back?",
            "It fitted, but it seemed to leave again.",
        ),
        Subject.CALL: (f"Was {whose} down before the call?", "The replay says when play stopped."),
        Subject.CHALLENGE: ("A player challenges this play.", ""),
    }
    text, hint = words[question.subject]
    if question.subject is Subject.CHALLENGE:
        plays = (landing.play for landing in question.contest.landings)
        challenger = next(record.challenged[play] for play in plays if play in record.challenged)
        said = f"{player or 'Somebody'} {what_happened(question.ruling, record.start.rules)}"
        return f"{challenger} challenges this play.", f"As it stands: {said}"
    return text, hint


def _moment_ns(question: Question, record: Record) -> int:
    """The frame that tells most."""
    landing = question.ruling.landing
    match question.subject:
        case Subject.CARD | Subject.FOUL | Subject.OWN_PILE:
            return landing.clearest_ns or landing.window.by_ns + LET_GO_NS
        case Subject.TAKEN_BACK:
            return (record.gone_ns(landing) or landing.window.by_ns) + LET_GO_NS
        case Subject.CALL:
            return record.stop_ns or landing.window.by_ns
        case Subject.GAP:
            return landing.window.after_ns - LET_GO_NS
        case _:
            return min(one.window.by_ns for one in question.contest.landings)


def _main_choices(question: Question, record: Record) -> list[ChoiceView]:
    play, subject, rules = question.ruling.landing.play, question.subject, record.start.rules

    def names(verb: str) -> list[ChoiceView]:
        return [_choice(name, play, verb, player=name) for name in question.players]

    def yes_or_no(yes: str = "Yes", no: str = "No") -> list[ChoiceView]:
        labels = {True: yes, False: no}
        return [_choice(labels[b], play, "answer", about=subject.value, yes=b) for b in labels]

    match subject:
        case Subject.FIRST:
            both = [landing.play for landing in question.contest.landings]
            is_known = all(landing.player for landing in question.contest.landings)
            may_both_stay = question.contest.is_race and is_known and rules.ties_both_score
            return (
                names("first")
                + [_choice("Both stay", play, "settle", winners=both)] * may_both_stay
            )
        case Subject.GAP:
            is_foul = question.ruling.verdict is Verdict.ILLEGAL
            misplay = f"Nobody: the {question.ruling.landing.card.shown} was a misplay"
            return (
                names("gap") + [_choice(misplay, play, "answer", about="foul", yes=True)] * is_foul
            )
        case Subject.UNSEEN | Subject.PLAYER:
            return names("owner")
        case Subject.CARD:
            return [_choice("Yes", play, "card", card=str(question.card))]
        case Subject.FOUL:
            return yes_or_no("Yes, it did not fit", "No, it fitted and scores")
        case Subject.OWN_PILE:
            return yes_or_no()[:1]
        case Subject.TOUCH | Subject.TAKEN_BACK | Subject.CALL:
            return yes_or_no()
        case Subject.CHALLENGE:
            standing = [r.landing.play for r in question.contest.rulings if r.stands]
            others = [a for a in question.contest.landings if a.play not in standing and a.player]
            return [
                _choice("The ruling is right", play, "settle", winners=standing),
                *(
                    _choice(f"{a.player}'s scores", play, "settle", winners=[a.play])
                    for a in others
                ),
                *[_choice("Nobody's scores", play, "settle", winners=[])] * bool(standing),
            ]
        case _:
            assert_never(subject)


def _other_choices(question: Question) -> list[ChoiceView]:
    """For when the question itself is mistaken."""
    play, subject, is_race = (
        question.ruling.landing.play,
        question.subject,
        question.contest.is_race,
    )
    choices = []
    if subject is Subject.FIRST and is_race:
        choices.append(_choice("Nobody: play it again", play, "settle", winners=[]))
    elif subject not in (Subject.GAP, Subject.TOUCH):
        choices.append(_choice("No card landed", play, "answer", about=Doubt.TOUCH, yes=False))
    if subject is not Subject.GAP:
        choices.append(_choice("That is their own card", play, "own-card"))
    return [*choices, _choice("Can't tell", play, "leave-open")]


def question_view(question: Question, record: Record) -> QuestionView:
    text, hint = _words(question, record)
    return {
        "subject": question.subject.value,
        "play": question.ruling.landing.play,
        "card": str(question.card),
        "text": text,
        "hint": hint,
        "moment": _moment_ns(question, record) / 1e9,
        "choices": _main_choices(question, record),
        "others": _other_choices(question),
    }
