"""Each side's chances and what is proved of it, worked out away from the event loop and only once."""

import asyncio
from collections.abc import Iterable, Mapping

import msgspec
from msgspec.structs import replace

from core.clock import Clock
from core.cricket.match import Closure, Fixture, Score
from core.engine.state import MatchState
from core.tournaments.chances import MatchOdds, SeasonModel
from core.tournaments.margin import Margin, margins
from core.tournaments.outlook import Outlook, outlook_of, undecided
from core.tournaments.table import Group, PointsTable
from core.tracker.live_scores import LiveScores

_KEPT = 16
_ODDS_SECONDS = 3600  # ratings move once a day


class Outlooks:
    """Gathers the odds of each match that is left, and simulates the season from them."""

    def __init__(self, model: SeasonModel, scores: LiveScores, clock: Clock) -> None:
        self._model, self._scores, self._clock = model, scores, clock
        self._before_play: dict[Fixture, float] = {}
        self._odds_hour = 0.0
        self._found: dict[bytes, asyncio.Task[Outlook]] = {}
        self._one_at_a_time = asyncio.Lock()

    async def of(self, table: PointsTable, states: Mapping[str, MatchState]) -> Outlook:
        """`states` has the matches in play, as the asker may see them. Any other is taken as not begun."""
        groups = [each for each in table.current if table.is_predictable(each)]
        if not groups:
            return {}
        odds = {}
        for match in undecided(table):
            state = states.get(match.fixture.id)
            live = self._in_play(match.fixture, state) if state else None
            odds[match.fixture.id] = live or MatchOdds(await self._chance(match.fixture))
        strengths = await self._strengths(groups)
        knockouts = [(each.fixture.id, each.status.result, each.status.winner) for each in table.knockouts]
        key = msgspec.msgpack.encode(
            ([each.rows for each in groups], table.rules, knockouts, odds, strengths)
        )
        task = self._found.pop(key, None) or asyncio.create_task(self._work_out(table, odds, strengths))
        self._found = dict([*self._found.items(), (key, task)][-_KEPT:])
        return await asyncio.shield(task)

    def margins(self, table: PointsTable, state: MatchState) -> tuple[list[Margin], int]:
        """With the first innings' total that they suppose, if that innings is still going on."""
        group = table.group_with(state.fixture.id)
        match = next(
            (each for each in (group.remaining if group else ()) if each.fixture.id == state.fixture.id), None
        )
        scores, supposed = [each.score for each in state.card], 0
        if not (group and match and scores and scores[0].innings == 1):
            return [], 0
        if len(scores) == 1 and not scores[0].closure:
            odds = self._in_play(match.fixture, state)
            if not (supposed := odds.total if odds else 0):
                return [], 0
            scores = [replace(scores[0], runs=supposed, closure=Closure.COMPLETE)]
        return margins(table, group, match, scores), supposed

    async def _work_out(
        self, table: PointsTable, odds: dict[str, MatchOdds], strengths: dict[str, float]
    ) -> Outlook:
        async with self._one_at_a_time:
            return await asyncio.to_thread(outlook_of, self._model, table, odds, strengths)

    def _in_play(self, fixture: Fixture, state: MatchState) -> MatchOdds | None:
        scores: tuple[Score, ...] = tuple(each.score for each in state.card)
        forecast = self._scores.context(state).model.forecast(state.card)
        if not forecast:
            return MatchOdds(0.5, scores) if len(scores) > 2 else None
        side = scores[-1].team if scores else state.fixture.teams[0]
        win = forecast.win if side.id == fixture.teams[0].id else 1 - forecast.win
        return MatchOdds(win, scores if scores and scores[0].innings == 1 else (), forecast.total)

    async def _chance(self, fixture: Fixture) -> float:
        if (hour := self._clock.now() // _ODDS_SECONDS) != self._odds_hour:
            self._odds_hour, self._before_play = hour, {}
        if (chance := self._before_play.get(fixture)) is None:
            chance = self._before_play[fixture] = self._model.before_play(fixture)
            await asyncio.sleep(0)  # a whole season of these would hold up alerts
        return chance

    async def _strengths(self, groups: Iterable[Group]) -> dict[str, float]:
        """Each side's chance against one of them, at no ground in particular."""
        teams = sorted((row.team for each in groups for row in each.rows), key=lambda team: team.id)
        matches = [it for each in groups for it in (*each.results, *each.remaining)]
        if not matches:
            return {}
        latest = max((each.fixture for each in matches), key=lambda fixture: fixture.start)
        neutral = replace(latest, venue="", city="", country="")
        return {team.id: await self._chance(replace(neutral, teams=(team, teams[0]))) for team in teams[1:]}
