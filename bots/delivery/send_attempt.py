"""One attempt to send or edit a message, and what its outcome changes in the store."""

from dataclasses import dataclass

from bots.chat import ChatMoved, MessageGone, Rejected, UnknownRefusal
from bots.delivery.chat_queue import QueuePosition
from bots.delivery.pacer import Slot
from bots.delivery.planner import Envelope, Planner
from bots.delivery.resends import PresumedPosted
from storage.bot.chats import Chat
from storage.bot.outgoing import OutgoingMessage
from storage.bot.store import Store


@dataclass(slots=True, kw_only=True)
class SendAttempt:
    """A message on its way to a chat and, once it is answered, the outcome."""

    chat: Chat
    outgoing: OutgoingMessage
    envelope: Envelope
    rank: float
    then: QueuePosition | None  # the chat's next turn, if it is owed more
    slot: Slot
    paid: bool
    is_new: bool  # it is the first try
    skips: bool  # it goes ahead of messages that were refused
    may_skip: bool  # a later message may go ahead if this one is refused again, so the chat is probed first
    outcome: tuple[str, str] | Exception = ("", "")  # the message's id and its thread, if it went
    can_halve: bool = False  # it is merged, and is the chat's latest
    is_to_halve: bool = False  # it was refused, perhaps for only one of its alerts

    def record(self, store: Store, planner: Planner, now: float) -> list[int]:
        """Returns the chats that this gave a new address."""
        place, outgoing = self.chat.place, self.outgoing
        match self.outcome:
            case (str(posted), str(thread)):
                store.outgoing.settle(outgoing.id, place.chat, posted, thread)
                store.owners.accepted(self.chat.id, place.platform)
            case Rejected() | UnknownRefusal() if self.is_to_halve:
                planner.halve(self.chat, outgoing)
            case Rejected() | MessageGone() if outgoing.posted:
                store.outgoing.settle(outgoing.id, place.chat, outgoing.posted, outgoing.posted_in)
            case Rejected() | MessageGone():
                store.outgoing.discard(outgoing.id)
            case ChatMoved(chat=new_chat):
                return store.chats.move(place, new_chat)
            case PresumedPosted():
                store.outgoing.settle(outgoing.id, place.chat, "", "")
            case UnknownRefusal() if self.paid:
                store.outgoing.spend(place.platform, now, -1)
        return []
