"""`wicketbot train` and `wicketbot backtest`."""

import csv
from collections.abc import Iterable, Iterator
from contextlib import closing
from datetime import date, timedelta
from pathlib import Path
from typing import Annotated, TypeVar

import typer

from core.errors import MatchFileError, WicketbotError

T = TypeVar("T")


def _day(typed: str) -> date:
    """A year or a month stands for its first day."""
    from core.dates import spans_in

    if len(spans := spans_in(typed.strip())) != 1:
        raise typer.BadParameter(f"{typed!r} is not a clear date; write it year first, as 2024-01-31")
    return spans[0][0]


def train(
    before: Annotated[
        date | None, typer.Option(parser=_day, metavar="DATE", help="Use only matches before this day.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write an experiment here; the bot never uses it.")
    ] = None,
) -> None:
    """Fit the forecast models to the stored history."""
    from predictor import files, load
    from predictor.train import train as fit
    from storage.history import History
    from wicketbot.app.settings import load_settings

    home = load_settings().home
    own = load.models_folder(home)
    if out and out.resolve() == own.resolve():
        raise WicketbotError(f"{out} is the bot's own folder of models; give --out another")
    files.prepare(out or own)
    with closing(History(home)) as history:
        matches = _progress(history.matches(before=before), "Reading matches", history.count())
        fitted = fit(matches, lambda jobs: _progress(jobs, "Fitting models", len(jobs)))
    typer.echo(f"Fitted on {fitted.ratings.matches:,} matches, up to {fitted.ratings.through}.")
    if out:
        files.write(out / files.MODEL_FILE, fitted)
        typer.echo(f"Wrote {out}. Try it with `wicketbot backtest PATH --weights {out} --csv OUT`.")
    elif load.adopt(home, fitted):
        typer.echo("The bot will use these models from its next start.")
    else:
        current = load.best_fitted(home).ratings
        typer.echo(
            f"The bot keeps its models, which saw {current.matches:,} matches up to {current.through}: "
            "new ones must see later matches, and no fewer. To keep an experiment, give --out."
        )


def backtest(
    paths: Annotated[list[Path], typer.Argument(help="Cricsheet files, folders or zips.")],
    out: Annotated[Path, typer.Option("--csv", metavar="OUT", help="Where to write the forecasts.")],
    since: Annotated[
        date | None, typer.Option(parser=_day, metavar="DATE", help="Forecast only matches from this day on.")
    ] = None,
    model: Annotated[
        str, typer.Option(metavar="NAME", help="default, or knn for the nearest-neighbour model.")
    ] = "default",
    weights: Annotated[
        Path | None, typer.Option(metavar="DIR", help="A folder that `train --out` wrote.")
    ] = None,
    every_ball: Annotated[
        bool, typer.Option("--every-ball", help="A row after each delivery, multi-day matches included.")
    ] = False,
) -> None:
    """Write the forecasts that the bot would have sent."""
    from core.importers.cricsheet.files import find_matches
    from predictor import files, load
    from predictor.backtest import COLUMNS, EVERY_BALL_COLUMNS, Backtest, every_ball_rows, rows
    from storage.history import History
    from wicketbot.app.settings import load_settings

    home, model = load_settings().home, load.model_named(model)
    if out.suffix.lower() in (".json", ".zip"):
        raise WicketbotError(f"--csv {out} looks like a match file, which would be overwritten")
    fitted = files.read(weights / files.MODEL_FILE, files.Fitted) if weights else load.best_fitted(home)
    run, broken = Backtest(fitted, since), []

    def skip(error: MatchFileError) -> None:
        broken.append(error)
        typer.echo(f"wicketbot: skipped {error}", err=True)

    run.take(_progress(find_matches(paths), "Reading matches"), skip)
    if not len(run):
        raise WicketbotError("there are no matches to forecast" + (f" from {since} on" if since else ""))
    columns, rows_of = (EVERY_BALL_COLUMNS, every_ball_rows) if every_ball else (COLUMNS, rows)
    counts, unforecast = list[int](), 0
    try:
        out.parent.mkdir(parents=True, exist_ok=True)
        with closing(History(home)) as history, out.open("w", newline="", encoding="utf-8") as file:
            writer = csv.writer(file)
            writer.writerow(columns)
            stored = history.matches(since=fitted.ratings.through + timedelta(days=1))
            for match, forecaster in _progress(run.matches(stored, model), "Forecasting", len(run)):
                writer.writerows(lines := list(rows_of(match, forecaster)))
                counts.append(len(lines))
                if every_ball and not lines and any(each.deliveries for each in match.innings):
                    unforecast += 1
    except OSError as error:
        raise WicketbotError(f"cannot write {out}: {error.strerror}") from None
    typer.echo(f"Wrote {sum(counts):,} forecasts for {sum(map(bool, counts)):,} matches to {out}.")
    if unforecast:
        problem = f"left out {unforecast:,} of the matches: the weights have nothing for their format"
        typer.echo(f"wicketbot: {problem}", err=True)
    if broken:
        raise typer.Exit(1)


def _progress(items: Iterable[T], label: str, total: int | None = None) -> Iterator[T]:
    from rich.console import Console
    from rich.progress import track

    console = Console(stderr=True)
    yield from track(items, label, total, console=console, transient=True, disable=not console.is_terminal)
