"""The sides, grounds, towns and lesser series that the history has held, by what fans call them."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from bots.questions.lexicon import SHORTEST_OBSCURE_GUESS, Lexicon
from bots.questions.sides import is_well_known
from core.identity import well_known
from core.identity.grounds import towns
from core.identity.teams import make_team, name_key, slug
from core.identity.topics import Competition, series_key
from storage.history.match_rows import Name, NameKind

_GENERIC = frozenset(
    """stadium cricket ground international national oval park club sports association academy complex the
    dr county centre field reserve""".split()  # noqa: SIM905
)
_SHORTEST_PART = 4


class PlaceFit(NamedTuple):
    """The grounds or the town that some words may mean."""

    places: tuple[Name, ...]
    in_full: bool = True  # and not only a part of a name, as "Warner" is of Warner Park
    misspelt: bool = False


class PastNames:
    """Built once for each state of the history's names."""

    def __init__(self, names: Iterable[Name]) -> None:
        self._places: Lexicon[Name] = Lexicon()
        self._parts: Lexicon[Name] = Lexicon()
        self.series: Lexicon[Competition] = Lexicon()
        self.grounds: dict[str, Name] = {}
        teams = []
        for name in names:
            if name.kind is NameKind.TEAM:
                teams.append(make_team(name.name))
            elif name.kind is NameKind.GROUND:
                self.grounds.setdefault(name.key, name)
            elif name.kind is NameKind.TOWN and name.key not in towns():
                self._parts.add([name.key], name)
            elif name.kind is NameKind.SERIES and not is_a_tour(name.name):
                series = Competition(name.key, name.name, women=name.key.endswith("-women"))
                self.series.add([series_key(name.name)], series)
        self.teams = frozenset(each for each in teams if not is_well_known(each))
        for key, town in towns().items():
            self._places.add([key], Name(NameKind.TOWN, name_key(town.name), town.name), guessable=True)
        for ground in well_known.grounds():
            name = self.grounds.setdefault(
                key := name_key(ground.name), Name(NameKind.GROUND, key, ground.name)
            )
            self._places.add(map(name_key, (*ground.was, *ground.called)), name, guessable=True)
        hosts = set(map(name_key, well_known.hosts()))  # "in Australia" is not at Stadium Australia
        famous = {name_key(each.name) for each in well_known.grounds()}
        for name in self.grounds.values():
            if name.key not in towns():
                self._places.add([name.key], name, guessable=len(name.key) >= SHORTEST_OBSCURE_GUESS)
                for key in set(_parts(name.name)) - hosts:
                    self._parts.add(
                        [key], name, guessable=name.key in famous or len(key) >= SHORTEST_OBSCURE_GUESS
                    )

    def place(self, key: str, *, guess: bool) -> PlaceFit | None:
        if found := self._places.get(key):
            return PlaceFit(found)
        if found := self._parts.get(key):
            return PlaceFit(found, in_full=False)
        guessed = guess and (self._places.guess(key) or self._parts.guess(key))
        return PlaceFit(tuple(guessed), misspelt=True) if guessed else None


def is_a_tour(series: str) -> bool:
    """Sources name tours in many ways, so the sides that played say more than the name does."""
    return not {"tour", "in", "v"}.isdisjoint(slug(series).split("-"))


def _parts(ground: str) -> Iterator[str]:
    """ "Premadasa" for R Premadasa Stadium, "County Ground" for that of any town, and initials."""
    words = slug(ground.partition(",")[0]).split("-")
    telling = [each for each in words if each not in _GENERIC and len(each) > 2]
    keys = (name_key(" ".join(words)), "".join(telling), "".join(telling[:1]), "".join(telling[-1:]))
    yield from (key for key in keys if len(key) >= _SHORTEST_PART)
    if len(words) > 2:
        yield "".join(each[0] for each in words)
