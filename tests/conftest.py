import lzma
import ssl
from functools import cache, lru_cache

import pytest

from tests.rig import Rig


@pytest.fixture(scope="session", autouse=True)
def _start_bots_quickly():
    """Hundreds of tests start a bot, and each would unpack the same model and read the same certificates."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(lzma, "decompress", lru_cache(maxsize=4)(lzma.decompress))
        patch.setattr(ssl, "create_default_context", cache(ssl.create_default_context))
        yield


@pytest.fixture
def home(tmp_path):
    return tmp_path / "home"


@pytest.fixture(params=["telegram", "discord"])
async def anywhere(request, home):
    """A whole bot on each chat platform in turn."""
    async with Rig(home, request.param) as rig:
        yield rig


@pytest.fixture
async def on_telegram(home):
    async with Rig(home) as rig:
        yield rig


@pytest.fixture
async def on_discord(home):
    async with Rig(home, "discord") as rig:
        yield rig
