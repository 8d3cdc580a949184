"""The stand-ins object to what the platforms would, or the other tests prove little."""

import pytest

from bots.chat import Message, SendError, Wait
from tests.bots.platforms.rig import rigged
from tests.shared_data import needs_shared
from tests.standins.specs import openapi_problems, telegram_problems


@needs_shared
def test_requests_that_break_a_specification_are_noticed():
    assert len(telegram_problems("sendMessage", {"chat_id": "1", "reply_markup": "{}", "colour": "red"})) == 3
    assert openapi_problems("discord-openapi.json", "POST", "/channels/{channel_id}/messages", {"content": 1})
    assert openapi_problems("x-openapi.json", "POST", "/2/tweets", {"words": "WICKET"})


async def test_a_telegram_group_takes_twenty_messages_a_minute():
    async with rigged("telegram") as rig:
        rig.standin.limits, rig.standin.clock = True, lambda: 2 * len(rig.standin.received)
        for _ in range(20):
            await rig.send(Message("Four"))
        with pytest.raises(Wait) as caught:
            await rig.send(Message("Four"))
        assert caught.value.seconds == 20


async def test_random_faults_repeat_with_their_seed():
    runs = []
    for _ in range(2):
        async with rigged("telegram") as rig:
            rig.standin.fault_rate = 0.5
            runs.append(failed := [])
            for number in range(30):
                try:
                    await rig.send(Message("Four"))
                except SendError:
                    failed.append(number)
            assert all(rig.standin.faults.values())
    assert runs[0] == runs[1]
