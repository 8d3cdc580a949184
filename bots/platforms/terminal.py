"""A chat in the terminal, for the demo and for a bot with no token."""

import asyncio
import io
import os
import signal
import sys
import threading
from contextlib import suppress
from pathlib import Path

from rich.console import Console
from rich.text import Text

from bots.chat import Button, Dispatcher, Message, PlatformLimits, Request, plain
from bots.wording.figures import without_controls
from bots.wording.platforms import (
    chart_not_saved,
    chart_saved,
    edited_mark,
    terminal_greeting,
    terminal_user,
)
from storage.bot.place import TERMINAL, Place


async def _always() -> bool:
    return True


async def _nothing_missing() -> str:
    return ""


class _Screen(Console):
    def on_broken_pipe(self) -> None:
        """The reader has gone, as `head` does. Stop as if asked to, and print nothing more."""
        self.quiet = True
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        signal.raise_signal(signal.SIGINT)


class TerminalPlatform:
    """Meets `Platform`, with one chat: the keyboard and the screen."""

    name = TERMINAL.platform
    limits = PlatformLimits(overall=(), chat=(), length=20_000)

    def __init__(self, charts: Path | None = None) -> None:
        """`charts` is a folder, in which each chart replaces the last."""
        self._chart = charts and charts / "chart.png"
        self._console = _Screen(soft_wrap=True, highlight=False)
        self._typed = asyncio.Queue[str]()
        self._buttons: list[Button] = []
        self._listening: asyncio.Task[None] | None = None
        self._sent = 0

    async def start(self, dispatcher: Dispatcher) -> str:
        self._listening = asyncio.create_task(self._listen(dispatcher))
        return terminal_greeting()

    async def check(self) -> str:
        return "a chat in this terminal"

    async def identify(self) -> str:
        return ""

    async def probe(self) -> None:
        """A terminal always answers."""

    async def probe_chat(self, place: Place) -> None:
        """And it refuses nothing."""

    async def stop(self) -> None:
        if self._listening:
            self._listening.cancel()

    async def type(self, line: str) -> None:
        """Enter a command as if the user had, and wait for its answer."""
        self._console.print(Text(f"> {line}", "dim"))
        self._typed.put_nowait(line)
        await self.answered()

    async def answered(self) -> None:
        await self._typed.join()

    def read_keyboard(self) -> None:
        threading.Thread(target=self._read, args=(asyncio.get_running_loop(),), daemon=True).start()

    def _read(self, loop: asyncio.AbstractEventLoop) -> None:
        # Unbuffered, because a thread that waits on sys.stdin holds a lock that Python needs to exit.
        with suppress(OSError, RuntimeError), io.FileIO(0, closefd=False) as keyboard:
            for line in keyboard:
                loop.call_soon_threadsafe(self._typed.put_nowait, line.decode(errors="replace"))

    async def _listen(self, dispatcher: Dispatcher) -> None:
        while True:
            line = (await self._typed.get()).strip()
            numbered = {str(number): button.command for number, button in enumerate(self._buttons, 1)}
            if line:
                command, argument = "", line
                if line in numbered or line.startswith("/"):
                    command, _, argument = numbered.get(line, line).removeprefix("/").partition(" ")
                await dispatcher.handle(
                    Request(
                        place=TERMINAL,
                        command=command.lower(),
                        argument=argument,
                        reply=self._show,
                        is_admin=_always,
                        missing_permission=_nothing_missing,
                        user=TERMINAL.chat,
                        user_name=terminal_user(),
                    )
                )
            self._typed.task_done()

    async def _show(self, message: Message, note: str = "") -> None:
        text = Text.assemble((note, "dim"), (without_controls(message.headline), "bold"))
        for line in message.body:
            text.append("\n" + without_controls(plain(line)))
        if message.buttons:
            self._buttons = [button for row in message.buttons for button in row]
            labels = (f"[{number} {button.label}]" for number, button in enumerate(self._buttons, 1))
            text.append("\n" + without_controls(" ".join(labels)), "cyan")
        if message.picture and self._chart:
            try:
                self._chart.parent.mkdir(parents=True, exist_ok=True)
                self._chart.write_bytes(message.picture.png)
                text.append("\n" + chart_saved(self._chart), "dim")
            except OSError as error:
                text.append("\n" + chart_not_saved(self._chart, str(error.strerror)), "dim")
        self._console.print(text, end="\n\n")

    async def send(self, place: Place, message: Message, nonce: str, *, paid: bool = False) -> str:
        await self._show(message)
        self._sent += 1
        return str(self._sent)

    async def edit(self, place: Place, message_id: str, message: Message) -> None:
        await self._show(message, edited_mark() + " ")

    async def pin(self, place: Place, message_id: str, *, pinned: bool = True) -> None:
        """A terminal has nowhere to pin."""

    async def open_thread(self, place: Place, title: str) -> Place:
        return place
