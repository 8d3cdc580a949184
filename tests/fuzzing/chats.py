"""Hands texts to a whole bot's dispatcher, and notes each reply or change that is at fault."""

import logging
import re
import time
import traceback
from collections import Counter
from contextlib import asynccontextmanager
from functools import partial
from itertools import count
from random import Random
from unittest.mock import patch

from bots.chat import Request, plain
from bots.delivery.compose import in_parts, length
from bots.platforms.discord import DiscordPlatform, markup
from bots.platforms.telegram.markup import html
from core.cricket.match import Format
from storage.bot.place import Place
from tests.bots.wording.test_languages import TYPED
from tests.fuzzing import texts
from tests.rig import Rig
from tests.standins.espn_series import SeriesStandIn

# What each command may change, besides storing the chat itself.
_PICKS = {"game_players", "game_picks"}
_SETTINGS = ("settings", "delay", "mute", "quiet", "timezone", "language")
CHANGES = {
    **{each: {"chats"} for each in _SETTINGS},
    **{each: {"follows"} for each in ("follow", "unfollow", "start")},
    **dict.fromkeys(("pick", "guess", "forgetme"), _PICKS),
    "digest": {"digests", "follows"},
    "game": {"game_chats", *_PICKS},
    "forget": {"chats", "follows", "digests", "game_chats", *_PICKS},
}
_STORED = {
    "chats": "SELECT id, preferences FROM chats",
    "follows": "SELECT chat, topic, preset FROM follows",
    "digests": "SELECT chat, minute FROM digests",
    "game_chats": "SELECT chat, since FROM game_chats",
    "game_players": "SELECT chat, id, name FROM game_players",
    "game_picks": "SELECT chat, player, choice, guess FROM game_picks JOIN game_players p ON p.id = player",
}
SET_UP = ("follow IND-AUS, IPL, Kohli", "settings result", "game on")


class Finds(logging.Handler):
    """The first case of each kind of fault. An error in the log is one."""

    def __init__(self):
        super().__init__(logging.ERROR)
        self.first, self.counts, self.case, self.cases, self.slowest = {}, Counter(), None, 0, []

    def emit(self, record):
        error = record.exc_info and record.exc_info[1]
        self.raised(error) if error else self.add(record.getMessage())

    def raised(self, error):
        last = traceback.extract_tb(error.__traceback__)[-3:]
        self.add(f"{type(error).__name__} at {[f'{each.name}:{each.lineno}' for each in last]}", error)

    def add(self, kind, detail=""):
        self.counts[kind] += 1
        self.first.setdefault(kind, f"{self.case!r:.400} {detail!r:.400}")

    async def trying(self, case, work):
        self.case, self.cases, began = case, self.cases + 1, time.thread_time()
        try:
            return await work
        except Exception as error:
            self.raised(error)
        finally:
            self.slowest = sorted([*self.slowest, (time.thread_time() - began, f"{case!r:.260}")])[-8:]


def faults_in(message, limits):
    """By Telegram's limits and Discord's."""
    buttons = [each for row in message.buttons for each in row]
    (html(message) + "".join(each.label + each.command for each in buttons)).encode()
    if len(message.buttons) > 5 or not all(0 < len(row) <= 5 for row in message.buttons):
        yield "rows of buttons"
    if not all(each.label.strip() and 0 < len(each.command.encode()) <= 64 for each in buttons):
        yield "a button's size"
    if not message.headline.strip():
        yield "no headline"
    if any(each < " " and each != "\n" for each in message.text):
        yield "a control character"
    for most in (limits, DiscordPlatform.limits):
        parts = in_parts(message, most)
        if any(length(each.text) > ((each.picture and most.caption_length) or most.length) for each in parts):
            yield "too long"
        if not all(line in "\n".join(each.text for each in parts) for line in map(plain, message.body)):
            yield "a line is lost"
    for part in parts:
        if length("\n".join(map(markup._line, part.body))) > markup.DESCRIPTION_LENGTH:
            yield "an embed is cut"


