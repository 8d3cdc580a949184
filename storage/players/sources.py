"""Making rosters from Cricsheet's matches and its register."""

from collections.abc import Iterable

import msgspec

from core.cricket.played import PlayedMatch
from core.importers.cricsheet.files import MatchFile
from core.importers.cricsheet.reader import read_match
from core.importers.cricsheet.register import RegisteredPerson
from storage.players.card_names import split, words_of
from storage.players.roster import Profile, Roster


def without_balls(file: MatchFile) -> PlayedMatch:
    """The fixture and lineups alone, which are many times quicker to read."""
    parts = msgspec.json.decode(file.content, type=dict[str, msgspec.Raw])
    return read_match(file._replace(content=msgspec.json.encode({"info": parts["info"]})))


def from_matches(matches: Iterable[PlayedMatch], known: Roster, strangers: set[str]) -> Roster:
    """What the matches, in date order, add to `known`. Of those that it covers, only `strangers` are new."""
    roster = Roster()
    for match in matches:
        roster.count(match, None if match.fixture.start.date() > known.through else strangers)
    return roster


def from_people(people: Iterable[RegisteredPerson], known: Roster) -> Roster:
    """Those in the register whom `known` lacks."""
    new = (each for each in people if each.name and each.id not in known.profiles)
    return Roster(profiles={each.id: Profile(each.name) for each in new})


def from_names(names: dict[str, list[str]], known: Roster) -> Roster:
    """The other names that `known` lacks."""
    roster = Roster()
    taken = {_initial_and_surname(each.name) for each in known.profiles.values()}
    for key, spellings in names.items():
        held = known.profiles.get(key) or Profile("")
        new = tuple(
            each for each in spellings if each not in held.names and not _is_anothers(each, held, taken)
        )
        if new:
            roster.profiles[key] = Profile(new[0], other_names=new)
    return roster


def _is_anothers(name: str, profile: Profile, taken: set[tuple[str, str]]) -> bool:
    """The register has slips, such as "Craig Overton" among the names of J Overton, his twin."""
    initials, words = split(profile.name)
    initial, surname = form = _initial_and_surname(name)
    return (
        bool(initials) and words[-1:] == [surname] and initial not in initials + words[0][0] and form in taken
    )


def _initial_and_surname(name: str) -> tuple[str, str]:
    words = words_of(name) or [""]
    return words[0][:1], words[-1]
