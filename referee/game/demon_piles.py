"""How many cards a Demon pile holds, by what the camera saw leave it. In any doubt, no number."""

from __future__ import annotations

from referee.game.events import DemonPileSeen, PileRole, Sign, Window
from referee.game.record import Record

CARRY_NS = 1_500_000_000
"""The longest that a card takes from its Demon pile to a foundation."""


def followed(record: Record) -> dict[str, DemonPileSeen]:
    """The piles of the round's players, less any that the table has said is a foundation."""
    piles = (record.demon_piles.get(player) for player in record.players)
    return {p.player: p for p in piles if p and record.role_at(p.at) is not PileRole.FOUNDATION}


def adds_up(record: Record, pile: DemonPileSeen) -> bool:
    """Whether the pile is empty exactly if as many cards have left it as were dealt."""
    left = record.demon_pile(pile.player) - len(pile.played)
    return left == 0 if pile.is_empty else left > 0


def is_followed_until(record: Record, pile: DemonPileSeen, time_ns: int | None) -> bool:
    """Whether every card that left it by then was seen to. None is for all that has been seen."""
    breaks_ns = [gap.after_ns for gap in record.gaps]
    breaks_ns += [] if pile.lost_ns is None else [pile.lost_ns]
    return adds_up(record, pile) and all(time_ns is not None and time_ns <= ns for ns in breaks_ns)


def played_in_time(record: Record, pile: DemonPileSeen) -> list[Window]:
    """The cards that may have left it before play stopped."""
    stop_ns = record.stop_ns
    return [card for card in pile.played if stop_ns is None or card.after_ns < stop_ns]


def cards_left(record: Record, pile: DemonPileSeen) -> int | None:
    """When play stopped, or now if it has not. None if the camera cannot be sure."""
    call, stop_ns, played = record.call, record.stop_ns, played_in_time(record, pile)
    left = record.demon_pile(pile.player) - len(played)
    if call is None or stop_ns is None:
        return left if is_followed_until(record, pile, None) else None
    # Play stopped between these two moments, so no card may have left between them.
    latest_ns = max(stop_ns, record.end_ns or 0) if call.proposed else stop_ns
    is_unsure = (
        not is_followed_until(record, pile, latest_ns)
        or any(card.by_ns > stop_ns and card.after_ns < latest_ns for card in pile.played)
        or (call.sign is Sign.CLEARED and len(played) < len(pile.played))
        or (bool(played) and _may_have_landed_late(record, pile.player, played[-1], stop_ns))
    )
    return None if is_unsure else left


def _may_have_landed_late(record: Record, player: str, card: Window, stop_ns: int) -> bool:
    """A late card is not played. The camera does not know that it is the one that left the pile."""
    since = (a for a in record.landings_of(player) if a.window.by_ns > card.after_ns)
    landing = min(since, key=lambda a: a.window.by_ns, default=None)
    if landing is None or landing.window.after_ns > card.by_ns + CARRY_NS:
        return False
    said = record.answers_to(landing).was_late(stop_ns)
    return landing.window.by_ns > stop_ns if said is None else said


def counts(record: Record) -> dict[str, int]:
    """The cards left in each Demon pile that the camera is sure of."""
    every = {player: cards_left(record, pile) for player, pile in followed(record).items()}
    return {player: left for player, left in every.items() if left is not None}
