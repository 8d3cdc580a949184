"""What sides need to qualify: lines under /table, and the part of /predict that is about the season."""

from collections.abc import Awaitable, Callable, Sequence

import msgspec

from bots.chat import Line, Message
from bots.commands.asking import Asked, sources_for
from bots.commands.context import CommandContext, Refusal
from bots.commands.history.access import delay_note
from bots.commands.match_lookup import as_seen, fitting
from bots.commands.seasons import SeasonView, meant_seasons, season_view
from bots.questions.question import Part
from bots.questions.understood import Understood
from bots.tournaments.seasons import side_topics
from bots.wording import chances
from core.cricket.match import Team
from core.tournaments.table import champion
from storage.bot.chats import MATCH

_MOST_SIDES = 2  # whose needs are spelt out

Run = Callable[[CommandContext], Awaitable[Message]]


def sides_of(meant: Understood | None) -> list[Team]:
    return [each for each in (meant.team, meant.opponent) if each] if meant else []


def followed_sides(context: CommandContext, seen: SeasonView) -> list[Team]:
    topics = {each.topic for each in context.follows}
    sides = (row.team for group in seen.table.current for row in group.rows)
    return [each for each in sides if topics.intersection(side_topics(each, seen.table.format))]


def about_sides(seen: SeasonView, sides: Sequence[Team], *, summary: bool) -> list[str]:
    lines = []
    for side in [each for each in sides if each.id in seen.outlook][:_MOST_SIDES]:
        group, own = seen.table.group_of(side.id), seen.outlook[side.id]
        assert group
        team = group.rows[group.position(side.id) - 1].team  # as the feed shortens it
        lines += [f"📊 {chances.side_summary(group, team, own)}"] if summary else []
        lines += chances.side_needs(group, team, own)
    return lines


def margin_lines(context: CommandContext, seen: SeasonView, sides: Sequence[Team] = ()) -> list[str]:
    lines: list[str] = []
    for state in seen.states.values():
        found, supposed = context.services.tournaments.outlooks.margins(seen.table, state)
        ids = {each.id for each in sides}
        own = [each for each in found if not ids or ids & {each.side.id, each.opponent.id, each.rival.id}]
        lines += chances.margin_lines(own, supposed, seen.table.format)
    return lines


def with_season(predict: Run) -> Run:
    """Adds what the season holds for the sides asked about, which is an answer even with no match listed."""

    async def run(context: CommandContext) -> Message:
        try:
            message = await predict(context)
        except Refusal as refusal:
            if refusal.message.buttons or not (lines := await _season_lines(context)):
                raise
            return Message(refusal.message.headline, (*lines, *delay_note(context)))
        if not (lines := await _season_lines(context)):
            return message
        return msgspec.structs.replace(message, body=(*message.body, "", *lines))

    return run


async def _season_lines(context: CommandContext) -> list[Line]:
    meant, sides, listed = None, [], as_seen(context, context.services.tracker.listed)
    try:
        if context.argument.startswith(MATCH):
            wanted = context.argument.removeprefix(MATCH)
            sides = [team for each in listed if each.fixture.id == wanted for team in each.fixture.teams]
            meant = Understood(team=sides[0], opponent=sides[1]) if sides else None
        elif context.argument:
            asked = Asked(context, sources_for(context, ahead=True))
            if asked.question.has(Part.SIDES, Part.COMPETITION) and not asked.question.unknown:
                meant = fitting(asked, listed)[0]
                meant = Understood(team=meant.team, opponent=meant.opponent, competition=meant.competition)
        if context.argument and not meant:
            return []
        for season in await meant_seasons(context, meant):
            if (seen := await season_view(context, season)) and seen.outlook and not champion(seen.table):
                return _outlook_lines(
                    context, seen, sides_of(meant) if meant else followed_sides(context, seen)
                )
    except Refusal:  # the answer about the match says what is wrong
        pass
    return []


def _outlook_lines(context: CommandContext, seen: SeasonView, sides: Sequence[Team]) -> list[Line]:
    if sides:
        return [*about_sides(seen, sides, summary=True), *margin_lines(context, seen, sides)]
    tables = (chances.chances_table(each, seen.outlook) for each in seen.table.current)
    return [*(line for each in tables for line in each), *margin_lines(context, seen)]
