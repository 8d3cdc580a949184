"""Keeping a process small."""

import ctypes
import sys


def give_back_memory() -> None:
    """Have glibc return freed pages to the system. By itself it keeps most of them."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
