"""Each side's simulated chances, together with what is proved of it."""

from typing import NamedTuple

from core.cricket.match import Phase, Update
from core.tournaments.chances import MatchOdds, SeasonModel, SideChances
from core.tournaments.proof import Verdict, verdict, verdicts, wins_to_be_sure
from core.tournaments.table import PointsTable


class SideOutlook(NamedTuple):
    """One side's chances, with what arithmetic says."""

    chances: SideChances
    verdict: Verdict | None
    top_two: Verdict | None
    wins_to_be_sure: int | None
    with_a_win: Verdict | None  # in its next match
    with_a_defeat: Verdict | None


Outlook = dict[str, SideOutlook]  # by team id; empty where chances cannot be given


def undecided(table: PointsTable) -> list[Update]:
    """The current stage's remaining matches, and the play-offs whose sides are known."""
    playoffs = (
        each
        for each in table.knockouts
        if each.status.phase is not Phase.OVER and all(table.group_of(team.id) for team in each.fixture.teams)
    )
    return [*(match for group in table.current for match in group.remaining), *playoffs]


def outlook_of(
    model: SeasonModel, table: PointsTable, odds: dict[str, MatchOdds], strengths: dict[str, float]
) -> Outlook:
    chances, found = model.simulate(table, odds, strengths), {}
    for group in filter(table.is_predictable, table.current):
        settled, top_two = verdicts(table, group), verdicts(table, group, places=2)
        for team in (row.team for row in group.rows):
            sure, supposed = None, [settled.get(team.id)] * 2
            if team.id not in settled and (left := group.left_for(team.id)):
                sure, fixture = wins_to_be_sure(table, group, team.id), left[0].fixture
                supposed = [
                    verdict(table, group, team.id, {fixture.id: winner.id})
                    for winner in (team, fixture.opponent(team))
                ]
            found[team.id] = SideOutlook(
                chances[team.id], settled.get(team.id), top_two.get(team.id), sure, *supposed
            )
    return found
