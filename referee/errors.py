"""The one error that people see."""


class RefereeError(Exception):
    """Bad input or a missing device. The message is one line: the cause, then what to try."""


class NeedsConfirmationError(RefereeError):
    """It would overwrite something. The message asks whether to."""
