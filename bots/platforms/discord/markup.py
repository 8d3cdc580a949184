"""A message as Discord's content, embed and buttons."""

import re
from io import BytesIO
from types import SimpleNamespace
from typing import Any

import discord

from bots.chat import ChatLink, Line, Message, Table, Timed

PADDING = "\u200b"  # a space with no width
CONTENT_LENGTH = 1950  # Discord's 2,000, less a role's mention
DESCRIPTION_LENGTH = 4096

_PITCH_GREEN = 0x2E7D32
_FILENAME = "chart.png"
_MARKUP = re.compile(
    r"(?P<link>^https?://[^\s<>]+$|https?://[^\s<>]*[\w/])"
    r"|^(?P<lead> *\d+(?=\. )| *(?=[-+#>]))(?P<mark>.)|[\\*_~|`<\[]",
    re.MULTILINE,
)


def escape(text: str) -> str:
    def as_typed(found: re.Match[str]) -> str:
        if found["link"]:
            return f"<{found['link']}>"  # clickable, with no preview
        return f"{found['lead'] or ''}\\{found['mark'] or found[0]}"

    return _MARKUP.sub(as_typed, text)


def to_send(message: Message) -> dict[str, Any]:
    """Keyword arguments for any of discord.py's ways to send."""
    parts = to_edit(message)
    parts["files"] = parts.pop("attachments")
    return {name: part for name, part in parts.items() if part} | {"silent": not message.sound}


def to_edit(message: Message) -> dict[str, Any]:
    """Keyword arguments for any of discord.py's ways to edit. Parts that the message lacks are cleared."""
    content, body = escape(message.headline), message.body
    if len(content) > CONTENT_LENGTH:
        cut = CONTENT_LENGTH // 2
        content, body = escape(message.headline[:cut]), (message.headline[cut:], *body)
    mentions = discord.AllowedMentions.none()
    if message.role.isdecimal():
        content += f" <@&{message.role}>"
        # Discord's specification wants the id as text, and a discord.Object would make it a number.
        mentions.roles = [SimpleNamespace(id=message.role)]
    description = "\n".join(map(_line, body))[:DESCRIPTION_LENGTH].strip()
    embed = discord.Embed(description=description or None, colour=_PITCH_GREEN)
    files = []
    # Each message has its own copy: a link to another's attachment would name that chat, and die with it.
    if picture := message.picture:
        files.append(discord.File(BytesIO(picture.png), _FILENAME, description=picture.description[:1024]))
        embed.set_image(url=f"attachment://{_FILENAME}")
    return {
        "content": content,
        "embeds": [embed] if description or message.picture else [],
        "attachments": files,
        "view": _buttons(message),
        "allowed_mentions": mentions,
    }


def _line(line: Line) -> str:
    if isinstance(line, Timed):
        at = int(line.at.timestamp())
        return f"{escape(line.prefix)}<t:{at}:f> (<t:{at}:R>){escape(line.suffix)}"
    if isinstance(line, ChatLink):
        return f"<#{line.chat}>"
    if isinstance(line, Table):
        return "```\n" + re.sub("`(?=`)", "`" + PADDING, line.text) + "\n```"
    return escape(line)


def _buttons(message: Message) -> discord.ui.View | None:
    if not message.buttons:
        return None
    view = discord.ui.View(timeout=None)
    taken: set[str] = set()
    for row, buttons in enumerate(message.buttons):
        for button in buttons:
            custom_id = button.command
            while custom_id in taken:  # Discord refuses two buttons with one id
                custom_id += PADDING
            taken.add(custom_id)
            view.add_item(discord.ui.Button(label=button.label[:80], custom_id=custom_id, row=row))
    view.stop()  # so that discord.py does not keep it: a press is understood from its id alone
    return view
