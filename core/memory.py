"""Keeping a long-lived process small. By itself, glibc holds on to most of the memory that is freed."""

import ctypes
import sys

# mallopt's parameters.
_TRIM_THRESHOLD, _MMAP_THRESHOLD, _ARENA_MAX = -1, -3, -8


def keep_heap_small() -> None:
    """From now on a large block goes back as soon as it is freed, and threads share one heap."""
    for parameter, value in ((_MMAP_THRESHOLD, 2**20), (_TRIM_THRESHOLD, 2**21), (_ARENA_MAX, 1)):
        _call("mallopt", parameter, value)


def give_back_memory() -> None:
    """Return to the system the pages that small blocks have left free."""
    _call("malloc_trim", 0)


def _call(name: str, *arguments: int) -> None:
    if sys.platform == "linux" and (function := getattr(ctypes.CDLL(None), name, None)):
        function(*arguments)
