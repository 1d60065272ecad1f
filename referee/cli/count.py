"""`referee count`."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from referee.capture.photos import load_scaled_photo, save_photo
from referee.counting.by_player import DealtCard, cards_by_player, dealt_cards
from referee.errors import RefereeError
from referee.game.cards import Deck
from referee.game.seats import Seat
from referee.vision.annotate import labelled
from referee.vision.backs import sorted_by_deck
from referee.vision.models import Models


def _by_back(cards: Sequence[DealtCard]) -> list[tuple[str, list[DealtCard]]]:
    """Each deck's colour and cards."""
    down = [(card, card.back) for card in cards if card.back]
    decks = sorted_by_deck([back for _, back in down])
    return [(down[deck[0]][1].colour, [down[index][0] for index in deck]) for deck in decks]


def _report(
    found: Sequence[DealtCard], size: Sequence[int], seats: Sequence[Seat]
) -> dict[str, Any]:
    by_seat = cards_by_player(found, size, seats, {})
    cards = [card for card in found if card.dealt.is_counted]
    decks = _by_back(cards)
    deck_of = {card: number for number, (_, deck) in enumerate(decks, 1) for card in deck}
    return {
        "count": len(cards),
        "sure": all(card.dealt.is_certain for card in found),
        "face_up": len(cards) - len(deck_of),
        "by_seat": {s.player: {"count": len(s.cards), "sure": s.sure} for s in by_seat},
        "by_back": [
            {
                "back": number,
                "colour": colour,
                "count": len(deck),
                "seats": dict(Counter(card.player for card in deck if card.player)),
            }
            for number, (colour, deck) in enumerate(decks, 1)
        ],
        "cards": [
            {
                "corners": card.corners.round().astype(int).tolist(),
                "seat": card.player,
                "back": deck_of.get(card),
            }
            for card in cards
        ],
    }


def _summary(report: dict[str, Any]) -> str:
    def cards(part: dict[str, Any]) -> str:
        return f"{part['count']}" + ("" if part.get("sure", True) else " (check this)")

    lines = [f"Cards: {cards(report)}"]
    lines += [f"  {player}: {cards(share)}" for player, share in report["by_seat"].items()]
    lines += [f"Face up: {report['face_up']}"] * bool(report["face_up"])
    for deck in report["by_back"]:
        near = f", by {' and '.join(deck['seats'])}" if deck["seats"] else ""
        lines.append(f"Back {deck['back']} ({deck['colour']}{near}): {cards(deck)}")
    return "\n".join(lines)


def count_photo(
    photo: Path, seats: Sequence[Seat], deck: Deck, as_json: bool, draw: Path | None
) -> None:
    if draw and draw.resolve() == photo.resolve():
        raise RefereeError(f"--draw {draw} would overwrite the photo. Choose another name.")
    picture, scale = load_scaled_photo(photo)
    report = _report(dealt_cards(picture, Models(deck=deck)), picture.shape[1::-1], seats)
    cards = [
        c | {"corners": [[round(n * scale) for n in at] for at in c["corners"]]}
        for c in report["cards"]
    ]
    print(
        json.dumps({"file": str(photo), **report, "cards": cards}) if as_json else _summary(report)
    )
    if draw:
        marks = [(c["corners"], str(c["seat"] or c["back"] or "up")) for c in report["cards"]]
        save_photo(draw, labelled(picture, marks))
