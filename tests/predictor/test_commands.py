"""`wicketbot train` and `wicketbot backtest`."""

import csv
from contextlib import closing

import pytest
from typer.testing import CliRunner

from core.cricket.match import Format
from core.errors import WicketbotError
from predictor.files import MODEL_FILE
from storage.history import History
from tests.past import load, past
from tests.standins.cricsheet import archive, cricsheet_file
from wicketbot.cli import app

pytestmark = pytest.mark.slow

MATCHES = [past(seed) for seed in range(12)]  # on every other day from 1 January 2020
TEST = past(12, match_format=Format.MULTI_DAY)


def run(*words):
    return CliRunner().invoke(app, [*map(str, words)], catch_exceptions=False)


@pytest.fixture(autouse=True)
def folder(home, tmp_path, monkeypatch):
    monkeypatch.setenv("WICKETBOT_HOME", str(home))
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def trial(home, folder):
    """Weights fitted on the first eight matches, which are all that is stored."""
    with closing(History(home)) as history:
        load(history, *MATCHES[:8])
    assert "Fitted on 8 matches" in run("train", "--out", "trial").output
    return folder / "trial"


def backtest(trial, matches, *options):
    given, out = trial.parent / "given.zip", trial.parent / "out.csv"
    given.write_bytes(archive(map(cricsheet_file, matches)))
    assert run("backtest", given, "--weights", trial, "--csv", out, *options).exit_code == 0
    return list(csv.DictReader(out.read_text().splitlines()))


def rows_of(match, rows):
    return [each for each in rows if each["match_id"] == match.fixture.id]


@pytest.mark.parametrize("model", ["default", "KNN"])
def test_a_backtest_writes_every_fifth_over_of_limited_overs_matches(trial, model):
    rows = backtest(trial, [*MATCHES, TEST], "--since", "2020-01-17", "--model", model)
    assert list(rows[0]) == ["match_id", "innings", "over", "total", "low", "high", "win"]
    assert [(each["match_id"], int(each["innings"]), int(each["over"])) for each in rows] == [
        (match.fixture.id, innings.score.innings, over)
        for match in MATCHES[8:]
        for innings in match.innings
        for over in range(5, innings.score.balls // 6 + 1, 5)
    ]


def test_every_ball_gives_a_row_for_each_delivery_of_any_format(home, folder):
    with closing(History(home)) as history:
        load(
            history,
            *MATCHES[:4],
            past(4, match_format=Format.MULTI_DAY),
            past(5, match_format=Format.MULTI_DAY),
        )
    run("train", "--out", "trial")
    rows = backtest(folder / "trial", [MATCHES[9], TEST], "--every-ball")
    assert list(rows[0]) == ["match_id", "innings", "ball", "total", "low", "high", "win", "draw"]
    assert [(each["match_id"], int(each["innings"]), int(each["ball"])) for each in rows] == [
        (match.fixture.id, innings.score.innings, ball + 1)
        for match in (MATCHES[9], TEST)
        for innings in match.innings
        for ball in range(len(innings.deliveries))
    ]
    assert {float(each["draw"]) for each in rows_of(MATCHES[9], rows)} == {0}
    assert 0 < float(rows_of(TEST, rows)[0]["draw"]) < 1


def test_matches_that_the_weights_cannot_forecast_are_counted(trial, folder):
    (folder / "test.json").write_bytes(cricsheet_file(TEST).content)
    result = run("backtest", "test.json", "--weights", trial, "--every-ball", "--csv", "out.csv")
    assert "left out 1 of the matches" in result.stderr


def test_later_matches_change_no_forecast_and_earlier_ones_do(trial):
    match = MATCHES[9]
    alone = backtest(trial, [match])
    assert rows_of(match, backtest(trial, MATCHES[:8:-1])) == alone
    assert rows_of(match, backtest(trial, MATCHES[8:10])) != alone


def test_ratings_learn_alike_from_stored_and_given_matches(trial, home):
    given = rows_of(MATCHES[10], backtest(trial, MATCHES[8:]))
    with closing(History(home)) as history:
        load(history, *MATCHES)
    assert backtest(trial, [MATCHES[10]]) == given


def test_matches_that_the_weights_saw_are_refused(trial):
    with pytest.raises(WicketbotError, match="fitted on matches up to 2020-01-15"):
        backtest(trial, MATCHES[7:])
    assert not (trial.parent / "out.csv").exists()


def test_a_broken_file_is_named_and_the_rest_are_forecast(trial, folder):
    (folder / "bad.json").write_text("{")
    (folder / "good.json").write_bytes(cricsheet_file(MATCHES[9]).content)
    result = run("backtest", "bad.json", "good.json", "--weights", trial, "--csv", "out.csv")
    assert result.exit_code == 1 and "bad.json" in result.stderr
    assert "good,1,5," in (folder / "out.csv").read_text()


def test_missing_weights_are_named():
    with pytest.raises(WicketbotError, match="cannot read nowhere"):
        run("backtest", ".", "--weights", "nowhere", "--csv", "out.csv")


def test_training_twice_gives_the_same_bytes(trial, folder):
    run("train", "--out", "again")
    assert (folder / "again" / MODEL_FILE).read_bytes() == (trial / MODEL_FILE).read_bytes()


@pytest.mark.parametrize("day", ["2020-01-07", "2020/1/7", "7 Jan 2020", "January 7, 2020", "20200107"])
def test_training_stops_before_a_day_however_it_is_spelled(trial, day):
    assert "Fitted on 3 matches, up to 2020-01-05" in run("train", "--before", day, "--out", "early").output


def test_an_ambiguous_date_is_refused():
    result = run("train", "--before", "03/04/2024")
    assert result.exit_code == 2 and "year first" in result.stderr


def test_a_small_history_does_not_replace_the_shipped_model(trial, home):
    assert "The bot keeps its models" in run("train").output
    assert not list(home.rglob(MODEL_FILE))


def test_training_on_nothing_says_what_to_do():
    with pytest.raises(WicketbotError, match="history sync"):
        run("train")
