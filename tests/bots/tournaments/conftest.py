import pytest

from tests.rig import Rig
from tests.standins.espn_series import SeriesStandIn


@pytest.fixture
async def rig(home):
    """A whole bot on Telegram, whose feed has a series' routes."""
    made = Rig(home)
    made.espn = SeriesStandIn()
    async with made:
        yield made
