"""One name for each ground and town, however a source spells it and whoever sponsors it."""

from functools import cache
from typing import NamedTuple

from core.cricket.match import Fixture
from core.identity import well_known
from core.identity.teams import make_team, name_key, slug

# Names that several towns use.
_COMMON = frozenset(
    map(
        name_key,
        (
            *("County Ground", "Cricket Stadium", "Gymkhana Club Ground", "Jawaharlal Nehru Stadium"),
            *("National Cricket Stadium", "National Stadium", "Nehru Stadium", "Queen's Park"),
            "University Oval",
        ),
    )
)


class Town(NamedTuple):
    """A town with a ground in it."""

    name: str
    host: str = ""  # the id of the national side that is at home there, where that is known


def ground_of(fixture: Fixture) -> str:
    name = fixture.venue.partition(",")[0].strip()
    key = name_key(name)
    if key in _COMMON and (town := town_of(fixture).name):
        return f"{name}, {town}"
    return _grounds()[key].name if key in _grounds() else name


def town_of(fixture: Fixture) -> Town:
    """As the source states it or, failing that, as the ground's name gives it away."""
    name, *places = (each.strip() for each in fixture.venue.split(","))
    stated = fixture.city or (places[-1] if places else "")
    if not stated and (ground := _grounds().get(name_key(name))):
        stated = ground.town
    named = [stated] if stated else slug(name).split("-")
    known = next(filter(None, (towns().get(name_key(each)) for each in named)), Town(stated))
    return known if known.host or not fixture.country else Town(stated, make_team(fixture.country).id)


@cache
def towns() -> dict[str, Town]:
    """The well-known towns, by the key of each of their names."""
    return {
        name_key(name): Town(names.partition("/")[0], make_team(host).id)
        for host, listed in well_known.hosts().items()
        for names in listed
        for name in names.split("/")
    }


@cache
def _grounds() -> dict[str, well_known.Ground]:
    return {name_key(name): each for each in well_known.grounds() for name in (each.name, *each.was)}
