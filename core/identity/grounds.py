"""One name for each ground, however a source spells it and whoever sponsors it."""

from core.cricket.match import Fixture
from core.identity.teams import name_key

_FORMER_NAMES = {
    "Arun Jaitley Stadium": ("Feroz Shah Kotla",),
    "Daren Sammy National Cricket Stadium": ("Darren Sammy National Cricket Stadium", "Beausejour Stadium"),
    "Diamond Oval": ("De Beers Diamond Oval",),
    "Maharashtra Cricket Association Stadium": ("Subrata Roy Sahara Stadium",),
    "Mangaung Oval": ("Chevrolet Park", "Goodyear Park", "OUTsurance Oval"),
    "Narendra Modi Stadium": ("Sardar Patel Stadium", "Sardar Patel (Gujarat) Stadium"),
    "Punjab Cricket Association IS Bindra Stadium": ("Punjab Cricket Association Stadium",),
    "Sky Stadium": ("Westpac Stadium",),
    "The Wanderers Stadium": ("New Wanderers Stadium",),
    "WACA Ground": ("Western Australia Cricket Association Ground",),
    "Zayed Cricket Stadium": ("Sheikh Zayed Stadium",),
}
_RENAMED = {name_key(old): name for name, former in _FORMER_NAMES.items() for old in former}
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
_TOWNS = {"Brighton": "Hove", "Grenada": "St George's"}


def ground_of(fixture: Fixture) -> str:
    name, *places = (each.strip() for each in fixture.venue.split(","))
    key = name_key(name)
    if key in _COMMON and (town := fixture.city or (places[-1] if places else "")):
        return f"{name}, {_TOWNS.get(town, town)}"
    return _RENAMED.get(key, name)
