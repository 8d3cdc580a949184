"""The base of every fact."""

from typing import ClassVar

from core.cricket.match import Player, Value


class Fact(Value, frozen=True, tag=True):
    """What an event says. Each kind has a `tag`, which is stored and sent with it, and so never changes."""

    kind: ClassVar[str]  # in its key, and in `replay --json`
    # Whether it goes in one message with all else that its ball caused.
    of_ball: ClassVar[bool] = True
    # Whether it is retracted when its ball is rewritten without it.
    correctable: ClassVar[bool] = False

    @property
    def routine(self) -> bool:
        """Whether the ledger may forget it, once its ball is too old to be rewritten."""
        return False

    @property
    def players(self) -> tuple[Player, ...]:
        """Whom it is about, the main one first."""
        return ()

    @property
    def value(self) -> int | None:
        return None


class Landmark(Fact, frozen=True):
    """A figure that a player, a pair or a side has reached."""

    correctable = True
    who: tuple[Player, ...]
    figure: int

    @property
    def players(self) -> tuple[Player, ...]:
        return self.who

    @property
    def value(self) -> int:
        return self.figure
