from io import BytesIO

import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from PIL import Image

from bots.charts.chart_data import chart_data_of
from bots.charts.drawing import figure_of
from bots.charts.match_chart import draw
from core.cricket.match import Format
from core.simulation.match import simulate
from tests.bots.charts.states import state_of


def test_the_palette_keeps_the_colours_that_were_drawn():
    state = state_of(simulate(1, Format.T20))
    canvas = FigureCanvasAgg(figure_of(chart_data_of(state)))
    canvas.draw()
    drawn = np.asarray(canvas.buffer_rgba())[..., :3].astype(int)
    errors = abs(np.asarray(Image.open(BytesIO(draw(state))).convert("RGB")) - drawn)
    assert errors.mean() < 2 and np.percentile(errors, 99.9) < 16
