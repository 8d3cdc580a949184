"""What the history says before a match: form, the head-to-head, the ground, and who played last time."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date, timedelta
from statistics import median
from typing import NamedTuple

from core.cricket.match import Fixture, Lineups, Player, Team
from core.cricket.scorecard import SIDE, named_sides
from core.identity.grounds import ground_of
from core.identity.players import People
from core.identity.scopes import scopes_of
from core.identity.teams import name_key
from storage.history.lookups import Lookups, Meeting, Results
from storage.history.slices import Slice

_FORM_MATCHES = 5
_RECENT = timedelta(days=550)  # long enough to reach back to a league's last season
_GROUND_MATCHES, _LEAST_AT_GROUND = 20, 3


class Preview(NamedTuple):
    """From matches of the same kind: ODIs for an ODI, the IPL for a match in it."""

    form: tuple[list[Meeting], ...]  # for each of the fixture's teams, the latest first
    head_to_head: Results | None  # for its first team
    usual_score: int  # the median first innings at the ground; 0 if too few have been played there
    matches_at_ground: int


class Changes(NamedTuple):
    """How a side differs from the one in its last match of the same kind."""

    team: Team
    since: date
    came_in: list[Player]
    left_out: list[Player]
    played: int  # in that match, where a substitute cannot be told from the eleven


def preview(lookups: Lookups, fixture: Fixture) -> Preview:
    earlier, (team, other) = _earlier(fixture), fixture.teams
    met = lookups.results(replace(earlier, team=team.id, opponent=other.id))
    totals: list[int] = []
    if ground := name_key(ground_of(fixture)):
        same_format = Slice(format=fixture.format, women=fixture.women, last=earlier.last)
        for within in (earlier, same_format):
            if len(totals) < _LEAST_AT_GROUND:
                totals = lookups.first_innings_totals(replace(within, ground=ground), _GROUND_MATCHES)
    return Preview(
        form=tuple(_latest(lookups, fixture, each) for each in fixture.teams),
        head_to_head=met[0] if met else None,
        usual_score=round(median(totals)) if len(totals) >= _LEAST_AT_GROUND else 0,
        matches_at_ground=len(totals),
    )


def changes(lookups: Lookups, people: People, fixture: Fixture, lineups: Lineups) -> Iterator[Changes]:
    """For each side that is known in full, both now and in its last match."""
    for team in fixture.teams:
        latest = _latest(lookups, fixture, team)
        last = lookups.match(latest[0].match) if latest else None
        now, then = (named_sides(each).get(team.id, ()) for each in (lineups, last.lineups if last else {}))
        if min(len(now), len(then)) >= SIDE:
            came_in, left_out = _not_among(now, then, people, team), _not_among(then, now, people, team)
            yield Changes(team, latest[0].day, came_in, left_out, len(then))


def _not_among(
    players: tuple[Player, ...], others: tuple[Player, ...], people: People, team: Team
) -> list[Player]:
    """The two may be from different sources, whose ids the directory cannot always join."""

    def known_by(player: Player) -> set[str]:
        return {people.identify(player, team) or player.id, player.name, player.card_name or player.name}

    taken = set[str]().union(*map(known_by, others))
    return [each for each in players if taken.isdisjoint(known_by(each))]


def _earlier(fixture: Fixture) -> Slice:
    return Slice(scopes=(scopes_of(fixture)[0].id,), last=fixture.days[0])


def _latest(lookups: Lookups, fixture: Fixture, team: Team) -> list[Meeting]:
    within = replace(_earlier(fixture), team=team.id, first=fixture.days[0] - _RECENT)
    found = lookups.meetings(within, _FORM_MATCHES + 2)
    return [each for each in found if each.match != fixture.id and each.status.result][:_FORM_MATCHES]
