"""`wicketbot run`, and the commands that look after it."""

import gc
import os
from datetime import UTC, datetime
from pathlib import Path
from typing import Annotated

import typer

from core.errors import WicketbotError


def run() -> None:
    """Run the bot on every platform that has a token. With none, it chats in the terminal."""
    gc.disable()  # loading makes no garbage worth the search; `serve` turns it on again
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # or numpy starts a thread for each core
    from wicketbot.app.serve import run_until_stopped, serve
    from wicketbot.app.settings import load_settings

    settings = load_settings()
    run_until_stopped(settings, lambda: serve(settings))


def doctor() -> None:
    """Check the feed, the tokens and the data folder. Says what to do, and exits with 1, if one fails."""
    import asyncio
    import logging

    from wicketbot.app.settings import load_settings
    from wicketbot.ops.doctor import examine
    from wicketbot.ops.logs import redacted, start_logging

    settings = load_settings()
    start_logging(settings.secrets, logging.ERROR)
    findings = asyncio.run(examine(settings))
    for each in findings:
        typer.echo(redacted(f"{each.mark:4} {each.part}: {each.remark}", settings.secrets))
    raise typer.Exit(0 if all(each.well for each in findings) else 1)


def health() -> None:
    """Ask the running bot how it is. Exits with 1 if it is down or cannot send alerts."""
    import httpx

    from wicketbot.app.settings import load_settings
    from wicketbot.ops.home import HEALTH_FILE

    home = load_settings().home
    try:
        reply = httpx.get(f"{(home / HEALTH_FILE).read_text()}/healthz", trust_env=False)
    except (OSError, httpx.HTTPError):
        raise WicketbotError(f"no bot is answering on {home}") from None
    typer.echo(reply.text, nl=False)
    raise typer.Exit(0 if reply.is_success else 1)


def _stamp() -> str:
    return f"{datetime.now(UTC):%Y%m%d-%H%M%S}"


def backup(
    folder: Annotated[
        Path | None, typer.Argument(help="A new folder. Default: under backups/ in the data folder.")
    ] = None,
) -> None:
    """Copy the data folder's contents safely, even while the bot runs."""
    from wicketbot.app.settings import load_settings
    from wicketbot.ops.home import back_up

    home = load_settings().home
    folder = folder or home / "backups" / _stamp()
    back_up(home, folder)
    typer.echo(f"Backed up to {folder}")


def restore(folder: Annotated[Path, typer.Argument(help="A folder that `backup` made.")]) -> None:
    """Put a backup in place. Stop the bot first."""
    from wicketbot.app.settings import load_settings
    from wicketbot.ops.home import Restored
    from wicketbot.ops.home import restore as put_in_place

    home = load_settings().home
    aside = home / f"replaced-{_stamp()}"
    found = put_in_place(folder, home, aside)
    typer.echo(f"Restored {folder} into {home}")
    if found is not Restored.NOTHING:
        typer.echo(f"What was there is now in {aside}")
    typer.echo(
        "Nothing sent since the backup will be sent again, and whoever asked to be forgotten stays so."
        if found is Restored.LATER_DATA
        else "What happened since the backup is not known. A match that was live then gets one catch-up, "
        "which may repeat alerts, and a chat that has since used /forget is back."
    )


def change_bot(platform: Annotated[str, typer.Argument(help="telegram or discord")]) -> None:
    """Hand the stored chats to the next bot that runs. It forgets those that it cannot reach."""
    from contextlib import closing

    from storage.bot.store import Store
    from wicketbot.app.ownership import release
    from wicketbot.app.platforms import PLATFORMS
    from wicketbot.app.settings import load_settings
    from wicketbot.ops.home import exclusive

    name, names = platform.strip().casefold(), [each.name for each in PLATFORMS if not each.page]
    if name not in names:
        raise typer.BadParameter(f"{platform!r} is not {' or '.join(names)}")
    home = load_settings().home
    with exclusive(home), closing(Store(home)) as store:
        release(store, home, name)
    typer.echo(
        f"The next {name.title()} bot to run on {home} takes over its chats. It forgets any that it cannot "
        "reach, so add it to them first, and take a backup."
    )
