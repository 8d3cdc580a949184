"""`wicketbot news`: the crawl behind /trending, and what it has found."""

import json
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from core.errors import WicketbotError

if TYPE_CHECKING:
    from wicketbot.jobs.news_sync.pipeline import NewsPipeline

app = typer.Typer(
    help="Crawl cricket's news sites, and see what is spreading.", no_args_is_help=True, rich_markup_mode=None
)


@app.command()
def crawl() -> None:
    """Read every source once. The running bot does this by itself."""
    with _pipeline() as pipeline:
        if not pipeline.listed():
            raise WicketbotError("there are no sources; add some with `wicketbot news add`")
        tally = pipeline.crawl()
    for visit in tally.failed:
        _warn(f"{visit.source.url} {visit.problem}")
    counts = {
        "read": tally.read,
        "unchanged": tally.unchanged,
        "failed": len(tally.failed),
        "left alone, as their servers asked": tally.postponed,
    }
    typer.echo(f"Sources: {_counts(counts)}. New headlines: {tally.headlines:,}.")
    raise typer.Exit(1 if tally.failed and not (tally.read or tally.unchanged) else 0)


@app.command("import")
def import_(
    files: Annotated[list[Path], typer.Argument(help="CSV files of headlines, gzipped or not, or OPML.")],
) -> None:
    """Load headlines from CSV, or a list of feeds from OPML."""
    from core.news.headline_files import read_headlines
    from storage.news.mentions import Added

    opml = [each for each in files if each.suffix.lower() in (".opml", ".xml")]
    items = [item for each in files if each not in opml for item in read_headlines(each)]
    if opml:
        add(list(map(str, opml)))
    if items:
        with _pipeline() as pipeline:
            tally = pipeline.import_items(items)
        typer.echo(f"Headlines: {_counts({each.value: tally[each] for each in Added})}.")


@app.command()
def add(
    addresses: Annotated[list[str], typer.Argument(help="Feeds, front pages, or OPML files.")],
    name: Annotated[str, typer.Option(help="The outlet's name. By default, what it calls itself.")] = "",
    general: Annotated[bool, typer.Option("--general", help="Take only the items about cricket.")] = False,
) -> None:
    """Add sources to the crawl."""
    from core.news.model import Source
    from core.news.sources import read_opml
    from core.news.text import MAX_NAME, one_line

    given: list[Source] = []
    for typed in addresses:
        if typed.lower().endswith((".opml", ".xml")) and not _is_address(typed):
            feeds, unusable = read_opml(Path(typed))
            given += feeds
            for each in unusable:
                _warn(f"skipped {each!r} in {typed}: not a web address")
        else:
            given.append(Source(_address(typed)))
    wanted = {each.url: Source(each.url, one_line(name, MAX_NAME) or each.name, general) for each in given}
    with _pipeline() as pipeline:
        held = wanted.keys() & {each.source.url for each in pipeline.listed()}
        changed = [each for url, each in wanted.items() if url not in held or name or general]
        pipeline.news.sources.set_listing(changed, wanted=True)
    typer.echo(f"Sources: {_counts({'added': len(wanted) - len(held), 'already listed': len(held)})}.")


@app.command()
def remove(sources: Annotated[list[str], typer.Argument(help="Addresses, or outlets' names.")]) -> None:
    """Stop crawling sources, default ones included. What they carried is kept."""
    from core.identity.teams import name_key
    from core.news.model import Source
    from core.news.sources import address

    with _pipeline() as pipeline:
        gone: set[Source] = set()
        for typed in sources:
            meant = {
                each.source
                for each in pipeline.listed()
                if each.source.url == address(typed)
                or name_key(typed) in {name_key(each.site or ""), name_key(each.source.name)} - {""}
            }
            if not meant:
                raise WicketbotError(f"{typed!r} is not among the sources; see `wicketbot news sources`")
            gone |= meant
        pipeline.news.sources.set_listing(gone, wanted=False)
    typer.echo(f"Sources: {len(gone):,} removed.")


