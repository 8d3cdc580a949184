"""`wicketbot history`: loading past matches."""

from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer(help="Load and keep up the record of past matches.", no_args_is_help=True)


@app.command("import")
def import_(paths: Annotated[list[Path], typer.Argument(help="Cricsheet files, folders or zips.")]) -> None:
    """Load Cricsheet matches from disk."""
    from core.cricsheet.files import find_matches
    from storage.history import History
    from wicketbot.settings import load_settings

    history = History(load_settings().home)
    tally = history.import_files(find_matches(paths), lambda error: typer.echo(f"skipped {error}", err=True))
    history.close()
    typer.echo(tally)
    raise typer.Exit(1 if tally.broken else 0)
