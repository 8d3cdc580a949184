"""What the stand-ins for Telegram, Discord, X and Facebook share.

    async with TelegramStandIn(latency=0.1) as standin:          # or DiscordStandIn, in the same way
        ...                                                      # start the bot on standin.url, standin.token
        chat = standin.group(1)                                  # or standin.private(1)
        reply = await standin.ask(chat, "/follow IND-AUS")       # say() does not wait for a reply
        await standin.press(reply, "Unfollow", admin=False)
        await standin.until(lambda: len(standin.texts(chat)) == 3)
        assert not standin.violations and not standin.rate_limited

Every option of the constructor is an attribute that may be changed at any time. Faults:

    standin.fail("429", "5xx", "hang", chat=chat)   the next three sends, edits or pins (of any chat if None)
    standin.fault_rate = 0.05                       those three at random, from `seed`
    standin.outage = True                           every connection is dropped unanswered
    standin.blocked.add(chat)                       the chat is gone for good
    standin.closed.add(chat)                        the bot lacks the right to post there
    standin.delete(message)
    standin.refuse = lambda chat, body: reply       each send, edit or pin gets that reply, unless it is None
    standin.refuse = standin.bot_refused            ... the platform's own, for a bot that may not post at all
    standin.send_latency = 16                       each is carried out at once, but answered that much later

A "hang" takes the message, stays silent for `hang_seconds`, then drops the connection. The stand-ins keep
nothing per connection that matters, so the bot may be killed and restarted at any moment.
"""

import asyncio
import itertools
import logging
import random
import time
from collections import defaultdict, deque
from dataclasses import dataclass, field

import msgspec
from aiohttp import web

from storage.bot.place import Place

FAULTS = ("429", "5xx", "hang")
HANG = web.RequestKey("hang", bool)
SEND = web.RequestKey("send", bool)


@dataclass(slots=True)
class Received:
    """A message as it now stands in a chat."""

    id: str
    chat: str
    text: str  # as a fan reads it, with the markup applied
    raw: dict  # the request that last wrote it
    thread: str = ""
    silent: bool = False
    picture: bytes | None = None
    buttons: dict = field(default_factory=dict)  # label -> command
    pings: list = field(default_factory=list)
    private: bool = False
    paid: bool = False
    pinned: bool = False
    edits: list = field(default_factory=list)  # its earlier texts, oldest first
    at: float = field(default_factory=time.time)

    def rewrite(self, **parts):
        self.edits.append(self.text)
        for name, value in parts.items():
            setattr(self, name, value)


class Refusal(Exception):
    """Ends a request early with this response."""

    def __init__(self, response):
        self.response = response


def respond(body, status=200, headers=None):
    # With no charset, which discord.py insists on.
    headers = {"Content-Type": "application/json", **(headers or {})}
    return web.Response(body=msgspec.json.encode(body), status=status, headers=headers)


def utf16_length(text):
    return len(text.encode("utf-16-le")) // 2


async def read_form(request):
    form = await request.post()
    return {
        name: value.file.read() if isinstance(value, web.FileField) else value for name, value in form.items()
    }


