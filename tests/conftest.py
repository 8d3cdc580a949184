import pytest

from tests.rig import Rig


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
