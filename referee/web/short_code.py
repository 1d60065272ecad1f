"""A code that is short enough to type on a television's remote."""

from __future__ import annotations

import secrets
import threading
import unicodedata

DIGITS, MOST_WRONG = 6, 10


class ShortCode:
    """After MOST_WRONG guesses, from anywhere, it has no `digits` until it is renewed."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self.renew()

    def renew(self) -> None:
        with self._lock:
            self.digits: str | None = f"{secrets.randbelow(10**DIGITS):0{DIGITS}}"
            self._wrong = 0

    def accepts(self, typed: str) -> bool:
        """Spaces and dashes are ignored."""
        guess = "".join(str(unicodedata.digit(c)) for c in typed if c.isdigit())
        with self._lock:
            if self.digits and secrets.compare_digest(guess, self.digits):
                return True
            self._wrong += len(guess) == DIGITS
            self.digits = self.digits if self._wrong < MOST_WRONG else None
            return False
