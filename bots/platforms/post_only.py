"""What X and Facebook have in common: the bot only posts there."""

from abc import ABC, abstractmethod

from bots.chat import Dispatcher, Message, Rejected, SendError, TryAgain
from storage.bot.place import Place

BREAK = "\u200b"  # a space with no width, which keeps a name from being read as a mention or a link


class PostOnlyPlatform(ABC):
    """The base of an adapter that takes no commands, and cannot edit or pin."""

    title: str

    @abstractmethod
    async def check(self) -> str: ...

    @abstractmethod
    async def _whoami(self) -> object:
        """Ask whose the credentials are. Raises as `send` does."""

    async def start(self, dispatcher: Dispatcher) -> str:
        return f"{self.title}: posting as {await self.check()}"

    async def identify(self) -> str:
        return ""

    async def probe(self) -> None:
        try:
            await self._whoami()
        except TryAgain:
            raise
        except SendError:  # a refusal is an answer, and reading may be refused where posting is not
            pass

    async def probe_chat(self, place: Place) -> None:  # noqa: B027 - empty on purpose
        """Nothing but a post takes a post's path."""

    async def edit(self, place: Place, message_id: str, message: Message) -> None:
        raise Rejected(f"posts on {self.title} are not edited")

    async def pin(self, place: Place, message_id: str, *, pinned: bool = True) -> None:
        raise Rejected(f"posts on {self.title} are not pinned")

    async def open_thread(self, place: Place, title: str) -> Place:
        return place
