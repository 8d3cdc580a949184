"""A season's last week through the real process, with a washout and a restart, on both platforms."""

import pytest

from tests.process import BotProcess
from tests.standins.discord import DiscordStandIn
from tests.standins.espn_series import SeriesStandIn
from tests.standins.telegram import TelegramStandIn

VERDICTS = {
    "KKR": "Kolkata Knight Riders are through to the play-offs",
    "DC": "Delhi Capitals are out",
    "RR": "Rajasthan Royals are out",
    "RCB": "Royal Challengers Bengaluru are through to the play-offs",
}


@pytest.mark.slow
async def test_the_last_week(home):
    async with (
        SeriesStandIn() as espn,
        TelegramStandIn(limits=False) as telegram,
        DiscordStandIn(limits=False) as discord,
    ):
        games = espn.last_week()
        chats = [(each, each.private(1)) for each in (telegram, discord)]
        royals_fan = telegram.private(2)

        def heard(standin, chat, words):
            return "\n".join(standin.texts(chat)).count(words)

        async def all_hear(words):
            for standin, chat in chats:
                await standin.until(lambda standin=standin, chat=chat: heard(standin, chat, words), 120)

        async def begin(number):
            games[number].toss()
            games[number].pause()
            await all_hear(f"{games[number].match.toss.winner.name} won the toss")

        async with BotProcess(home, espn, telegram, discord, poll_seconds=0.1) as bot:
            await telegram.until(lambda: "Telegram:" in bot.output and "Discord:" in bot.output, 120)
            await telegram.ask(royals_fan, "/follow Rajasthan Royals")
            for standin, chat in chats:
                # A whole match's alerts at once would be cut to their first lines, to fit a Discord message.
                for setting in ("result", "toss on", "reminders on"):
                    await standin.ask(chat, f"/settings {setting}")
                await standin.ask(chat, "/follow IPL")
            await telegram.until(lambda: heard(*chats[0], "KKR (3rd) go through with a win"), 120)

            await begin(12)
            games[12].abandon()
            await all_hear("Table: KKR 3rd on 5 points · RCB up to 4th on 3 points")
            await all_hear(VERDICTS["KKR"])
            espn.count()

            await begin(13)
            games[13].finish()
            await all_hear(VERDICTS["DC"])

            await begin(14)
            await bot.kill(15)
            games[14].finish()
            await bot.start()
            await all_hear(VERDICTS["RR"])
            await all_hear(VERDICTS["RCB"])
            espn.count()

            games[15].finish()
            await all_hear("Royal Challengers Bengaluru won by")
            for standin, chat in chats:
                await standin.say(chat, "/table")
            await all_hear("E is out")

        for standin, chat in chats:
            assert [heard(standin, chat, each) for each in VERDICTS.values()] == [1, 1, 1, 1]
            assert (
                heard(standin, chat, "are through to") == 2
            )  # CSK and MI were through before it was followed
            assert heard(standin, chat, "Table: ") == 4
            everything = "\n".join(standin.texts(chat))
            assert everything.index("Chennai Super Kings won by") < everything.index(VERDICTS["RR"])
            table = next(each for each in standin.texts(chat) if "E is out" in each)
            rows = [cells for cells in map(str.split, table.split("\n")) if cells[-1:] in (["Q"], ["E"])]
            assert [
                (each[1], each[2], each[-3], each[-1])
                for each in rows
                if each[1] in ("CSK", "MI", "RR", "DC")
            ] == [
                ("CSK", "5", "10", "Q"),
                ("MI", "5", "8", "Q"),
                ("RR", "5", "2", "E"),
                ("DC", "5", "0", "E"),
            ]
            assert not standin.violations
        assert [heard(telegram, royals_fan, each) for each in VERDICTS.values()] == [0, 0, 1, 0]
        assert "Traceback" not in bot.output
