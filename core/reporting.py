"""How a part of the bot tells the operator that it is failing."""

from typing import Protocol


class Report(Protocol):
    """Where a part says how it is."""

    def __call__(self, part: str, problem: str | None, /, *, essential: bool = True) -> None:
        """That part is failing or, with None, works. Repeats are harmless.

        `part` is only a label. The bot is unhealthy while an `essential` part fails: one without which
        fans miss alerts or replies.
        """
