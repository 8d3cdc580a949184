"""The match chart: forecasts against the runs really scored, with the win chance beneath.

Importing it loads matplotlib, which is slow, so nothing imports it at start-up.
"""

from io import BytesIO

from matplotlib.backends.backend_agg import FigureCanvasAgg
from PIL import Image

from bots.chart.drawing import figure_of
from bots.chart.story import story_of
from core.state import MatchState


def draw(state: MatchState) -> bytes:
    """The chart as a PNG. It keeps no state, so any thread may call it."""
    canvas, png = FigureCanvasAgg(figure_of(story_of(state))), BytesIO()
    pixels, size = canvas.print_to_buffer()  # type: ignore[no-untyped-call]
    # A palette makes it a third of the size, to keep and to upload.
    Image.frombytes("RGBA", size, pixels).convert("RGB").quantize(method=Image.Quantize.FASTOCTREE).save(
        png, "PNG"
    )
    return png.getvalue()
