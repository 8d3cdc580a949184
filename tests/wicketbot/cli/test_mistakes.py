"""An operator's usual mistakes, made with the real command."""

import signal
import subprocess
from pathlib import Path

import pytest

from core import __version__
from core.batches import BATCH, WORKERS, in_batches
from storage.history import History
from tests.damage import from_a_newer_release, overwrite_tables
from tests.process import COMMAND, environment, wicketbot
from tests.wicketbot.app.test_replay import tiny_match

pytestmark = pytest.mark.slow


@pytest.fixture
def match(tmp_path):
    (tmp_path / "77.json").write_text(tiny_match())
    return tmp_path / "77.json"


def test_the_version_can_be_asked_for(home):
    assert wicketbot(home, "--version").stdout == f"wicketbot {__version__}\n"


def test_a_damaged_database_is_one_line(home, match):
    History(home).close()
    overwrite_tables(home / "history.db")
    result = wicketbot(home, "history", "import", match)
    (line,) = result.stderr.splitlines()
    assert result.returncode == 1
    assert "`wicketbot doctor`" in line


@pytest.mark.parametrize(
    ("befall", "cause"), [(overwrite_tables, "is damaged"), (from_a_newer_release, "was written by a newer")]
)
def test_doctor_names_any_database_that_run_could_not_use(home, befall, cause):
    History(home).close()
    befall(home / "history.db")
    assert f"FAIL data folder: {home / 'history.db'} {cause}" in wicketbot(home, "doctor").stdout


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"operator_chat": "discord:1"}, "WICKETBOT_OPERATOR_CHAT is on discord, which has no token"),
        ({"facebook_page": "1", "facebook_token": "secret"}, "WICKETBOT_FACEBOOK_FOLLOW must say"),
    ],
)
def test_doctor_finds_settings_that_do_not_go_together(home, settings, cause):
    assert f"FAIL settings: {cause}" in wicketbot(home, "doctor", **settings).stdout


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs /dev/full")
def test_output_to_a_full_disk_is_one_line(home, match):
    with Path("/dev/full").open("w") as full:
        env = environment(home) | {"PYTHONUNBUFFERED": "1"}
        result = subprocess.run(
            [*COMMAND, "replay", match], env=env, cwd=home.parent, stdout=full, stderr=subprocess.PIPE
        )
    assert (result.returncode, result.stderr) == (1, b"wicketbot: No space left on device\n")


def test_output_is_utf_8_where_the_system_would_choose_an_encoding_with_no_emoji(home, match):
    env = environment(home) | {"PYTHONIOENCODING": "cp1252"}
    assert "🏆" in subprocess.check_output([*COMMAND, "replay", match], env=env, cwd=home.parent).decode()


def test_workers_are_deaf_to_ctrl_c_from_their_start_and_the_command_is_not():
    held = in_batches(signals_held, iter(range(BATCH * (WORKERS + 1))))
    assert [signal.SIGINT in each for each in held] == [True] * (WORKERS + 1)
    assert signal.SIGINT not in signals_held([])


def signals_held(_):
    return signal.pthread_sigmask(signal.SIG_BLOCK, ())


@pytest.mark.parametrize("page", [{}, {"facebook_page": "1", "facebook_token": "secret"}])
def test_a_socks_proxy_is_one_line(home, page):
    env = environment(home, facebook_follow="India", **page) | {"all_proxy": "socks5://127.0.0.1:9"}
    result = subprocess.run(
        [*COMMAND, "run"], env=env, cwd=home.parent, stdin=subprocess.DEVNULL, capture_output=True, text=True
    )
    (line,) = result.stderr.splitlines()
    assert "ALL_PROXY must be an address such as" in line


def test_ctrl_c_while_the_command_is_still_loading_prints_nothing(home, tmp_path):
    (tmp_path / "typer.py").write_text("import signal\nsignal.raise_signal(signal.SIGINT)\n")
    done = subprocess.run(
        [*COMMAND, "--version"],
        env=environment(home),
        cwd=tmp_path,  # so that this module is the one imported
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        capture_output=True,
        text=True,
        check=False,
    )
    assert (done.returncode, done.stdout, done.stderr) == (130, "", "")
