"""Working out which seasons a command means, and what a chat may see of them."""

import asyncio
from collections.abc import Iterable, Sequence
from contextlib import suppress
from typing import NamedTuple

from bots.commands.context import CommandContext, Refusal
from bots.commands.match_lookup import view
from bots.questions.understood import Understood
from bots.wording import lookups as lookup_words
from core.cricket.match import Phase, Update
from core.engine.state import MatchState
from core.identity import well_known
from core.identity.teams import make_team
from core.identity.topics import Competition, edition, series_topic, team_topic, topics_of
from core.tournaments.outlook import Outlook, undecided
from core.tournaments.season import RECENT, Season
from core.tournaments.table import PointsTable
from core.tracker.seasons import league_with

MOST_SEASONS = 4  # that one command reads
_NEAR_SECONDS = 45 * 86_400


class SeasonView(NamedTuple):
    """A season's table as one chat may see it."""

    table: PointsTable
    outlook: Outlook
    states: dict[str, MatchState]  # of its matches in play


def is_meant(match: Update, context: CommandContext, meant: Understood | None) -> bool:
    """By the command's words or, with none, by what the chat follows."""
    if meant:
        return meant.fits(match.fixture, context.preferences.tz)
    return not {each.topic for each in context.follows}.isdisjoint(topics_of(match.fixture))


def home_leagues(topics: Iterable[str]) -> list[Competition]:
    """The well-known competitions among the topics, and those of any franchises among them."""
    wanted, found = set(topics), []
    for contest in well_known.contests():
        clubs = [each.name for each in well_known.sides() if each.circuit == contest.id]
        for women in (False, True):
            own = (
                series_topic(edition(contest, women)),
                *(team_topic(make_team(it, women=women)) for it in clubs),
            )
            found += [] if wanted.isdisjoint(own) else [edition(contest, women)]
    return list(dict.fromkeys(found))


def topics_meant(context: CommandContext, meant: Understood | None) -> list[str]:
    if not meant:
        return [each.topic for each in context.follows]
    if meant.competition:
        return [series_topic(meant.competition)]
    return [team_topic(each) for each in (meant.team, meant.opponent) if each]


async def meant_seasons(
    context: CommandContext, meant: Understood | None, *, search: bool = True
) -> list[Season]:
    """The nearest first. With `search`, it looks beyond the match list if that shows none."""
    seasons, topics = context.services.tournaments.seasons, topics_meant(context, meant)

    def nearby() -> list[str]:
        if not meant:
            return seasons.leagues_on(topics, _NEAR_SECONDS)
        return seasons.leagues(lambda each: is_meant(each, context, meant), _NEAR_SECONDS)

    leagues = nearby()
    if search and topics and not leagues:
        leagues = list(filter(None, map(league_with, home_leagues(topics))))
        if not leagues:
            await seasons.refreshed(RECENT)
            leagues = nearby()
    return await asyncio.gather(*map(seasons.refreshed, leagues[:MOST_SEASONS]))


def hidden_from(context: CommandContext, matches: Sequence[Update]) -> frozenset[str]:
    return context.services.tournaments.spoilers.hidden(matches, context.preferences.delay)


async def season_view(context: CommandContext, season: Season) -> SeasonView | None:
    """None if it has no table."""
    tournaments = context.services.tournaments
    if not (table := tournaments.seasons.table(season, hidden_from(context, season.matches))):
        return None
    if table.spoils:
        raise Refusal(lookup_words.too_soon_for_delay(context.preferences.delay))
    states = {}
    if any(map(table.is_predictable, table.current)):
        for match in (each.fixture.id for each in undecided(table) if each.status.phase is Phase.LIVE):
            with suppress(Refusal):  # then it counts as not begun
                states[match] = (await view(context, match)).state
    return SeasonView(table, await tournaments.outlooks.of(table, states), states)
