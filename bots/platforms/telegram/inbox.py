"""Updates that are taken and not yet answered. Telegram forgets each as soon as the bot polls again."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec

RawUpdate = dict[str, Any]


class Inbox:
    """A file for each update. With no folder, or a disk that fails, commands are still answered."""

    def __init__(self, folder: Path | None) -> None:
        self._folder = folder

    def left_over(self) -> list[RawUpdate]:
        """What an earlier process did not finish, in order."""
        updates = []
        for path in self._folder.glob("*.json") if self._folder else ():
            with suppress(OSError):
                body = path.read_bytes()
                path.unlink()
                with suppress(msgspec.DecodeError):  # cut short, so Telegram still has it
                    updates.append(msgspec.json.decode(body, type=RawUpdate))
        return sorted(updates, key=lambda each: each["update_id"])

    def keep(self, update: RawUpdate) -> None:
        if self._folder:
            with suppress(OSError):
                self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                (self._folder / f"{update['update_id']:d}.json").write_bytes(msgspec.json.encode(update))

    def drop(self, update_id: int) -> None:
        if self._folder:
            with suppress(OSError):
                (self._folder / f"{update_id}.json").unlink()
