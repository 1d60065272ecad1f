"""A code that is short enough to type on a television's remote."""

from __future__ import annotations

import secrets
import threading
import unicodedata
from collections import Counter

DIGITS, MOST_WRONG, MOST_WRONG_IN_ALL = 6, 10, 100


class ShortCode:
    """A device is locked out after MOST_WRONG guesses. One that keeps changing its address is
    stopped too: after MOST_WRONG_IN_ALL, there are no `digits` until the code is renewed."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self.renew()

    def renew(self) -> None:
        with self._lock:
            self.digits: str | None = f"{secrets.randbelow(10**DIGITS):0{DIGITS}}"
            self._wrong = Counter[str]()

    def is_open_to(self, device: str) -> bool:
        return self.digits is not None and self._wrong[device] < MOST_WRONG

    def accepts(self, typed: str, device: str) -> bool:
        """Spaces and dashes are ignored. `device` is its network address."""
        guess = "".join(str(unicodedata.digit(c)) for c in typed if c.isdigit())
        with self._lock:
            if not self.is_open_to(device) or len(guess) != DIGITS:
                return False
            if secrets.compare_digest(guess, self.digits or ""):
                return True
            self._wrong[device] += 1
            self.digits = self.digits if self._wrong.total() < MOST_WRONG_IN_ALL else None
            return False
