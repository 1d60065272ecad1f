"""The one error that people see."""

MOST_SHOWN = 700


class RefereeError(Exception):
    """Bad input. The message names the cause and what to try, and fits on a few lines whatever was
    given."""

    def __str__(self) -> str:
        text, half = super().__str__(), MOST_SHOWN // 3
        return text if len(text) <= MOST_SHOWN else f"{text[:half]} ... {text[-half:]}"


class NeedsConfirmationError(RefereeError):
    """It would overwrite something. The message asks whether to."""
