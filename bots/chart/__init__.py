"""The match chart: forecasts against the runs really scored, with the win chance beneath.

Importing it loads matplotlib, which is slow, so nothing imports it at start-up.
"""

from io import BytesIO

from bots.chart.drawing import figure_of
from bots.chart.story import story_of
from core.state import MatchState


def draw(state: MatchState) -> bytes:
    """The chart as a PNG. It keeps no state, so any thread may call it."""
    png = BytesIO()
    figure_of(story_of(state)).savefig(png, format="png", dpi="figure", pil_kwargs={"compress_level": 3})
    return png.getvalue()
