"""Each adapter, joined to its stand-in and to a dispatcher that only records."""

from contextlib import asynccontextmanager
from dataclasses import dataclass

from bots.chat import Command, Message, Offers, Picture
from bots.platforms.discord import DiscordPlatform
from bots.platforms.facebook import FacebookPlatform
from bots.platforms.telegram import TelegramPlatform
from bots.platforms.x import XPlatform
from tests.standins.discord import DiscordStandIn
from tests.standins.facebook import FacebookStandIn
from tests.standins.telegram import TelegramStandIn
from tests.standins.x import XStandIn

CHART = Picture("chart", b"\x89PNG\r\n\x1a\n made up", "Forecasts against the score")
STANDINS = {
    "telegram": TelegramStandIn,
    "discord": DiscordStandIn,
    "x": XStandIn,
    "facebook": FacebookStandIn,
}


class FakeDispatcher:
    commands = (
        Command("follow", "Follow a team", "team", "IND-AUS"),
        Command("unfollow", "Stop following", "team"),
        Command("score", "The score", "match", lookup=True),
        Command("help", "How it works"),
    )

    def __init__(self):
        self.requests = []
        self.events = []
        self.problems = {}
        self.private = set()
        self.suggestions = []
        self.offers = Offers()

    async def answer(self, request):
        await request.reply(Message(f"{request.command}|{request.argument}"))

    async def handle(self, request):
        self.requests.append(request)
        await self.answer(request)

    def suggest(self, place, command, typed):
        return [each for each in self.suggestions if each[1].startswith(typed)]

    async def share(self, place, typed):
        self.events.append(("share", place, typed))
        return self.offers

    def applies_to(self, place, channel, command):
        return place

    def replies_privately(self, place, command):
        return command in self.private

    def chat_gone(self, place):
        self.events.append(("gone", place))

    def server_gone(self, platform, server):
        self.events.append(("server gone", platform, server))

    def servers_listed(self, platform, has_left):
        self.has_left = has_left

    def chat_moved(self, place, chat):
        self.events.append(("moved", place, chat))

    def report(self, part, problem, essential=True):
        self.problems[part] = problem


def adapter(standin, token=None, **options):
    token = token or standin.token
    if standin.name == "x":
        return XPlatform(*standin.keys[:2], token, standin.keys[3], url=standin.url, **options)
    if standin.name == "facebook":
        return FacebookPlatform(standin.page_id, token, url=standin.url, **options)
    return (TelegramPlatform if standin.name == "telegram" else DiscordPlatform)(
        token, standin.url, **options
    )


@dataclass
class Rig:
    standin: object
    platform: object
    dispatcher: FakeDispatcher
    chat: str
    greeting: str = ""
    nonces: int = 0

    @property
    def place(self):
        return self.standin.place(self.chat)

    async def send(self, message, place=None, **how):
        """Send with a fresh nonce, and return what arrived."""
        self.nonces += 1
        message_id = await self.platform.send(place or self.place, message, str(self.nonces), **how)
        return next(each for each in self.standin.received if each.id == message_id)

    async def request(self, text, chat=None, **how):
        """What the dispatcher is handed when this is said."""
        seen = len(self.dispatcher.requests)
        await self.standin.say(chat or self.chat, text, **how)
        return (await self.standin.until(lambda: self.dispatcher.requests[seen:]))[0]


@asynccontextmanager
async def rigged(name, *, start=True, **options):
    async with STANDINS[name](limits=False, hang_seconds=0.01) as standin:
        chat = {"x": "account", "facebook": "page"}.get(name) or standin.group(1)
        rig = Rig(standin, adapter(standin, **options), FakeDispatcher(), chat)
        try:
            if start:
                rig.greeting = await rig.platform.start(rig.dispatcher)
            yield rig
        finally:
            await rig.platform.stop()
        assert not standin.violations, standin.violations
