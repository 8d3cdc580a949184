"""Ending a child process with its parent, however the parent ends."""

import os
import select
import sys
import threading


def end_with_input() -> None:
    """Exit at once when the pipe on standard input loses its writer. Nothing is read from it."""
    if sys.platform != "win32":  # which cannot watch a pipe without reading it
        threading.Thread(target=_exit_on_hang_up, daemon=True).start()


def _exit_on_hang_up() -> None:
    pipe = select.poll()
    pipe.register(sys.stdin, select.POLLHUP)
    pipe.poll()
    os._exit(1)
