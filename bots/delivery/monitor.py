"""What delivery tells the operator's side."""

from typing import Protocol


class DeliveryMonitor(Protocol):
    """The part of the monitor that delivery and commands use."""

    def report(self, part: str, problem: str | None, /, *, essential: bool = True) -> None:
        """Meets `core.reporting.Report`."""

    def delivered(self, platform: str, lag: float) -> None:
        """An alert was accepted, so many seconds after it fell due."""

    def failed(self, platform: str, error: str) -> None:
        """A send failed, with that kind of error."""
