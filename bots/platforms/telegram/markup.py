"""A message as Telegram's HTML and inline keyboard."""

import re
from html import escape

import msgspec

from bots.chat import Line, Message, Table, Timed, plain

# Telegram turns any @name into a mention, unless it is set as code.
_MENTION = re.compile(r"(?<![\w/])(@\w+)")


def html(message: Message) -> str:
    headline = _MENTION.sub(r"</b><code>\1</code><b>", escape(message.headline, quote=False))
    return "\n".join((f"<b>{headline}</b>".replace("<b></b>", ""), *map(_line, message.body)))


def _line(line: Line) -> str:
    if isinstance(line, Timed):
        # Each reader sees the weekday, date and time in their own zone. An old app shows the words.
        opening = f'<tg-time unix="{int(line.at.timestamp())}" format="wDt">'
        return f"{_line(line.prefix)}{opening}{escape(line.words, quote=False)}</tg-time>{_line(line.suffix)}"
    text = escape(plain(line), quote=False)
    return f"<pre>{text}</pre>" if isinstance(line, Table) else _MENTION.sub(r"<code>\1</code>", text)


def keyboard(message: Message) -> str | None:
    rows = [[{"text": each.label, "callback_data": each.command} for each in row] for row in message.buttons]
    return msgspec.json.encode({"inline_keyboard": rows}).decode() if rows else None
