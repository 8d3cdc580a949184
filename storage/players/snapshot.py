"""Everything that is known of the players at one time, in memory."""

from functools import cached_property

from core.identity.players import Gap, Person
from storage.players.card_names import spelt_out, split
from storage.players.fame import fame
from storage.players.name_fit import Names
from storage.players.roster import Profile, Roster
from storage.players.well_known import listed
from storage.players.word_index import WordIndex

AFGHANISTAN = "afghanistan"
_WELL_KNOWN = 25  # fame
_RECORD_SETTLED = 2004  # whoever is first seen before this year probably began before the record did
_SQUAD_YEARS = 1
_JOINED_FROM = 10  # matches, from which a name is also indexed with its spaces left out, as "dekock"
_NAMES_KEPT = 1024


class Snapshot:
    """The recorded players, those seen in live matches, and the well-known list. It indexes on demand."""

    def __init__(self, recorded: Roster, live: Roster, earlier: "Snapshot | None" = None) -> None:
        """`earlier` is the last one, if it had the same `recorded`."""
        self.roster = recorded.plus(live)
        self.roster = self.roster.plus(_of_listed(self.roster))
        self.profiles, self._live = self.roster.profiles, live.profiles
        # Not an lru_cache of the method, whose cycle would keep a replaced snapshot in memory.
        self._names_of: dict[str, Names] = {}
        # The directory's answers, which hold while this snapshot does.
        self.sides_identified: dict[int, tuple[str | None, ...]] = {}
        # Indexing everyone takes a while, so the last index is kept and added to, unless someone has gone
        # from it, as a debutant's feed id does once the register has them.
        self._index: WordIndex | None = None
        if earlier and all(key in self.profiles for key in earlier._live):
            self._index = earlier._index
        self._unindexed = live.profiles if self._index else self.profiles

    @property
    def index(self) -> WordIndex:
        index = self._index = self._index or WordIndex()
        for key in self._unindexed:
            profile = self.profiles[key]
            if key in listed() or profile.matches >= _JOINED_FROM:
                index.add(key, self._names(key).parts)
            else:
                index.add(key, (word for each in profile.names for word in split(each)[1]))
        self._unindexed = {}
        return index

    @cached_property
    def squads(self) -> dict[str, list[str]]:
        """By team id, those who have played of late, and last for that country or that club."""
        squads: dict[str, list[str]] = {}
        for key, profile in self.profiles.items():
            for team in self.sides_now(profile):
                squads.setdefault(team, []).append(key)
        return squads

    def sides_now(self, profile: Profile) -> list[str]:
        since = self.roster.through.year - _SQUAD_YEARS
        return [team for team, year in profile.lately.items() if year >= since]

    def names(self, key: str) -> Names:
        if key not in self._names_of:
            if len(self._names_of) >= _NAMES_KEPT:
                self._names_of.clear()
            self._names_of[key] = self._names(key)
        return self._names_of[key]

    def _names(self, key: str) -> Names:
        entry = listed().get(key)
        profile = self.profiles[key]
        return Names((self.name(key), profile.name), profile.other_names, entry.called if entry else ())

    def fame(self, key: str) -> float:
        return fame(self.profiles[key], listed().get(key), self.roster.through.year)

    def name(self, key: str) -> str:
        profile, entry = self.profiles[key], listed().get(key)
        return entry.name if entry else profile.shown or spelt_out(profile.name, profile.other_names)

    def person(self, key: str) -> Person:
        profile, entry, roster = self.profiles[key], listed().get(key), self.roster
        country = entry.team if entry else None
        side = max(
            profile.sides,
            key=lambda each: (each in roster.countries, profile.lately.get(each, 0), profile.sides[each]),
            default="",
        )
        gap = None
        if AFGHANISTAN in profile.sides:
            gap = Gap.AFGHANISTAN
        elif profile.first_year < _RECORD_SETTLED and (profile.matches or not profile.year):
            gap = Gap.BEFORE_RECORD
        return Person(
            id=key,
            name=self.name(key),
            card_name=profile.name,
            team=country.name if country else roster.team_names.get(side, ""),
            matches=profile.matches,
            women=profile.women,
            well_known=self.fame(key) >= _WELL_KNOWN,
            gap=gap,
        )


def _of_listed(known: Roster) -> Roster:
    roster = Roster()
    for key, entry in listed().items():
        held, team = known.profiles.get(key) or Profile(entry.name), entry.team
        profile = roster.profiles[key] = Profile(held.name, other_names=(entry.name, *entry.spelt))
        if team:
            profile.women, profile.sides = team.id.endswith("-women"), {team.id: 0}
        if team and team.id == AFGHANISTAN:  # the record cannot show which of them still play
            profile.lately = {team.id: known.through.year}
    return roster
