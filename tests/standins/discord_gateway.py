"""The side of the Discord stand-in that speaks to the bot: the gateway, and what fans do through it."""

import asyncio
import itertools
import json
import time
from dataclasses import dataclass, field

from aiohttp import WSMsgType, web

from storage.bot.place import Place
from tests.standins.chat import Received, StandIn

APPLICATION = "424242424242424242"
BOT = {"id": APPLICATION, "username": "wicketbot", "discriminator": "0", "avatar": None, "bot": True}
DM, CHANNEL, THREAD, GROUP_DM, SERVER = "12349"  # the first digit of an id
TYPES = {DM: 1, CHANNEL: 0, THREAD: 11, GROUP_DM: 3}

MANAGE_SERVER, VIEW = 1 << 5, 1 << 10
SEND = 1 << 11 | 1 << 38  # in channels and in threads
MEMBER = VIEW | SEND | 1 << 14 | 1 << 15 | 1 << 35 | 1 << 51
EPHEMERAL = 1 << 6
SERVER_MESSAGES, DM_MESSAGES = 1 << 9, 1 << 12
PRIVILEGED_INTENTS = 1 << 1 | 1 << 8 | 1 << 15


@dataclass
class Interaction:
    chat: str
    original: Received | None = None  # the pressed message, until there is a reply of its own
    answered: bool = False
    deferred: bool = False
    thinking: bool = False
    private: bool = False
    choices: list | None = None
    user: str | None = None
    took: float | None = None  # until its first answer
    at: float = field(default_factory=time.monotonic)


def _id(kind, server, number):
    return f"{kind}{server:08}{number:09}"


def server_of(chat):
    return "" if chat[0] in (DM, GROUP_DM) else _id(SERVER, int(chat[1:9]), 0)


