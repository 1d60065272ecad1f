"""Work on other cores. It takes processes: threads that make many short calls spend more on handing
over the interpreter than they gain."""

from __future__ import annotations

import multiprocessing
import os
import pickle
import signal
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from itertools import cycle
from multiprocessing.connection import Connection
from typing import Any, Generic, TypeVar, cast

from referee.errors import RefereeError

Job = TypeVar("Job")
Result = TypeVar("Result")
STOPPED = (
    "Part of the referee was stopped, as when memory runs out. Close other programs, and try again."
)
_SPAWN = multiprocessing.get_context("spawn")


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
    pool = ProcessPoolExecutor(workers, _SPAWN, _follow_parent)
    coming = deque[Future[Result]]()
    try:
        for job in jobs:
            coming.append(pool.submit(work, job))
            if len(coming) > workers:
                yield coming.popleft().result()
        yield from (future.result() for future in coming)
    except BrokenProcessPool as error:
        raise RefereeError(STOPPED) from error
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _put(value: object, slot: Any) -> None:
    packed = pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
    memoryview(slot).cast("B")[: len(packed)] = packed


def _serve(work: Callable[[Any], object], slots: list[Any], pipe: Connection) -> None:
    _follow_parent()
    with suppress(EOFError, ConnectionError):
        for slot in cycle(slots):
            pipe.recv_bytes()
            _put(work(pickle.loads(slot)), slot)
            pipe.send_bytes(b"done")


class Helper(Generic[Job, Result]):
    """A process with its own copy of `work`, which may remember earlier jobs. No more than
    `most_jobs` may be out at once. Jobs and results go through shared memory, since a pipe is too
    slow for pictures, and each must fit in `most_bytes`."""

    def __init__(self, work: Callable[[Job], Result], most_jobs: int, most_bytes: int) -> None:
        slots = [_SPAWN.RawArray("B", most_bytes) for _ in range(most_jobs)]
        self._giving, self._taking = cycle(slots), cycle(slots)
        self._pipe, theirs = _SPAWN.Pipe()
        self._process = _SPAWN.Process(target=_serve, args=(work, slots, theirs), daemon=True)
        with theirs:
            self._process.start()

    def give(self, job: Job) -> None:
        _put(job, next(self._giving))
        with suppress(ConnectionError):  # Taking the result will say so.
            self._pipe.send_bytes(b"job")

    def take(self) -> Result:
        """That of the oldest job."""
        try:
            self._pipe.recv_bytes()
        except (EOFError, ConnectionError) as error:
            raise RefereeError(STOPPED) from error
        return cast("Result", pickle.loads(next(self._taking)))

    def close(self) -> None:
        self._process.kill()
        self._process.join()
        self._pipe.close()
