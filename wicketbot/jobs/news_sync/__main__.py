"""The process that the running bot starts for a crawl."""

from contextlib import suppress
from typing import TYPE_CHECKING

from core.errors import WicketbotError
from wicketbot.jobs.background import run_job
from wicketbot.jobs.news_sync.background import INTERVAL
from wicketbot.jobs.news_sync.pipeline import NewsBusy, NewsPipeline

if TYPE_CHECKING:
    from wicketbot.app.settings import Settings


def crawl(settings: "Settings") -> None:
    with suppress(NewsBusy), NewsPipeline.open(settings) as pipeline:
        # A bot that restarts again and again must not ask the sites each time.
        pipeline.crawl(unless_within=INTERVAL.total_seconds() / 2)
        # Some source is nearly always down, so the operator hears only when all are.
        if (listed := pipeline.listed()) and all(each.problem for each in listed):
            raise WicketbotError(f"no source could be read; {listed[0].source.url} {listed[0].problem}")
        if pipeline.encoder_problem:
            raise WicketbotError(pipeline.encoder_problem)


if __name__ == "__main__":
    run_job(crawl)
