"""Alerts and replies under one budget, with the real dispatcher and courier on a simulated clock."""

import asyncio
import random
from contextlib import asynccontextmanager
from types import SimpleNamespace

import pytest

from bots.chat import Command, Message, NoAnswer, Request, TryAgain, Wait
from bots.commands.context import CommandDefinition
from bots.commands.dispatcher import CommandDispatcher
from bots.commands.gatekeeper import BURST, Gatekeeper
from bots.delivery import reply_queue
from storage.bot.place import Place
from storage.bot.preferences import Preset
from tests.delivery_rig import delivery_rig, on_a_simulated_clock


class Fans:
    """Asks a dispatcher that knows a lookup, /score, and a change, /set. Each says when it was run."""

    def __init__(self, rig):
        self.rig, self.changes, self._tasks = rig, [], []
        definitions = (
            CommandDefinition(Command("score", "", lookup=True), self._score),
            CommandDefinition(Command("set", ""), self._set),
        )
        services = SimpleNamespace(store=rig.store, outbox=rig.outbox, clock=rig.clock)
        self._dispatcher = CommandDispatcher(services, definitions, Gatekeeper(), rig.monitor)

    async def _score(self, context):
        if context.argument == "slow":
            await asyncio.sleep(10)
        if context.argument == "heavy":
            asyncio.get_running_loop()._leaping.now += 0.05  # the loop is held for that long
        return Message("score", (context.argument, str(self.rig.clock.monotonic())))

    async def _set(self, context):
        self.changes.append(context.argument)
        return Message("set", (context.argument, ""))

    def ask(self, chat, command="score", argument="", *, user="", group=False, paced=True):
        place = Place("strict", str(chat), group=group)
        request = Request(
            place=place,
            command=command,
            argument=str(argument),
            reply=lambda message: self.rig.platform.send(place, message, "") if paced else asyncio.sleep(0.1),
            is_admin=None,
            missing_permission=None,
            user=str(user),
            paced=paced,
        )
        self._tasks.append(asyncio.create_task(self._dispatcher.handle(request)))

    async def answered(self):
        await asyncio.gather(*self._tasks)
        return [each for each in self.rig.platform.sent if each.message.headline in ("score", "set")]

    def alerts(self):
        return [each for each in self.rig.platform.sent if "WICKET" in each.message.text]


@asynccontextmanager
async def fans_of(home, **timing):
    async with delivery_rig(home, **timing) as rig:
        yield Fans(rig)
        assert not rig.platform.refused


def rate(sent):
    return (len(sent) - 1) / (sent[-1].at - sent[0].at)


@on_a_simulated_clock
async def test_a_wicket_is_not_held_up_by_2000_chats_typing_score_and_they_are_answered_in_turn(home):
    async with fans_of(home) as fans:
        fans.rig.follow(range(1980, 2000))  # the followers ask too, and are last in the queue
        for chat in range(2000):
            fans.ask(chat)
        await asyncio.sleep(5)
        fell = fans.rig.clock.monotonic()
        fans.rig.at_a_wicket()
        replies = await fans.answered()
    assert len(fans.alerts()) == 20 and fans.alerts()[-1].at - fell < 1.6
    assert [int(each.chat) for each in replies] == list(range(2000))
    assert rate(fans.rig.platform.sent) > 0.95 * 30
    assert max(each.at - float(each.message.body[1]) for each in replies) < 0.5  # worded as it is sent


@pytest.mark.parametrize("jitter", [0, 0.05])
@on_a_simulated_clock
async def test_alerts_and_replies_each_keep_half_and_lend_what_they_leave(home, jitter):
    async with fans_of(home, jitter=jitter) as fans:
        fans.rig.follow(range(900))
        fans.rig.at_a_wicket()
        for chat in range(1000, 1300):
            fans.ask(chat)
        replies = await fans.answered()
        await fans.rig.settled()
    together = [each for each in fans.alerts() if each.at < replies[-1].at]
    assert rate(replies) > 14 and rate(together) > 14
    assert rate(fans.alerts()[len(together) :]) > 28


@on_a_simulated_clock
async def test_alerts_keep_moving_between_commands_that_each_hold_the_event_loop(home):
    async with fans_of(home) as fans:
        fans.rig.follow(range(100))
        for chat in range(1000, 1300):
            fans.ask(chat, argument="heavy", paced=False)
        fans.rig.at_a_wicket()
        await fans.answered()
        await fans.rig.settled()
    assert rate(fans.alerts()) > 15


@on_a_simulated_clock
async def test_repeats_from_one_chat_are_answered_once(home):
    async with fans_of(home) as fans:
        for user in range(40):
            fans.ask("club", argument="IND" if user % 2 else " ind", user=user, group=True)
        fans.ask("club", argument="AUS", group=True)
        assert [each.message.body[0] for each in await fans.answered()] == ["ind", "AUS"]
        fans.ask("club", argument="IND", group=True)
        assert len(await fans.answered()) == 3


