"""The figures and the calibration plot of docs/tournaments.md: chances of qualifying, walking forward.

Weights are fitted to the T20s before 2018, and the ratings move on day by day. On the morning of each match
day of each league season that the history holds whole, the rest of the season is simulated.
"""

import argparse
import sys
from collections import defaultdict
from datetime import date
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure
from msgspec.structs import replace

from benchmarks.coin_tosses import count_coin_tosses
from benchmarks.costs import HISTORY
from core.cricket.match import Phase, Status, Update
from core.identity.topics import competition_of
from core.importers.cricsheet.files import find_matches
from core.importers.cricsheet.reader import read_match
from core.tournaments.chances import MatchOdds
from core.tournaments.past import past_table
from core.tournaments.proof import Verdict, verdicts
from core.tournaments.rules import rules_of
from core.tournaments.season import is_knockout
from core.tournaments.table import TableRow
from predictor.forecaster import match_model
from predictor.ratings.ratings import walk_forward
from predictor.tally import day_of
from predictor.tournament.model import SeasonForecaster
from predictor.train import train

FIRST_DAY = date(2018, 1, 1)
LEAGUES = ("ipl", "bbl", "psl")
OTHERS = ("cpl", "sa20", "hundred", "hundred-women", "wpl")


class Call(NamedTuple):
    """One side's chances on one morning, and what came of them."""

    season: tuple[str, int]
    simulated: float
    tossed: float
    verdict: Verdict | None
    qualified: bool


def t20s_by_date():
    files = find_matches(HISTORY / f"{name}_json.zip" for name in ("club_t20s", "t20s"))
    dated = []
    for file in files:
        fixture = read_match(file).fixture
        dated.append((fixture.start, file.id, file, fixture))
    return [each[2:] for each in sorted(dated, key=lambda each: each[:2])]


def whole_seasons(dated):
    """By competition and year: the league's matches, and the final table."""
    seasons = defaultdict(list)
    for file, fixture in dated:
        competition = competition_of(fixture)
        if (
            competition
            and competition.id in LEAGUES + OTHERS
            and not is_knockout(Update(fixture, Status(Phase.COMING)))
        ):
            start = fixture.start  # the BBL runs over the new year
            seasons[competition.id, start.year - (competition.id == "bbl" and start.month < 7)].append(file)
    for (league, year), files in seasons.items():
        if year >= FIRST_DAY.year and rules_of(league, year):
            matches = [read_match(each) for each in files]
            if (final := past_table(matches, rules_of(league, year))).groups[0].whole:
                yield (league, year), matches, final


def on_the_morning(day, matches, final):
    """The table from the results before that day, with the rest as bare fixtures."""
    earlier, (group,) = [each for each in matches if day_of(each) < day], final.groups
    rows = past_table(earlier, final.rules).groups[0].rows if earlier else ()
    idle = sorted({row.team for row in group.rows} - {row.team for row in rows}, key=lambda team: team.id)
    coming = (Update(each.fixture, Status(Phase.COMING)) for each in matches if day_of(each) >= day)
    now = replace(
        group, rows=(*rows, *(TableRow(team=each) for each in idle)), results=(), remaining=tuple(coming)
    )
    return replace(final, groups=(now,))


def walk(dated):
    fitted = train(takewhile(lambda each: day_of(each) < FIRST_DAY, (read_match(file) for file, _ in dated)))
    model = SeasonForecaster(lambda *match: match_model(fitted, "default", *match))
    mornings = defaultdict(list)
    for season in whole_seasons(dated):
        for day in {day_of(each) for each in season[1]}:
            mornings[day].append(season)
    later = (read_match(file) for file, fixture in dated if fixture.start.date() >= FIRST_DAY)
    for match, _ in walk_forward(fitted.ratings, later):
        for season, matches, final in mornings.pop(day_of(match), ()):
            table = on_the_morning(day_of(match), matches, final)
            odds = {
                each.fixture.id: MatchOdds(model.before_play(each.fixture))
                for each in table.groups[0].remaining
            }
            yield from calls(season, table, final, model.simulate(table, odds, {}))


def calls(season, table, final, chances):
    (group,), places = table.groups, table.groups[0].stage.places
    assert abs(sum(each.qualify for each in chances.values()) - places) < 1e-6
    tossed, proved = count_coin_tosses(group, places, table.points.win), verdicts(table, group)
    for team, own in chances.items():
        qualified = final.groups[0].position(team) <= places
        yield Call(season, own.qualify, tossed[team].ties_shared, proved.get(team), qualified)


def brier(made, method):
    return np.mean([(getattr(each, method) - each.qualified) ** 2 for each in made])


def plot(made, path):
    figure = Figure(figsize=(5.2, 5), dpi=110, layout="constrained")
    axes = figure.subplots()
    axes.plot([0, 100], [0, 100], color="0.7", linewidth=1)
    happened = np.array([each.qualified for each in made])
    for method, label in (("simulated", "wicketbot"), ("tossed", "coin tosses, ties shared")):
        said = np.array([getattr(each, method) for each in made])
        bins = [np.minimum(said * 10, 9).astype(int) == each for each in range(10)]
        points = [(100 * said[each].mean(), 100 * happened[each].mean()) for each in bins]
        axes.plot(*zip(*points, strict=True), "o-", label=f"{label} (Brier {brier(made, method):.4f})")
    axes.set(xlabel="Chance of qualifying, as given (%)", ylabel="Sides that qualified (%)")
    axes.set_title(f"IPL, BBL and PSL: {len({each.season for each in made})} seasons, each match day")
    axes.legend(loc="upper left", frameon=False)
    figure.savefig(path)


def report(every, path):
    made = [each for each in every if each.season[0] in LEAGUES]
    for leagues in (*((each,) for each in LEAGUES), OTHERS, LEAGUES):
        name, own = ", ".join(leagues), [each for each in every if each.season[0] in leagues]
        years = sorted({each.season for each in own})
        print(
            f"qualification: {name}, {len(years)} seasons, {len(own):,} chances: "
            f"Brier {brier(own, 'simulated'):.4f}, coin tosses {brier(own, 'tossed'):.4f}"
        )
    by_season = [[each for each in made if each.season == season] for season in years]
    gains = [brier(each, "tossed") - brier(each, "simulated") for each in by_season]
    print(
        f"qualification: better in {sum(each > 0 for each in gains)} of {len(gains)} seasons, by "
        f"{np.mean(gains):.4f} a season (standard error {np.std(gains, ddof=1) / len(gains) ** 0.5:.4f})"
    )
    claims = [each for each in every if each.verdict]
    wrong = [each for each in claims if each.qualified != (each.verdict is Verdict.THROUGH)]
    print(f"qualification: {len(claims):,} times through or out, {len(wrong)} of them wrong")
    if path:
        plot(made, path)
    assert not wrong
    if brier(made, "simulated") >= brier(made, "tossed"):
        sys.exit("qualification: the target, a Brier score below the coin tosses', is missed")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--plot", type=Path, help="where to write the calibration plot")
    path = parser.parse_args().plot
    report(list(walk(t20s_by_date())), path)


if __name__ == "__main__":
    main()
