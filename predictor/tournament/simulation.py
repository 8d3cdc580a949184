"""Playing out the rest of a stage, and counting where each side finishes."""

import zlib
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from core.tournaments.chances import MatchEffect, MatchOdds, SideChances
from core.tournaments.run_rate import RunRates
from core.tournaments.table import Group, PointsTable, TableRow
from predictor.tournament import endings as field
from predictor.tournament.endings import ENDINGS, FIELDS, endings
from predictor.tournament.playoffs import champions

SEASONS = 20_000
_FEWEST_SEASONS = 50  # from which a chance is worth quoting
_RATE_SCALE = 0.01  # makes any net run rate, in runs a ball, less than one unit of merit


class _Played(NamedTuple):
    """A group's simulated seasons, which are the last axis of each."""

    order: NDArray[np.intp]  # the side in each place
    wins: NDArray[np.intp]  # of each side, from now on
    winners: NDArray[np.float32]  # for each remaining match and each of its sides, 1 if that side won


def simulate(
    table: PointsTable, odds: dict[str, MatchOdds], strengths: dict[str, float], seasons: int = SEASONS
) -> dict[str, SideChances]:
    """By team id, for those current groups that can be predicted. `odds` has each match to be decided."""
    groups = [each for each in table.current if table.is_predictable(each)]
    if not groups:
        return {}
    played = [_play(table, each, odds, seasons) for each in groups]
    teams = [row.team.id for each in groups for row in each.rows]
    orders = [
        each.order + teams.index(group.rows[0].team.id) for group, each in zip(groups, played, strict=True)
    ]
    winners = champions(table, teams, orders, odds, strengths, _random("play-offs"))
    titles = {}
    if winners is not None:
        titles = dict(
            zip(teams, (np.bincount(winners, minlength=len(teams)) / seasons).tolist(), strict=True)
        )
    found: dict[str, SideChances] = {}
    for group, each in zip(groups, played, strict=True):
        found |= _count(group, each, titles)
    return found


def _random(name: str) -> np.random.Generator:
    """Each match has its own fixed stream, so that a figure moves only when something has changed."""
    return np.random.default_rng(zlib.crc32(name.encode()))


def _play(table: PointsTable, group: Group, odds: dict[str, MatchOdds], seasons: int) -> _Played:
    sides = len(group.rows)
    lines = np.empty((sides, seasons, FIELDS), np.float32)
    for side, row in enumerate(group.rows):
        lines[side] = (table.merit(row.points, row.won), 0, *_sums(table, row))
    winners = np.empty((len(group.remaining), 2, seasons), np.float32)
    for number, match in enumerate(group.remaining):
        random = _random(match.fixture.id)
        drawn = random.integers(ENDINGS, size=seasons)
        possible = endings(table, match, odds[match.fixture.id], random)
        for which, team in enumerate(match.fixture.teams):
            gained = np.ascontiguousarray(possible[:, which]).take(drawn, axis=0)
            lines[group.position(team.id) - 1] += gained
            winners[number, which] = gained[:, field.WINS]
    columns = np.moveaxis(lines, 2, 0).astype(np.float64)
    rate = columns[field.RUNS_FOR] / np.maximum(columns[field.BALLS_FOR], 1)
    rate -= columns[field.RUNS_AGAINST] / np.maximum(columns[field.BALLS_AGAINST], 1)
    if group.remaining:
        order = np.argsort(-(columns[field.MERIT] + rate * _RATE_SCALE), axis=0, kind="stable")
    else:  # the published order stands, whatever tie-break made it
        order = np.tile(np.arange(sides)[:, None], seasons)
    return _Played(order, columns[field.WINS].astype(np.intp), winners)


def _sums(table: PointsTable, row: TableRow) -> RunRates:
    """Where only the rate is known, sums that give it from innings of full length."""
    if row.rates:
        return row.rates
    balls = (row.played - row.no_result) * table.format.ball_limit
    lead = (row.net_run_rate or 0) * balls / table.format.balls_per_over
    return RunRates(round(balls + lead / 2), balls, round(balls - lead / 2), balls)


def _count(group: Group, played: _Played, titles: dict[str, float]) -> dict[str, SideChances]:
    assert group.stage
    sides, seasons = played.order.shape
    qualified = np.zeros((sides, seasons), np.float32)
    np.put_along_axis(qualified, played.order[: group.stage.places], 1, axis=0)
    top_two = np.bincount(played.order[:2].ravel(), minlength=sides) / seasons
    # einsum, since a matrix product would start a pool of threads beside the bot.
    together = np.einsum("mws,ts->tmw", played.winners, qualified)
    times_won = played.winners.sum(axis=2)
    found = {}
    for side, row in enumerate(group.rows):
        length = len(group.left_for(row.team.id)) + 1
        times = np.bincount(played.wins[side], minlength=length)
        through = np.bincount(played.wins[side], qualified[side], length)
        found[row.team.id] = SideChances(
            qualify=float(qualified[side].sum()) / seasons,
            top_two=float(top_two[side]),
            title=titles.get(row.team.id),
            by_wins=tuple(
                float(it / of) if of >= _FEWEST_SEASONS else None
                for it, of in zip(through, times, strict=True)
            ),
            swings={
                match.fixture.id: MatchEffect(*(together[side, number] / times_won[number]).tolist())
                for number, match in enumerate(group.remaining)
                if times_won[number].min() >= _FEWEST_SEASONS
            },
        )
    return found
