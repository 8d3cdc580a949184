"""/chart, and which of a match's charts its words ask for."""

import asyncio
import re
from dataclasses import replace

from bots.chat import Button, Message
from bots.commands.context import CommandContext, Refusal
from bots.commands.match_lookup import meant_match
from bots.wording import charts
from bots.wording import lookups as words
from bots.wording.charts import ChartKind
from bots.wording.state import brief, title
from core.identity.topics import match_topic

_ASKS_FOR = {
    ChartKind.OVERS: r"(runs[ -])?(per|by|an)[ -]over|(?<!\d )overs|manhattan|bars",
    ChartKind.INNINGS: r"(both )?innings( compared| overlaid)?|overlaid|overlay|compared?|worms?",
    ChartKind.FORECASTS: r"forecasts?|(win )?chances?",
}


def kind_and_match(typed: str) -> tuple[ChartKind, str]:
    """The chart that is asked for, and the words that are left to name the match."""
    for kind, pattern in _ASKS_FOR.items():
        rest, found = re.subn(rf"(?<!\S)({pattern})(?!\S)", "", typed, flags=re.IGNORECASE)
        if found:
            return kind, rest.strip()
    return ChartKind.FORECASTS, typed


async def chart(context: CommandContext) -> Message:
    kind, match = kind_and_match(context.argument)
    about_match = replace(context, request=replace(context.request, argument=match))
    state, notes = await meant_match(about_match, "" if kind is ChartKind.FORECASTS else f"chart {kind}")
    if not any(each.balls for each in state.card):
        raise Refusal(words.nothing_to_draw(state.fixture))
    if not (picture := await asyncio.shield(context.services.charts.of(state, kind))):
        raise Refusal(words.chart_failed())
    topic = match_topic(state.fixture.id)
    others = tuple(Button(charts.button(it), f"chart {it} {topic}") for it in ChartKind if it is not kind)
    return Message(brief(state), (title(state.fixture), *notes), (others,), picture=picture)
