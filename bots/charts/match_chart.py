"""A match's charts, as pictures.

Importing it loads matplotlib, which is slow, so nothing imports it at start-up.
"""

from io import BytesIO

from matplotlib.backends.backend_agg import FigureCanvasAgg
from PIL import Image

from bots.charts.chart_data import chart_data_of
from bots.charts.comparisons import overlaid_figure, per_over_figure
from bots.charts.drawing import figure_of
from bots.wording.charts import ChartKind
from core.engine.state import MatchState

_STRIP_ROWS = 128

FIGURES = {
    ChartKind.FORECASTS: figure_of,
    ChartKind.INNINGS: overlaid_figure,
    ChartKind.OVERS: per_over_figure,
}


def draw(state: MatchState, kind: ChartKind = ChartKind.FORECASTS) -> bytes:
    """The chart as a PNG. It keeps no state, so any thread may call it."""
    canvas, png = FigureCanvasAgg(FIGURES[kind](chart_data_of(state))), BytesIO()
    canvas.draw()  # type: ignore[no-untyped-call]
    pixels = canvas.buffer_rgba()  # type: ignore[no-untyped-call]
    picture = Image.frombuffer("RGBX", canvas.get_width_height(), pixels, "raw", "RGBX", 0, 1)
    _with_palette(picture).save(png, "PNG")
    return png.getvalue()


def _with_palette(picture: Image.Image) -> Image.Image:
    """That makes it a quarter of the size, to keep and to upload. In strips, it takes 15 MB less."""
    width, height = picture.size
    sample = picture.resize((width // 4, height // 4), Image.Resampling.NEAREST).convert("RGB")
    palette = sample.quantize(method=Image.Quantize.FASTOCTREE)
    whole = palette.resize(picture.size)
    for top in range(0, height, _STRIP_ROWS):
        strip = picture.crop((0, top, width, min(top + _STRIP_ROWS, height))).convert("RGB")
        whole.paste(strip.quantize(palette=palette, dither=Image.Dither.NONE), (0, top))
    return whole
