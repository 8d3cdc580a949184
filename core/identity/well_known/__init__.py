"""The well-known sides, competitions and places, read from the TOML files beside this one."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

from msgspec import Struct, convert

from core.cricket.match import Format

FULL_MEMBERS, ASSOCIATES, DEFUNCT = "full-members", "associates", "defunct"


class Side(Struct, frozen=True, forbid_unknown_fields=True):
    """A national side, franchise, county or state, with all of its names."""

    name: str
    circuit: str  # the table that it is listed under
    short: str
    id: str = ""  # by default from its name. Follows and ratings hold it, so state it when renaming a side
    was: dict[str, str] = {}  # former names, each with its short form
    spelt: tuple[str, ...] = ()  # its name in other sources
    second: str = ""  # the name of its A team, if that has one of its own
    called: tuple[str, ...] = ()  # what fans type; unlike a name, this may fit other sides too
    women_called: tuple[str, ...] = ()
    women: bool = False  # it has no men's team


class Contest(Struct, frozen=True, forbid_unknown_fields=True):
    """A competition's entry in the directory, which covers the men's and the women's."""

    id: str
    name: str
    spelt: tuple[str, ...] = ()  # its name in other sources and other years
    called: tuple[str, ...] = ()
    format: Format | None = None  # None if it is played in several
    women_of: str = ""  # the men's competition, for a women's one with a name of its own
    tests_between: tuple[str, ...] = ()  # for a trophy, which feeds often list as a plain tour
    tests_among: tuple[str, ...] = ()  # likewise, for a league of many sides
    impact_players: bool = False  # a side may bring on a substitute to bat or bowl in any match


class Ground(Struct, frozen=True, forbid_unknown_fields=True):
    """A ground that goes by several names."""

    name: str
    was: tuple[str, ...] = ()
    called: tuple[str, ...] = ()
    town: str = ""  # for sources that give none


@cache
def grounds() -> tuple[Ground, ...]:
    listed = _read("places")["grounds"]
    return tuple(convert({"name": name, **fields}, Ground) for name, fields in listed.items())


@cache
def hosts() -> dict[str, tuple[str, ...]]:
    """The towns of each national side."""
    return convert(_read("places")["hosts"], dict[str, tuple[str, ...]])


@cache
def sides() -> tuple[Side, ...]:
    return tuple(
        convert({"name": name, "circuit": circuit} | ({"short": it} if isinstance(it, str) else it), Side)
        for circuit, members in (_read("nations") | _read("clubs")).items()
        for name, it in members.items()
    )


@cache
def contests() -> tuple[Contest, ...]:
    return tuple(convert({"id": key, **fields}, Contest) for key, fields in _read("competitions").items())


def _read(name: str) -> dict[str, Any]:
    return tomllib.loads(files(__name__).joinpath(f"{name}.toml").read_text(encoding="utf-8"))
