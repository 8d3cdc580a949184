"""The chart of how stories spread. Importing it loads matplotlib, so nothing imports it at start-up."""

from collections.abc import Sequence
from io import BytesIO

from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from core.news.model import Pattern

_BARS, _QUIET = "#0072B2", "#555555"
_FEWEST_DAYS, _VISIBLE = 7, 0.005


def draw_patterns(patterns: Sequence[Pattern]) -> bytes:
    """A PNG with a panel for each of up to four patterns."""
    figure = Figure((8, 6), 135, facecolor="white", layout="constrained")
    total = sum(each.stories for each in patterns)
    busy = (day for each in patterns for day, share in enumerate(each.shares, 1) if share >= _VISIBLE)
    days = range(1, max(_FEWEST_DAYS, *busy) + 1)
    for index, pattern in enumerate(patterns, 1):
        panel, shares = figure.add_subplot(2, 2, index), pattern.shares[: len(days)]
        bars = panel.bar(days, shares, color=_BARS)
        panel.bar_label(
            bars, [f"{each * 100:.0f}" if each >= 0.05 else "" for each in shares], size=8, padding=2
        )
        panel.set_title(pattern.name, loc="left", weight="bold", size=11)
        count = f"{pattern.stories:,} of {total:,} stories"
        panel.text(1, 0.95, count, transform=panel.transAxes, ha="right", color=_QUIET)
        panel.set(ylim=(0, 1.08), xticks=days)
        panel.tick_params(labelsize=9)
        panel.yaxis.set_major_formatter(PercentFormatter(1))
        panel.spines[["top", "right"]].set_visible(False)
    figure.suptitle("How stories spread", weight="bold", size=14)
    figure.supxlabel("Day, counted from the first mention", size=11)
    figure.supylabel("Share of the story's sites that took it up", size=11)
    png = BytesIO()
    figure.savefig(png, format="png")
    return png.getvalue()
