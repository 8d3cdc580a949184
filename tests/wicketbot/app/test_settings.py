import logging
import os
from contextlib import closing

import pytest

from core.cricket.match import Format
from core.errors import WicketbotError
from core.identity.topics import in_format
from storage.bot.place import Place
from storage.bot.preferences import Preset
from storage.bot.store import Store
from wicketbot.app.platforms import configured_platforms, follow_on_pages
from wicketbot.app.settings import load_settings
from wicketbot.ops.logs import RedactingFormatter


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
        ("WICKETBOT_TELEGRAM_TOKEN=“1:a”", "utf-8"),
        ("WICKETBOT_TELEGRAM_TOKEN=1:a\nDISCORD_TOKEN=another's\nWICKETBOT_DISCORD_TOKEN=\nHOME=x", "utf-8"),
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
        ("WICKETBOT_TOKEN=1:a", "utf-8", "did you mean WICKETBOT_TELEGRAM_TOKEN or WICKETBOT_DISCORD_TOKEN"),
        ("ALLOWED_CHATS=7", "utf-8", "did you mean WICKETBOT_ALLOWED_CHATS"),
        ("# mine\n\nWICKETBOT_ALLOWED_CHATS: 7", "utf-8", "line 3: write it as WICKETBOT_NAME=value"),
        ("set WICKETBOT_TELEGRAM_TOKEN=1:a", "utf-8", "line 1: write it as"),
        ("$env:WICKETBOT_TELEGRAM_TOKEN='1:a'", "utf-8", "line 1: write it as"),
        ("'WICKETBOT_TELEGRAM_TOKEN=1:a' \r\n", "utf-8", "line 1: write it as"),
        ('WICKETBOT_TELEGRAM_TOKEN="1:a', "utf-8", "line 1: write it as"),
        ('WICKETBOT_HOME="C:\\bots\\new"', "utf-8", "write the path with no quotes"),
        ("WICKETBOT_HOME=~no-such-user/data", "utf-8", "no home folder ~no-such-user"),
        ("WICKETBOT_ESPN_URL=http://127.0.0.1:99999", "utf-8", "WICKETBOT_ESPN_URL: Port out of range"),
        ("WICKETBOT_HOME=x", "utf-16", "save it as UTF-8"),
        ("WICKETBOT_HOME=x", "utf-16-le", "save it as UTF-8"),
    ],
)
def test_a_bad_setting_is_named(dotenv, text, encoding, cause):
    with pytest.raises(WicketbotError, match=cause):
        dotenv(text, encoding)


def test_quotes_that_docker_leaves_on_a_value_are_dropped(dotenv, monkeypatch):
    monkeypatch.setenv("WICKETBOT_TELEGRAM_TOKEN", '"1:a"\r')
    monkeypatch.setenv("WICKETBOT_POLL_SECONDS", "'5'")
    monkeypatch.setenv("WICKETBOT_BANNED_CHATS", '"7, 8"')
    monkeypatch.setenv("WICKETBOT_X_FOLLOW", '"Mumbai", "Delhi"')
    settings = dotenv("")
    assert (settings.secrets, settings.poll_seconds, settings.banned_chats) == (["1:a"], 5, ("7", "8"))
    assert settings.x_follow == ('"Mumbai"', '"Delhi"')


def test_a_page_follows_a_side_in_the_format_named(dotenv, tmp_path):
    page = "WICKETBOT_FACEBOOK_TOKEN=secret\nWICKETBOT_FACEBOOK_PAGE=1\nWICKETBOT_FACEBOOK_FOLLOW="
    with closing(Store(tmp_path)) as store:
        follow_on_pages(dotenv(page + "India Tests, T20 World Cup"), store)
        chat = store.chats.ensure(Place("facebook", "page"))
        assert {each.topic for each in store.chats.follows(chat.id)} == {
            in_format("team:india", Format.MULTI_DAY),
            "series:t20-world-cup",
        }
        with pytest.raises(WicketbotError, match="one format"):
            follow_on_pages(dotenv(page + "India Tests ODIs"), store)


def test_a_file_that_notepad_named_env_txt_is_pointed_out(dotenv, tmp_path):
    (tmp_path / ".env.txt").write_text("WICKETBOT_TELEGRAM_TOKEN=1:a")
    with pytest.raises(WicketbotError, match="rename it"):
        load_settings()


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
