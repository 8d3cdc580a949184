"""/trending."""

from collections.abc import Iterator

from bots.chat import Button, Message
from bots.commands.context import CommandContext, CommandDefinition, Refusal, rows
from bots.commands.match_lookup import suggest_targets, understand
from bots.questions import Followable
from bots.questions.vocabulary import formats_named
from bots.wording import news, replies
from bots.wording.news import trending_lines
from bots.wording.questions import cannot_use, without
from bots.wording.scopes import sides_name, subject_label
from core.identity.teams import slug, take_apart
from core.news.ranking import WOMEN, side_topic

SHOWN = 5
_MOST_WORDS = 6


async def trending(context: CommandContext) -> Message:
    typed, stories = context.argument, context.services.news.stories
    seen_by = context.now - context.preferences.delay  # a later headline may give away a result
    if not typed:
        if not (found := stories.top(seen_by, SHOWN)):
            raise Refusal(*news.nothing_trending())
        return Message(news.trending_headline(), trending_lines(found, context.now))
    chosen, others = understand(context.services, typed, list(context.services.tracker.listed))
    if chosen and chosen.teams and (formats := formats_named(typed)):  # a story is not marked with one
        word = next(iter(formats))
        raise Refusal(cannot_use(word), buttons=[Button(without(word), f"trending {chosen.typed}")])
    for label, topics in _readings(typed, chosen):
        if found := stories.top(seen_by, SHOWN, topics):
            return Message(news.trending_headline(label), trending_lines(found, context.now))
    if others and not chosen:
        buttons = (Button(subject_label(each.subject), f"trending {each.typed}") for each in others)
        raise Refusal(replies.which(), buttons=buttons)
    nothing = news.nothing_about(_label(chosen) if chosen else f"“{typed}”")
    return Message(nothing, buttons=rows([Button(news.all_stories(), "trending")]))


def _readings(typed: str, target: Followable | None) -> Iterator[tuple[str, list[str]]]:
    """What to search for, each with its label: first the sides named, then the words as typed."""
    kind, _, sides = target.topic.partition(":") if target else ("", "", "")
    if target and kind in ("team", "pair"):
        yield _label(target), [topic for side in sides.split("|") for topic in _side_topics(side)]
    if words := slug(typed):
        yield f"“{typed}”", words.split("-")[:_MOST_WORDS]


def _side_topics(side: str) -> Iterator[str]:
    """Headlines seldom say which of a country's teams they mean, so "India" has them all."""
    senior = side.removesuffix("-women").removesuffix("-u19").removesuffix("-a")
    yield side_topic(senior)
    if side.endswith("-women"):
        yield WOMEN


def _label(target: Followable) -> str:
    """A men's side goes without "(men)", since its stories take in the country's other teams."""
    men = target.teams and not take_apart(target.teams[0].name).women
    return sides_name(target.teams) if men else subject_label(target.subject)


COMMANDS = (CommandDefinition(news.TRENDING, trending, suggest_targets),)
