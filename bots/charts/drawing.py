"""Drawing the chart of runs against forecasts, with the win chance beneath."""

from itertools import pairwise
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from bots.charts.chart_data import Chance, ChartData, InningsSpan
from bots.charts.page import (
    BACKING,
    INK,
    LONGEST_SHORT,
    QUIET,
    RUNS,
    SIDES,
    TARGET,
    TINTS,
    TYPE,
    WICKET,
    draw_wickets,
    label,
    overs_axis,
    plain_axes,
    runs_axis,
    side_of,
    titled_page,
)
from bots.wording import charts as words
from bots.wording import figures
from core.cricket.match import Format

_FORECAST: dict[str, Any] = {"linewidth": 1, "marker": "D", "ms": 5}
_TOTAL: dict[str, Any] = {"linewidth": 1.2, "linestyle": (0, (4, 3))}
_VISIBLE_DRAW = 0.05  # a thinner band of draws has no room for its name
_DRAW: dict[str, Any] = {"facecolor": "white", "edgecolor": "#CCCCCC", "hatch": "///", "linewidth": 0}


def figure_of(chart: ChartData) -> Figure:
    page = titled_page(chart)
    if chart.spans:
        page.space(0.58)
        runs = page.panel(_runs_height(chart))
        keys = _draw_runs(runs, chart)
        _frame(runs, chart)
        page.space(0.34)
        page.key(keys)
    if chart.chances:
        page.space(0.12)
        page.write(chart.chance_title, bold=True)
        page.write(chart.chance_note)
        page.space(0.1)
        if len(chart.chances) > 1:
            chances = page.panel(1.35)
            _draw_chances(chances, chart, chart.chances, chart.length)
            _frame(chances, chart)
            page.space(0.28)
        else:
            _draw_one_chance(page.panel(0.6), chart)
    if chart.finish:
        page.space(0.08)
        page.write(words.finish_title(chart.fixture.format, chart.finish[-1].innings), bold=True)
        page.space(0.1)
        _draw_finish(page.panel(1.15), chart)
        page.space(0.28)
    return page.cut()


def _runs_height(chart: ChartData) -> float:
    """In inches. It gives way to a finish, so that the whole still fits on a screen."""
    return 2.2 if chart.finish else 2.9


def _tag(axes: Axes, x: float, y: float, text: str, tint: str, **style: Any) -> None:
    """A label boxed in the tint of the area that it names, so that it is clear wherever it falls."""
    box = {"facecolor": tint, "edgecolor": INK, "linewidth": 0.7, "boxstyle": "round,pad=0.2"}
    label(
        axes, x, y, text[:LONGEST_SHORT], bold=True, bbox=box, transform=axes.transAxes, va="center", **style
    )


def _frame(axes: Axes, chart: ChartData) -> None:
    overs_axis(axes, chart.fixture.format, [(each.start, each.width) for each in chart.spans])
    for each in chart.spans[1:]:
        axes.axvline(each.start, color=QUIET, linewidth=0.8)


def _draw_runs(axes: Axes, chart: ChartData) -> dict[str, Artist]:
    """Returns what was drawn, for the key."""
    tops = [max(each.score.runs, each.score.target * 1.05) for each in chart.spans]
    tops += [max(made.total, made.high) for each in chart.spans for _, made in each.totals]
    top = max(*tops, 10) * 1.06
    runs_axis(axes, top)
    keys: dict[str, Artist] = {}
    for span in chart.spans:
        side = side_of(span, chart)
        keys |= _draw_innings(axes, span, SIDES[side], top)
        _draw_title(axes, span, chart, SIDES[side], top)
    return keys


def _draw_innings(axes: Axes, innings: InningsSpan, colour: str, top: float) -> dict[str, Artist]:
    start, score, legend = innings.start, innings.score, words.legend()
    keys: dict[str, Artist] = {}

    def plot(name: str, points: list[Any], style: dict[str, Any], ink: str = "") -> None:
        if points:
            across, up = [start + x for x, _ in points], [y for _, y in points]
            axes.plot(across, up, clip_on=False, color=ink or colour, **style)
            keys[name] = Line2D([], [], color=ink or QUIET, **style)

    plot(legend.runs, innings.worm, RUNS)
    if innings.wickets:
        draw_wickets(axes, [(start + at.balls, at.runs) for at in innings.wickets], top * 0.035)
        keys[legend.wicket] = Line2D([], [], **WICKET)
    plot(legend.forecast, [(balls, made.total) for balls, made in innings.totals], _FORECAST)
    if ranges := [(start + at, made.low, made.high) for at, made in innings.totals if made.high > made.low]:
        axes.vlines(*zip(*ranges, strict=True), color=colour, alpha=0.25, linewidth=7, zorder=1.5)
        keys[legend.forecast_range] = Patch(color=QUIET, alpha=0.25, linewidth=0)
    if score.target:
        axes.plot([start, start + innings.width], [score.target] * 2, **TARGET)
        above = (start + innings.width * 0.04, score.target + top * 0.035)
        label(axes, *above, words.target(score.target), size=TYPE - 1, bbox=BACKING, zorder=1.8)
    if innings.ended and innings.totals and not 0 < score.target <= score.runs + top * 0.03:
        plot(legend.total, [(0, score.runs), (score.balls, score.runs)], _TOTAL, INK)
    return keys


