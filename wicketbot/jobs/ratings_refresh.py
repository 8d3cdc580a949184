"""Moving the ratings on after a sync, in a process of its own, once the sync has freed its memory."""

from contextlib import closing
from typing import TYPE_CHECKING

from predictor.load import refresh_ratings
from storage.history import History
from storage.history.coverage import RATED_ON, SYNCED_ON
from wicketbot.jobs.background import run_job

if TYPE_CHECKING:
    from wicketbot.app.settings import Settings


def refresh_when_due(settings: "Settings") -> None:
    with closing(History(settings.home, workers=0)) as history:
        if (synced := history.coverage.noted(SYNCED_ON)) != history.coverage.noted(RATED_ON):
            refresh_ratings(settings.home, history)
            history.coverage.note(RATED_ON, synced)


if __name__ == "__main__":
    run_job(refresh_when_due)
