"""The `wicketbot` command. Each subcommand imports what it needs when it runs, to keep `--help` quick."""

import io
import sqlite3
import sys
from typing import Annotated

import typer

from core import __version__
from core.errors import WicketbotError
from wicketbot.cli import cluster, history, models, news, operate, play, record

app = typer.Typer(
    help="Live cricket alerts and forecasts for Telegram and Discord.",
    no_args_is_help=True,
    add_completion=False,
    context_settings={"help_option_names": ["-h", "--help"]},
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (
    play.demo,
    operate.run,
    operate.doctor,
    operate.health,
    operate.backup,
    operate.restore,
    operate.change_bot,
    record.record,
    play.replay,
    models.train,
    models.backtest,
):
    app.command()(command)
app.add_typer(history.app, name="history")
app.add_typer(news.app, name="news")
app.add_typer(cluster.app, name="cluster")


def _show_version(asked: bool) -> None:
    if asked:
        typer.echo(f"wicketbot {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Windows would write to a file or a pipe in an encoding that has no emoji.
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    try:
        app()
    except WicketbotError as error:
        sys.exit(f"wicketbot: {error}")
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        sys.exit(f"wicketbot: {where}{error.strerror or error}")
    except sqlite3.DatabaseError as error:
        sys.exit(f"wicketbot: a database cannot be used ({error}). `wicketbot doctor` checks each one.")
