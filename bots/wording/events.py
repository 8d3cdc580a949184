"""From the engine's events to worded alerts, gathered by ball."""

from collections.abc import Iterator, Sequence
from itertools import groupby

from msgspec.structs import replace

from bots.wording import figures as fig
from bots.wording import records  # noqa: F401 - it registers its words
from bots.wording.alerts import Scene, correction, without_icon, words
from core.cricket.match import Fixture, Score
from core.engine.events import Change, Event
from core.engine.facts.match import Result
from storage.bot.alerts import Content
from storage.bot.preferences import Switch


def by_ball(events: Sequence[Event]) -> Iterator[list[Event]]:
    """The events in order, with those that one ball raised together."""

    def moment(event: Event) -> int | str:
        return (
            event.at
            if event.fact.of_ball and event.change is Change.RAISE
            else f"{event.key}:{event.revision}"
        )

    return (list(group) for _, group in groupby(events, moment))


def describe(event: Event, fixture: Fixture) -> Content:
    scene = Scene(fixture, event.score or Score(innings=0, team=fixture.teams[0]))
    content = words(event.fact, scene)
    standing = scene.scoreline if event.score else fig.short_versus(fixture)
    if event.change is Change.RETRACT:
        text = f"✏️ Correction: {correction(event.fact, scene)}." + (f" {standing}" if event.score else "")
        content = Content((text,), content.switch, sound=content.sound, urgent=content.urgent)
    elif isinstance(event.fact, Result):
        standing = f"{standing} is over"
    title = fig.dotted(fig.short_versus(fixture), fixture.title)
    return replace(content, match=fixture.id, title=title, standing=standing)


def struck_out(original: Content) -> Content:
    """What a retracted alert is edited to, so that nobody who scrolls back is misled."""
    text = (f"🚫 Withdrawn: {without_icon(original.lines[0])}",)
    return replace(original, lines=text, joined=text)


def reminder(fixture: Fixture) -> Content:
    text = fig.lines(f"⏰ {fig.versus(fixture)} starts soon", fig.occasion(fixture))
    title = fig.short_versus(fixture)
    return Content(
        text, Switch.REMINDERS, starts=fixture.start, match=fixture.id, title=title, standing=title
    )
