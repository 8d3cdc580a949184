"""What the history commands share: the chat's look at the history, and the sides that a fan names."""

from collections.abc import Iterator
from contextlib import contextmanager

from bots.commands.context import CommandContext, Refusal
from bots.questions import Followable
from bots.wording.times import duration
from core.cricket.match import Team
from core.identity.teams import make_team
from storage.history.lookups import Lookups

_SERIES = "series:"


@contextmanager
def history_for(call: CommandContext) -> Iterator[Lookups]:
    """The history as this chat may see it: without the balls that its delay still holds back."""
    delay = call.preferences.delay
    with call.services.history.lookups(call.now - delay if delay else None) as lookups:
        yield lookups


def require_matches(lookups: Lookups) -> None:
    if lookups.is_empty():
        raise Refusal(
            "I have no past matches yet.", "They come with the first history sync. Try again later."
        )


def delay_note(call: CommandContext) -> tuple[str, ...]:
    delay = call.preferences.delay
    return (f"⏱ Live play is {duration(delay)} behind, as this chat asked.",) if delay else ()


def competition_in(target: Followable) -> str:
    return target.topic.removeprefix(_SERIES) if target.topic.startswith(_SERIES) else ""


def teams_in(target: Followable) -> tuple[Team, ...]:
    """In the order in which they were typed."""
    if competition_in(target):
        return ()
    names, _, gender = target.label.rpartition(" (")
    return tuple(make_team(name, women=gender.startswith("women")) for name in names.split(" v "))
