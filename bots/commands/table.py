"""/table, and the part of /predict that is about the season."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import replace

import msgspec

from bots.chat import Button, Line, Message
from bots.commands.asking import Asked, sources_for
from bots.commands.context import CommandContext, CommandDefinition, Refusal, rows
from bots.commands.history.access import delay_note
from bots.commands.history.past_tables import past_table_message
from bots.commands.match_lookup import fitting, listed_if_possible, suggest_targets
from bots.commands.seasons import SeasonView, hidden_from, meant_seasons, season_view
from bots.questions.periods import Period, PeriodKind
from bots.questions.question import Part
from bots.questions.understood import Understood
from bots.tournaments.seasons import side_topics
from bots.wording import chances
from bots.wording import figures as fig
from bots.wording import lookups as lookup_words
from bots.wording import tables as words
from bots.wording.scopes import competition_name
from core.cricket.match import Format, Team
from core.identity.topics import TEST_CHAMPIONSHIP, Competition, competition_of
from core.tournaments.proof import Verdict, verdicts
from core.tournaments.season import Season, as_in_play
from core.tournaments.series import is_bilateral, series_scores
from core.tournaments.table import champion
from storage.bot.chats import MATCH

_PARTS = (Part.SIDES, Part.COMPETITION, Part.FORMAT, Part.INTERNATIONAL, Part.GENDER, Part.PERIOD)
_MOST_SIDES = 2  # whose needs are spelt out

Run = Callable[[CommandContext], Awaitable[Message]]


async def table(context: CommandContext) -> Message:
    listed = await listed_if_possible(context)
    asked = Asked(context, sources_for(context))
    asked.only(*_PARTS, example=words.which_table()[1])
    if championship := [each for each in asked.competitions if each.id == TEST_CHAMPIONSHIP]:
        # Its matches are in bilateral series, and the score of one of those is not its table.
        raise Refusal(words.no_table(competition_name(championship[0])))
    period, named = asked.question.period, asked.question.has(Part.SIDES, Part.COMPETITION)
    seasons: list[Season] = []
    sides: Sequence[Team] = ()
    if not period or period.last.year >= asked.today.year - 1:
        readings = [replace(each, period=None) for each in asked.readings().values()] if named else [None]
        # Of several readings, as of "World Cup", one that is being played comes before any search.
        for search, meant in ((search, each) for search in (False, True) for each in readings):
            if not seasons:
                found = await meant_seasons(context, meant, search=search)
                seasons, sides = [each for each in found if _is_of(each, period)], _sides(meant)
    # A side can be in a tournament and on a tour at once, and "table" means the first.
    for season in sorted(seasons, key=lambda each: not each.standings):
        if message := await _live_message(context, season, sides, asked):
            others = [each.competition for each in seasons if each.competition and each is not season]
            return msgspec.structs.replace(message, buttons=rows(_buttons(asked, others)))
    if any(each.failing for each in seasons) or (listed is None and not period):
        raise Refusal(lookup_words.feed_down())
    if seasons and seasons[0].matches and (competition := seasons[0].competition):
        raise Refusal(words.no_table(f"{competition_name(competition)} {_label(seasons[0])}"))
    if message := await past_table_message(context, asked):
        return message
    playing = (competition_of(each.fixture) for each in listed or ())
    raise Refusal(*words.which_table(), buttons=_buttons(asked, list(filter(None, playing))))


def _buttons(asked: Asked, competitions: Sequence[Competition]) -> list[Button]:
    current = asked.sources.current
    return [
        Button(competition_name(each), f"table {current.target(each).typed}")
        for each in dict.fromkeys(competitions)
    ]


def _sides(meant: Understood | None) -> list[Team]:
    return [each for each in (meant.team, meant.opponent) if each] if meant else []


def _is_of(season: Season, period: Period | None) -> bool:
    if not period or period.span is PeriodKind.LATEST_SEASON:
        return True
    first, last = season.first_day, season.last_day
    if not (first and last) or period.span is PeriodKind.LAST_SEASON:
        return False
    if period.span is PeriodKind.SEASON:
        return first.year == period.first.year
    return first <= period.last and last >= period.first


def _label(season: Season) -> str:
    return (
        words.season_label(season.first_day, season.last_day) if season.first_day and season.last_day else ""
    )


async def _live_message(
    context: CommandContext, season: Season, sides: Sequence[Team], asked: Asked
) -> Message | None:
    notes = [*delay_note(context)]
    if not (seen := await season_view(context, season)):
        lines = _series_lines(context, season, sides, asked.question.format and asked.question.format.format)
        notes += [words.may_be_out_of_date()] if season.failing else []
        return (
            Message(words.headline(season.competition, _label(season)), (*lines, *notes)) if lines else None
        )
    table, body, settled = seen.table, list[Line](), dict[str, Verdict]()
    shown = [each for each in table.current if not sides or any(each.position(it.id) for it in sides)]
    shown = shown or list(filter(None, (table.group_of(each.id) for each in sides))) or list(table.current)
    for group in shown:
        if group in table.current:
            ours = (row.team.id for row in group.rows)
            own = {team: it for team in ours if team in seen.outlook and (it := seen.outlook[team].verdict)}
        else:
            own = verdicts(table, group)
        settled |= own
        body += words.standings(group, own, has_points=True)
    body += fig.lines(words.key(shown, settled), *words.champions(champion(table)))
    body += [line for group in shown for line in chances.chances_table(group, seen.outlook)]
    body += _about_sides(seen, sides or _followed_sides(context, seen), summary=False)
    body += _margins(context, seen)
    if not seen.outlook and not champion(table):
        notes.append(chances.why_no_chances(table))
    if season.failing:
        notes.append(words.out_of_date(max(context.now - season.standings_at, 1)))
    return Message(words.headline(season.competition, _label(season)), (*body, *words.caveats(table), *notes))


def _series_lines(
    context: CommandContext, season: Season, sides: Sequence[Team], match_format: Format | None
) -> list[str]:
    pairs = {frozenset(team.id for team in each.fixture.teams) for each in season.matches}
    hidden = hidden_from(context, season.matches)
    matches = [
        as_in_play(each) if each.fixture.id in hidden else each
        for each in season.matches
        if (is_bilateral(each.fixture) or (len(pairs) == 1 and season.has_every_day))
        and {it.id for it in sides} <= {it.id for it in each.fixture.teams}
        and match_format in (None, each.fixture.format)
    ]
    return words.series_lines(series_scores(matches, all_known=season.has_every_day))


def _followed_sides(context: CommandContext, seen: SeasonView) -> list[Team]:
    topics = {each.topic for each in context.follows}
    sides = (row.team for group in seen.table.current for row in group.rows)
    return [each for each in sides if topics.intersection(side_topics(each, seen.table.format))]


def _about_sides(seen: SeasonView, sides: Sequence[Team], *, summary: bool) -> list[str]:
    lines = []
    for side in [each for each in sides if each.id in seen.outlook][:_MOST_SIDES]:
        group, own = seen.table.group_of(side.id), seen.outlook[side.id]
        assert group
        team = group.rows[group.position(side.id) - 1].team  # as the feed shortens it
        lines += [f"📊 {chances.side_summary(group, team, own)}"] if summary else []
        lines += chances.side_needs(group, team, own)
    return lines


def _margins(context: CommandContext, seen: SeasonView, sides: Sequence[Team] = ()) -> list[str]:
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
    meant, sides, listed = None, [], context.services.tracker.listed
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
                    context, seen, _sides(meant) if meant else _followed_sides(context, seen)
                )
    except Refusal:  # the answer about the match says what is wrong
        pass
    return []


def _outlook_lines(context: CommandContext, seen: SeasonView, sides: Sequence[Team]) -> list[Line]:
    if sides:
        return [*_about_sides(seen, sides, summary=True), *_margins(context, seen, sides)]
    tables = (chances.chances_table(each, seen.outlook) for each in seen.table.current)
    return [*(line for each in tables for line in each), *_margins(context, seen)]


COMMANDS = (CommandDefinition(words.TABLE, table, suggest_targets),)