@app.command()
def top(
    at: Annotated[str, typer.Option(metavar="TIME", help="As it stood then. UTC unless it has a zone.")] = "",
    as_json: Annotated[bool, typer.Option("--json", help="One JSON object a line.")] = False,
    count: Annotated[int, typer.Option(min=1, max=1000, help="How many stories.")] = 10,
) -> None:
    """List the top stories, best first."""
    from bots.wording.news import spread_line
    from core.news.headline_files import read_time
    from core.news.ranking import FRESH
    from wicketbot.jobs.news_sync.reports import stamp, story_fields, top_at

    try:
        moment = read_time(at) if at else time.time()
    except ValueError as error:
        raise WicketbotError(f"--at: {error}") from None
    with _pipeline() as pipeline:
        news = pipeline.news
        if (latest := news.mentions.latest()) is None:
            _warn("no headlines are stored yet; run `wicketbot news crawl` or `wicketbot news import FILE`")
            return
        if not at and moment - latest > FRESH:
            _warn(f"nothing is fresh, so this is the list at the last headline, {stamp(latest)}")
            moment, at = latest, "then"
        stories = top_at(pipeline, moment, count) if at else news.stories.top(moment, count)
    if not stories:
        _warn(f"no story was on two sites or more in the three days to {stamp(moment)}")
    for rank, story in enumerate(stories, 1):
        if as_json:
            typer.echo(json.dumps(story_fields(story, moment)))
        else:
            typer.echo(f"{rank:>2}. {story.headline} · {spread_line(story, moment)} · {story.url}")


@app.command()
def sources() -> None:
    """Show each source's state, and the sites that are early."""
    from wicketbot.jobs.news_sync.reports import address_lines, hot_lines

    with _pipeline() as pipeline:
        typer.echo("\n".join((*address_lines(pipeline.listed()), "", *hot_lines(pipeline.news))))


@app.command()
def patterns(
    chart: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Where to save the PNG. Default: the data folder.")
    ] = None,
) -> None:
    """Show the four ways in which stories spread, and chart them."""
    from predictor.news.patterns import find_patterns
    from wicketbot.jobs.news_sync.reports import pattern_lines

    with _pipeline() as pipeline:
        cascades = [each.arrivals for each in pipeline.news.stories.shared()]
        found = find_patterns(cascades, pipeline.news.mentions.latest() or 0)
        chart = chart or pipeline.settings.home / "news-patterns.png"
    typer.echo("\n".join(pattern_lines(found)))
    if found.found:
        from bots.charts.spread_chart import draw_patterns

        try:
            chart.write_bytes(draw_patterns(found.found))
        except OSError as error:
            raise WicketbotError(f"cannot save {chart}: {error.strerror}") from None
        typer.echo(f"Chart: {chart}")


@contextmanager
def _pipeline() -> Iterator["NewsPipeline"]:
    from wicketbot.app.settings import load_settings
    from wicketbot.jobs.news_sync.pipeline import NewsPipeline

    with NewsPipeline.open(load_settings()) as pipeline:
        yield pipeline
    if pipeline.encoder_problem:
        _warn(pipeline.encoder_problem)


def _is_address(typed: str) -> bool:
    """ "example.org/feed.xml" is an address, but "feeds.xml" and "lists/feeds.xml" are files."""
    host, slash, _ = typed.partition("/")
    return "://" in typed or (bool(slash) and "." in host.strip(".") and not Path(host).exists())


def _address(typed: str) -> str:
    from core.news.sources import address

    if not (url := address(typed)):
        raise WicketbotError(f"{typed[:80]!r} is neither a web address with no password nor an .opml file")
    return url


def _counts(counts: dict[str, int]) -> str:
    """The first count, and each of the others that is not 0."""
    return ", ".join(f"{n:,} {what}" for index, (what, n) in enumerate(counts.items()) if n or not index)


def _warn(problem: str) -> None:
    typer.echo(f"wicketbot: {problem}", err=True)
