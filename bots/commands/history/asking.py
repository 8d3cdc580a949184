"""What the history commands share: the chat's look at the history, and the sides that a fan names."""

from collections.abc import Iterator
from contextlib import contextmanager

from bots.chat import Button
from bots.commands.call import Call, Refusal
from bots.commands.finding import understand
from bots.targets import Target
from bots.wording.times import duration
from core.match import Team
from core.teams import make_team
from storage.history.lookups import Lookups

_SERIES = "series:"


@contextmanager
def history_for(call: Call) -> Iterator[Lookups]:
    """The history as this chat may see it: without the balls that its delay still holds back."""
    delay = call.preferences.delay
    with call.services.history.lookups(call.now - delay if delay else None) as lookups:
        yield lookups


def require_matches(lookups: Lookups) -> None:
    if lookups.is_empty():
        raise Refusal(
            "I have no past matches yet.", "They come with the first history sync. Try again later."
        )


def delay_note(call: Call) -> tuple[str, ...]:
    delay = call.preferences.delay
    return (f"⏱ Live play is {duration(delay)} behind, as this chat asked.",) if delay else ()


def meant_target(call: Call, typed: str, rest: str = "") -> Target | None:
    """The team, pair or competition. If it is unclear, buttons ask, and repeat the `rest` of the argument."""
    chosen, others = understand(call.services, typed, list(call.services.tracker.listed))
    if not chosen and others:
        buttons = (
            Button(each.label, f"{call.request.command} {each.typed} {rest}".strip()) for each in others
        )
        raise Refusal("Which do you mean?", buttons=buttons)
    return chosen


def competition_in(target: Target) -> str:
    return target.topic.removeprefix(_SERIES) if target.topic.startswith(_SERIES) else ""


def teams_in(target: Target) -> tuple[Team, ...]:
    """In the order in which they were typed."""
    if competition_in(target):
        return ()
    names, _, gender = target.label.rpartition(" (")
    return tuple(make_team(name, women=gender.startswith("women")) for name in names.split(" v "))
