import subprocess
import sys

import pytest
from pydantic import SecretStr

from core.errors import WicketbotError
from wicketbot.app.platforms import PLATFORMS, configured_platforms
from wicketbot.app.settings import Settings

KEY = SecretStr("1:key")
X_KEYS = {f"x_{each}": KEY for each in ("api_key", "api_secret", "access_token", "access_secret")}


class WithOptions(Settings):
    telegram_mini_app: str = ""
    telegram_admin: int | None = None


def configured(**given):
    return configured_platforms(WithOptions.model_construct(**given))


def test_an_optional_setting_with_an_empty_default_is_not_mandatory():
    assert [each.name for each in configured(telegram_token=KEY)] == ["telegram"]


def test_an_optional_setting_does_not_turn_its_platform_on():
    assert configured(telegram_mini_app="scores", discord_url="http://127.0.0.1:9") == []


def test_each_entry_builds_the_adapter_of_its_name():
    platforms = configured(
        telegram_token=KEY, discord_token=KEY, facebook_page="1", facebook_token=KEY, **X_KEYS
    )
    assert [each.name for each in platforms] == [each.name for each in PLATFORMS]


def test_a_missing_credential_is_named():
    with pytest.raises(WicketbotError, match=r"^WICKETBOT_FACEBOOK_TOKEN must be set too"):
        configured(facebook_page="1")


def test_only_the_wanted_library_is_loaded():
    script = """
import sys
from pydantic import SecretStr
from wicketbot.app.platforms import Settings, configured_platforms
configured_platforms(Settings.model_construct(telegram_token=SecretStr("1:key")))
print(*sys.modules.keys() & {"telegram", "discord", "tweepy"})
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "telegram\n"


def test_the_caps_on_spending_reach_their_adapters():
    telegram, x = configured(telegram_token=KEY, telegram_paid_daily=5, x_daily_posts=7, **X_KEYS)
    assert (bool(telegram.limits.paid), x.limits.daily) == (True, 7)
