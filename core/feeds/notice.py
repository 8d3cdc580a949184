"""Telling the operator of a problem once, and once more when it ends."""

from collections.abc import Callable

Report = Callable[[str, str | None], None]


class Notice:
    def __init__(self, part: str, report: Report) -> None:
        self._part, self._report = part, report
        self._standing = False

    def set(self, problem: str | None) -> None:
        if self._standing != (problem is not None):
            self._standing = problem is not None
            self._report(self._part, problem)
