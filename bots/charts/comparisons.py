"""Drawing the charts that compare a match's innings: laid over one another, and over by over."""

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from bots.charts.chart_data import ChartData, InningsSpan
from bots.charts.page import (
    BACKING,
    RUNS,
    SIDES,
    TARGET,
    TYPE,
    WICKET,
    draw_wickets,
    label,
    overs_axis,
    runs_axis,
    side_of,
    titled_page,
)
from bots.wording import charts as words

_SHORT_DASHES, _LONG_DASHES = (0, (1, 1.6)), (0, (5, 1.5))
_LINES = ("solid", _LONG_DASHES, (0, (5, 1.5, 1, 1.5)), _SHORT_DASHES)  # by innings


def overlaid_figure(chart: ChartData) -> Figure:
    page = titled_page(chart)
    if not chart.spans:
        return page.cut()
    page.space(0.2)
    axes, match_format = page.panel(3.6), chart.fixture.format
    target = chart.spans[-1].score.target
    top = max(*(each.score.runs for each in chart.spans), target, 10) * 1.1
    keys: dict[str, Artist] = {}
    for span in chart.spans:
        colour, dashes = SIDES[side_of(span, chart)], _LINES[(span.score.innings - 1) % len(_LINES)]
        (line,) = axes.plot(*zip(*span.worm, strict=True), clip_on=False, color=colour, ls=dashes, **RUNS)
        draw_wickets(axes, span.wickets, top * 0.03)
        keys[words.innings_key(span.score, match_format)] = line
    if any(each.wickets for each in chart.spans):
        keys[words.legend().wicket] = Line2D([], [], **WICKET)
    if target:
        axes.axhline(target, **TARGET)
        above = (_widest(chart) * 0.02, target + top * 0.025)
        label(axes, *above, words.target(target), size=TYPE - 1, bbox=BACKING)
    runs_axis(axes, top)
    overs_axis(axes, match_format, [(0, _widest(chart))])
    page.space(0.34)
    page.key(keys, columns=2)
    return page.cut()


def per_over_figure(chart: ChartData) -> Figure:
    page, match_format = titled_page(chart), chart.fixture.format
    most = max((runs for span in chart.spans for runs in span.over_runs if runs), default=0)
    for span in chart.spans:
        page.space(0.12)
        page.write(words.per_over_title(span.score, match_format), bold=True)
        page.write(words.overs_missed() if None in span.over_runs else "")
        page.space(0.08)
        axes = page.panel(1.7 if len(chart.spans) <= 2 else 1.1)
        _draw_overs(axes, span, chart, top=max(most, 6) * 1.3)
        overs_axis(axes, match_format, [(0, _widest(chart))])
        page.space(0.3)
    if any(each.wickets for each in chart.spans):
        page.key({words.legend().wicket: Line2D([], [], **WICKET)})
    return page.cut()


def _widest(chart: ChartData) -> float:
    return max(each.width for each in chart.spans)


def _draw_overs(axes: Axes, innings: InningsSpan, chart: ChartData, top: float) -> None:
    length, heights = chart.fixture.format.balls_per_over, [runs or 0 for runs in innings.over_runs]
    middles = [(over + 0.5) * length for over in range(len(heights))]
    axes.bar(middles, heights, length * 0.8, color=SIDES[side_of(innings, chart)], linewidth=0)
    overs = [min(max(each.balls - 1, 0) // length, len(heights) - 1) for each in innings.wickets if heights]
    draw_wickets(axes, [(middles[over], heights[over] + top * 0.06) for over in overs], top * 0.075)
    runs_axis(axes, top)
