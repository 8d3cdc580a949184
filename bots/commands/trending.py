"""/trending."""

from collections.abc import Iterator

from bots.chat import Button, Command, Message
from bots.commands.context import CommandContext, CommandDefinition, Refusal, rows
from bots.commands.match_lookup import suggest_targets, understand
from bots.questions import Followable
from bots.wording.news import trending_lines
from core.identity.teams import slug
from core.news.ranking import WOMEN, side_topic

SHOWN = 5
_MOST_WORDS = 6


async def trending(call: CommandContext) -> Message:
    typed, stories = call.argument, call.services.news.stories
    if not typed:
        if not (found := stories.top(call.now, SHOWN)):
            raise Refusal(
                "No story is spreading just now.", "I list those that two outlets or more have run."
            )
        return Message("📰 Trending in cricket", trending_lines(found, call.now))
    chosen, others = understand(call.services, typed, list(call.services.tracker.listed))
    for label, topics in _readings(typed, chosen):
        if found := stories.top(call.now, SHOWN, topics):
            return Message(f"📰 Trending: {label}", trending_lines(found, call.now))
    if others and not chosen:
        buttons = (Button(each.label, f"trending {each.typed}") for each in others)
        raise Refusal("Which do you mean?", buttons=buttons)
    nothing = f"No story about {_label(chosen) if chosen else f'“{typed}”'} is spreading just now."
    return Message(nothing, buttons=rows([Button("All stories", "trending")]))


def _readings(typed: str, target: Followable | None) -> Iterator[tuple[str, list[str]]]:
    """As sides and then, for a player or a competition, as words of a headline."""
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
    return target.label.removesuffix(" (men)")


COMMANDS = (
    CommandDefinition(
        Command(
            "trending", "The stories that are spreading", "team", "A team or a player; by default, all", True
        ),
        trending,
        suggest_targets,
    ),
)
