"""The `wicketbot` command. Each subcommand imports what it needs when it runs, to keep `--help` quick."""

import sys

import typer

from core.errors import WicketbotError
from wicketbot.cli import cluster, history, models, news, operate, play, record

app = typer.Typer(
    help="Live cricket alerts and forecasts for Telegram and Discord.",
    no_args_is_help=True,
    add_completion=False,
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
    record.record,
    play.replay,
    models.train,
    models.backtest,
):
    app.command()(command)
app.add_typer(history.app, name="history")
app.add_typer(news.app, name="news")
app.add_typer(cluster.app, name="cluster")


def main() -> None:
    try:
        app()
    except WicketbotError as error:
        sys.exit(f"wicketbot: {error}")
