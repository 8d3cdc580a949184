"""The side of the Telegram stand-in that speaks to the bot: what fans do, as updates."""

import itertools
import re
import time

from storage.bot.place import Place
from tests.standins.chat import StandIn

BOT = {"id": 4242, "is_bot": True, "first_name": "wicketbot", "username": "wicket_test_bot"}
ADMIN, FAN, ANONYMOUS_ADMIN = 11, 12, 1087968824
GROUPS, CHANNELS = -1001_000_000_000, -1002_000_000_000


def user_json(number):
    return {"id": number, "is_bot": False, "first_name": "Fan"}


def chat_json(chat):
    number = int(chat)
    return {
        "id": number,
        "type": "private" if number > 0 else "supergroup" if number > CHANNELS else "channel",
    }


def message_json(chat, message_id, thread=""):
    topic = {"message_thread_id": int(thread), "is_topic_message": True} if thread else {}
    return {"message_id": int(message_id), "date": int(time.time()), "chat": chat_json(chat), **topic}


class TelegramUpdates(StandIn):
    def __init__(self, **options):
        super().__init__(**options)
        self.inline_answers = {}  # a query's id -> None, until it is answered
        self.update_ids = itertools.count(1)
        self.unanswered = set()  # presses whose spinner still turns
        self.moved = {}
        self.unconfirmed = []
        self._poll = None

    def private(self, number):
        return str(1000 + number)

    def group(self, number):
        return str(GROUPS - number)

    def channel(self, number):
        return str(CHANNELS - number)

    def place(self, chat, thread=""):
        return Place("telegram", chat, thread, group=chat.startswith("-"))

    async def say(self, chat, text, *, admin=True, thread="", anonymous=False, member=None, **more):
        """Telegram keeps it until the bot confirms it. `member` is an id and a name; `more` adds fields."""
        message = message_json(chat, next(self._ids), thread) | {"text": text}
        if command := re.match(r"/[\w@]+", text):
            message["entities"] = [{"type": "bot_command", "offset": 0, "length": command.end()}]
        if message["chat"]["type"] == "channel":
            return self.push(channel_post=message | {"sender_chat": message["chat"]} | more)
        message["from"] = user_json(ANONYMOUS_ADMIN) if anonymous else self._speaker(chat, admin, member)
        return self.push(message=message | ({"sender_chat": message["chat"]} if anonymous else {}) | more)

    async def press(self, message, label, *, admin=True, member=None):
        press = {
            "id": str(next(self._ids)),
            "from": self._speaker(message.chat, admin, member),
            "chat_instance": message.chat,
            "message": message_json(message.chat, message.id, message.thread),
            "data": message.buttons[label],
        }
        self.unanswered.add(press["id"])
        self.push(callback_query=press)

    def type_inline(self, user, text):
        """One keystroke after the bot's name, by the user whose private chat is `user`."""
        query = {"id": str(next(self._ids)), "from": self._speaker(user, False), "query": text, "offset": ""}
        self.inline_answers[query["id"]] = None
        self.push(inline_query=query | {"chat_type": "supergroup"})
        return query["id"]

    async def ask_inline(self, user, text):
        query = self.type_inline(user, text)
        return await self.until(lambda: self.inline_answers[query])

    async def remove(self, chat):
        """Block or kick the bot, and tell it so."""
        self.blocked.add(chat)
        change = {
            "old_chat_member": {"status": "member", "user": BOT},
            "new_chat_member": {"status": "kicked", "user": BOT, "until_date": 0},
        }
        self.push(my_chat_member={"chat": chat_json(chat), "from": user_json(ADMIN), "date": 1} | change)

    async def migrate(self, chat, to, *, announce=True):
        self.moved[chat] = to
        if announce:
            self.push(message=message_json(chat, next(self._ids)) | {"migrate_to_chat_id": int(to)})

    def push(self, **update):
        self.unconfirmed.append({"update_id": next(self.update_ids), **update})
        self._end_poll("updates")

    def _speaker(self, chat, admin, member=None):
        user = user_json(int(chat) if int(chat) > 0 else ADMIN if admin else FAN)
        user |= {"id": member[0], "first_name": member[1]} if member else {}
        return user | ({"language_code": self.language} if self.language else {})

    def _end_poll(self, why):
        if self._poll and not self._poll.done():
            self._poll.set_result(why)
