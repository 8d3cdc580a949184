"""`wicketbot demo` and `wicketbot replay`."""

import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from core.errors import MatchFileError, WicketbotError

if TYPE_CHECKING:
    from core.match import Update

# The engine gives the same alerts however the balls are batched, and this many at a time is quickest.
_REPLAY_BALLS = 60


def demo(
    match: Annotated[
        Path | None, typer.Option(help="A Cricsheet file to play instead.", metavar="FILE")
    ] = None,
    speed: Annotated[float, typer.Option(min=0, help="Balls a second; 0 does not wait.", metavar="N")] = 5,
) -> None:
    """Play a match into a terminal chat, with no token and no network."""
    import asyncio
    import tempfile

    from core.cricsheet.files import find_matches
    from core.cricsheet.reader import read_match
    from core.simulation import DEMO_SEED, simulate
    from wicketbot.demo import play_demo

    if match:
        file = next(find_matches([match]))
        if isinstance(file, MatchFileError):
            raise file
        played = read_match(file)
        print(f"A replay of {file.origin}, with data from Cricsheet.")
    else:
        played = simulate(DEMO_SEED)
        print(f"This match is simulated from seed {DEMO_SEED}: it never took place.")
    with tempfile.TemporaryDirectory(prefix="wicketbot-demo-") as home:
        asyncio.run(play_demo(played, speed, Path(home)))


def replay(
    paths: Annotated[list[Path], typer.Argument(help="Cricsheet files, folders or zips, or recordings.")],
    json: Annotated[bool, typer.Option("--json", help="Print one event a line.")] = False,
) -> None:
    """Print every alert that the matches raise."""
    from wicketbot.knowledge import Knowledge
    from wicketbot.replay import alerts_by_ball, as_json, as_text
    from wicketbot.settings import load_settings

    knowledge, spell, broken = Knowledge(load_settings().home), as_json if json else as_text, 0
    for match in _matches(paths):
        try:
            if isinstance(match, WicketbotError):
                raise match
            updates, match_type = match
            alerts = alerts_by_ball(updates, partial(knowledge.context, match_type=match_type))
            sys.stdout.write("".join(map(spell, alerts)))
        except WicketbotError as error:
            typer.echo(f"skipped {error}", err=True)
            broken += 1
    raise typer.Exit(1 if broken else 0)


def _matches(paths: list[Path]) -> Iterator[tuple[Iterator["Update"], str] | WicketbotError]:
    """Each match's updates, with Cricsheet's class of it where that is known."""
    from core.cricsheet.files import find_matches
    from core.cricsheet.reader import read_match
    from core.feeds.recording import is_recording, recorded_updates
    from core.played import updates

    for path in paths:
        if is_recording(path):
            yield recorded_updates(path), ""
            continue
        for file in find_matches([path]):
            try:
                if isinstance(file, MatchFileError):
                    raise file
                match = read_match(file)
            except MatchFileError as error:
                yield error
            else:
                yield updates(match, _REPLAY_BALLS), match.match_type
