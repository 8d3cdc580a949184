"""What the history commands share: the chat's look at the history, and the sides that a fan names."""

from collections.abc import Iterator
from contextlib import contextmanager

from bots.commands.context import CommandContext, Refusal
from bots.wording.times import duration
from storage.history.lookups import Lookups


@contextmanager
def history_for(context: CommandContext) -> Iterator[Lookups]:
    """The history as this chat may see it: without the balls that its delay still holds back."""
    delay = context.preferences.delay
    with context.services.history.lookups(context.now - delay if delay else None) as lookups:
        yield lookups


def require_matches(lookups: Lookups) -> None:
    if lookups.is_empty():
        raise Refusal(
            "I have no past matches yet.", "They come with the first history sync. Try again later."
        )


def delay_note(context: CommandContext) -> tuple[str, ...]:
    delay = context.preferences.delay
    return (f"⏱ Live play is {duration(delay)} behind, as this chat asked.",) if delay else ()
