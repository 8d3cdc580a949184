"""From the engine's events to worded alerts, gathered by ball."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from msgspec.structs import replace

from bots.wording import alerts, finish, records, stages  # noqa: F401 - they register their words
from bots.wording import figures as fig
from bots.wording.language import (
    _,
    current_language,
    in_english,
    in_other_languages,
    ngettext,
)
from bots.wording.names import match_title
from bots.wording.scene import Scene, alert, correction, words
from core.cricket.match import Fixture, Score
from core.engine.events import Change, Event
from core.engine.facts.finish import FinishFact
from core.engine.facts.match import Result
from core.engine.highlights import is_highlight
from storage.bot.alerts import Content
from storage.bot.preferences import Switch


def by_ball(events: Sequence[Event]) -> Iterator[list[Event]]:
    """The events in order, with those that one ball raised together."""

    def moment(event: Event) -> int | str:
        if event.change is Change.RETRACT and isinstance(event.fact, FinishFact):
            return "finish"  # a call and all that followed it take one correction
        return (
            event.at
            if event.fact.of_ball and event.change is Change.RAISE
            else f"{event.key}:{event.revision}"
        )

    return (list(group) for _, group in groupby(events, moment))


def in_every_language(word: Callable[[], Content]) -> Content:
    """Word an alert once in each language. They are stored together, and each chat is sent its own."""
    return replace(in_english(word), translations=in_other_languages(word))


def _scene(event: Event, fixture: Fixture) -> Scene:
    return Scene(fixture, event.score or Score(innings=0, team=fixture.teams[0]))


def thread_title(fixture: Fixture) -> str:
    return fig.dotted(fig.short_versus(fixture), match_title(fixture))


def describe(event: Event, fixture: Fixture) -> Content:
    scene = _scene(event, fixture)
    content = words(event.fact, scene)
    standing = scene.scoreline if event.score else fig.short_versus(fixture)
    if event.change is Change.RETRACT:
        text = f"✏️ {correction(event.fact, scene)}" + (f" {standing}" if event.score else "")
        content = Content((text,), content.switch, sound=content.sound, urgent=content.urgent)
    elif isinstance(event.fact, Result):
        standing = _("{match} is over").format(match=standing)
    # A correction goes only to those who were told, so it is never held back.
    minor = event.change is not Change.RETRACT and not is_highlight(event.fact)
    return replace(content, match=fixture.id, title=thread_title(fixture), standing=standing, minor=minor)


def struck_out(original: Content, retraction: Event, fixture: Fixture) -> Content:
    """What a retracted alert is edited to, so that nobody who scrolls back is misled."""
    told = original.in_language(current_language())
    # An alert that release 0.1.0 stored has no story.
    story = told.story or words(retraction.fact, _scene(retraction, fixture)).story
    return _withdrawn(told, story)


def _withdrawn(told: Content, story: str) -> Content:
    text = ("🚫 " + _("Withdrawn: {story}").format(story=story),)
    return replace(told, lines=text, joined=text, starts=None, translations={})


def reminder(fixture: Fixture) -> Content:
    return _about_the_start(fixture, "⏰", _("{match} starts soon"))


def start_moved(fixture: Fixture) -> Content:
    """Corrects a reminder."""
    return _about_the_start(fixture, "✏️", _("Correction: {match} has a new start time"))


def reminder_struck_out(fixture: Fixture) -> Content:
    told = reminder(fixture)
    return _withdrawn(told, told.story)


def _about_the_start(fixture: Fixture, icon: str, text: str) -> Content:
    story, title = text.format(match=fig.versus(fixture)), fig.short_versus(fixture)
    content = alert(icon, story, fig.occasion(fixture), switch=Switch.REMINDERS)
    return replace(content, starts=fixture.start, match=fixture.id, title=title, standing=title)


def catch_up_headline(updates: int, wickets: int, standing: str) -> str:
    """Heads the alerts that are merged for a chat that has fallen behind."""
    counts = fig.lines(
        ngettext("{count} update", "{count} updates", updates).format(count=f"{updates:,}"),
        ngettext("{count} wicket", "{count} wickets", wickets).format(count=wickets) if wickets else "",
    )
    return fig.dotted(f"⏩ {', '.join(counts)}", standing)
