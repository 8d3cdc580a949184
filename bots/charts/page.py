"""What a match's charts share, for a phone: few marks, large type, and nothing told by colour alone."""

import math
import textwrap
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from matplotlib.transforms import Affine2D

from bots.charts.chart_data import ChartData, InningsSpan
from bots.wording import charts as words
from core.cricket.match import Format

_WIDTH, _DPI = 6.0, 180  # inches; 1080 pixels, a phone's width
_LEFT, _RIGHT = 0.66, 0.2
TYPE = 13  # points: about the size of a chat's own text once the picture fits the screen
LONGEST_SHORT = 10
SIDES = ("#0072B2", "#D55E00")  # Okabe and Ito's blue and vermilion, distinct with any colour vision
TINTS = ("#8FC1E0", "#FBDDC4")  # these differ in lightness too
INK, QUIET, _RULE = "#1A1A1A", "#555555", "#E2E2E2"

RUNS: dict[str, Any] = {"linewidth": 2.6, "solid_capstyle": "round"}
WICKET: dict[str, Any] = {"linestyle": "", "marker": "o", "ms": 7.5, "mfc": "white", "mec": INK, "mew": 1.5}
TARGET: dict[str, Any] = {"linewidth": 1.8, "linestyle": (0, (1, 1.5)), "color": INK}
BACKING = {"facecolor": "white", "linewidth": 0, "alpha": 0.8, "pad": 1}


class Page:
    """A figure filled from the top down, in inches, and cut to length at the end."""

    def __init__(self) -> None:
        self.figure = Figure((_WIDTH, 1), _DPI, facecolor="white")
        self._to_top = Affine2D()  # set by `cut`, once the page's length is known
        self._from_top = self._to_top + self.figure.dpi_scale_trans
        self._depth = 0.16
        self._panels: list[tuple[Axes, float, float]] = []

    def space(self, height: float) -> None:
        self._depth += height

    def write(self, text: str, size: float = TYPE, *, bold: bool = False) -> None:
        room = int(_WIDTH * (103 if bold else 120) / size)
        for line in textwrap.wrap(" ".join(text.split()), room, max_lines=2, placeholder="…"):
            self.space(size / 54)
            style = {"size": size, "color": INK if bold else QUIET, "transform": self._from_top}
            label(self.figure, _RIGHT, 0.06 - self._depth, line, bold=bold, **style)

    def key(self, marks: dict[str, Artist], columns: int = 3) -> None:
        self.figure.legend(
            marks.values(),
            marks.keys(),
            loc="upper center",
            bbox_to_anchor=(_WIDTH / 2, -self._depth),
            bbox_transform=self._from_top,
            borderaxespad=0,
            ncols=columns,
            frameon=False,
            fontsize=TYPE - 1,
        )
        self.space(0.28 * math.ceil(len(marks) / columns))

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


def label(on: Axes | Figure, x: float, y: float, text: str, *, bold: bool = False, **style: Any) -> None:
    usual: dict[str, Any] = {"size": TYPE, "color": INK, "weight": "bold" if bold else "normal"}
    # Names come from the feed, so "$" must not start mathematics.
    on.text(x, y, text, parse_math=False, **(usual | style))


def titled_page(chart: ChartData) -> Page:
    page = Page()
    page.write(chart.headline, 17, bold=True)
    for note in chart.notes:
        page.write(note)
    return page


def side_of(innings: InningsSpan, chart: ChartData) -> int:
    """0 for the fixture's first side and 1 for the other, which picks its colour."""
    return int(innings.score.team.id != chart.fixture.teams[0].id)


def runs_axis(axes: Axes, top: float) -> None:
    axes.set_ylim(0, top)
    axes.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10], integer=True))
    axes.grid(axis="y", color=_RULE)
    axes.set_axisbelow(True)


def plain_axes(axes: Axes) -> None:
    axes.tick_params(labelsize=TYPE - 1, labelcolor=QUIET, length=0, pad=5)
    axes.spines[:].set_visible(False)


def overs_axis(axes: Axes, match_format: Format, innings: Sequence[tuple[float, float]]) -> None:
    """Mark the overs of each innings, given where it starts on the axis and how wide it is, in balls."""
    length = sum(innings[-1])
    unit = 1 if match_format is Format.HUNDRED else 6
    steps = (25, 50) if match_format is Format.HUNDRED else (1, 5, 10, 20, 50, 100)
    step = unit * next((each for each in steps if length / unit / each <= 11), steps[-1])
    marks = [(start, balls) for start, width in innings for balls in range(step, int(width) + 1, step)]
    axes.set_xticks([start + balls for start, balls in marks], [str(balls // unit) for _, balls in marks])
    axes.set_xlim(0, length * 1.015)
    plain_axes(axes)
    word = words.axis_unit(match_format)
    axes.annotate(
        word, (0, 0), (-36, -5), "axes fraction", "offset points", size=TYPE - 1, color=QUIET, va="top"
    )


def draw_wickets(axes: Axes, places: Iterable[tuple[float, float]], gap: float) -> None:
    """Wickets in one place are piled up, `gap` apart, so that each can be counted."""
    piled = [(x, y + gap * each) for (x, y), count in Counter(places).items() for each in range(count)]
    axes.plot([x for x, _ in piled], [y for _, y in piled], clip_on=False, zorder=4, **WICKET)
