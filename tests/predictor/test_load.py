import lzma
import subprocess
import sys
from contextlib import closing
from datetime import date, timedelta

import pytest

from core.errors import WicketbotError
from predictor import files
from predictor.load import adopt, best_fitted, load_forecaster, models_folder, refresh_ratings
from predictor.multi_day.model import STAGES
from predictor.train import train
from storage.history import History
from tests.past import OTHERS, load, past


@pytest.fixture(scope="module")
def shipped_ratings(tmp_path_factory):
    return best_fitted(tmp_path_factory.mktemp("empty")).ratings


def trained(through, matches):
    fitted = train(map(past, range(4)))
    fitted.ratings.through, fitted.ratings.matches = through, matches
    return fitted


def test_the_shipped_model_is_within_five_megabytes():
    assert 0 < sum(each.stat().st_size for each in files.SHIPPED.iterdir()) <= 5_000_000


def test_loading_needs_no_training_libraries(tmp_path):
    script = (
        "import sys, pathlib, predictor.load as m; m.load_forecaster(pathlib.Path()); print(*sys.modules)"
    )
    loaded = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True, check=True
    ).stdout
    assert not {"sklearn", "scipy", "matplotlib"} & set(loaded.split())


@pytest.mark.parametrize(("days", "more", "used"), [(1, 0, True), (0, 1, False), (1, -1, False)])
def test_a_trained_model_is_used_only_with_later_matches_and_no_fewer(
    home, shipped_ratings, days, more, used
):
    fitted = trained(shipped_ratings.through + timedelta(days), shipped_ratings.matches + more)
    files.write(models_folder(home) / files.MODEL_FILE, fitted)
    assert (len(best_fitted(home).ratings.appearances.matches) == 22) == used


def test_adopting_a_model_with_no_tests_keeps_the_test_forecasts(home, shipped_ratings):
    assert adopt(home, trained(date(2030, 1, 1), shipped_ratings.matches))
    assert best_fitted(home).ratings.through == date(2030, 1, 1)
    assert files.read(models_folder(home) / files.MODEL_FILE, files.Fitted).weights.keys() >= STAGES


def test_a_model_with_only_an_earlier_releases_parts_is_used_and_completed(home, shipped_ratings):
    own = trained(date(2030, 1, 1), shipped_ratings.matches)
    earlier = {"ratings": own.ratings, "shelves": own.indexes, "weights": own.weights | {"multi-day": {}}}
    files.write(models_folder(home) / files.MODEL_FILE, earlier)
    used = best_fitted(home)
    assert (
        used.weights["setting"]["total"].coefficients == own.weights["setting"]["total"].coefficients
    ).all()
    assert used.finish and used.weights.keys() >= STAGES


@pytest.mark.parametrize(
    "content", [b"", b"rubbish", lzma.compress(b"\0"), lzma.compress(bytes([files.VERSION, 1]))]
)
def test_a_damaged_model_gives_way_to_the_shipped_one(home, shipped_ratings, caplog, content):
    models_folder(home).mkdir(parents=True)
    (models_folder(home) / files.MODEL_FILE).write_bytes(content)
    assert best_fitted(home).ratings.matches == shipped_ratings.matches
    assert "wicketbot train" in caplog.text


def test_an_unknown_model_is_refused_by_name(home):
    with pytest.raises(WicketbotError, match=r"'trees'.*default or knn"):
        load_forecaster(home, "trees")


def test_a_running_bot_picks_up_ratings_that_an_import_moved_on(home, shipped_ratings):
    bot, coming = load_forecaster(home), past(0, date(2031, 1, 1), teams=OTHERS)
    before = bot.for_match(coming.fixture, coming.lineups, None).forecast(())
    with closing(History(home)) as history:
        load(history, *(past(n, shipped_ratings.through + timedelta(n + 1), teams=OTHERS) for n in range(3)))
        refresh_ratings(home, history)
    after = bot.for_match(coming.fixture, coming.lineups, None).forecast(())
    assert after.win != before.win
    assert after == load_forecaster(home).for_match(coming.fixture, coming.lineups, None).forecast(())


def test_matches_that_the_ratings_already_know_change_nothing(home):
    with closing(History(home)) as history:
        load(history, past(0))
        refresh_ratings(home, history)
    assert not models_folder(home).exists()
