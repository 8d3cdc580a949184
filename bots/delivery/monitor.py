"""What delivery tells the operator's side."""

from typing import Protocol


class DeliveryMonitor(Protocol):
    def report(self, part: str, problem: str | None) -> None:
        """That part is failing or, with None, works. Repeats are harmless."""

    def delivered(self, platform: str, lag: float) -> None: ...

    def failed(self, platform: str, error: str) -> None: ...
