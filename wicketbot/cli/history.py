"""`wicketbot history`: loading past matches and official totals."""

from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from storage.history.batch import Imported

app = typer.Typer(
    help="Load and keep up the record of past matches.", no_args_is_help=True, rich_markup_mode=None
)


@app.command("import")
def import_(paths: Annotated[list[Path], typer.Argument(help="Cricsheet files, folders or zips.")]) -> None:
    """Load Cricsheet matches from disk."""
    from core.importers.cricsheet.files import count_matches, find_matches
    from storage.history import History
    from wicketbot.app.settings import load_settings
    from wicketbot.jobs.history_sync.display import Display

    home, display = load_settings().home, Display()
    with closing(History(home)) as history:
        total = count_matches(paths)
        files = display.track(find_matches(paths), "Importing", total)
        tally = history.import_files(files, lambda error: display.warn(f"skipped {error}"), total)
        _update_ratings(home, tally)
        typer.echo(f"{_summary(tally)} The history holds {history.count():,}.")
    raise typer.Exit(1 if tally.broken else 0)


@app.command()
def sync() -> None:
    """Download Cricsheet's matches, and fill the days since from ESPN."""
    from wicketbot.app.settings import load_settings
    from wicketbot.jobs.history_sync.display import Display
    from wicketbot.jobs.history_sync.run import Sync

    settings = load_settings()
    job = Sync(settings, Display())
    job.run(datetime.now(UTC).date())
    if job.imported:
        _update_ratings(settings.home, job.imported)
        typer.echo(f"Cricsheet: {_summary(job.imported)}")
    if filled := job.filled:
        typer.echo(f"ESPN: {filled.fetched:,} fetched, {filled.missing:,} still missing.")
        if filled.days_left:
            typer.echo(f"The lists of {filled.days_left:,} more days are left for the next sync.")
    raise typer.Exit(1 if job.failed or (job.imported and job.imported.broken) else 0)


@app.command()
def rebuild() -> None:
    """Compute careers and records again from the log. The bot may keep running."""
    from storage.history import History
    from wicketbot.app.settings import load_settings
    from wicketbot.jobs.history_sync.display import Display

    with closing(History(load_settings().home)) as history:
        count = history.rebuild(lambda matches: Display().track(matches, "Rebuilding", len(matches)))
    typer.echo(f"Matches rebuilt: {count:,}.")


@app.command()
def totals(
    file: Annotated[Path, typer.Argument(help="A CSV file: player, format, as_of, runs, wickets.")],
    as_of: Annotated[
        str, typer.Option(metavar="DATE", help="The last day counted, where no column says.")
    ] = "",
    format_name: Annotated[
        str,
        typer.Option("--format", metavar="NAME", help="Test, ODI, T20I or a league, where no column says."),
    ] = "",
) -> None:
    """Load official career totals. Those players' milestones can then be announced."""
    from core.importers.official_totals import read_totals
    from storage.history import History
    from wicketbot.app.settings import load_settings
    from wicketbot.jobs.history_totals import import_totals

    home, rows = load_settings().home, read_totals(file, as_of, format_name)
    with closing(History(home)) as history:
        for line in import_totals(history, history.players, rows, datetime.now(UTC).date()):
            typer.echo(line)


def _update_ratings(home: Path, tally: "Imported") -> None:
    from predictor.load import refresh_ratings
    from storage.history import History

    if tally.added or tally.corrected:
        with closing(History(home)) as history:
            refresh_ratings(home, history)


def _summary(tally: "Imported") -> str:
    counts = {
        "added": tally.added,
        "corrected": tally.corrected,
        "already held": tally.unchanged,
        "skipped": tally.broken,
    }
    told = (f"{count:,} {what}" for what, count in counts.items() if count or what == "added")
    return f"Matches: {', '.join(told)}."
