"""/table."""

from collections.abc import Sequence
from dataclasses import replace

import msgspec

from bots.chat import Button, Line, Message
from bots.commands.asking import Asked, sources_for
from bots.commands.context import CommandContext, CommandDefinition, Refusal, rows
from bots.commands.history.access import delay_note
from bots.commands.history.past_tables import past_table_message
from bots.commands.match_lookup import listed_if_possible, suggest_targets
from bots.commands.qualifying import about_sides, followed_sides, margin_lines, sides_of
from bots.commands.seasons import hidden_from, meant_seasons, season_view
from bots.questions.periods import Period, PeriodKind
from bots.questions.question import Part
from bots.wording import chances
from bots.wording import figures as fig
from bots.wording import lookups as lookup_words
from bots.wording import tables as words
from bots.wording.scopes import competition_name
from core.cricket.match import Format, Team, Update
from core.identity.topics import TEST_CHAMPIONSHIP, Competition, competition_of
from core.tournaments.proof import Verdict, verdicts
from core.tournaments.season import Season, as_in_play
from core.tournaments.series import is_bilateral, series_scores
from core.tournaments.table import champion

_PARTS = (Part.SIDES, Part.COMPETITION, Part.FORMAT, Part.INTERNATIONAL, Part.GENDER, Part.PERIOD)


async def table(context: CommandContext) -> Message:
    listed = await listed_if_possible(context)
    asked = Asked(context, sources_for(context))
    asked.only(*_PARTS, example=words.which_table()[1])
    message, period = await _table(context, asked, listed), asked.question.period
    if period and period.span is PeriodKind.YEARS and period.first.year < period.last.year:
        note = words.of_one_season()
    elif period and period.span in (PeriodKind.DAYS, PeriodKind.MONTH) and period.last < asked.today:
        note = words.not_as_of_a_day()
    else:
        return message
    return msgspec.structs.replace(message, body=(note, *message.body))


async def _table(context: CommandContext, asked: Asked, listed: Sequence[Update] | None) -> Message:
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
                seasons, sides = [each for each in found if _is_of(each, period)], sides_of(meant)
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
    body += about_sides(seen, sides or followed_sides(context, seen), summary=False)
    body += margin_lines(context, seen)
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


COMMANDS = (CommandDefinition(words.TABLE, table, suggest_targets),)
