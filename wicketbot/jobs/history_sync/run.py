"""One sync, from start to end. One source's failure does not stop the next."""

import asyncio
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import date
from typing import TYPE_CHECKING

from filelock import FileLock, Timeout

from core.batches import WORKERS
from core.errors import WicketbotError
from core.feeds.espn import EspnFeed
from core.memory import give_back_memory
from storage.history import History
from storage.history.batch import Imported
from storage.history.coverage import REGISTER_ON, SYNCED_ON
from wicketbot.jobs.history_sync.cricsheet import sync_matches, sync_register
from wicketbot.jobs.history_sync.display import Display
from wicketbot.jobs.history_sync.gap import Filled, GapFiller

if TYPE_CHECKING:
    from wicketbot.app.settings import Settings

PAUSES_A_POLL = 10  # so ESPN is asked once a second, by default


class Sync:
    """One download of new matches and players, from Cricsheet and then ESPN, and what it added."""

    def __init__(self, settings: "Settings", display: Display) -> None:
        self._settings, self._display = settings, display
        self.imported: Imported | None = None
        self.filled: Filled | None = None
        self.problems: list[WicketbotError] = []
        self.unreadable: list[str] = []  # why each of Cricsheet's matches that was skipped could not be read

    @property
    def failed(self) -> bool:
        return bool(self.problems)

    def run(self, today: date, *, when_due: bool = False) -> None:
        """With `when_due`, Cricsheet is asked only once a day, and a sync under way is left to it.

        That is how the bot runs it, so it then does without workers, to leave the memory to the bot.
        """
        home, url = self._settings.home, self._settings.cricsheet_url
        with closing(History(home, workers=0 if when_due else WORKERS)) as history:
            history.expects_sync = when_due
            try:
                with FileLock(home / "history.lock", blocking=False):
                    if not when_due or history.coverage.noted(SYNCED_ON) != today:
                        with self._attempt():
                            self.imported = sync_matches(history, url, home, today, self._display, self._skip)
                        if when_due and history.loading():
                            return  # the bot soon tries again, and the other sources are of no use till then
                    if not when_due or history.coverage.noted(REGISTER_ON) != today:
                        self._update_register(history, today)
                    with self._attempt():
                        self.filled = asyncio.run(self._from_espn(history, today))
                    history.catch_up()
            except Timeout:
                if not when_due:
                    raise WicketbotError("another history sync is under way") from None

    def _skip(self, error: object) -> None:
        self.unreadable.append(str(error))
        self._display.warn(error)

    def _update_register(self, history: History, today: date) -> None:
        give_back_memory()
        with self._attempt():
            sync_register(history, self._settings.cricsheet_url, self._settings.home, self._display)
            history.coverage.note(REGISTER_ON, today)
        give_back_memory()

    async def _from_espn(self, history: History, today: date) -> Filled:
        settings = self._settings
        pause = settings.poll_seconds / PAUSES_A_POLL
        feed = EspnFeed(settings.espn_url, settings.contact_url)
        try:
            return await GapFiller(history, feed, pause, self._display).fill(today)
        finally:
            await feed.close()

    @contextmanager
    def _attempt(self) -> Iterator[None]:
        try:
            yield
        except WicketbotError as error:
            self.problems.append(error)
            self._display.warn(error)
