"""The alerts that a side is through, or out."""

import asyncio
from functools import partial

from msgspec.structs import replace

from bots.delivery.outbox import Outbox
from bots.tournaments.seasons import Seasons, side_topics
from bots.wording import tables as words
from bots.wording.events import in_every_language
from core.clock import Clock
from core.cricket.match import Phase
from core.engine.events import Change
from core.identity.topics import series_topic
from core.tournaments.proof import Verdict, verdicts
from core.tournaments.season import Season
from core.tournaments.table import Group, PointsTable
from storage.bot.alerts import NewAlert
from storage.bot.store import Store

OLD_NEWS_SECONDS = 3 * 86_400  # after a longer time unwatched, what has been settled meanwhile is not told
_RESULT_SECONDS = 300  # for which a followed match's result alert is waited for


class VerdictAlerts:
    """Tells of each verdict once. Those that hold when a group is first seen are not news."""

    def __init__(self, seasons: Seasons, store: Store, outbox: Outbox, clock: Clock) -> None:
        self._seasons, self._store, self._outbox, self._clock = seasons, store, outbox, clock
        self._proved: dict[tuple[str, str], tuple[object, dict[str, Verdict]]] = {}
        self._waiting: dict[str, float] = {}  # since when, by match

    async def review(self, season: Season, table: PointsTable) -> None:
        if self._awaits_a_result(season) or not season.competition:
            return
        groups = [each for each in table.current if table.is_predictable(each)]
        found = {each.name: await self._verdicts(season, table, each) for each in groups}
        kept, now = self._seasons.kept(season.league), self._clock.now()
        told = kept.verdicts if now - kept.judged_at < OLD_NEWS_SECONDS else {}
        alerts = []
        for group in (each for each in groups if each.name in told):
            for team in (row.team for row in group.rows):
                verdict, was = found[group.name].get(team.id), told[group.name].get(team.id)
                if verdict is not was:
                    key = f"table:{season.league}:{season.first_day}:{kept.announcements}:{team.id}"
                    content = partial(words.verdict_alert, season.competition, table, group, team, verdict)
                    topics = (*side_topics(team, table.format), series_topic(season.competition))
                    alerts.append(NewAlert(key, 1, Change.RAISE, in_every_language(content), topics))
        # The alerts come first. If the process then dies, the same keys are raised again, and dropped.
        self._outbox.raise_together(alerts)
        if found:
            count = kept.announcements + bool(alerts)
            self._seasons.keep(replace(kept, verdicts=told | found, judged_at=now, announcements=count))

    async def _verdicts(self, season: Season, table: PointsTable, group: Group) -> dict[str, Verdict]:
        key = season.league, group.name
        position = group.rows, [each.fixture.id for each in group.remaining]
        if key not in self._proved or self._proved[key][0] != position:
            self._proved[key] = position, await asyncio.to_thread(verdicts, table, group)
        return self._proved[key][1]

    def _awaits_a_result(self, season: Season) -> bool:
        """Whether a list has a result that its followers are about to be told, and should hear first."""
        for match in [each for each in season.matches if each.status.phase is Phase.OVER][-4:]:
            saved = self._store.states.as_of(match.fixture.id)
            if (
                saved
                and not saved.state.finished
                and self._outbox.is_followed(match.fixture, saved.state.lineups)
            ):
                first_seen = self._waiting.setdefault(match.fixture.id, self._clock.monotonic())
                if self._clock.monotonic() - first_seen < _RESULT_SECONDS:
                    return True
        return False
