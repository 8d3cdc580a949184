"""A send whose outcome is unknown goes again only once the platform is seen to answer."""

import asyncio
from collections import Counter

import pytest

from bots.chat import NoAnswer, UnknownRefusal
from tests.delivery_rig import TELEGRAM, StrictPlatform, delivery_rig, on_a_simulated_clock, simulated
from tests.soak import soak


class SilentPlatform(StrictPlatform):
    """While `silent`, a send gets no answer. While `cut_off`, nothing reaches it at all."""

    silent = cut_off = False

    async def probe(self):
        await asyncio.sleep(60 if self.cut_off else 0.1)

    async def send(self, place, message, nonce, *, paid=False):
        if not (self.silent or self.cut_off):
            return await super().send(place, message, nonce)
        if not self.cut_off:
            await asyncio.gather(super().send(place, message, nonce), return_exceptions=True)
        await asyncio.sleep(15)
        raise NoAnswer("timed out")


@pytest.mark.parametrize("chats", [1, 20])
@on_a_simulated_clock
async def test_a_platform_that_posts_and_never_answers_gets_each_message_at_most_twice(home, chats):
    platform = SilentPlatform(TELEGRAM)
    async with delivery_rig(home, platform=platform) as rig:
        rig.follow(range(chats))
        platform.silent = True
        match = rig.at_a_wicket()
        await asyncio.sleep(900)
        platform.silent = False
        match.until("wicket")
        await rig.settled()
        for chat in map(str, range(chats)):
            assert list(Counter(platform.wickets(chat)).values()) == [2, 1]
        assert "taken to have been posted" in rig.monitor.problems["strict posting"]


@on_a_simulated_clock
async def test_nothing_goes_again_or_is_taken_as_posted_while_the_platform_is_out_of_reach(home):
    platform = SilentPlatform(TELEGRAM)
    async with delivery_rig(home, platform=platform) as rig:
        rig.follow([1])
        match = rig.at_a_wicket()
        for _ in range(3):  # it comes back just long enough to answer a probe
            platform.cut_off = True
            await asyncio.sleep(300)
            probe, platform.probe = platform.probe, lambda: asyncio.sleep(0)
            await asyncio.sleep(36)
            platform.probe = probe
        assert not rig.monitor.is_healthy
        platform.cut_off = False
        await rig.settled()
        assert platform.wickets() == rig.wickets(match)


@on_a_simulated_clock
async def test_silence_after_a_refusal_is_not_taken_for_a_post(home):
    platform = SilentPlatform(TELEGRAM)
    async with delivery_rig(home, platform=platform) as rig:
        rig.follow([1])
        platform.down = UnknownRefusal("odd")
        match = rig.at_a_wicket()
        await asyncio.sleep(10)
        platform.silent = True
        await asyncio.sleep(600)
        platform.down, platform.silent = None, False
        await rig.settled()
        assert platform.wickets() == rig.wickets(match)


@on_a_simulated_clock
async def test_one_chat_that_refuses_everything_costs_the_others_no_more_copies_in_a_hang(home):
    class OneRefuses(SilentPlatform):
        async def send(self, place, message, nonce, *, paid=False):
            if place.chat == "0":
                raise UnknownRefusal("odd")
            return await super().send(place, message, nonce)

    platform = OneRefuses(TELEGRAM)
    async with delivery_rig(home, platform=platform) as rig:
        rig.follow(range(2))
        match = rig.at_a_wicket()
        await asyncio.sleep(60)
        platform.silent = True
        match.until("wicket")
        await asyncio.sleep(900)
        assert max(Counter(each.nonce for each in platform.by_chat["1"]).values()) == 2
        assert list(Counter(platform.wickets("1")).values()) == [1, 2]


@pytest.mark.slow
def test_a_soak_of_kills_refusals_hangs_a_full_disk_and_clock_steps(tmp_path):
    verdict = simulated(soak(tmp_path, seeds=range(6)))
    assert (len(verdict.faults), verdict.stuck_checks > 500) == (10, True)
    assert (verdict.lost, verdict.too_often) == (0, 0)
    assert (verdict.green_while_stuck, verdict.red_while_calm) == (0, 0)
