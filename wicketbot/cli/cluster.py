"""`wicketbot cluster`: the bot in three parts."""

from importlib.util import find_spec
from typing import TYPE_CHECKING, Annotated

import typer

from core.errors import WicketbotError

if TYPE_CHECKING:
    from wicketbot.cluster.settings import ClusterSettings

app = typer.Typer(help="Run as crawlers, a Flink job and delivery nodes.", no_args_is_help=True)


def _settings() -> "ClusterSettings":
    from wicketbot.app.settings import load
    from wicketbot.cluster.settings import ClusterSettings

    if not find_spec("confluent_kafka"):
        raise WicketbotError(
            "Kafka's client is not installed. In wicketbot's folder: pip install \".[cluster]\""
        )
    return load(ClusterSettings)


@app.command()
def crawl() -> None:
    """Poll the feed for the nodes. While another crawler does, stand by."""
    settings = _settings()
    from wicketbot.app.serve import run_until_stopped
    from wicketbot.cluster.crawl import crawl

    run_until_stopped(settings, lambda: crawl(settings))


@app.command()
def process(
    parallelism: Annotated[int, typer.Option(min=1, max=128, help="How many task slots to use.")] = 1,
    replace: Annotated[bool, typer.Option("--replace", help="Cancel the running job first.")] = False,
) -> None:
    """Submit the Flink job that turns updates into events."""
    settings = _settings()
    from wicketbot.cluster.submit import submit

    typer.echo(submit(settings, parallelism, replace))


@app.command()
def deliver() -> None:
    """Run a bot with its scores from the cluster. It uses every platform that has a token."""
    settings = _settings()
    from wicketbot.app.serve import run_until_stopped
    from wicketbot.cluster.deliver import deliver

    run_until_stopped(settings, lambda: deliver(settings))


@app.command()
def schema() -> None:
    """Print the JSON Schema of the messages on the topics."""
    import json

    from wicketbot.cluster.messages import json_schema

    typer.echo(json.dumps(json_schema(), indent=2))
