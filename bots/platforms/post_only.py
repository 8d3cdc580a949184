"""What X and Facebook have in common: the bot only posts there."""

from abc import ABC, abstractmethod

from bots.chat import Dispatcher, Message, Rejected
from storage.bot.place import Place

BREAK = "\u200b"  # a space with no width, which keeps a name from being read as a mention or a link


class PostOnlyPlatform(ABC):
    """The base of an adapter that takes no commands, and cannot edit or pin."""

    title: str

    @abstractmethod
    async def check(self) -> str: ...

    async def start(self, dispatcher: Dispatcher) -> str:
        return f"{self.title}: posting as {await self.check()}"

    async def identify(self) -> str:
        return ""

    async def probe(self) -> None:  # noqa: B027 - empty on purpose
        """None is needed: these platforms refuse a repeat of a post, and count every request."""

    async def edit(self, place: Place, message_id: str, message: Message) -> None:
        raise Rejected(f"posts on {self.title} are not edited")

    async def pin(self, place: Place, message_id: str, *, pinned: bool = True) -> None:
        raise Rejected(f"posts on {self.title} are not pinned")

    async def open_thread(self, place: Place, title: str) -> Place:
        return place
