"""What a command means in a thread of a channel.

A thread can be a chat of its own. Until it is, its members are watching with the channel: they must get the
channel's delay, language and game, or a /score there would give away a wicket.
"""

from bots.chat import Command, Request
from storage.bot.place import Place
from storage.bot.preferences import Preferences
from storage.bot.store import Store

_OF_THE_GAME = frozenset({"pick", "guess", "leaderboard", "forgetme"})
# These start or end what is posted where they are typed, or erase what is stored about that place.
_OF_THE_THREAD = frozenset({"follow", "unfollow", "start", "live", "digest", "forget"})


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
    return channel if not own and (not command or command.lookup) else thread


async def inherit_settings(store: Store, request: Request) -> None:
    """A thread that an admin makes a chat of its own starts with its channel's delay, clock and language."""
    parent = request.channel and not store.chats.find(request.place) and store.chats.find(request.channel)
    if not parent:
        return
    theirs = parent.preferences
    own = Preferences(delay=theirs.delay, zone=theirs.zone, language=theirs.language, private=theirs.private)
    if own != Preferences() and await request.is_admin():
        with store.transaction():
            store.chats.set_preferences(store.chats.ensure(request.place).id, own)
