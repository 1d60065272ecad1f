"""Which counts are impossible, and which are unlikely or missing."""

from __future__ import annotations

from referee.errors import RefereeError
from referee.game.events import Tally
from referee.game.outcome import Outcome
from referee.game.record import Record
from referee.game.scores import is_tallied, lacking

MOST_PENALTIES, MANY_PENALTIES = 52, 5
MOST_OF_A_DECK = 0.8
"""Some cards always stay in the work piles."""


def _cards(count: int) -> str:
    return f"{count} card{'s' * (count != 1)}"


def check_left(record: Record, player: str, left: int) -> None:
    dealt, call = record.demon_pile(player), record.start.rules.call
    if not 0 <= left <= dealt:
        raise RefereeError(
            f"{player} cannot have {_cards(left)} left in a {call.pile} of {dealt}. "
            f"Give 0 to {dealt}."
        )
    if player == record.caller and player not in record.followed and left:
        raise RefereeError(
            f"{player} called {call.word}, so cannot have {left} left. "
            "Change the caller or the count."
        )


def check_tally(record: Record, player: str, what: Tally, count: int) -> None:
    rules = record.start.rules
    most, words = {
        Tally.PLAYED: (rules.deck_cards, f"played from a deck of {rules.deck_cards}"),
        Tally.KINGS: (len(rules.deck.suits), rules.deck.lasts_word),
    }.get(what, (MOST_PENALTIES, what.replace("_", " ")))
    if not 0 <= count <= most:
        raise RefereeError(f"{player} cannot have {count} {words}. Give 0 to {most}.")


def check_together(outcome: Outcome, player: str) -> None:
    """A player's typed numbers against each other. The camera's count is never refused."""
    record, counts = outcome.record, outcome.tallies[player]
    if not is_tallied(record, player):
        return
    played, deck = counts[Tally.PLAYED], record.start.rules.deck_cards
    left = 0 if player == record.caller else record.left.get(player, 0)
    if played + left > deck:
        raise RefereeError(
            f"{player} cannot have played {played} and have {left} left: "
            f"a deck has {deck} cards. Check both numbers."
        )
    if (kings := record.tallied.get((player, Tally.KINGS), 0)) > played:
        raise RefereeError(
            f"{player} cannot have played {_cards(played)} with {kings} "
            f"{record.start.rules.deck.lasts_word} among them. Check both numbers."
        )


def queries(outcome: Outcome, player: str) -> list[str]:
    """What is worth a second look in a player's line."""
    record, counts = outcome.record, outcome.tallies[player]
    if record.call is None:
        return []
    played, is_caller = counts[Tally.PLAYED], player == record.caller
    left, dealt = None if is_caller else record.left.get(player), record.demon_pile(player)
    every = [name for name in record.players if "played" not in lacking(record, name)]
    kings, cards = (sum(outcome.tallies[n][t] for n in every) for t in (Tally.KINGS, Tally.PLAYED))
    has_kings = bool(record.tallied.get((player, Tally.KINGS))) and every == record.players
    call, ranks = record.start.rules.call, record.start.rules.deck.ranks
    doubted = outcome.doubted_call
    still = doubted.left if doubted and is_caller else 0
    asked = {
        f"The camera saw {_cards(still)} still in the {call.pile}. Was it a false call?": still > 0,
        f"Only {dealt} were dealt to the {call.pile}.": left is not None and left > dealt,
        f"None left: did {player} call {call.word}?": left == 0,
        f"{played} played is nearly a whole deck.": (
            played > MOST_OF_A_DECK * record.start.rules.deck_cards
        ),
        "Out, with no card played?": is_caller and player in every and not played,
        f"{_cards(cards)} in the centre are too few for {kings} finished piles.": (
            has_kings and not record.start.rules.by_hand and kings * len(ranks) > cards
        ),
        "That is a lot of penalties.": (
            max(counts[Tally.MISPLAYS], counts[Tally.FALSE_CALLS]) > MANY_PENALTIES
        ),
    }
    return [query for query, applies in asked.items() if applies]


def wants_kings(record: Record, player: str) -> bool:
    """Whether they score, and neither the camera nor the table has counted them."""
    is_unseen = bool(record.start.rules.king_bonus) and not record.start.watched
    return is_unseen and (player, Tally.KINGS) not in record.tallied


def missing(outcome: Outcome) -> list[str]:
    """Such as "Ben's Demon pile". Missing Kings hold up a win, but not the next round."""
    record, rules = outcome.record, outcome.record.start.rules
    words = {"played": "cards played", "left": rules.call.pile, "kings": rules.deck.lasts_word}
    return [
        f"{player}'s {words[what]}"
        for player in (record.players if record.call else ())
        for what in lacking(record, player) + ["kings"] * wants_kings(record, player)
    ]
