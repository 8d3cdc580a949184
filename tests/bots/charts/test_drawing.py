from concurrent.futures import ThreadPoolExecutor
from io import BytesIO

import pytest
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.image import imread
from matplotlib.text import Text

from bots.charts.chart_data import chart_data_of
from bots.charts.drawing import figure_of
from bots.charts.match_chart import FIGURES, draw
from bots.wording.charts import ChartKind
from core.cricket.match import Format
from core.engine.state import MatchState
from core.identity.teams import make_team
from core.simulation.match import simulate
from tests.bots.charts.states import state_of
from tests.finishes import TIE
from tests.shared_data import needs_shared, real_match

pytestmark = pytest.mark.filterwarnings("error::UserWarning")


def words_and_boxes(state, kind=ChartKind.FORECASTS):
    figure = FIGURES[kind](chart_data_of(state))
    FigureCanvasAgg(figure).draw()
    hidden = {text for axes in figure.axes if not axes.axison for text in axes.findobj(Text)}
    shown = [*figure.texts, *(text for axes in figure.axes for text in axes.texts)]
    shown += [text for axes in figure.axes for text in axes.get_xticklabels() if text not in hidden]
    shown += [text for key in figure.legends for text in key.get_texts()]
    return figure, [(text.get_text(), text.get_window_extent()) for text in shown]


def assert_legible(state, kind=ChartKind.FORECASTS):
    figure, words = words_and_boxes(state, kind)
    for index, (text, box) in enumerate(words):
        assert figure.bbox.contains(*box.min) and figure.bbox.contains(*box.max), text
        assert [other for other, near in words[:index] if box.overlaps(near)] == [], text


@pytest.mark.parametrize("match_format", Format)
@pytest.mark.parametrize("balls", [0, 1, 70, 135, None])
def test_no_words_overlap_or_leave_the_picture(match_format, balls):
    assert_legible(state_of(simulate(3, match_format), balls))


@needs_shared
@pytest.mark.parametrize("match", [1384439, 1471035, 1434290, 1472512, 1389389, 1485939, 1410315, 1381212])
def test_odd_real_matches_are_legible(match):
    assert_legible(state_of(real_match(match)))


@pytest.mark.parametrize("kind", [ChartKind.INNINGS, ChartKind.OVERS])
@pytest.mark.parametrize(
    ("match_format", "balls"), [(Format.T20, 0), (Format.HUNDRED, 1), (Format.MULTI_DAY, None)]
)
def test_the_comparisons_are_legible(kind, match_format, balls):
    assert_legible(state_of(simulate(3, match_format), balls), kind)


def test_a_finish_with_a_super_over_is_legible():
    assert_legible(state_of(TIE))


def test_long_names_are_wrapped_to_fit():
    names = ("Bloomfield Cricket and Athletic Club Women", "Tamil Union Cricket and Athletic Club Women")
    assert_legible(state_of(simulate(3, Format.T20, tuple(map(make_team, names)))))


def test_it_is_a_png_as_wide_as_a_phone():
    height, width, _ = imread(BytesIO(draw(state_of(simulate(3)))), "png").shape
    assert width == 1080 < height < 1600


def test_a_match_of_which_nothing_is_known_still_draws():
    _, words = words_and_boxes(MatchState(fixture=simulate(3).fixture))
    assert [text for text, _ in words] == [
        "India v Australia",
        "Simulated ODI",
        "No ball has been bowled yet",
    ]


def test_a_dollar_in_a_name_stays_text():
    teams = (make_team(r"$\nonsense{$ XI", short=r"$\x$"), make_team("<b>&"))
    _, words = words_and_boxes(state_of(simulate(3, Format.T20, teams), 40))
    assert words[0][0] == r"$\nonsense{$ XI v <b>&"


def test_threads_drawing_at_once_get_what_each_would_alone():
    states = [state_of(simulate(seed, Format.T20)) for seed in range(3)]
    with ThreadPoolExecutor(3) as threads:
        assert list(threads.map(draw, states)) == [draw(each) for each in states]


def test_the_draws_tag_sits_on_its_band():
    story = chart_data_of(state_of(simulate(3, Format.MULTI_DAY), 600))
    low = story._replace(chances=[each._replace(first=0.1, draw=0.2) for each in story.chances])
    (tag,) = (text for text in figure_of(low).axes[-1].texts if text.get_text() == "Draw")
    assert 0.1 < tag.get_position()[1] < 0.3
