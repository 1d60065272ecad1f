"""Which arrival brought each card that lay on a pile."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass

from referee.game.events import Window
from referee.inference.arrivals import Arrival, arm_likeness
from referee.inference.broken_tracks import ECHO_NS, one_for_each_reach
from referee.inference.candidates import LEVEL_NS, Candidate
from referee.inference.observations import MS, Reading, turn_between
from referee.inference.piles import MOST_BURIED, Pile, Rest
from referee.inference.removals import departures, who_left
from referee.inference.touch_time import WIDE_WINDOW_NS, WINDOW_NS, around
from referee.inference.weights import Features, Weights
from referee.probability import softmax

OLDEST_NS = 6000 * MS
"""A card that nothing has shown for this long after its arrival is not looked for."""


@dataclass(frozen=True)
class Choice:
    """Which candidate a rest showed; None is a card whose coming was not seen. Kept for fitting."""

    rest: Rest
    options: list[tuple[Candidate | None, Features]]


def _own_readings(arrival: Arrival, pile: Pile) -> list[Reading]:
    """A reader that is pointed at a half-hidden card may settle on the one that lies under it."""
    lying = [
        r for r in pile.rests if r.first_ns < arrival.time_ns - 2 * LEVEL_NS and len(r.readings) > 1
    ][-2:]
    return [
        reading
        for reading in arrival.readings
        if reading.buried <= MOST_BURIED
        and not any(r.names.name == reading.name and r.is_posed_as(reading) for r in lying)
    ]


def _has_left(candidate: Candidate, by_ns: int) -> bool:
    return candidate.left_ns is not None and candidate.left_ns < by_ns


def _arm_on(rest: Rest, option: Candidate) -> float:
    """Whether the arm that held the card as it came to rest is the one that brought the option."""
    is_soon = rest.first_ns - option.time_ns < ECHO_NS * 2
    return arm_likeness(option.arrival.arm, rest.arm) if option.arrival and is_soon else 0


def _fit(rest: Rest, option: Candidate, every: Sequence[Candidate], pile: Pile) -> Features:
    """How well a rest suits a candidate."""
    now_ns, known_ns = rest.first_ns, max([option.time_ns, *(r.last_ns for r in option.rests)])
    since = [c for c in every if c is not option and known_ns < c.time_ns < now_ns + 30 * MS]
    covering = sum(c.is_tracked and not _has_left(c, now_ns) for c in since)
    rivals = [
        c
        for c in every
        if option.time_ns + 50 * MS < c.time_ns < now_ns + 50 * MS
        and not _has_left(c, now_ns)
        and c.names.agreement(rest.names) > -0.4
    ]
    was_lifted = pile.was_lifted(known_ns - 100 * MS, now_ns)
    shown_since = [
        other
        for other in every
        if other is not option and other.is_released and other.known_ns > known_ns + LEVEL_NS
    ]
    over = [other for other in shown_since if other.time_ns >= option.time_ns - LEVEL_NS]
    agreement = rest.names.agreement(option.names)
    # Only a card that plainly showed this name is readily taken to have been uncovered again.
    is_strange = 1 - max(0, min(1, 2 * agreement)) * bool(option.rests)
    features = {
        "name": agreement,
        "other name": min(0, agreement),
        "gone": len(over) < len(shown_since),
        "buried": any(other.names.name != rest.names.name for other in over) * is_strange,
        "cleared": any(known_ns < ns < now_ns for ns in pile.bare_ns) and bool(option.rests),
        "left": _has_left(option, now_ns - 60 * MS),
        "under a rival": max(map(option.races, rivals), default=0),
        "its arm": _arm_on(rest, option),
        "covered, again" if option.rests else "covered": min(covering, 2) * (not was_lifted),
        "uncovered": was_lifted and bool(over) and not option.rests and option.is_tracked,
    }
    if not option.rests:
        return features | _fit_to_arrival(rest, option)
    last, seen = max(option.rests, key=lambda r: (r.is_released, r.last_ns)), rest.clearest
    apart, turned = (
        abs(last.clearest.at - seen.at) / seen.length,
        turn_between(last.clearest.angle, seen.angle),
    )
    moved = math.log(1 + (apart / 0.04) ** 2 + (turned / 0.07) ** 2)
    return features | {
        "again": 1,
        "moved": moved,
        "plainly moved": moved * (last.is_released and rest.is_released),
        "moved, lifted": moved * was_lifted,
        "moved, covered": moved * bool(covering),
        "unclear": 1 - min(last.names.clearest, rest.names.clearest),
    }


def _fit_to_arrival(rest: Rest, option: Candidate) -> dict[str, float]:
    seen, arrival = rest.clearest, option.arrival
    assert arrival
    apart, late_s = abs(arrival.at - seen.at) / seen.length, (rest.first_ns - option.time_ns) / 1e9
    features = {"late": math.log(1 + max(0, late_s) * 3), "early": min(0, late_s) * 10}
    if arrival.is_hand:
        return features | {
            "hand": 1,
            "hand apart": apart,
            "hand travel": arrival.features["travel"],
            "reached in": arrival.features["reached in"],
        }
    usual = 0.08 + 0.1 * arrival.is_cut + arrival.doubt / 2
    is_read_on_it = any(point.reading is rest.readings[0] for point in arrival.stay[:20])
    return (
        features
        | arrival.features
        | {
            "card": 1,
            "apart": math.log(1 + (apart / usual) ** 2),
            "turned": math.log(1 + (turn_between(arrival.angle, seen.angle) / 0.2) ** 2),
            "read on it": is_read_on_it and arrival.travel > 0.3,
        }
    )


def _is_long_gone(option: Candidate, every: Sequence[Candidate]) -> bool:
    """Whether another card, that lay under it, has plainly been on top since."""
    return any(
        other.time_ns < option.time_ns - LEVEL_NS
        and other.names.agreement(option.names) < -0.5
        and any(r.is_released and r.last_ns > option.known_ns + LEVEL_NS for r in other.rests)
        for other in every
    )


def _unseen_coming(rest: Rest, pile: Pile, every: Sequence[Candidate]) -> Candidate:
    """It came since the pile was last seen, or lay under a card that has just been lifted off."""
    before = [r for r in pile.rests if r.last_ns < rest.first_ns and len(r.readings) > 1]
    after_ns = max(before[-1].last_ns if before else pile.from_ns, rest.first_ns - OLDEST_NS // 4)
    top = next((c for c in every if before and before[-1] in c.rests), None)
    was_lifted = pile.was_lifted(after_ns - 100 * MS, rest.first_ns)
    if top and was_lifted and not top.found and top.names.name == rest.names.name:
        return Candidate(
            None, Window(top.window.after_ns - 2 * WIDE_WINDOW_NS, top.window.after_ns)
        )
    return Candidate(None, Window(min(after_ns, rest.first_ns - WINDOW_NS), rest.first_ns))


def match(pile: Pile, weights: Weights) -> tuple[list[Candidate], list[Choice]]:
    """Each rest in turn goes to the candidate that suits it best."""
    every = [
        Candidate(
            a, around(a.time_ns, WIDE_WINDOW_NS), bringers=[(a, 1)], flying=_own_readings(a, pile)
        )
        for a in one_for_each_reach(list(pile.arrivals.values()))
        if a.key not in pile.closed
    ]
    choices = []
    for card, lift in who_left(every, departures(pile)).items():
        card.lift = lift
    for rest in pile.rests:
        if len(rest.readings) == 1 and not (rest.clearest.alone and pile.is_firm):
            continue
        known = sorted((c for c in every if c.rests), key=lambda c: c.rests[-1].last_ns)[-4:]
        if rest.is_pushed and known:
            known[-1].lay(rest)
            continue
        # A hand that comes just after the first frame did not bring what that frame shows.
        was_there = rest.is_released and rest.first_ns <= pile.from_ns
        fresh = [
            c
            for c in every
            if not (c.rests or was_there)
            and -LEVEL_NS < rest.first_ns - c.time_ns < OLDEST_NS // (1 if c.is_tracked else 3)
        ]
        options: list[tuple[Candidate | None, Features]] = [
            (None, {"new": 1, "new, clear": rest.names.clearest, "new, first": not known}),
            *(
                (c, _fit(rest, c, every, pile))
                for c in (*known, *fresh)
                if not _is_long_gone(c, known)
            ),
        ]
        choices.append(Choice(rest, options))
        chances = softmax([weights.sum("match", features) for _, features in options]).tolist()
        if (best := options[chances.index(max(chances))][0]) is None:
            every.append(best := _unseen_coming(rest, pile, every))
        if not best.rests:
            pairs = zip(options, chances, strict=True)
            best.bringers = [
                (c.arrival if c else None, p)
                for (c, _), p in pairs
                if p > 0.003 and not (c and c.rests)
            ]
        best.lay(rest)
    return every, choices
