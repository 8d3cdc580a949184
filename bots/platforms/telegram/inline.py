"""Inline mode: typing the bot's name and a few letters, in any chat, offers messages to share there."""

import asyncio
import logging
import time
from itertools import islice
from typing import Any, NamedTuple

from bots.chat import Dispatcher, Offers, PlatformLimits, SendError
from bots.delivery.compose import in_parts
from bots.delivery.reply_queue import with_retries
from bots.platforms.stopping import wind_up
from bots.platforms.telegram.errors import translated
from bots.platforms.telegram.markup import html
from bots.platforms.telegram.transport import JsonBot
from bots.wording.sharing import part_of
from storage.bot.place import Place

log = logging.getLogger(__name__)

CACHE_SECONDS = 3  # Telegram's default of 300 would share a score that is overs old
USER_GAP = 0.3  # between one user's answers
GAP = 0.025  # between any two, which leaves most of the time to alerts
MAX_USERS = 2000  # who wait; the next keystroke of any other asks again
STALE_SECONDS = 10  # by then Telegram has given up on a query
_MAX_RESULTS = 50


class _Query(NamedTuple):
    id: str
    text: str
    came: float


class InlineQueries:
    """Every keystroke is a query, so only each user's latest is answered. None is written to disk."""

    def __init__(self, bot: JsonBot, dispatcher: Dispatcher, limits: PlatformLimits) -> None:
        self._bot, self._dispatcher, self._limits = bot, dispatcher, limits
        self._latest: dict[int, _Query | None] = {}  # by user; None once it is taken up
        self._turn = asyncio.Lock()
        self._tasks: set[asyncio.Task[None]] = set()

    def take(self, raw: dict[str, Any]) -> None:
        user, query = raw["from"]["id"], _Query(raw["id"], raw["query"], time.monotonic())
        if user not in self._latest:
            if len(self._latest) >= MAX_USERS:
                return
            task = asyncio.create_task(self._serve(user))
            self._tasks.add(task)
            task.add_done_callback(self._tasks.discard)
        self._latest[user] = query

    async def stop(self) -> None:
        self._latest = dict.fromkeys(self._latest)
        await wind_up(self._tasks)

    async def _serve(self, user: int) -> None:
        while self._latest[user]:
            async with self._turn:
                if self._is_fresh(user):
                    await asyncio.sleep(GAP)
            query = self._latest[user] if self._is_fresh(user) else None
            self._latest[user] = None
            if query:
                await self._answer(user, query)
                await asyncio.sleep(USER_GAP)
        del self._latest[user]

    def _is_fresh(self, user: int) -> bool:
        query = self._latest[user]
        return bool(query and time.monotonic() - query.came < STALE_SECONDS)

    async def _answer(self, user: int, query: _Query) -> None:
        # Telegram does not say which chat the user is in, so their own chat with the bot stands for it.
        offers = await self._dispatcher.share(Place("telegram", str(user)), query.text)
        fields = {
            "inline_query_id": query.id,
            "results": self._results(offers),
            "cache_time": CACHE_SECONDS,
            "is_personal": True,  # or Telegram would show it to users who have a delay, or are not served
            "button": {"text": offers.notice, "start_parameter": "start"} if offers.notice else None,
        }

        async def send() -> None:
            with translated():
                await self._bot.call("answerInlineQuery", fields)

        try:
            await with_retries(send)
        except SendError as error:
            log.info("An inline query went unanswered: %s", error)

    def _results(self, offers: Offers) -> list[dict[str, Any]]:
        """A message that is too long, such as a Test's scorecard, is offered a part at a time."""
        split = ((offer, in_parts(offer.message, self._limits)) for offer in offers.found)
        articles = (
            {
                "type": "article",
                "title": part_of(offer.title, number, len(parts)),
                "description": offer.summary,
                "input_message_content": {
                    "message_text": html(part),
                    "parse_mode": "HTML",
                    "link_preview_options": {"is_disabled": True},
                },
            }
            for offer, parts in split
            for number, part in enumerate(parts, 1)
        )
        return [each | {"id": str(number)} for number, each in enumerate(islice(articles, _MAX_RESULTS))]
