"""What is said at a card table."""

from __future__ import annotations

from collections.abc import Sequence

from datasets.drawing.random_choices import Rng, pick

NEAR_WORDS = """
diamond diamonds lemon lemons seven eleven even evening dealing dreaming screaming seaman freeman
demo melon women human season reason Simon Damien deepen beacon team deem Devon heaven denim common
dammit decent
nurse nerves hurts nuts notes shirts skirts nerds knots works words alerts dirt
bounce pounds ounce pound points pants counts announce ponds punch towns pouch
bits blinks splits bliss blitzed lists flips blimps quits slits blips
libretto stiletto allegro regret legato Loretta ghetto espresso
""".split()  # noqa: SIM905
_RANKS = "ace two three four five six seven eight nine ten jack queen king".split()  # noqa: SIM905
_SUITS = ("spades", "hearts", "diamonds", "clubs")
_CRIES = (
    """
Oh no|Come on|Yes|No|Mine|Wait|Hey|Quick|Go on|Too slow|Got it|Ouch|Sorry|Ha ha ha|Damn it|Nearly
That was mine|I was first|Hurry up|I'm stuck|Move your hand|Not again|You cheat|Ready|Deal them|Done
""".strip()
    .replace("\n", "|")
    .split("|")
)
_SENTENCES = (
    """
Who has the {card}?|I need the {card}.|Somebody play the {card}!|That's my {card}.|{card}!
Is that a {near}?|Pass me the {near}, please.|Did you say {near}?|I said {near}, not {near}.
Would anyone like a slice of {near} cake?|There goes another {near}.|{near} and {near}.
How many are left in your {call} pile?|My {call} pile has not moved at all.
Last time she had a {call} pile of nine.|We used to play racing {call} every Christmas.
""".strip()
    .replace("\n", "|")
    .split("|")
)
_AFTER_A_CALL = ("I'm out!", "Stop!", "Hands off!", "Yes!", "I win!")


def call(rng: Rng, word: str) -> str:
    after = pick(rng, _AFTER_A_CALL) if rng.random() < 0.15 else ""
    return f"{word.capitalize()}{pick(rng, '!!!.?')} {after}".strip()


def talk(rng: Rng, calls: Sequence[str], words: Sequence[str]) -> str:
    """Never a call, though it may have a call's word in the middle. `words` are any others."""
    if (luck := rng.random()) < 0.3:
        return f"{pick(rng, NEAR_WORDS).capitalize()}{pick(rng, '!!.?')}"
    if luck < 0.4:
        return f"{pick(rng, _CRIES)}!"
    if luck < 0.75:
        return " ".join(pick(rng, words) for _ in range(pick(rng, (1, 1, 2, 4, 6)))) + "!"
    sentence = pick(rng, _SENTENCES)
    while "{near}" in sentence:
        sentence = sentence.replace("{near}", pick(rng, NEAR_WORDS), 1)
    card = f"{pick(rng, _RANKS)} of {pick(rng, _SUITS)}"
    return sentence.format(card=card, call=pick(rng, (calls[0], *calls)))
