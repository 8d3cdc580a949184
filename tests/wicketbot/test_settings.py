import logging
import os
import sqlite3

import pytest

from core.errors import WicketbotError
from storage.preferences import Preset
from storage.store import Store
from wicketbot.home import back_up, restore
from wicketbot.logs import RedactingFormatter
from wicketbot.platforms import configured_platforms
from wicketbot.settings import load_settings


@pytest.fixture
def dotenv(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in [name for name in os.environ if name.startswith("WICKETBOT_")]:
        monkeypatch.delenv(name)

    def load(text, encoding="utf-8"):
        (tmp_path / ".env").write_bytes(text.encode(encoding))
        return load_settings()

    return load


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("WICKETBOT_TELEGRAM_TOKEN=1:a\n", "utf-8"),
        ("WICKETBOT_TELEGRAM_TOKEN=1:a\r\nOTHER=2\r\n", "utf-8-sig"),
        ('# the bot\n\nexport wicketbot_telegram_token = "1:a"  # new\nWICKETBOT_DISCORD_TOKEN=\n', "utf-8"),
    ],
)
def test_a_dotenv_file_reads_the_same_however_it_was_saved(dotenv, text, encoding):
    assert dotenv(text, encoding).secrets == ["1:a"]


def test_lists_and_presets_read_as_people_write_them(dotenv):
    settings = dotenv("WICKETBOT_BANNED_CHATS=Telegram: -100; 7, discord:8,\nWICKETBOT_X_ALERTS=Result Only")
    assert settings.banned_chats == ("telegram:-100", "7", "discord:8")
    assert settings.x_alerts is Preset.RESULT_ONLY


@pytest.mark.parametrize(
    ("text", "encoding", "cause"),
    [
        ("WICKETBOT_POLL_SECONDS=fast", "utf-8", "WICKETBOT_POLL_SECONDS: .*number"),
        ("WICKETBOT_POLL_SECONDS=0", "utf-8", "greater than 0"),
        ("WICKETBOT_OPERATOR_CHAT=me", "utf-8", "telegram:CHAT_ID"),
        ("WICKETBOT_ALLOWED_CHATS=@club", "utf-8", "'@club' is not a chat id"),
        ("WICKETBOT_ESPN_URL=espn", "utf-8", "WICKETBOT_ESPN_URL: .*http"),
        ("WICKETBOT_TELEGARM_TOKEN=1:a", "utf-8", "did you mean WICKETBOT_TELEGRAM_TOKEN"),
        ("WICKETBOT_DISCORD_BOT_TOKEN=a", "utf-8", "did you mean WICKETBOT_DISCORD_TOKEN"),
        ("WIKETBOT_HOME=x", "utf-8", "no setting WIKETBOT_HOME"),
        ("WICKETBOT_HOME=x", "utf-16", "save it as UTF-8"),
    ],
)
def test_a_bad_setting_is_named(dotenv, text, encoding, cause):
    with pytest.raises(WicketbotError, match=cause):
        dotenv(text, encoding)


def test_half_of_a_platforms_credentials_names_the_rest(dotenv):
    with pytest.raises(WicketbotError, match="WICKETBOT_FACEBOOK_PAGE must be set"):
        configured_platforms(dotenv("WICKETBOT_FACEBOOK_TOKEN=secret"))


def test_no_token_reaches_the_log_even_in_a_traceback():
    try:
        raise RuntimeError("GET /bot1:secret/getMe and /bot1%3Asecret/getMe")
    except RuntimeError as error:
        record = logging.LogRecord(
            "", logging.ERROR, "", 0, "%s failed", ("1:secret",), (type(error), error, None)
        )
    line = RedactingFormatter(["1:secret"]).format(record)
    assert "secret" not in line
    assert line.count("[token]") == 3


def test_a_database_from_a_newer_release_is_refused(home):
    Store(home).close()
    with sqlite3.connect(home / "wicketbot.db") as db:
        db.execute("INSERT INTO _sqlite_migrations (migration_set, name) VALUES ('wicketbot', 'next')")
    with pytest.raises(WicketbotError, match="newer wicketbot"):
        Store(home)


def test_a_data_folder_that_cannot_be_made_is_one_clear_error(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(WicketbotError, match="Check WICKETBOT_HOME"):
        Store(tmp_path / "file" / "home")


def test_a_backup_never_overwrites_and_a_damaged_one_is_never_restored(home, tmp_path):
    Store(home).close()
    back_up(home, tmp_path / "saved")
    with pytest.raises(WicketbotError, match="already exists"):
        back_up(home, tmp_path / "saved")
    before = (home / "wicketbot.db").read_bytes()
    (tmp_path / "saved" / "wicketbot.db").write_bytes(before[: len(before) // 2])
    with pytest.raises(WicketbotError, match="damaged"):
        restore(tmp_path / "saved", home, home / "aside")
    assert (home / "wicketbot.db").read_bytes() == before


def test_a_restore_keeps_what_it_replaces(home, tmp_path):
    Store(home).close()
    back_up(home, tmp_path / "saved")
    assert restore(tmp_path / "saved", home, home / "aside")
    assert (home / "aside" / "wicketbot.db").exists()
    Store(home).close()
