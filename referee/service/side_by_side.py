"""Work in pure Python on every core, which takes processes."""

from __future__ import annotations

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from typing import TypeVar

from referee.errors import RefereeError

Job = TypeVar("Job")
Result = TypeVar("Result")


def _follow_parent() -> None:
    """Ctrl+C is for the parent to act on, and a worker ends when that does, however it does."""

    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait, daemon=True).start()


def side_by_side(
    work: Callable[[Job], Result], jobs: Iterable[Job], workers: int
) -> Generator[Result, None, None]:
    """As `map` gives them. Only one job more than there are `workers` is held at a time."""
    if workers < 2:
        yield from map(work, jobs)
        return
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _follow_parent)
    coming = deque[Future[Result]]()
    try:
        for job in jobs:
            coming.append(pool.submit(work, job))
            if len(coming) > workers:
                yield coming.popleft().result()
        yield from (future.result() for future in coming)
    except BrokenProcessPool as error:
        raise RefereeError(
            "Part of the scoring was stopped, as when memory runs out. Close other programs, and "
            "score the film again."
        ) from error
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
