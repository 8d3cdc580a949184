"""The tables and the calibration plot of docs/forecasts.md, which gives the commands.

Weights from `wicketbot train --before DATE --out DIR` walk forward through the later stored matches.
"""

import argparse
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import closing
from datetime import timedelta
from pathlib import Path
from statistics import fmean
from typing import NamedTuple

import numpy as np
from matplotlib.figure import Figure

from core.cricket.forecast import Forecast
from core.cricket.match import Format, Score
from core.cricket.played import PlayedMatch
from core.cricket.scorecard import lead
from predictor.backtest import checkpoints
from predictor.files import MODEL_FILE, Fitted, read
from predictor.forecaster import MODELS, match_model
from predictor.ratings.ratings import walk_forward
from predictor.tally import MatchTally
from storage.history import History
from wicketbot.app.settings import load_settings

GROUPS = {
    ("ODI", False, True): "men's ODI",
    ("ODI", True, True): "women's ODI",
    ("T20", False, True): "men's T20I",
    ("T20", True, True): "women's T20I",
    ("T20", False, False): "men's T20 leagues",
}


class Call(NamedTuple):
    """A forecast after a fifth over, and what came of it."""

    match: str
    over: int
    overs: int  # in a full innings
    made: Forecast
    end: Score
    won: bool | None

    @property
    def error(self) -> int:
        return abs(self.made.total - self.end.runs)


def unseen(fitted: Fitted, history: History) -> Iterator[tuple[PlayedMatch, MatchTally]]:
    return walk_forward(fitted.ratings, history.matches(since=fitted.ratings.through + timedelta(days=1)))


def limited_overs_calls(fitted: Fitted, history: History) -> dict[str, dict[str, list[Call]]]:
    """By model and group, for uninterrupted matches. An innings' last over is left out."""
    calls: dict[str, dict[str, list[Call]]] = {model: defaultdict(list) for model in MODELS}
    for match, summary in unseen(fitted, history):
        fixture = match.fixture
        group = GROUPS.get((match.match_type, fixture.women, fixture.international))
        if not group or not summary.uninterrupted or fixture.format is Format.HUNDRED:
            continue
        for name in MODELS:
            for point in checkpoints(match, match_model(fitted, name, fixture, match.lineups, match.toss)):
                played = match.innings[point.card[-1].number - 1]
                if played.deliveries[-1].sequence % 100_000 // 100 >= point.over:
                    won = summary.winner == played.score.team if summary.winner else None
                    overs = fixture.format.ball_limit // 6
                    calls[name][group].append(
                        Call(fixture.id, point.over, overs, point.forecast, played.score, won)
                    )
    return calls


def first(calls: list[Call]) -> list[Call]:
    return [each for each in calls if each.end.innings == 1]


def chases(calls: list[Call]) -> list[Call]:
    return [each for each in calls if each.end.innings == 2]


def brier(calls: list[Call]) -> float:
    return fmean((each.made.win - each.won) ** 2 for each in calls if each.won is not None)


def bands(calls: list[Call]) -> list[np.ndarray]:
    """The favourite's chance and whether it won, in ten bands of that chance."""
    found = defaultdict(list)
    for each in calls:
        if each.won is not None:
            chance = max(each.made.win, 1 - each.made.win)
            found[min(int(chance * 20), 19)].append((chance, each.won == (each.made.win >= 0.5)))
    return [np.array(found[band]) for band in sorted(found)]


def calibration(calls: list[Call]) -> float:
    banded = bands(calls)
    return float(sum(abs((each[:, 0] - each[:, 1]).sum()) for each in banded) / sum(map(len, banded)))


def within_twenty(calls: list[Call], overs_left: int) -> float:
    return fmean(each.error < 20 for each in first(calls) if each.overs - each.over == overs_left)


def late_in_chase(calls: list[Call]) -> list[Call]:
    """The last forecast of each chase."""
    return list({each.match: each for each in chases(calls)}.values())


MEASURES: dict[str, tuple[str, Callable[[list[Call]], float]]] = {
    "`mae`": (".2f", lambda calls: fmean(each.error for each in first(calls))),
    "`brier1`": (".4f", lambda calls: brier(first(calls))),
    "`brier2`": (".4f", lambda calls: brier(chases(calls))),
    "`cover80`": (".3f", lambda calls: fmean(c.made.low <= c.end.runs <= c.made.high for c in first(calls))),
    "`calibration`": (".3f", calibration),
    "Within 20 runs, 10 overs left": (".0%", lambda calls: within_twenty(calls, 10)),
    "Within 20 runs, 5 overs left": (".0%", lambda calls: within_twenty(calls, 5)),
    "Chase within 20 runs, last forecast": (
        ".0%",
        lambda calls: fmean(c.error < 20 for c in late_in_chase(calls)),
    ),
    "Winner from mid-chase": (
        ".0%",
        lambda calls: fmean(
            (c.made.win > 0.5) == c.won for c in chases(calls) if 2 * c.over == c.overs and c.won is not None
        ),
    ),
}


