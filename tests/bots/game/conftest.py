import pytest

from tests.game_rig import arrival, ask, boards, tap


class Group:
    """A group that follows India v Australia, in a rig."""

    def __init__(self, rig, chat=None):
        self.rig, self.standin, self.chat = rig, rig.chat, chat or rig.chat.group(1)

    async def ask(self, text, expected, member=None, **how):
        self.rig.skip(0.1)
        return await ask(self.standin, self.chat, text, expected, member, **how)

    async def start(self, *commands, **how):
        for text in ("/follow IND-AUS", "/settings result", *commands):
            await self.rig.ask(self.chat, text, **how)
        await self.ask("/game on", "The prediction game is on", **how)
        self.rig.skip(1)

    async def offer(self, *match, hours_ahead=0.5, **fixture):
        """List a match, and return it with its picks message."""
        seen = len(self.standin.messages[self.chat])
        game = self.rig.list_match(*match, hours_ahead=hours_ahead, **fixture)
        return game, await self.arrival("Who will win?", seen)

    async def arrival(self, words, seen=0):
        return await arrival(self.standin, self.chat, words, seen)

    async def tap(self, message, label, member):
        return await tap(self.standin, message, label, member)

    async def shows(self, message, words):
        """Wait for an edit, without waiting out the time between two."""
        await self.standin.until(lambda: words in message.text or self.rig.skip(0.05))

    async def board(self, member=None):
        return boards(await self.ask("/leaderboard", "🏅", member))["All time"]

    async def settled(self):
        await self.rig.idle()
        await self.rig.bot.game.review()
        await self.rig.idle()

    def heard(self, words):
        return self.rig.heard(self.chat, words)


@pytest.fixture
def group(anywhere):
    return Group(anywhere)


@pytest.fixture
def telegram_group(on_telegram):
    return Group(on_telegram)


@pytest.fixture
def group_in():
    return Group
