"""Long lists, a page at a time. A button asks for a page by ending its argument with "#2"."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import ceil
from typing import Generic, TypeVar

from bots.chat import Button
from bots.commands.context import CommandContext
from bots.wording import replies

PAGE = 8

T = TypeVar("T")


@dataclass(frozen=True)
class ListPage(Generic[T]):
    """Some items of a list, with the buttons to the pages before and after."""

    items: Sequence[T]
    buttons: list[Button]
    turned: bool  # it was asked for by number, so it replaces the page whose button was pressed


def without_page(context: CommandContext) -> str:
    return context.argument.partition("#")[0].strip()


def page_of(context: CommandContext, items: Sequence[T], command: str) -> ListPage[T]:
    """`command`, with its argument, is what gives this list again."""
    asked, pages = context.argument.partition("#")[2].strip(), ceil(len(items) / PAGE)
    page = min(max(int(asked), 1), pages) if asked.isdecimal() else 1
    buttons = [
        Button(label, f"{command}#{to}")
        for label, to in ((replies.back(), page - 1), (replies.more(), page + 1))
        if 0 < to <= pages
    ]
    return ListPage(items[(page - 1) * PAGE : page * PAGE], buttons, turned=bool(asked))