class StandIn:
    """A subclass gives `name`, `token`, `serve`, `too_many` and `bot_refused`."""

    path = ""

    def __init__(self, *, limits=True, checks=True, latency=0.0, fault_rate=0.0, seed=0, hang_seconds=1.0):
        self.limits = limits  # whether rates are enforced; lengths always are
        self.checks = checks  # whether requests are checked against the specification
        self.latency = latency  # between taking a request and answering it
        self.fault_rate = fault_rate
        self.hang_seconds = hang_seconds
        self.retry_after = 1  # what an injected 429 asks for
        self.clock = time.monotonic  # what rates are measured by
        self.outage = False
        self.language = ""  # of every user's app
        self.refuse = lambda chat, body: None
        self.send_latency = 0
        self.blocked = set()
        self.closed = set()

        self.messages = defaultdict(list)  # chat -> [Received]
        self.received = []  # of all chats, in order of arrival
        self.violations = []
        self.rate_limited = 0  # 429s that the bot earned
        self.faults = dict.fromkeys(FAULTS, 0)  # those injected
        self.uploads = 0

        self._by_id = {}
        self._ids = itertools.count(1001)
        self._random = random.Random(seed)
        self._planned = defaultdict(deque)
        self._spent = defaultdict(deque)

    async def __aenter__(self):
        quiet = logging.Logger("standin", logging.CRITICAL)  # a killed bot leaves half-written requests
        server = web.Server(self._handle, access_log=None, logger=quiet, handler_cancellation=True)
        self._runner = web.ServerRunner(server, shutdown_timeout=0.05)
        await self._runner.setup()
        await web.TCPSite(self._runner, "127.0.0.1", 0, backlog=1024).start()
        self.url = f"http://127.0.0.1:{self._runner.addresses[0][1]}{self.path}"
        return self

    async def __aexit__(self, *_):
        await self._runner.cleanup()

    def place(self, chat):
        return Place(self.name, chat)

    def texts(self, chat):
        return [message.text for message in self.messages[chat]]

    async def until(self, predicate, seconds=30):
        """Wait for `predicate()` to be true, and return its value."""
        deadline = time.monotonic() + seconds
        while not (value := predicate()):
            if time.monotonic() > deadline:
                last = [message.text for message in self.received[-5:]]
                raise TimeoutError(f"{self.name} waited in vain. Last: {last}. Violations: {self.violations}")
            await asyncio.sleep(0.005)
        return value

    async def ask(self, chat, text, **how):
        """Say something, and return the next message in that chat."""
        seen = len(self.messages[chat])
        await self.say(chat, text, **how)
        return (await self.until(lambda: self.messages[chat][seen:]))[0]

    def fail(self, *faults, chat=None):
        assert set(faults) <= set(FAULTS)
        self._planned[chat].extend(faults)

    def delete(self, message):
        del self._by_id[message.chat, message.id]

    async def _handle(self, request):
        try:
            response = None if self.outage else await self.serve(request)
        except Refusal as refusal:
            response = refusal.response
        except ConnectionError:
            response = None
        except Exception as error:
            self.violations.append(f"the stand-in could not serve a request: {error!r}")
            raise
        if request.get(HANG):
            await asyncio.sleep(self.hang_seconds)
        elif response is not None:
            if latency := self.latency + (self.send_latency if request.get(SEND) else 0):
                await asyncio.sleep(latency)
            return response
        if request.transport:
            request.transport.abort()
        return web.Response()

    def _inject_fault(self, request, chat, body):
        request[SEND] = True
        if (refused := self.refuse(chat, body)) is not None:
            raise Refusal(refused)
        if planned := self._planned.get(chat) or self._planned.get(None):
            fault = planned.popleft()
        elif self.fault_rate and self._random.random() < self.fault_rate:
            fault = self._random.choice(FAULTS)
        else:
            return
        self.faults[fault] += 1
        if fault == "429":
            raise Refusal(self.too_many(self.retry_after, everywhere=False))
        if fault == "5xx":
            raise Refusal(web.Response(status=self._random.choice((500, 502, 503)), text="<h1>Error</h1>"))
        request[HANG] = True

    def _spend(self, *rates):
        """Each rate is (whose, count, seconds), over a sliding window. `whose` is None for the whole bot."""
        if not self.limits:
            return
        now = self.clock()
        for rate in rates:
            whose, count, seconds = rate
            spent = self._spent[rate]
            while spent and spent[0] <= now - seconds:
                spent.popleft()
            if len(spent) >= count:
                self.rate_limited += 1
                raise Refusal(self.too_many(spent[0] + seconds - now, everywhere=whose is None))
        for rate in rates:
            self._spent[rate].append(now)

    def _keep(self, chat, **parts):
        message = Received(str(next(self._ids)), chat, **parts)
        self.messages[chat].append(message)
        self.received.append(message)
        self._by_id[chat, message.id] = message
        return message
