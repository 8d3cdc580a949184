"""No edit can be paid for, so edits keep to the free rate while alerts go at the paid one."""

import asyncio

from msgspec.structs import replace

from bots.chat import Rate
from core.engine.events import Change
from tests.bots.delivery.test_changes import tell
from tests.delivery_rig import TELEGRAM, delivery_rig, on_a_simulated_clock

PAID = replace(TELEGRAM, paid=Rate(1000, 1), in_flight=256)
CHATS = 300


async def amend_a_wicket(rig):
    rig.follow(range(CHATS))
    tell(rig, "wicket", "caught")
    await rig.settled()
    await asyncio.sleep(2)
    tell(rig, "wicket", "caught by Carey", Change.AMEND, revision=2)


@on_a_simulated_clock
async def test_edits_keep_to_the_free_rate_and_spend_none_of_the_daily_cap(home):
    async with delivery_rig(home, PAID, paid_daily=10_000) as rig:
        await amend_a_wicket(rig)
        await rig.settled()
        edits, paid = rig.platform.edits, sum(each.paid for each in rig.platform.sent)
        assert (len(edits), rig.platform.refused) == (CHATS, 0)
        assert edits[-1].at - edits[0].at < 1.2 * CHATS / 30
        assert rig.store.outgoing.spent("strict", rig.clock.now()) == paid


@on_a_simulated_clock
async def test_an_alert_does_not_wait_behind_edits(home):
    async with delivery_rig(home, PAID, paid_daily=10_000) as rig:
        await amend_a_wicket(rig)
        await asyncio.sleep(1)
        tell(rig, "fifty", "50")
        await asyncio.sleep(2.5)
        assert len(rig.platform.sent) == 2 * CHATS
        await rig.settled()
        assert all(rig.platform.texts(str(chat)) == ["caught by Carey", "50"] for chat in range(CHATS))
