"""The Telegram adapter."""

import logging
from contextlib import suppress
from pathlib import Path

from telegram.error import InvalidToken, TelegramError

from bots.chat import Dispatcher, Message, PlatformLimits, Rate, Rejected
from bots.platforms.telegram.errors import out_of_reach, translated
from bots.platforms.telegram.inbox import Inbox
from bots.platforms.telegram.listener import Listener
from bots.platforms.telegram.sender import TelegramSender
from bots.platforms.telegram.transport import JsonBot, Transport
from core.errors import WicketbotError
from storage.bot.place import Place

log = logging.getLogger(__name__)


class TelegramPlatform:
    """Meets `Platform`, through python-telegram-bot."""

    name = "telegram"

    def __init__(
        self, token: str, url: str, *, paid_daily: int = 0, home: Path | None = None, timeout: float = 20
    ) -> None:
        self.limits = PlatformLimits(
            overall=(Rate(30, 1),),
            chat=(Rate(1, 1),),
            group=(Rate(20, 60),),
            length=4096,
            caption_length=1024,
            in_flight=400 if paid_daily else 64,  # the paid rate holds up to a round trip of 400 ms
            paid=Rate(1000, 1) if paid_daily else None,
        )
        self._transport = Transport(token, url, timeout)
        self._bot = JsonBot(self._transport)
        self._sender = TelegramSender(self._bot, timeout)
        self._home = home
        self._listener: Listener | None = None

    async def check(self) -> str:
        await self._transport.initialize()
        try:
            return f"@{(await self._bot.get_me()).username}"
        except InvalidToken:
            raise WicketbotError(
                "Telegram refuses the token: set WICKETBOT_TELEGRAM_TOKEN to the one that @BotFather gave you"
            ) from None
        except TelegramError as error:
            raise out_of_reach(error) from error

    async def identify(self) -> str:
        await self.check()
        return str(self._bot.id)

    async def probe(self) -> None:
        with translated():
            await self._bot.call("getMe", {})

    async def probe_chat(self, place: Place) -> None:
        await self._sender.show_typing(place)

    async def start(self, dispatcher: Dispatcher) -> str:
        name = await self.check()
        if not self._bot.supports_inline_queries:
            log.info("To let fans share scores in any chat, send /setinline to @BotFather")
        if not self._listener:
            inbox = Inbox(self._home and self._home / "telegram" / str(self._bot.id))
            self._listener = Listener(self._bot, self._sender, dispatcher, inbox, self.limits)
        await self._listener.profile.start()
        return f"Telegram: chat with {name} at {self._bot.link}"

    async def stop(self) -> None:
        listener, self._listener = self._listener, None
        if listener:
            await listener.stop()
        await self._transport.shutdown()

    async def send(self, place: Place, message: Message, nonce: str, *, paid: bool = False) -> str:
        return await self._sender.send(place, message, paid=paid and self.limits.paid is not None)

    async def edit(self, place: Place, message_id: str, message: Message) -> None:
        await self._sender.edit(place, message_id, message)

    async def pin(self, place: Place, message_id: str, *, pinned: bool = True) -> None:
        # Telegram rejects a pin that changes nothing, which is as good as done.
        with suppress(Rejected), translated():
            if pinned:
                await self._bot.pin_chat_message(place.chat, int(message_id), disable_notification=True)
            else:
                await self._bot.unpin_chat_message(place.chat, int(message_id))

    async def open_thread(self, place: Place, title: str) -> Place:
        return place
