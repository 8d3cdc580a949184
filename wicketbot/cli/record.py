"""`wicketbot record`."""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from core.errors import FeedError, UnreadableReply, WicketbotError

if TYPE_CHECKING:
    from core.cricket.match import Update
    from core.feeds.espn import EspnFeed
    from core.feeds.recorder import Recorder


def record(
    match_id: Annotated[str, typer.Argument(help="The match's Cricinfo id, or the address of its page.")],
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Where to save them. Default: MATCH_ID.recording.gz.")
    ] = None,
) -> None:
    """Save a match's raw feed replies, for a bug report. `wicketbot replay` plays them back."""
    import asyncio

    asyncio.run(_record(match_id.strip(), out))


async def _record(typed: str, out: Path | None) -> None:
    import asyncio
    from contextlib import suppress

    from core.feeds.espn import EspnFeed
    from core.feeds.recorder import Recorder
    from wicketbot.app.settings import load_settings

    settings = load_settings()
    feed = EspnFeed(settings.espn_url, settings.contact_url)
    try:
        listed = await _listing(typed, feed)
        path = out or Path(f"{listed.fixture.id}.recording.gz")
        try:
            with path.open("xb") as file:
                typer.echo(f"Recording {_title(listed)} to {path}. Ctrl-C stops it and keeps the file.")
                with suppress(asyncio.CancelledError):
                    await _show(Recorder(feed, listed, file), settings.poll_seconds)
        except FileExistsError:
            raise WicketbotError(f"{path} already exists; name another file with --out") from None
        except OSError as error:
            raise WicketbotError(f"{path}: {error.strerror}") from None
        typer.echo(f"Saved. Play it back with: wicketbot replay {path}")
    finally:
        await feed.close()


async def _show(recorder: "Recorder", poll_seconds: float) -> None:
    shown = ""
    async for polled in recorder.run(poll_seconds):
        line = f"{polled}; trying again" if isinstance(polled, FeedError) else _position(polled)
        if line != shown:
            typer.echo(shown := line)


async def _listing(typed: str, feed: "EspnFeed") -> "Update":
    """The match's entry. A list that has changed, and hides it, is just what needs recording."""
    from core.feeds.recorder import unreadable_listing
    from core.feeds.reply_notes import Harm, ReplyNotes

    notes = ReplyNotes()
    try:
        matches = await feed.matches(None, notes)
        changed = any(each.harm is Harm.MATCH for each in notes.faults)
    except UnreadableReply:
        matches, changed = [], True
    # In a page's address, the series' id comes before the match's.
    wanted = (typed, *re.findall(r"\d{5,}", typed.partition("?")[0])[-1:])
    for each in matches:
        if each.fixture.id in wanted:
            return each
    if changed and wanted[-1].isdecimal():
        return unreadable_listing(wanted[-1])
    for each in matches:
        typer.echo(f"{each.fixture.id}  {_title(each)} ({each.status.phase})", err=True)
    choice = "the ids are above" if matches else "none can be read" if changed else "it lists none now"
    raise WicketbotError(f"{typed!r} is not one of the feed's current matches; {choice}")


def _title(listed: "Update") -> str:
    return " v ".join(team.name for team in listed.fixture.teams)


def _position(update: "Update") -> str:
    scores = [f"{each.team.short} {each.runs}/{each.wickets}" for each in update.scores]
    return " · ".join(filter(None, (*scores, update.status.pause, update.status.summary)))
