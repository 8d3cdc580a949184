import pytest

from bots.platforms.discord import gateway, shards
from bots.platforms.discord.gateway import PART
from tests.bots.platforms.rig import rigged
from tests.standins.discord_gateway import server_of


@pytest.fixture
async def rig(monkeypatch):
    """Discord asks for three shards. `rig.channels` has a channel on each."""
    monkeypatch.setattr(shards, "LOGIN_GAP", 0.05)
    async with rigged("discord", start=False) as rig:
        standin = rig.standin
        standin.shards, rig.listings = 3, []
        channels = {
            standin.shard_of(server_of(each)): each for each in (standin.group(1, n) for n in range(1, 20))
        }
        rig.channels = [channels[shard] for shard in range(3)]
        rig.dispatcher.servers_listed = lambda platform, has_left: rig.listings.append(has_left)
        yield rig


async def start(rig):
    await rig.platform.start(rig.dispatcher)
    await rig.standin.until(lambda: rig.standin.connected)


async def test_every_shard_takes_commands_for_one_login_each(rig):
    await start(rig)
    for channel in (*rig.channels, rig.standin.private(1)):
        assert (await rig.standin.ask(channel, "/help")).text == "help|"
    assert rig.standin.identifies == 3
    await rig.platform.stop()
    await rig.standin.until(lambda: not rig.standin._sockets)


async def test_a_shard_says_that_the_bot_has_left_only_servers_of_its_own(rig):
    rig.standin.kicked.add(kicked := server_of(rig.channels[1]))
    await start(rig)
    await rig.standin.until(lambda: len(rig.listings) == 3)
    assert [each for each in rig.standin.servers for has_left in rig.listings if has_left(each)] == [kicked]


async def test_a_bot_that_outgrows_its_shards_opens_more(rig):
    rig.standin.shards = 1
    await start(rig)
    rig.standin.shards = 3
    await rig.standin.disconnect(4011)
    assert (await rig.standin.ask(rig.channels[2], "/help")).text == "help|"
    await rig.standin.until(lambda: not any(rig.dispatcher.problems.values()))


async def test_one_shard_that_drops_is_resumed_and_reported_by_itself(rig, monkeypatch):
    await start(rig)
    await rig.standin.until(lambda: len(rig.listings) == 3)
    monkeypatch.setattr(gateway, "GRACE_SECONDS", 0)
    reports = []
    rig.dispatcher.report = lambda part, problem: reports.append((part, bool(problem)))
    await rig.standin.disconnect(shard=2)
    await rig.standin.ask(rig.channels[2], "/help")
    assert reports == [(f"{PART} (shard 2)", True), (f"{PART} (shard 2)", False)]
    assert rig.standin.identifies == 3


async def test_the_logins_of_all_the_shards_are_counted_against_those_left(rig):
    rig.standin.logins_left = shards.SPARE_LOGINS + 1
    await rig.platform.start(rig.dispatcher)
    assert "2.0 h" in await rig.standin.until(lambda: rig.dispatcher.problems.get(PART))
    assert rig.standin.identifies == 0
