"""Who is who: joins players seen live, and names that fans type, to Cricsheet's register."""

import re
from collections import defaultdict
from functools import cached_property

from msgspec import Struct, field
from rapidfuzz import process
from rapidfuzz.distance import OSA

from core.cricket.match import Lineups, Player, Team
from core.identity.players import Person
from core.identity.teams import slug
from predictor.digest import Digest

_REGISTER_ID = re.compile(r"[0-9a-f]{8}")
_NAMESAKE_NUMBER = re.compile(r" \(\d+\)$")
_INITIALS = re.compile(r"[A-Z]+(?= )")
_ACTIVE_YEARS = 4  # someone unseen for longer is not taken for a newcomer to another side
_LONGEST_NAME = 80


class Entry(Struct, array_like=True, gc=False):
    name: str
    women: bool
    sides: dict[str, int] = field(default_factory=dict)  # matches for each team id
    country: str = ""  # the team id of their latest international
    year: int = 0  # of their latest match

    @property
    def matches(self) -> int:
        return sum(self.sides.values())


class Register(Struct, dict=True):
    entries: dict[str, Entry] = field(default_factory=dict)
    team_names: dict[str, str] = field(default_factory=dict)
    countries: set[str] = field(default_factory=set)
    year: int = 0

    def learn(self, match: Digest) -> None:
        fixture = match.fixture
        self.year = match.day.year
        for team in fixture.teams:
            self.team_names[team.id] = team.name
            if fixture.international:
                self.countries.add(team.id)
            for player in match.lineups.get(team.id, ()):
                if not (entry := self.entries.get(player.id)):
                    entry = self.entries[player.id] = Entry("", fixture.women)
                entry.name, entry.year = _NAMESAKE_NUMBER.sub("", player.name), self.year
                entry.sides[team.id] = entry.sides.get(team.id, 0) + 1
                if fixture.international:
                    entry.country = team.id
        self.__dict__.pop("_by_word", None)

    def matches_of(self, key: str) -> int:
        return self.entries[key].matches if key in self.entries else 0

    def identify(self, player: Player, team: Team) -> str | None:
        if player.id in self.entries:
            return player.id
        if _REGISTER_ID.fullmatch(player.id):
            return None  # a register id that history lacks is a debutant's
        words = _words(player.card_name) + _words(player.name)
        namesakes = {key for word in words for key in self._by_word.get(word, ())}
        spelling = slug(player.card_name or player.name)
        on_card = [key for key in namesakes if slug(self.entries[key].name) == spelling]
        in_side = [key for key in on_card if team.id in self.entries[key].sides]
        found = in_side or [key for key in on_card if self._could_join(self.entries[key], team)]
        if not found:
            found = [
                key
                for key in namesakes
                if team.id in self.entries[key].sides
                and self._is_active(self.entries[key])
                and _may_be_called(self.entries[key].name, player)
            ]
        if len(found) > 1:
            found = [key for key in found if self._is_active(self.entries[key])]
        return found[0] if len(found) == 1 else None

    def search(self, typed: str) -> list[Person]:
        words = _words(typed[:_LONGEST_NAME])
        if not words:
            return []

        misfits: dict[str, float] = {}
        for word, edits in self._spellings(words[-1]):
            for key in self._by_word[word]:
                if (misfit := _misfit(self.entries[key].name, words[:-1], word)) is not None:
                    misfits[key] = min(edits + misfit, misfits.get(key, edits + misfit))
        best = min(misfits.values(), default=0)
        people = [self._person(key) for key, misfit in misfits.items() if misfit == best]
        return sorted(people, key=lambda each: (-each.matches, each.id))

    @cached_property
    def _by_word(self) -> dict[str, list[str]]:
        index = defaultdict(list)
        for key, entry in self.entries.items():
            for word in _split(entry.name)[1]:
                index[word].append(key)
        return dict(index)

    def _spellings(self, word: str) -> list[tuple[str, int]]:
        found = process.extract(
            word, list(self._by_word), scorer=OSA.distance, score_cutoff=_slips_allowed(word), limit=None
        )
        return [(each, int(edits)) for each, edits, _ in found]

    def _is_active(self, entry: Entry) -> bool:
        return self.year - entry.year <= _ACTIVE_YEARS

    def _could_join(self, entry: Entry, team: Team) -> bool:
        is_club = team.id in self.team_names and team.id not in self.countries
        # A national side's "A" team, or a new franchise, may have anyone whose name is distinctive.
        distinctive = team.id not in self.countries and len(_split(entry.name)[0]) != 1
        free = is_club or distinctive or (team.id in self.countries and not entry.country)
        return free and self._is_active(entry) and entry.women == team.id.endswith("-women")

    def _person(self, key: str) -> Person:
        entry = self.entries[key]
        side = max(entry.sides, key=lambda each: entry.sides[each] * (10 if each in self.countries else 1))
        return Person(key, entry.name, self.team_names[side], entry.matches)


def _words(name: str) -> list[str]:
    return [word for word in slug(name).split("-") if word]


def _split(name: str) -> tuple[str, list[str]]:
    """The initials and the words of a name on a scorecard: "ab", ["de", "villiers"]."""
    initials = _INITIALS.match(name)
    return (initials[0].lower(), _words(name[initials.end() :])) if initials else ("", _words(name))


def _slips_allowed(word: str) -> int:
    return (len(word) > 3) + (len(word) > 7)


def _may_be_called(name: str, player: Player) -> bool:
    """Whether a name on a scorecard fits a live player's display name, and no other initials are known."""
    (initials, words), shown = _split(name), _words(player.name)
    if not initials:
        return words == shown
    stated = _split(player.card_name)[0]
    agreed = initials.startswith(stated) or stated.startswith(initials)
    return agreed and shown[-len(words) :] == words and len(shown) > len(words) and shown[0][0] in initials


def _misfit(name: str, forenames: list[str], last: str) -> float | None:
    """How badly a name fits what was typed, given its word `last`; None if it cannot be theirs."""
    initials, words = _split(name)
    misfit = 0.0
    others = [word for word in words if word != last]
    for typed in forenames:
        edits = min((OSA.distance(typed, word) for word in others), default=len(typed))
        if edits <= _slips_allowed(typed):
            misfit += edits
        elif initials.startswith(typed if len(typed) < 3 else typed[0]):
            continue
        elif typed[0] in initials or any(word[0] == typed for word in others):
            misfit += 0.25
        else:
            return None
    return misfit


class Identities:
    """The register ids of one match's players, each looked up once."""

    def __init__(self, register: Register, lineups: Lineups) -> None:
        self._register = register
        # A lineup names a player more fully than a ball does.
        self._listed = {player.id: player for side in lineups.values() for player in side}
        self._found: dict[str, str | None] = {}

    def of(self, player: Player, team: Team) -> str | None:
        if player.id not in self._found:
            self._found[player.id] = self._register.identify(self._listed.get(player.id, player), team)
        return self._found[player.id]
