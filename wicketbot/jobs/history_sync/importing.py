"""Importing Cricsheet's files, from disk or from a download, with all that follows from them."""

from collections.abc import Callable
from pathlib import Path

from core.errors import MatchFileError
from core.importers.cricsheet.files import count_matches, find_matches
from core.memory import give_back_memory
from predictor.load import refresh_ratings
from storage.history import History
from storage.history.batch import Imported
from wicketbot.jobs.history_sync.display import Display


def import_matches(
    history: History,
    home: Path,
    paths: list[Path],
    display: Display,
    on_broken: Callable[[MatchFileError], None],
) -> Imported:
    def update_ratings(tally: Imported) -> None:
        if tally.added or tally.corrected or history.loading():  # the last may have been stopped just here
            give_back_memory()
            refresh_ratings(home, history)
            give_back_memory()

    total = count_matches(paths)
    files = display.track(find_matches(paths), "Importing", total)
    return history.import_files(files, on_broken, total, then=update_ratings)
