"""`wicketbot demo` and `wicketbot replay`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from core.errors import MatchFileError


def demo(
    match: Annotated[
        Path | None, typer.Option(help="A Cricsheet file to play instead.", metavar="FILE")
    ] = None,
    speed: Annotated[
        float | None,
        typer.Option(
            min=0, help="Balls a second; 0 does not wait. By default 18, and slower at the end.", metavar="N"
        ),
    ] = None,
    game: Annotated[bool, typer.Option("--game", help="Pick the winner first, against the bot.")] = False,
) -> None:
    """Play a match into a terminal chat, with no token and no network."""
    import asyncio
    import tempfile

    from core.importers.cricsheet.files import find_matches
    from core.importers.cricsheet.reader import read_match
    from core.simulation.match import DEMO_SEED, simulate
    from storage.players import PlayerDirectory
    from wicketbot.app.demo import play_demo

    if match:
        file = next(find_matches([match]))
        if isinstance(file, MatchFileError):
            raise file
        played = read_match(file, PlayerDirectory().name_of)
        print(f"A replay of {file.origin}, with data from Cricsheet.")
    else:
        played = simulate(DEMO_SEED)
        print(f"This match is simulated from seed {DEMO_SEED}: it never took place.")
    with tempfile.TemporaryDirectory(prefix="wicketbot-demo-") as home:
        asyncio.run(play_demo(played, speed, Path(home), game=game))


def replay(
    paths: Annotated[list[Path], typer.Argument(help="Cricsheet files, folders or zips, or recordings.")],
    json: Annotated[bool, typer.Option("--json", help="Print one event a line.")] = False,
) -> None:
    """Print every alert that the matches raise."""
    from wicketbot.app.replay import replayed
    from wicketbot.app.settings import load_settings

    broken = 0
    for told in replayed(paths, load_settings().home, json=json):
        if isinstance(told, MatchFileError):
            typer.echo(f"wicketbot: skipped {told}", err=True)
            broken += 1
        else:
            sys.stdout.write(told)
    raise typer.Exit(1 if broken else 0)
