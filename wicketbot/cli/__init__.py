"""The `wicketbot` command. Each subcommand imports what it needs when it runs, to keep `--help` quick."""

import sys

import typer

from core.errors import WicketbotError

app = typer.Typer(
    help="Live cricket alerts and forecasts for Telegram and Discord.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


def main() -> None:
    try:
        app()
    except WicketbotError as error:
        sys.exit(f"wicketbot: {error}")
