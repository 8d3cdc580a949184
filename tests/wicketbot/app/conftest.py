import pytest

from tests.standins.discord import DiscordStandIn
from tests.standins.espn import EspnStandIn
from tests.standins.telegram import TelegramStandIn


@pytest.fixture
async def espn():
    async with EspnStandIn() as standin:
        yield standin


@pytest.fixture
async def telegram():
    async with TelegramStandIn() as standin:
        yield standin


@pytest.fixture
async def discord():
    async with DiscordStandIn() as standin:
        yield standin
