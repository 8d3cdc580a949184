"""Prints a whole T20 and each command's reply in one language, for a person to read over.

    python -m tests.transcript hi [--match CRICSHEET_ID] [--home DATA_FOLDER]

By default the match and the history are simulated. The data folder is written to, so give a copy.
"""

import argparse
import asyncio
from datetime import UTC, date, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

from core.cricket.match import Format
from core.simulation.match import simulate
from tests.bots.wording.test_languages import NONSENSE, TYPED
from tests.past import load, past
from tests.rig import Rig
from tests.shared_data import real_match


def shown(message):
    buttons = " ".join(f"[{label}]" for label in message.buttons)
    return "\n".join(filter(None, (message.text, "(a picture)" if message.picture else "", buttons)))


async def whole_match(rig, match, language):
    """Each message to a group that plays the game, as it stands once it has had its edits."""
    chat = rig.chat.group(2)
    game = rig.espn.add(match, id="9", start=datetime.now(UTC) + timedelta(minutes=30))
    rig.skip(1)
    for text in (f"/language {language}", "/follow match:9", "/game on"):
        await rig.ask(chat, text)
    await rig.chat.until(
        lambda: any("pick " in it for each in rig.chat.messages[chat] for it in each.buttons.values())
    )
    for text in (f"/pick {match.fixture.teams[1].name}", "/guess 160"):
        rig.skip(10)
        await rig.ask(chat, text)
    while game.bowled < len(game.balls) - 3:
        game.bowl(3)
        await rig.caught_up(game)
    game.finish()
    await rig.caught_up(game, finished=True)
    await asyncio.sleep(3)  # for the game to be scored
    await rig.ask(chat, "/leaderboard")
    return rig.chat.messages[chat]


async def every_reply(rig, language):
    """Each thing typed in a group, with the reply, while one match is in play and another is to come."""
    chat, replies = rig.chat.group(1), []
    load(rig.bot._knowledge.history, past(5, date(2023, 3, 4)), past(6, date(2023, 11, 19), Format.ONE_DAY))
    rig.list_match().bowl(150)
    rig.list_match(2, hours_ahead=5)
    await rig.ask(chat, f"/language {language}")
    takes_words = {each.name for each in rig.bot.dispatcher.commands if each.argument}
    for command, arguments in TYPED.items():
        for argument in ("", NONSENSE, *arguments) if command in takes_words else ("",):
            rig.skip(10)  # or it is too many commands
            seen, typed = len(rig.chat.messages[chat]), f"/{command} {argument}".strip()
            await rig.ask(chat, typed)
            await rig.chat.until(lambda: "📌" not in rig.chat.texts(chat)[-1])  # a reply follows the card
            replies.append((typed, rig.chat.messages[chat][seen:]))
    return replies


async def main(language, match, home):
    async with Rig(home) as rig:
        for message in await whole_match(rig, match, language):
            print(shown(message), end="\n\n")
        for typed, replies in await every_reply(rig, language):
            print(f"> {typed}", *map(shown, replies), sep="\n", end="\n\n")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("language")
    parser.add_argument("--match")
    parser.add_argument("--home", type=Path)
    given = parser.parse_args()
    played = real_match(given.match) if given.match else simulate(1, Format.T20)
    with TemporaryDirectory() as scratch:
        asyncio.run(main(given.language, played, given.home or Path(scratch)))