def _draw_title(axes: Axes, innings: InningsSpan, chart: ChartData, colour: str, top: float) -> None:
    score, match_format, share = innings.score, chart.fixture.format, innings.width / chart.length
    short, made = score.team.short[:LONGEST_SHORT], figures.runs_for(score)
    first, second = f"{short} {made}", words.innings_length(score, match_format)
    if match_format is Format.MULTI_DAY:
        first, second = short, made
    for line, inches_above, size, ink in ((first, 0.29, 15, colour), (second, 0.058, TYPE, INK)):
        height = 1 + inches_above / _runs_height(chart)
        fitting = min(size, 540 * share / max(len(line), 1))
        label(axes, innings.start, top * height, line, size=fitting, bold=ink == colour, color=ink)


def _draw_finish(axes: Axes, chart: ChartData) -> None:
    """Every ball takes the same room, with what came off it beneath."""
    balls = chart.finish
    line = [Chance(at, each.first, each.draw) for at, each in enumerate(balls)]
    _draw_chances(axes, chart, line, len(balls) - 1)
    axes.plot([each.first for each in balls], "o", ms=3.5, color=INK, clip_on=False)
    axes.set_xticks(range(len(balls)), [each.label for each in balls])
    axes.set_xlim((len(balls) - 1) * -0.19, (len(balls) - 1) * 1.015)  # the sides' tags hide no ball
    plain_axes(axes)
    axes.tick_params(axis="x", labelsize=min(TYPE - 1, 260 / len(balls)), labelcolor=INK)
    for at, (before, ball) in enumerate(pairwise(balls)):
        if ball.innings != before.innings:
            axes.axvline(at, color=QUIET, linewidth=0.8)


def _draw_chances(axes: Axes, chart: ChartData, line: list[Chance], length: float) -> None:
    """The first side's share from the floor, the other's from the ceiling, and the draw's between them."""
    across = [each.at for each in line]
    floor = [each.first for each in line]
    ceiling = [each.first + each.draw for each in line]
    axes.fill_between(across, 0, floor, color=TINTS[0], linewidth=0)
    axes.fill_between(across, ceiling, 1, color=TINTS[1], linewidth=0)
    axes.plot(across, floor, color=INK, linewidth=1.8, clip_on=False)
    axes.axhline(0.5, color=QUIET, linewidth=0.8, linestyle=(0, (2, 3)))
    axes.set_ylim(0, 1)
    axes.set_yticks([0, 0.5, 1], ["0", "50%", "100%"])
    first, second = chart.fixture.teams
    _tag(axes, 0.02, 0.14, first.short, TINTS[0])
    _tag(axes, 0.02, 0.85, second.short, TINTS[1])
    if floor != ceiling:
        axes.fill_between(across, floor, ceiling, **_DRAW)
        axes.plot(across, ceiling, color=INK, linewidth=1.8, clip_on=False)
    if (widest := max(line, key=lambda each: each.draw)).draw >= _VISIBLE_DRAW:
        # Clear of the sides' own tags, and of the edges.
        x = min(max(widest.at / length, 0.25), 0.88)
        nearest = min(line, key=lambda each: abs(each.at - x * length))
        y = min(max(nearest.first + nearest.draw / 2, 0.14), 0.85)
        _tag(axes, x, y, words.legend().draw, "white", ha="center")


def _draw_one_chance(axes: Axes, chart: ChartData) -> None:
    """With one forecast so far, a bar divided between the sides."""
    chance, (first, second) = chart.chances[-1], chart.fixture.teams
    axes.set_axis_off()
    axes.set_xlim(0, 1)
    axes.axvspan(0, chance.first, color=TINTS[0], linewidth=0)
    axes.axvspan(chance.first, chance.first + chance.draw, **_DRAW)
    axes.axvspan(chance.first + chance.draw, 1, color=TINTS[1], linewidth=0)
    _tag(axes, 0.02, 0.5, first.short, TINTS[0])
    _tag(axes, 0.98, 0.5, second.short, TINTS[1], ha="right")
