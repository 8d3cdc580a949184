"""Messages that are no command: those in a private chat, and those that mention the bot."""

from dataclasses import replace

from bots.chat import Message
from bots.commands import lookups
from bots.commands.context import CommandContext


async def answer(context: CommandContext) -> Message | None:
    """The answer to `context.argument`, or None if it is not understood. It never changes anything."""
    if context.argument.casefold().strip("?! ") == "score":
        return await lookups.score(
            replace(context, request=replace(context.request, command="score", argument=""))
        )
    return None