def print_table(calls: dict[str, dict[str, list[Call]]]) -> None:
    groups = [group for group in GROUPS.values() if group in calls["default"]]
    print("| | Model |", " | ".join(groups), "|\n|---|---|" + "--:|" * len(groups))
    print("| Matches | |", " | ".join(str(len({c.match for c in calls["default"][g]})) for g in groups), "|")
    for name, (style, measure) in MEASURES.items():
        for model in MODELS:
            print(
                f"| {name} | {model} |",
                " | ".join(f"{measure(calls[model][each]):{style}}" for each in groups),
                "|",
            )


def draw_calibration(calls: dict[str, dict[str, list[Call]]], path: Path) -> None:
    figure = Figure(figsize=(5.2, 5), dpi=120, layout="constrained")
    axes = figure.subplots()
    axes.plot([50, 100], [50, 100], color="0.6", linestyle="--", linewidth=1, label="Perfect")
    for model, colour in zip(MODELS, ("#1565c0", "#e08214"), strict=True):
        pooled = [each for group in calls[model].values() for each in group]
        stated, came_true = 100 * np.array([band.mean(axis=0) for band in bands(pooled)]).T
        axes.plot(stated, came_true, marker="o", color=colour, label=model)
    axes.set(xlabel="The favourite's stated chance (%)", ylabel="How often it won (%)", aspect="equal")
    axes.set_title("Calibration of the win chance", loc="left")
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(color="0.92")
    axes.legend(frameon=False)
    figure.savefig(path)


def multi_day_states(match: PlayedMatch, model) -> Iterator[tuple[list[float], int, Forecast]]:
    """After every fifth over: the bare state, the result (0 won, 1 drawn, 2 lost) and the forecast."""
    for point in checkpoints(match, model):
        innings, winner = point.card[-1], match.result.winner
        if not innings.closure:
            overs = sum(each.balls for each in point.card) / 6
            state = [innings.number, lead(point.card) / 100, innings.wickets / 10, overs / 100]
            yield state, 1 if not winner else 0 if winner == innings.team else 2, point.forecast


def multinomial(inputs: np.ndarray, results: np.ndarray) -> Callable[[np.ndarray], np.ndarray]:
    """Fitted by Newton's method, with the last result as the base."""
    weights, width = np.zeros((inputs.shape[1], 2)), inputs.shape[1]

    def chances(rows: np.ndarray) -> np.ndarray:
        odds = np.exp(np.pad(rows @ weights, ((0, 0), (0, 1))))
        return odds / odds.sum(axis=1, keepdims=True)

    for _ in range(15):
        now = chances(inputs)[:, :2]
        spread = now[:, :, None] * (np.eye(2) - now[:, None, :])
        hessian = np.einsum("ni,nj,nab->iajb", inputs, inputs, spread, optimize=True).reshape(2 * width, -1)
        gradient = inputs.T @ (now - np.eye(3)[results, :2])
        weights -= np.linalg.solve(hessian + 1e-3 * np.eye(2 * width), gradient.ravel()).reshape(width, 2)
    return chances


def print_tests(fitted: Fitted, history: History) -> None:
    def states(matches):
        tests = (each for each in matches if each.match_type == "Test")
        models = (
            (each, match_model(fitted, "default", each.fixture, each.lineups, each.toss)) for each in tests
        )
        return [row for match, model in models for row in multi_day_states(match, model)]

    since = fitted.ratings.through + timedelta(days=1)
    earlier = states(history.matches(before=since))
    later = states(match for match, _ in unseen(fitted, history))
    results = np.array([result for _, result, _ in later])

    def log_loss(chances: np.ndarray) -> str:
        return f"{-np.log(chances[np.arange(len(results)), results]).mean():.3f}"

    def inputs(rows, by_innings: bool) -> np.ndarray:
        state = np.array([each for each, _, _ in rows])
        innings = np.eye(4)[state[:, 0].astype(int) - 1]
        slopes = (
            (innings[:, :, None] * state[:, None, 1:]).reshape(len(rows), -1) if by_innings else state[:, 1:]
        )
        return np.column_stack([innings, slopes])

    print(f"\n| Tests from {since}, {len(later):,} forecasts | Log loss |\n|---|--:|")
    for name, by_innings in (("Multinomial regression", False), ("The same, fitted for each innings", True)):
        baseline = multinomial(inputs(earlier, by_innings), np.array([result for _, result, _ in earlier]))
        print(f"| {name} | {log_loss(baseline(inputs(later, by_innings)))} |")
    print(f"| wicketbot | {log_loss(np.array([(f.win, f.draw, 1 - f.win - f.draw) for _, _, f in later]))} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument(
        "--limited-overs", type=Path, metavar="DIR", help="weights for the limited-overs table"
    )
    parser.add_argument("--tests", type=Path, metavar="DIR", help="weights for the table of Tests")
    parser.add_argument("--plot", type=Path, metavar="PNG", help="where to draw the calibration plot")
    options = parser.parse_args()
    if not (options.limited_overs or options.tests):
        print("accuracy: skipped, since it needs weights; see docs/forecasts.md")
        return
    with closing(History(load_settings().home)) as history:
        if options.limited_overs:
            calls = limited_overs_calls(read(options.limited_overs / MODEL_FILE, Fitted), history)
            print_table(calls)
            if options.plot:
                draw_calibration(calls, options.plot)
        if options.tests:
            print_tests(read(options.tests / MODEL_FILE, Fitted), history)


if __name__ == "__main__":
    main()
