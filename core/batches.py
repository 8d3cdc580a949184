"""Spreading a long run of independent jobs over two processes, with little in memory at a time."""

import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from contextlib import contextmanager
from itertools import chain, islice
from typing import TypeVar

BATCH = 60
BATCH_BYTES = 8_000_000
_BYTES_WITHOUT_WORKERS = 2_000_000  # where there are none, memory is short
WORKERS = 2  # however many cores there are, since each costs about 55 MB

Job = TypeVar("Job")
Done = TypeVar("Done")


def in_batches(
    work: Callable[[list[Job]], Done], jobs: Iterator[Job], workers: int = WORKERS
) -> Iterator[Done]:
    """The work done on each batch of jobs, in order: by any `workers`, if there is enough of it."""
    batches = iter(lambda: _take(jobs, BATCH_BYTES if workers else _BYTES_WITHOUT_WORKERS), [])
    first = list(islice(batches, workers + 1)) if workers else []
    if len(first) <= workers:
        yield from map(work, chain(first, batches))
        return
    spawn = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(workers, spawn, _start_worker) as pool:
        running: deque[Future[Done]] = deque()
        for batch in chain(first, batches):
            with _ctrl_c_held():
                running.append(pool.submit(work, batch))
            if len(running) > workers:
                yield running.popleft().result()
        for future in running:
            yield future.result()


def _start_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to deal with
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _end_with_parent() -> None:
    """A worker whose parent is killed would otherwise wait for work for ever."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _take(jobs: Iterator[Job], most_bytes: int) -> list[Job]:
    batch, size = [], 0
    for job in islice(jobs, BATCH):
        batch.append(job)
        if (size := size + sys.getsizeof(job)) >= most_bytes:
            break
    return batch


@contextmanager
def _ctrl_c_held() -> Iterator[None]:
    """A worker started meanwhile inherits this, and so prints no traceback before it can ignore Ctrl-C."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)
