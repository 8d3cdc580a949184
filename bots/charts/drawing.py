"""Drawing a match's chart for a phone: few marks, large type, and nothing told by colour alone."""

import math
import textwrap
from collections import Counter
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import Affine2D

from bots.charts.chart_data import ChartData, InningsSpan
from bots.wording import charts as words
from bots.wording import figures
from core.cricket.match import Format

_WIDTH, _DPI = 6.0, 180  # inches; 1080 pixels, a phone's width
_LEFT, _RIGHT = 0.66, 0.2
_TYPE = 13  # points: about the size of a chat's own text once the picture fits the screen
_LONGEST_SHORT = 10
_SIDES = ("#0072B2", "#D55E00")  # Okabe and Ito's blue and vermilion, distinct with any colour vision
_TINTS = ("#8FC1E0", "#FBDDC4")  # these differ in lightness too
_INK, _QUIET, _RULE = "#1A1A1A", "#555555", "#E2E2E2"

_RUNS: dict[str, Any] = {"linewidth": 2.6, "solid_capstyle": "round"}
_WICKET: dict[str, Any] = {"linestyle": "", "marker": "o", "ms": 7.5, "mfc": "white", "mec": _INK, "mew": 1.5}
_FORECAST: dict[str, Any] = {"linewidth": 1, "marker": "D", "ms": 5}
_TOTAL: dict[str, Any] = {"linewidth": 1.2, "linestyle": (0, (4, 3))}
_TARGET: dict[str, Any] = {"linewidth": 1.8, "linestyle": (0, (1, 1.5)), "color": _INK}
_BACKING = {"facecolor": "white", "linewidth": 0, "alpha": 0.8, "pad": 1}
_DRAW: dict[str, Any] = {"facecolor": "white", "edgecolor": "#CCCCCC", "hatch": "///", "linewidth": 0}


class _Page:
    """A figure filled from the top down, in inches, and cut to length at the end."""

    def __init__(self) -> None:
        self.figure = Figure((_WIDTH, 1), _DPI, facecolor="white")
        self._to_top = Affine2D()  # set by `cut`, once the page's length is known
        self._from_top = self._to_top + self.figure.dpi_scale_trans
        self._depth = 0.16
        self._panels: list[tuple[Axes, float, float]] = []

    def space(self, height: float) -> None:
        self._depth += height

    def write(self, text: str, size: float = _TYPE, *, bold: bool = False) -> None:
        room = int(_WIDTH * (103 if bold else 120) / size)
        for line in textwrap.wrap(" ".join(text.split()), room, max_lines=2, placeholder="…"):
            self.space(size / 54)
            style = {"size": size, "color": _INK if bold else _QUIET, "transform": self._from_top}
            _label(self.figure, _RIGHT, 0.06 - self._depth, line, bold=bold, **style)

    def key(self, marks: dict[str, Artist]) -> None:
        self.figure.legend(
            marks.values(),
            marks.keys(),
            loc="upper center",
            bbox_to_anchor=(_WIDTH / 2, -self._depth),
            bbox_transform=self._from_top,
            borderaxespad=0,
            ncols=3,
            frameon=False,
            fontsize=_TYPE - 1,
        )
        self.space(0.28 * math.ceil(len(marks) / 3))

    def panel(self, height: float) -> Axes:
        axes = self.figure.add_axes((0, 0, 1, 1))
        self._panels.append((axes, self._depth, height))
        self.space(height)
        return axes

    def cut(self) -> Figure:
        length = round(self._depth + 0.14, 1)
        self.figure.set_figheight(length)
        self._to_top.translate(0, length)
        for axes, top, height in self._panels:
            across = 1 - (_LEFT + _RIGHT) / _WIDTH
            axes.set_position((_LEFT / _WIDTH, 1 - (top + height) / length, across, height / length))
        return self.figure


