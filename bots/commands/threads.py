"""What a command means in a thread of a channel.

A thread can be a chat of its own. Until it is, its members are watching with the channel: they must get the
channel's delay, language and game, or a /score there would give away a wicket.
"""

from msgspec.structs import replace

from bots.chat import Command, Request
from storage.bot.chats import Chat
from storage.bot.place import Place
from storage.bot.preferences import Preferences
from storage.bot.store import Store

_OF_THE_GAME = frozenset({"pick", "guess", "leaderboard", "forgetme"})
# These start or end what is posted where they are typed, or erase what is stored about that place.
_OF_THE_THREAD = frozenset({"follow", "unfollow", "start", "live", "digest", "forget"})
_POSTING = frozenset({"live", "digest"})  # these go on posting in a thread that follows nothing


def applies_to(store: Store, thread: Place, channel: Place, command: Command | None) -> Place:
    """The thread, or its channel. No `command` means plain words, which are a lookup."""
    if not (parent := store.chats.find(channel)):
        return thread
    own, name = store.chats.find(thread), command.name if command else ""
    if name in _OF_THE_GAME:
        return thread if own and store.game_rounds.chat_at(thread) else channel
    if name in _OF_THE_THREAD or (own and store.chats.follows(own.id)):
        return thread
    # A match's thread gets the channel's alerts, so a /mute or a /delay there can only be the channel's.
    if store.outgoing.has_thread(parent.id, thread.chat):
        return channel
    watches_with_it = not own or _shared(own.preferences) == _shared(parent.preferences)
    return channel if watches_with_it and (not command or command.lookup) else thread


async def inherit_settings(store: Store, request: Request) -> None:
    """A thread that an admin makes a chat of its own starts with its channel's delay, clock and language."""
    thread, channel = request.place, request.channel
    if not channel or channel.chat == thread.chat:
        return
    own, parent = store.chats.find(thread), store.chats.find(channel)
    start = replace(Preferences(), **_shared(parent.preferences)) if parent else Preferences()
    is_due = not own.preferences.channel if own else start != Preferences() or request.command in _POSTING
    if is_due and await request.is_admin():
        with store.transaction():
            own = store.chats.find(thread)  # as it is after that wait
            linked = replace(own.preferences if own else start, channel=channel.chat)
            store.chats.set_preferences(store.chats.ensure(thread).id, linked)


def pass_on_settings(store: Store, channel: Chat, new: Preferences) -> None:
    """Until a thread follows something, each setting that it shares with its channel changes with it."""
    was, now = _shared(channel.preferences), _shared(new)
    for thread in store.chats.on_server(channel.place.platform, channel.place.server) if was != now else ():
        own = thread.preferences
        if own.channel == channel.place.chat and not store.chats.follows(thread.id):
            changes = {name: now[name] for name, value in _shared(own).items() if value == was[name]}
            store.chats.set_preferences(thread.id, replace(own, **changes))


def _shared(preferences: Preferences) -> dict[str, object]:
    return {name: getattr(preferences, name) for name in ("delay", "zone", "language", "private")}