class Chats:
    """Private chats and groups, in each language, that follow a league and play the game."""

    def __init__(self, rig, seed):
        self.rig, self.random, self.finds = rig, Random(seed), Finds()
        self.dispatcher, self.buttons, self._users = rig.bot.dispatcher, {}, count(1000)
        self.limits = rig.bot.outbox.couriers["telegram"].platform.limits
        self.places = [Place("telegram", str(each), group=each < 0) for each in (1, 2, 3, -1, -2)]
        self.names = [each.name for each in self.dispatcher.commands if each.name != "live"]
        run = self.dispatcher._runner.run

        async def watched(request):
            self.answer = await run(request)
            self.ran = request.command
            return self.answer

        self.dispatcher._runner.run = watched

    async def set_up(self):
        for place in self.places[1:]:
            language = "hi" if place.chat in ("2", "-2") else "en"
            for typed in ("forget yes", *SET_UP, f"language {language}"):
                await self.ask(place, *typed.split(" ", 1))
        await self.rig.bot.game.review()
        await self.rig.idle()
        for message in self.rig.chat.received:
            self._keep(message.buttons.values())
        self.rig.chat.received.clear()

    def _keep(self, commands):
        for command in commands:
            kept = self.buttons.setdefault(command.partition(" ")[0], [])
            kept[:] = [*kept[-200:], *([] if command in kept else [command])]

    def _stored(self):
        return {(name, *row) for name, sql in _STORED.items() for row in self.rig.bot.store._db.execute(sql)}

    def _chat_id(self, place):
        return (chat := self.rig.bot.store.chats.find(place)) and chat.id

    async def ask(self, place, command, argument, *, admin=True, pressed=False, case=()):
        replies = []

        async def reply(message, keep=None):
            replies.append(message)

        async def given(value):
            return value

        request = Request(
            place=place,
            command=command,
            argument=argument.strip(),
            reply=reply,
            is_admin=partial(given, admin),
            missing_permission=partial(given, ""),
            user=str(next(self._users)),  # a new one each time, who has not used up their commands
            user_name=texts.mutated(self.random, "Asha").encode(errors="replace").decode() or "Asha",
            pressed=pressed,
            paced=False,
            reply_privately=reply if pressed and place.group else None,
        )
        before, own = self._stored(), self._chat_id(place)
        await self.finds.trying((place.chat, command, argument, *case), self._handle(request, replies))
        allowed = set() if self.answer.refused else CHANGES.get(self.ran, set())
        allowed = allowed & _PICKS if place.group and not admin else allowed
        for table, chat, *_ in before ^ self._stored():
            is_new = allowed and not own and table == "chats"
            if chat != (own or self._chat_id(place)) or not (table in allowed or is_new):
                self.finds.add(f"/{self.ran} changed {table}")
        return replies

    async def _handle(self, request, replies):
        await self.dispatcher.handle(request)
        if not replies:
            self.finds.add("no reply")
        self.check(self.answer.message)

    def check(self, message):
        self._keep(each.command for row in message.buttons for each in row)
        for fault in faults_in(message, self.limits):
            self.finds.add(fault, message.text)

    async def _asked_anywhere(self, command, argument, **how):
        if self.finds.cases % 500 == 499:
            await self.set_up()
        place, admin = self.random.choice(self.places), self.random.random() < 0.8
        await self.ask(place, command, argument, admin=admin, **how)

    async def command(self):
        name = self.random.choice([*self.names, "unmute", "stop", "scor"])
        argument = texts.argument(self.random, name)
        if name != "chart" or self.random.random() < 0.1:  # drawing is slow
            await self._asked_anywhere(name, argument)

    async def question(self):
        name = self.random.choice(("", "", "", "stats", "top", "h2h", "records", "scorecard", "results"))
        await self._asked_anywhere(name, texts.argument(self.random, name))

    async def spelling(self):
        """Case, spaces and the script of digits change neither the answer nor what is stored."""
        name, place = self.random.choice([*self.names, "unmute", "", ""]), self.random.choice(self.places[1:])
        typed = " ".join(texts.word(self.random) for _ in range(self.random.randint(1, 3)))
        typed = self.random.choice((typed, *TYPED.get(name, ())))
        if name in ("chart", "forget", "unfollow", "start", "digest") or ":" in re.sub(r"\d:\d", "", typed):
            return
        outcomes = []
        for each in (typed, typed, respelt := texts.respelt(self.random, typed)):
            await self.ask(place, name, each)
            outcomes.append(
                (self.answer.refused, self.answer.refused or self.answer.message.headline.casefold())
            )
        if outcomes[1] != outcomes[2]:
            self.finds.add(f"/{name} minds the spelling", (typed, respelt, outcomes[1:]))

    async def button(self):
        """One that was sent to any of the chats at any time, as it was or changed."""
        if self.random.random() < 0.15:
            return await self.command()  # for more kinds
        data = self.random.choice(self.buttons[self.random.choice(list(self.buttons))])
        for _ in range(self.random.choice((0, 1, 1, 2))):
            data = texts.mutated(self.random, data)
        command, _, argument = data[:100].partition(" ")
        return await self._asked_anywhere(command, argument, pressed=True) if command != "live" else None

    async def inline(self):
        """An inline query, and the same letters as the start of a slash command's argument."""
        place, name = self.random.choice(self.places[:3]), self.random.choice(self.names)
        kind = self.random.choice(("", "", "", " card", " table", " score"))
        typed, before = texts.argument(self.random, name) + kind, self._stored()
        await self.finds.trying((place.chat, name, typed), self._complete(place, name, typed[:256]))
        if before != self._stored():
            self.finds.add("an inline query changed something")

    async def _complete(self, place, name, typed):
        offers = await self.dispatcher.share(place, typed)
        if not (offers.found or offers.notice.encode()) or not all(each.title for each in offers.found):
            self.finds.add("an empty answer")
        for offer in offers.found:
            self.check(offer.message)
        if not all(all(map(str.encode, each)) for each in self.dispatcher.suggest(place, name, typed)):
            self.finds.add("an empty suggestion")


@asynccontextmanager
async def chats(home, seed):
    with patch("tests.rig.POLL", 1):  # or polling takes most of the time
        rig = Rig(home)
        rig.espn = SeriesStandIn()
        rig.espn.last_week()
        rig.list_match().bowl(150)
        rig.list_match(2, hours_ahead=0.5)
        rig.list_match(3, Format.MULTI_DAY, hours_ahead=0.6)
        async with rig:
            made = Chats(rig, seed)
            logging.getLogger().addHandler(made.finds)
            try:
                await made.set_up()
                yield made
            finally:
                logging.getLogger().removeHandler(made.finds)