@on_a_simulated_clock
async def test_a_chats_second_question_keeps_its_place_in_the_queue(home):
    async with fans_of(home) as fans:
        fans.ask("keen", argument="first")
        fans.ask("keen", argument="second")
        for chat in range(300):
            fans.ask(chat)
        first, second = (each for each in await fans.answered() if each.chat == "keen")
    assert (first.message.body[0], second.message.body[0]) == ("first", "second")
    assert second.at - first.at < 1.5


@on_a_simulated_clock
async def test_slow_lookups_hold_up_no_other_chat(home):
    async with fans_of(home) as fans:
        for chat in range(100):
            fans.ask(chat, argument="slow")
        fans.ask("quick")
        first, *_ = await fans.answered()
    assert first.chat == "quick" and first.at < 3


@on_a_simulated_clock
async def test_past_the_bound_the_stalest_lookups_are_dropped_and_every_change_is_made_at_once(
    home, monkeypatch
):
    monkeypatch.setattr(reply_queue, "MAX_WAITING", 50)
    async with fans_of(home) as fans:
        for chat in range(200):
            fans.ask(chat)
        fans.ask("admin", "set", "one")
        await asyncio.sleep(0.01)
        assert fans.changes == ["one"]
        assert [each.chat for each in await fans.answered()] == [*map(str, range(151, 200)), "admin"]
        for chat in range(1000, 1200):
            fans.ask(chat, "set", chat)
        await fans.answered()
    assert len(fans.changes) == 201


@on_a_simulated_clock
async def test_a_talkative_group_leaves_room_for_its_own_wicket(home):
    async with fans_of(home) as fans:
        fans.rig.follow(["club"], group=True)
        for user in range(60):
            fans.ask("club", argument=user, user=user, group=True)
        match, luck = fans.rig.play(), random.Random(1)
        match.until("start")
        fans.rig.prefer("club", off=Preset.KEY_MOMENTS.off)
        for _ in range(5):
            await asyncio.sleep(luck.uniform(20, 40))
            match.until("wicket")
            await asyncio.sleep(6)
            assert fans.rig.platform.wickets("club") == fans.rig.wickets(match)
        assert len(await fans.answered()) == 60


@on_a_simulated_clock
async def test_one_members_flood_costs_the_others_nothing_and_stops_none_of_their_own_changes(home):
    async with fans_of(home) as fans:
        for number in range(3 * BURST):
            fans.ask("club", argument=number, user="flooder", group=True)
        fans.ask("club", argument="polite", user="other", group=True)
        fans.ask("club", "set", "mine", user="flooder", group=True)
        said = [each.message.body[0] for each in await fans.answered()]
    assert said == [*map(str, range(BURST)), "polite", "mine"]
    assert sum("a lot of commands" in each for each in fans.rig.platform.texts("club")) == 1


@pytest.mark.parametrize(
    ("faults", "sent", "tries"),
    [
        ([TryAgain("502")], 1, 1),
        ([Wait(20, everywhere=False), TryAgain("502")], 1, 2),
        ([NoAnswer("it may have posted")], 0, 1),
        ([TryAgain("502")] * 9, 0, 4),
        ([Wait(3600, everywhere=False)], 0, 1),
    ],
)
@on_a_simulated_clock
async def test_a_reply_is_tried_again_a_few_times_unless_it_may_have_posted(home, faults, sent, tries):
    async with fans_of(home) as fans:
        fans.rig.platform.faults += faults
        fans.ask(1)
        assert (len(await fans.answered()), len(fans.rig.platform.attempts)) == (sent, tries)


@on_a_simulated_clock
async def test_a_slow_platform_gets_a_bounded_number_of_replies_at_once(home):
    async with fans_of(home, latency=30) as fans:
        for chat in range(200):
            fans.ask(chat)
        await asyncio.sleep(29)
        assert len(fans.rig.platform.sent) == reply_queue.MAX_SENDING
        assert len(await fans.answered()) == 200


@pytest.mark.parametrize("seed", range(4))
@on_a_simulated_clock
async def test_any_mix_keeps_every_limit_and_each_chats_order(home, seed):
    luck = random.Random(seed)
    async with fans_of(home, jitter=0.05) as fans:
        fans.rig.follow(range(0, 40, 2), group=True)
        fans.rig.follow(range(1, 40, 2))
        match = fans.rig.play(seed + 1)
        for number in range(300):
            chat = luck.randrange(60)
            fans.ask(chat, luck.choice(["score", "set"]), number, user=number, group=chat % 2 == 0)
            await asyncio.sleep(luck.expovariate(40) + 1e-3)
            if number % 100 == 0:
                match.until("wicket")
                fans.rig.clock.jumped += 3600
        replies = await fans.answered()
        await fans.rig.settled()
        assert all(fans.rig.platform.wickets(str(chat)) == fans.rig.wickets(match) for chat in range(40))
    assert len(replies) == 300
    for chat in {each.chat for each in replies}:
        order = [int(each.message.body[0]) for each in replies if each.chat == chat]
        assert order == sorted(order)
