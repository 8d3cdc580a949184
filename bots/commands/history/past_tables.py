"""/table for a past season or series, from the history."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from msgspec import structs

from bots.chat import Line, Message
from bots.commands.asking import Asked
from bots.commands.context import CommandContext, Refusal, rows
from bots.commands.history.access import delay_note, history_for, require_matches
from bots.commands.history.slicing import settle
from bots.commands.seasons import home_leagues, topics_meant
from bots.questions.periods import Period, PeriodKind
from bots.questions.question import Part, StageFilter
from bots.questions.understood import Understood
from bots.wording import figures as fig
from bots.wording import tables as words
from bots.wording.questions import described
from core.cricket.match import Phase
from core.cricket.played import PlayedMatch
from core.identity.stages import FINAL
from core.identity.topics import Competition, rivals_for, series_of
from core.tournaments.past import as_listed, past_table, went_on
from core.tournaments.proof import Verdict, verdicts
from core.tournaments.rules import rules_of
from core.tournaments.series import series_scores
from core.tournaments.table import champion
from storage.history.lookups import Lookups, Meeting

_MOST_MATCHES = 5000  # of a competition in all its seasons
_MOST_IN_A_SEASON = 400
_AT_ONCE = 2  # matches read between turns of the event loop
_SEASON_GAP_DAYS = 90  # a longer break begins another season, unless the year's final is still to come
_TOUR_GAP_DAYS = 30
_OF_MORE_SIDES = re.compile(r"\b(tri|quad|qualifier|cup|games|league|champions)", re.IGNORECASE)
_KEPT = 32

_bodies: dict[tuple[object, ...], tuple[Line, ...]] = {}


async def past_table_message(context: CommandContext, asked: Asked) -> Message | None:
    """None if neither the words nor the chat's follows name anything that has one."""
    named = asked.question.has(Part.SIDES, Part.COMPETITION)
    if not (named or home_leagues(topics_meant(context, None))):
        return None
    async with history_for(context) as lookups:
        require_matches(context, lookups)
        meant = settle(asked, lookups) if named else None
        competition = meant.competition if meant else None
        if not (competition or (meant and meant.team and meant.opponent)):
            competition = next(iter(home_leagues(topics_meant(context, meant))), None)
        if competition:
            kind = asked.question.format
            whole = Understood(competition=competition, kind=kind, scopes=meant.scopes if meant else ())
            seasons = _seasons(lookups, whole)
        elif meant and meant.team and meant.opponent:
            whole = replace(meant, period=None)
            seasons = _runs(lookups.meetings(whole.slice(), _MOST_MATCHES)[::-1], _TOUR_GAP_DAYS)
        else:
            raise Refusal(*words.which_table())
        period = asked.question.period
        labelled = period and period.season and lookups.meetings(replace(whole, period=period).slice(), 1)
    candidates = [each for each in seasons if labelled and labelled[0] in each] or _within(seasons, period)
    for season in candidates[: 1 if competition else 6]:
        if len(season) <= _MOST_IN_A_SEASON and (
            message := await _message(context, asked, competition, season)
        ):
            return message
    held = [words.season_label(each[0].day, each[-1].day) for each in (*seasons[:1], *seasons[-1:])]
    raise Refusal(
        words.no_table(described(replace(whole, period=period))),
        *([words.seasons_held(*held)] if held else []),
    )


def _runs(meetings: Sequence[Meeting], gap_days: int) -> list[list[Meeting]]:
    """Finished matches in order, parted wherever there is a longer break."""
    over = [each for each in meetings if each.status.phase is Phase.OVER]
    runs = [over[:1]] if over else []
    for earlier, later in pairwise(over):
        if (later.day - earlier.day).days > gap_days:
            runs.append([])
        runs[-1].append(later)
    return runs


def _seasons(lookups: Lookups, whole: Understood) -> list[list[Meeting]]:
    """Not by Cricsheet's labels, which go by the calendar: they cut the PSL of 2021 in two."""
    finals = {
        each.match
        for each in lookups.meetings(replace(whole, stage=StageFilter((FINAL,))).slice(), _MOST_MATCHES)
    }
    seasons: list[list[Meeting]] = []
    for run in _runs(lookups.meetings(whole.slice(), _MOST_MATCHES)[::-1], _SEASON_GAP_DAYS):
        if seasons and seasons[-1][0].day.year == run[0].day.year and seasons[-1][-1].match not in finals:
            seasons[-1] += run
        else:
            seasons.append(run)
    return seasons


def _within(seasons: list[list[Meeting]], period: Period | None) -> list[list[Meeting]]:
    """The likeliest first: "BBL 2023" is the season that began in that year."""
    latest_first = seasons[::-1]
    if not period or period.span is PeriodKind.LATEST_SEASON:
        return latest_first
    if period.span is PeriodKind.LAST_SEASON:
        return [each for each in latest_first if each[0].day.year <= period.last.year]
    if period.span is PeriodKind.SEASON:
        return [each for each in seasons if each[0].day.year == period.first.year < each[-1].day.year]
    near = [each for each in latest_first if each[0].day <= period.last and each[-1].day >= period.first]
    return sorted(near, key=lambda each: (each[0].day < period.first, each[-1].day > period.last))


async def _message(
    context: CommandContext, asked: Asked, competition: Competition | None, season: Sequence[Meeting]
) -> Message | None:
    label = words.season_label(season[0].day, season[-1].day)
    played: list[PlayedMatch] = []
    key = (context.preferences.language, competition, *season)
    if competition and not rivals_for(competition) and key in _bodies:
        return Message(
            words.headline(competition, label), (*_bodies[key], *delay_note(context)), rows(asked.rivals)
        )
    for start in range(0, len(season), _AT_ONCE):
        async with history_for(context) as lookups:
            played += filter(None, (lookups.match(each.match) for each in season[start : start + _AT_ONCE]))
    if not competition:
        played = [each for each in played if not _OF_MORE_SIDES.search(each.fixture.series)]
    if not played:
        return None
    if not competition or len({team.id for each in season for team in each.teams}) == 2:
        # The history trails play, so only a series that has long been idle is known to be over.
        over = (asked.today - season[-1].day).days > _TOUR_GAP_DAYS
        body: tuple[Line, ...] = tuple(
            words.series_lines(series_scores(map(as_listed, played), all_known=over))
        )
    else:
        if len(_bodies) >= _KEPT:
            _bodies.clear()
        body = _bodies[key] = _table_lines(played, competition, season[0].day.year)
    headline = words.headline(competition or series_of(played[-1].fixture), label)
    return Message(headline, (*body, *delay_note(context)), rows(asked.rivals))


def _table_lines(played: Sequence[PlayedMatch], competition: Competition, year: int) -> tuple[Line, ...]:
    table = past_table(played, rules_of(competition.id, year))
    body, settled = list[Line](), dict[str, Verdict]()
    for group in table.groups:
        own = verdicts(table, group)
        if (
            group.stage
            and not group.whole
            and 0 < len(through := went_on(table, group)) <= group.stage.places
        ):
            own = dict.fromkeys(through, Verdict.THROUGH)
            if through != {row.team.id for row in group.rows[: group.stage.places]}:
                group = structs.replace(group, stage=None)  # so that no line is drawn under the wrong sides
        settled |= own
        body += words.standings(group, own, has_points=bool(table.points))
    notes = (words.key(table.groups, settled), *words.champions(champion(table)), *words.past_caveats(table))
    return (*body, *fig.lines(*notes))