class DiscordGateway(StandIn):
    name = "discord"
    token = "stand-in.discord.secret"

    def __init__(self, **options):
        super().__init__(**options)
        self.commands = {}  # name -> the slash command as registered
        self.interactions = {}  # token -> Interaction
        self.threads = {}  # id -> (parent, title)
        self.servers = set()  # of the channels that were made
        self.kicked = set()  # those that have removed the bot, whether or not it was told
        self.without_bot = set()  # chats that reach it only through a user's own install
        self.identifies = 0
        self.logins_left = 1000
        self.shards = 1  # how many it asks for, and insists on
        self.intents = 0
        self._sockets = {}  # by shard
        self._sequence = itertools.count(1)

    def private(self, number):
        return _id(DM, 0, number)

    def group(self, number, server=1):
        self.servers.add(_id(SERVER, server, 0))
        return _id(CHANNEL, server, number)

    def elsewhere(self, number, *, server=True):
        """A channel of a server that has not invited the bot, or a group DM."""
        self.without_bot.add(chat := _id(CHANNEL if server else GROUP_DM, 999, number))
        return chat

    def thread(self, parent, title="Thread"):
        thread = _id(THREAD, int(parent[1:9]), next(self._ids))
        self.threads[thread] = (parent, title)
        return thread

    def place(self, chat):
        return Place("discord", chat, server=server_of(chat), group=chat[0] != DM)

    @property
    def connected(self):
        return all(each in self._sockets and not self._sockets[each].closed for each in range(self.shards))

    def shard_of(self, server):
        return (int(server or 0) >> 22) % self.shards

    async def say(self, chat, text, *, admin=True, channel=None, admin_there=None, user=None, member=None):
        """Use a slash command, once the bot is connected. `channel` fills the option of that name."""
        await self.until(lambda: self.connected)
        data = self._command(text)
        if channel:
            await self._describe_server(channel)
            data["options"].append({"type": 7, "name": "channel", "value": channel})
            rights = _rights(admin if admin_there is None else admin_there)
            data["resolved"] = {"channels": {channel: self._channel(channel) | {"permissions": rights}}}
        return await self._interact(2, Interaction(chat, user=user), data, admin, member)

    async def write(self, chat, text, *, author=None):
        """Send an ordinary message. The bot is given its text only in a DM or with a mention."""
        await self.until(lambda: self.connected)
        in_dm = chat[0] == DM
        if chat[0] == THREAD:
            await self._describe_server(chat)
        message = {
            "id": str(next(self._ids)),
            "type": 0,
            "channel_id": chat,
            "author": author or {"id": "12", "username": "fan", "discriminator": "0", "avatar": None},
            "content": text if in_dm or f"<@{APPLICATION}>" in text else "",
        }
        if self.intents & (DM_MESSAGES if in_dm else SERVER_MESSAGES):
            await self._dispatch("MESSAGE_CREATE", message | ({} if in_dm else {"guild_id": server_of(chat)}))

    async def press(self, message, label, *, admin=True, member=None):
        data = {"component_type": 2, "custom_id": message.buttons[label]}
        pressed = Interaction(message.chat, message)
        return await self._interact(3, pressed, data, admin, member, message=self._describe(message))

    async def suggest(self, chat, text):
        """The labels and arguments offered for a half-typed command."""
        await self.until(lambda: self.connected)
        interaction = await self._interact(4, Interaction(chat), self._command(text, focused=True), False)
        await self.until(lambda: interaction.answered)
        return interaction.choices

    async def remove(self, chat):
        """Delete a channel or thread, and tell the bot so."""
        self.blocked.add(chat)
        await self._describe_server(chat)
        await self._dispatch("THREAD_DELETE" if chat[0] == THREAD else "CHANNEL_DELETE", self._channel(chat))

    async def remove_server(self, chat, *, unavailable=False):
        """Kick the bot from this chat's server or, if `unavailable`, have that server go down."""
        if not unavailable:
            self.kicked.add(server_of(chat))
        await self._describe_server(chat)
        await self._dispatch(
            "GUILD_DELETE", {"id": server_of(chat)} | ({"unavailable": True} if unavailable else {})
        )

    async def disconnect(self, code=4000, shard=0):
        await self.until(lambda: shard in self._sockets)
        await self._sockets.pop(shard).close(code=code)

    def _command(self, text, focused=False):
        name, _, argument = text.removeprefix("/").partition(" ")
        command = self.commands[name]
        options = []
        if argument or focused:
            (option,) = (each for each in command["options"] if each["type"] == 3)
            options = [{"type": 3, "name": option["name"], "value": argument, "focused": focused}]
        return {"id": command["id"], "type": 1, "name": name, "options": options}

    async def _interact(self, kind, interaction, data, admin, named=None, **more):
        """`named` is the id and name of a member who is no admin."""
        await self.until(lambda: self.connected)
        chat, number = interaction.chat, str(next(self._ids))
        interaction.at = time.monotonic()
        self.interactions[f"reply{number}"] = interaction
        user = {
            "id": interaction.user or ("11" if admin else "12"),
            "username": "fan",
            "discriminator": "0",
            "avatar": None,
        }
        user |= {"id": str(named[0]), "global_name": named[1]} if named else {}
        member = {"user": user, "roles": [], "flags": 0, "permissions": _rights(admin and not named)}
        event = {
            "id": number,
            "type": kind,
            "token": f"reply{number}",
            "version": 1,
            "application_id": APPLICATION,
            "attachment_size_limit": 10 << 20,
            "app_permissions": str(MEMBER & ~SEND if chat in self.closed else MEMBER),
            "channel": self._channel(chat),
            "channel_id": chat,
            "data": data,
        }
        server = server_of(chat)
        who = {"guild_id": server, "member": member} if server else {"user": user}
        event |= {
            "locale": self.language or "en-GB",
            "context": {DM: 1, GROUP_DM: 2}.get(chat[0], 0),
            "authorizing_integration_owners": {"1": user["id"]}
            | ({} if chat in self.without_bot else {"0": server or "0"}),
        }
        await self._dispatch("INTERACTION_CREATE", event | who | more)
        return interaction

    def _channel(self, chat):
        channel = {"id": chat, "type": TYPES[chat[0]]}
        if chat[0] == DM:
            return channel
        if chat[0] == GROUP_DM:
            return channel | {"name": None, "icon": None, "owner_id": "11", "recipients": []}
        denied = (
            [{"id": APPLICATION, "type": 1, "allow": "0", "deny": str(SEND)}] if chat in self.closed else []
        )
        channel |= {
            "guild_id": server_of(chat),
            "name": "cricket",
            "position": 0,
            "permission_overwrites": denied,
        }
        if chat[0] == THREAD:
            parent, title = self.threads[chat]
            state = {
                "archived": False,
                "auto_archive_duration": 1440,
                "archive_timestamp": "2027-01-01T00:00:00Z",
            }
            channel |= {"parent_id": parent, "name": title, "owner_id": APPLICATION, "thread_metadata": state}
            channel |= {"message_count": 0, "member_count": 1}
        return channel

    def _describe(self, message):
        content = message.raw.get("content", "")
        described = {
            "id": message.id,
            "channel_id": message.chat,
            "type": 0,
            "content": content,
            "author": BOT,
            "flags": EPHEMERAL if message.private else 0,
        }
        if "file" in message.raw:
            link = f"https://cdn.invalid/attachments/{message.chat}/{message.id}/chart.png"
            described["embeds"] = [{"type": "rich", "image": {"url": f"{link}?ex=1&is=2&hm=3"}}]
        return described

    async def _describe_server(self, chat):
        server = server_of(chat)
        parent = self.threads[chat][0] if chat[0] == THREAD else chat
        described = {
            "id": server,
            "name": "Club",
            "owner_id": "11",
            "roles": [{"id": server, "name": "@everyone", "permissions": str(MEMBER)}],
            "members": [{"user": BOT, "roles": [], "flags": 0}],
            "channels": [self._channel(parent)],
            "threads": [self._channel(chat)] if chat[0] == THREAD else [],
        }
        await self._dispatch("GUILD_CREATE", described)

    async def _dispatch(self, name, data, socket=None):
        if socket is None:
            await self.until(lambda: self.connected)
            socket = self._sockets[
                self.shard_of(data["id"] if name.startswith("GUILD") else data.get("guild_id"))
            ]
        await socket.send_json({"op": 0, "t": name, "s": next(self._sequence), "d": data})

    @property
    def _gateway_url(self):
        return self.url.replace("http", "ws", 1) + "/socket"

    async def _converse(self, request):
        socket = web.WebSocketResponse(timeout=0.1)
        await socket.prepare(request)
        try:
            await socket.send_json({"op": 10, "d": {"heartbeat_interval": 41250}})
            async for frame in socket:
                if frame.type is WSMsgType.TEXT:
                    await self._hear(socket, json.loads(frame.data))
        finally:
            self._sockets = {shard: each for shard, each in self._sockets.items() if each is not socket}
        return socket

    async def _hear(self, socket, said):
        if said["op"] == 1:
            await asyncio.sleep(0.05)  # discord.py takes an answer that beats its own clock for a long lag
            await socket.send_json({"op": 11})
        elif said["op"] in (2, 6) and said["d"]["token"] != self.token:
            await socket.close(code=4004)
        elif said["op"] == 2 and said["d"].get("shard", (0, 1))[1] != self.shards:
            await socket.close(code=4011)
        elif said["op"] == 2:
            shard, self.intents = said["d"].get("shard", (0, 1))[0], said["d"]["intents"]
            servers = [each for each in self.servers - self.kicked if self.shard_of(each) == shard]
            self.identifies += 1
            self.logins_left -= 1
            if said["d"]["intents"] & PRIVILEGED_INTENTS:
                self.violations.append("IDENTIFY asks for a privileged intent")
            ready = {
                "session_id": str(shard),
                "resume_gateway_url": self._gateway_url,
                "user": BOT,
                "guilds": [{"id": each, "unavailable": True} for each in servers],
                "shard": [shard, self.shards],
            }
            await self._dispatch("READY", ready, socket)
            self._sockets[shard] = socket
        elif said["op"] == 6:
            await self._dispatch("RESUMED", {}, socket)
            self._sockets[int(said["d"]["session_id"])] = socket


def _rights(admin):
    return str(MEMBER | MANAGE_SERVER if admin else MEMBER)
