"""A chat notices nothing when 0.1.0 is replaced in the middle of a match."""

import asyncio
import signal
import time
from datetime import UTC, datetime

import pytest

from core.cricket.match import Format
from core.simulation.match import simulate
from tests.game_rig import arrival, ask, private_answers
from tests.process import BotProcess
from tests.standins.discord import DiscordStandIn
from tests.standins.espn import EspnStandIn
from tests.standins.telegram import TelegramStandIn
from tests.upgrade.test_stored_data import dismissed, lines_with

pytestmark = pytest.mark.slow

DELAY = 12
# What is typed to 0.1.0, the button in its reply, and words of the answer that a press must still get.
BUTTONS = (
    ("/score", "Predict", "Win chance"),
    ("/score", "Scorecard", "Extras"),
    ("/score", "Chart", "India v Australia"),
    ("/start", "What's on", "Tap one to follow"),
    ("/matches", "IND v AUS", "Following"),
    ("/settings", "How often the score", "Settings for this chat"),
    ("/settings", "Result only", "Alerts: result only"),
    ("/mute 2h", "Unmute", "lerts"),
    ("/follow IPL", "Unfollow", "Indian Premier League"),
)


async def pressed(standin, message, label):
    """All that a press adds to the chat or changes in it."""
    chat, toasts = standin.messages[message.chat], len(private_answers(standin))
    seen, edits = len(chat), len(message.edits)
    await standin.press(message, label)

    def answers():
        edited = [message.text] if message.edits[edits:] else []
        return [*(each.text for each in chat[seen:]), *edited, *private_answers(standin)[toasts:]]

    return "\n".join(await standin.until(answers, 90))


@pytest.mark.parametrize("platform", [TelegramStandIn, DiscordStandIn])
async def test_a_live_card_a_delay_and_old_buttons_carry_on(home, as_released, platform):
    async with EspnStandIn() as espn, platform(limits=False) as standin:
        game = espn.add(simulate(1, Format.T20), start=datetime.now(UTC))
        live, behind, old = standin.group(1), standin.private(1), []

        async def wicket():
            game.bowl_until(lambda ball: ball.dismissals)
            await arrival(standin, live, f"WICKET · {dismissed(game.balls[: game.bowled])[-1]}")

        with as_released():
            async with BotProcess(home, espn, standin, poll_seconds=0.2) as bot:
                await standin.until(lambda: standin.commands, 90)
                for chat in (live, behind):
                    await ask(standin, chat, "/follow IND-AUS", "Following")
                if platform is DiscordStandIn:
                    await ask(standin, live, "/settings role <@&777777777777777777>", "Settings")
                await ask(standin, behind, f"/delay {DELAY}", "behind")
                await wicket()
                await arrival(standin, behind, "WICKET")
                cards = [await ask(standin, chat, "/live", "📌") for chat in (live, behind)]
                for number, (typed, label, answer) in enumerate(BUTTONS, 10):
                    reply = await standin.ask(standin.private(number), typed)
                    old.append((reply, next(each for each in reply.buttons if label in each), answer))
                await wicket()
                fell = game.served[game.bowled - 1]
                await asyncio.sleep(0.5)  # for the send to be recorded, or it would rightly go again
                await bot.kill(signal.SIGTERM)
        assert len(lines_with("WICKET", standin, behind)) == 1, "the second is still held back"

        game.bowl_until(lambda ball: ball.dismissals)  # while nothing runs
        async with BotProcess(home, espn, standin, poll_seconds=0.2) as bot:
            second = await arrival(standin, behind, f"WICKET · {dismissed(game.balls)[1]}")
            assert second.at >= fell + DELAY
            await wicket()
            for reply, label, answer in old:
                assert answer in await pressed(standin, reply, label), label
            ended = time.time()
            game.finish()
            results = [await arrival(standin, chat, "🏆") for chat in (live, behind)]
            assert results[1].at >= ended + DELAY
            await standin.until(lambda: all("won by" in each.text and not each.pinned for each in cards), 90)

    for chat in (live, behind):
        told = zip(dismissed(game.balls), lines_with("WICKET", standin, chat), strict=True)
        assert all(name in line for name, line in told)
        once_each = ("📌", "won the toss", "is under way", "after 5 overs, heading", "🏆")
        assert all(len(lines_with(each, standin, chat)) <= 1 for each in once_each)
        assert not lines_with("Correction", standin, chat)
    assert results[0].pings == ["777777777777777777"] * (platform is DiscordStandIn)
    assert not standin.violations and "Traceback" not in bot.output