def figure_of(chart: ChartData) -> Figure:
    page = _Page()
    page.write(chart.headline, 17, bold=True)
    for note in chart.notes:
        page.write(note)
    if chart.spans:
        page.space(0.58)
        runs = page.panel(2.9)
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
            _draw_chances(chances, chart)
            _frame(chances, chart)
            page.space(0.28)
        else:
            _draw_one_chance(page.panel(0.6), chart)
    return page.cut()


def _label(on: Axes | Figure, x: float, y: float, text: str, *, bold: bool = False, **style: Any) -> None:
    usual: dict[str, Any] = {"size": _TYPE, "color": _INK, "weight": "bold" if bold else "normal"}
    # Names come from the feed, so "$" must not start mathematics.
    on.text(x, y, text, parse_math=False, **(usual | style))


def _tag(axes: Axes, x: float, y: float, text: str, tint: str, **style: Any) -> None:
    """A label boxed in the tint of the area that it names, so that it is clear wherever it falls."""
    box = {"facecolor": tint, "edgecolor": _INK, "linewidth": 0.7, "boxstyle": "round,pad=0.2"}
    _label(
        axes, x, y, text[:_LONGEST_SHORT], bold=True, bbox=box, transform=axes.transAxes, va="center", **style
    )


def _frame(axes: Axes, chart: ChartData) -> None:
    match_format, length = chart.fixture.format, chart.length
    unit = 1 if match_format is Format.HUNDRED else 6
    steps = (25, 50) if match_format is Format.HUNDRED else (1, 5, 10, 20, 50, 100)
    step = unit * next((each for each in steps if length / unit / each <= 11), steps[-1])
    marks = [(it.start, balls) for it in chart.spans for balls in range(step, int(it.width) + 1, step)]
    axes.set_xticks([start + balls for start, balls in marks], [str(balls // unit) for _, balls in marks])
    axes.set_xlim(0, length * 1.015)
    axes.tick_params(labelsize=_TYPE - 1, labelcolor=_QUIET, length=0, pad=5)
    axes.spines[:].set_visible(False)
    word = words.axis_unit(match_format)
    axes.annotate(
        word, (0, 0), (-36, -5), "axes fraction", "offset points", size=_TYPE - 1, color=_QUIET, va="top"
    )
    for each in chart.spans[1:]:
        axes.axvline(each.start, color=_QUIET, linewidth=0.8)


def _draw_runs(axes: Axes, chart: ChartData) -> dict[str, Artist]:
    """Returns what was drawn, for the key."""
    tops = [max(each.score.runs, each.score.target * 1.05) for each in chart.spans]
    tops += [max(made.total, made.high) for each in chart.spans for _, made in each.totals]
    top = max(*tops, 10) * 1.06
    axes.set_ylim(0, top)
    axes.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10], integer=True))
    axes.grid(axis="y", color=_RULE)
    axes.set_axisbelow(True)
    keys: dict[str, Artist] = {}
    for span in chart.spans:
        side = int(span.score.team.id != chart.fixture.teams[0].id)
        keys |= _draw_innings(axes, span, _SIDES[side], top)
        _draw_title(axes, span, chart, _SIDES[side], top)
    return keys


def _draw_innings(axes: Axes, innings: InningsSpan, colour: str, top: float) -> dict[str, Artist]:
    start, score, legend = innings.start, innings.score, words.legend()
    keys: dict[str, Artist] = {}

    def plot(name: str, points: list[Any], style: dict[str, Any], ink: str = "") -> None:
        if points:
            across, up = [start + x for x, _ in points], [y for _, y in points]
            axes.plot(across, up, clip_on=False, color=ink or colour, **style)
            keys[name] = Line2D([], [], color=ink or _QUIET, **style)

    plot(legend.runs, innings.worm, _RUNS)
    # Wickets that fell together are piled up, so that each can be counted.
    piles = Counter(innings.wickets).items()
    wickets = [(at.balls, at.runs + top * 0.035 * each) for at, count in piles for each in range(count)]
    plot(legend.wicket, wickets, _WICKET | {"zorder": 4})
    plot(legend.forecast, [(balls, made.total) for balls, made in innings.totals], _FORECAST)
    if ranges := [(start + at, made.low, made.high) for at, made in innings.totals if made.high > made.low]:
        axes.vlines(*zip(*ranges, strict=True), color=colour, alpha=0.25, linewidth=7, zorder=1.5)
        keys[legend.forecast_range] = Patch(color=_QUIET, alpha=0.25, linewidth=0)
    if score.target:
        axes.plot([start, start + innings.width], [score.target] * 2, **_TARGET)
        above = (start + innings.width * 0.04, score.target + top * 0.035)
        _label(axes, *above, words.target(score.target), size=_TYPE - 1, bbox=_BACKING, zorder=1.8)
    if innings.ended and innings.totals and not 0 < score.target <= score.runs + top * 0.03:
        plot(legend.total, [(0, score.runs), (score.balls, score.runs)], _TOTAL, _INK)
    return keys


