import sys

import pytest
from pydantic import SecretStr

from bots import platforms
from core.errors import WicketbotError
from wicketbot.app.platforms import configured_platforms
from wicketbot.app.settings import Settings

ADAPTER = """
class PigeonPlatform:
    def __init__(self, token, loft, home):
        self.given = token, loft, home
"""


class WithPigeons(Settings):
    pigeon_token: SecretStr | None = None
    pigeon_loft: str = ""


@pytest.fixture
def pigeons(tmp_path, monkeypatch):
    (tmp_path / "pigeon.py").write_text(ADAPTER)
    monkeypatch.setattr(platforms, "__path__", [*platforms.__path__, str(tmp_path)])
    yield lambda **given: configured_platforms(WithPigeons.model_construct(home=tmp_path, **given))
    sys.modules.pop("bots.platforms.pigeon", None)


def test_a_new_platform_needs_only_its_adapter_and_its_settings(pigeons, tmp_path):
    (platform,) = pigeons(pigeon_token=SecretStr("secret"), pigeon_loft="north")
    assert platform.given == ("secret", "north", tmp_path)


def test_a_platform_with_no_credentials_is_not_even_loaded(pigeons):
    assert (pigeons(discord_url="http://127.0.0.1:9"), "bots.platforms.pigeon" in sys.modules) == ([], False)


def test_a_new_platforms_missing_credential_is_named(pigeons):
    with pytest.raises(WicketbotError, match="WICKETBOT_PIGEON_TOKEN must be set"):
        pigeons(pigeon_loft="north")


def test_the_caps_on_spending_reach_their_adapters(pigeons):
    keys = {f"x_{each}": "k" for each in ("api_key", "api_secret", "access_token", "access_secret")}
    telegram, x = pigeons(telegram_token="1:k", telegram_paid_daily=5, x_daily_posts=7, **keys)
    assert (bool(telegram.limits.paid), x.limits.daily) == (True, 7)
