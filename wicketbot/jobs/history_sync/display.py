"""Progress bars and warnings, on standard error."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from rich.console import Console
from rich.progress import Progress

Item = TypeVar("Item")


class Display:
    """Shows a sync's progress, if there is a terminal to show it on, and its warnings."""

    def __init__(self) -> None:
        self._console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)

    def track(
        self,
        items: Iterable[Item],
        label: str,
        total: int | None = None,
        size: Callable[[Item], int] | None = None,
    ) -> Iterator[Item]:
        with Progress(
            console=self._console, transient=True, disable=not self._console.is_terminal
        ) as progress:
            task = progress.add_task(label, total=total)
            for item in items:
                yield item
                progress.advance(task, size(item) if size else 1)

    def warn(self, problem: object) -> None:
        self._console.print(f"wicketbot: {problem}")