def _draw_title(axes: Axes, innings: InningsSpan, chart: ChartData, colour: str, top: float) -> None:
    score, match_format, share = innings.score, chart.fixture.format, innings.width / chart.length
    short, made = score.team.short[:_LONGEST_SHORT], figures.runs_for(score)
    first, second = f"{short} {made}", words.innings_length(score, match_format)
    if match_format is Format.MULTI_DAY:
        first, second = short, made
    for line, height, size, ink in ((first, 1.1, 15, colour), (second, 1.02, _TYPE, _INK)):
        fitting = min(size, 540 * share / max(len(line), 1))
        _label(axes, innings.start, top * height, line, size=fitting, bold=ink == colour, color=ink)


def _draw_chances(axes: Axes, chart: ChartData) -> None:
    """The first side's share from the floor, the other's from the ceiling, and the draw's between them."""
    across = [each.at for each in chart.chances]
    floor = [each.first for each in chart.chances]
    ceiling = [each.first + each.draw for each in chart.chances]
    axes.fill_between(across, 0, floor, color=_TINTS[0], linewidth=0)
    axes.fill_between(across, ceiling, 1, color=_TINTS[1], linewidth=0)
    axes.plot(across, floor, color=_INK, linewidth=1.8, clip_on=False)
    axes.axhline(0.5, color=_QUIET, linewidth=0.8, linestyle=(0, (2, 3)))
    axes.set_ylim(0, 1)
    axes.set_yticks([0, 0.5, 1], ["0", "50%", "100%"])
    first, second = chart.fixture.teams
    _tag(axes, 0.02, 0.14, first.short, _TINTS[0])
    _tag(axes, 0.02, 0.85, second.short, _TINTS[1])
    if floor != ceiling:
        axes.fill_between(across, floor, ceiling, **_DRAW)
        axes.plot(across, ceiling, color=_INK, linewidth=1.8, clip_on=False)
        widest = max(chart.chances, key=lambda each: each.draw)
        # Clear of the sides' own tags, and of the edges.
        x = min(max(widest.at / chart.length, 0.25), 0.88)
        nearest = min(chart.chances, key=lambda each: abs(each.at - x * chart.length))
        y = min(max(nearest.first + nearest.draw / 2, 0.14), 0.85)
        _tag(axes, x, y, words.legend().draw, "white", ha="center")


def _draw_one_chance(axes: Axes, chart: ChartData) -> None:
    """With one forecast so far, a bar divided between the sides."""
    chance, (first, second) = chart.chances[-1], chart.fixture.teams
    axes.set_axis_off()
    axes.set_xlim(0, 1)
    axes.axvspan(0, chance.first, color=_TINTS[0], linewidth=0)
    axes.axvspan(chance.first, chance.first + chance.draw, **_DRAW)
    axes.axvspan(chance.first + chance.draw, 1, color=_TINTS[1], linewidth=0)
    _tag(axes, 0.02, 0.5, first.short, _TINTS[0])
    _tag(axes, 0.98, 0.5, second.short, _TINTS[1], ha="right")
