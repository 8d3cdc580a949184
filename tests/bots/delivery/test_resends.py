"""A send whose outcome is unknown goes again only once the platform is seen to answer."""

import asyncio
from collections import Counter
from itertools import count

import pytest
from msgspec.structs import replace

from bots.chat import NoAnswer, Rejected, UnknownRefusal
from bots.platforms.discord import DiscordPlatform
from storage.bot.place import Place
from tests.delivery_rig import TELEGRAM, StrictPlatform, delivery_rig, on_a_simulated_clock, simulated
from tests.soak import FAULTS, soak


class SilentPlatform(StrictPlatform):
    """While `silent`, a send is posted and gets no answer. While `swallows`, it is not posted either.

    While `cut_off`, nothing reaches the platform; while `chats_cut_off`, nothing that names a chat.
    """

    silent = swallows = cut_off = chats_cut_off = False

    async def probe(self):
        await asyncio.sleep(60 if self.cut_off else 0.1)

    async def probe_chat(self, place):
        await asyncio.sleep(60 if self.chats_cut_off else 0.1)
        raise Rejected("this server has no such method")

    async def send(self, place, message, nonce, *, paid=False):
        is_swallowed = self.swallows or self.cut_off or self.chats_cut_off
        if not (self.silent or is_swallowed):
            return await super().send(place, message, nonce)
        if not is_swallowed:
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


@pytest.mark.parametrize("chats", [1, 20])
@on_a_simulated_clock
async def test_sends_that_are_swallowed_while_the_platform_answers_all_else_are_not_lost(home, chats):
    platform = SilentPlatform(TELEGRAM)
    async with delivery_rig(home, platform=platform) as rig:
        rig.follow(range(chats))
        platform.chats_cut_off = True
        match = rig.at_a_wicket()
        assert not await rig.watch(900)
        platform.chats_cut_off = False
        await rig.settled()
        assert all(platform.wickets(str(chat)) == rig.wickets(match) for chat in range(chats))
        assert "strict posting" not in rig.monitor.problems


@on_a_simulated_clock
async def test_two_brief_faults_that_each_swallow_a_try_lose_nothing(home):
    class TwiceUnlucky(SilentPlatform):
        unlucky = 2

        async def send(self, place, message, nonce, *, paid=False):
            if self.unlucky:
                self.unlucky, self.cut_off = self.unlucky - 1, True
                asyncio.get_running_loop().call_later(3, setattr, self, "cut_off", False)
            return await super().send(place, message, nonce)

    async with delivery_rig(home, platform=TwiceUnlucky(TELEGRAM)) as rig:
        rig.follow([1])
        match = rig.at_a_wicket()
        await rig.settled()
        assert rig.platform.wickets() == rig.wickets(match)


@on_a_simulated_clock
async def test_a_message_whose_fate_no_probe_can_show_is_never_given_up_in_silence(home):
    platform = SilentPlatform(TELEGRAM)
    async with delivery_rig(home, platform=platform) as rig:
        told = []
        rig.monitor.tell_operator = told.append
        rig.follow([1])
        platform.swallows = True
        rig.at_a_wicket()
        await rig.settled()
        assert "a message to chat 1 is not tried again: 2 tries got no answer" in told[0]


@on_a_simulated_clock
async def test_a_hang_straight_after_a_refusal_gives_two_copies_at_most(home):
    platform = SilentPlatform(TELEGRAM)
    async with delivery_rig(home, platform=platform) as rig:
        rig.follow([1])
        platform.down = UnknownRefusal("odd")
        match = rig.at_a_wicket()
        await asyncio.sleep(10)
        platform.down, platform.silent = None, True
        await asyncio.sleep(600)
        platform.silent = False
        await rig.settled()
        assert platform.wickets() == rig.wickets(match) * 2


@on_a_simulated_clock
async def test_where_repeats_are_dropped_for_a_while_tries_go_on_for_twice_that_long(home):
    platform = SilentPlatform(replace(TELEGRAM, drops_repeats_for=120))
    async with delivery_rig(home, platform=platform) as rig:
        rig.follow([1])
        platform.silent = True
        rig.at_a_wicket()
        await rig.settled()
        assert 180 < platform.sent[-1].at - platform.sent[0].at < 241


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
    verdict = simulated(soak(tmp_path, seeds=range(6), faults_an_hour=20))
    assert (len(verdict.faults), verdict.stuck_checks > 500) == (len(set(FAULTS)), True)
    assert (verdict.lost, verdict.too_often, verdict.reordered) == (0, 0, 0)
    assert (verdict.green_while_stuck, verdict.red_while_calm) == (0, 0)


class CountingPlatform(SilentPlatform):
    """As Discord does, it counts probes with the sends."""

    async def probe(self):
        await self.probe_chat(None)

    async def probe_chat(self, place):
        await asyncio.sleep(0.05)
        self._spend(Place(self.name, f"probe {next(self.probes)}"), False, asyncio.get_running_loop().time())
        await asyncio.sleep(0.05)


@on_a_simulated_clock
async def test_the_probes_after_a_silence_stay_within_a_rate_that_counts_them(home):
    platform = CountingPlatform(DiscordPlatform.limits)
    platform.probes, platform.swallows = count(), True
    async with delivery_rig(home, platform=platform) as rig:
        rig.follow(range(300))
        match = rig.at_a_wicket()
        await asyncio.sleep(10)
        platform.swallows = False
        await rig.settled()
        assert next(platform.probes) > 300 and not platform.refused
        assert all(platform.wickets(str(chat)) == rig.wickets(match) for chat in range(300))
