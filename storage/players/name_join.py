"""Joining a feed's player to the register by name and side, when no id does it."""

from core.cricket.match import Player, Team
from core.identity.teams import slug
from storage.players.card_names import split, words_of
from storage.players.roster import Profile
from storage.players.snapshot import Snapshot

_ACTIVE_YEARS = 4  # someone unseen for longer is not taken for a newcomer to another side


class NameJoin:
    """Finds the one player on record whom a feed's name fits. In doubt, it finds nobody."""

    def __init__(self, snapshot: Snapshot) -> None:
        self._roster, self._index = snapshot.roster, snapshot.index

    def find(self, player: Player, team: Team) -> str | None:
        profiles = self._roster.profiles
        words = words_of(player.card_name) + words_of(player.name)
        namesakes = {key for word in words for key in self._index.exact(word) if ":" not in key}
        namesakes = {key for key in namesakes if profiles[key].sides}
        spelling = slug(player.card_name or player.name)
        on_card = [key for key in namesakes if slug(profiles[key].name) == spelling]
        in_side = [key for key in on_card if team.id in profiles[key].sides]
        found = in_side or [key for key in on_card if self._could_join(profiles[key], team)]
        if not found:
            squad = [
                key for key in namesakes if team.id in profiles[key].sides and self._is_active(profiles[key])
            ]
            found = [key for key in squad if _is_known_as(profiles[key], player)]
            found = found or [key for key in squad if _may_be_called(profiles[key].name, player)]
        if len(found) > 1:
            found = [key for key in found if self._is_active(profiles[key])]
        return found[0] if len(found) == 1 else None

    def _is_active(self, profile: Profile) -> bool:
        return self._roster.through.year - max((profile.year, *profile.lately.values())) <= _ACTIVE_YEARS

    def _could_join(self, profile: Profile, team: Team) -> bool:
        """Whether they might turn out for a side that they have never played for."""
        is_country = team.id in self._roster.countries
        is_club = team.id in self._roster.team_names and not is_country
        # A national side's "A" team, or a new franchise, may have anyone whose name is distinctive.
        distinctive = not is_country and len(split(profile.name)[0]) != 1
        free = is_club or distinctive or (is_country and not profile.country)
        return free and self._is_active(profile) and profile.women == team.id.endswith("-women")


def _is_known_as(profile: Profile, player: Player) -> bool:
    """Whether the feed's name is one of their others, as Wanindu Hasaranga is of PWH de Silva."""
    shown = words_of(player.name)
    same_card = not split(player.card_name)[0] or not profile.matches
    return same_card and len(shown) > 1 and shown in map(words_of, profile.other_names)


def _may_be_called(name: str, player: Player) -> bool:
    """Whether a name on a scorecard fits a live player's display name, and no other initials are known."""
    (initials, words), shown = split(name), words_of(player.name)
    if not initials:
        return words == shown
    stated = split(player.card_name)[0]
    agreed = initials.startswith(stated) or stated.startswith(initials)
    return agreed and shown[-len(words) :] == words and len(shown) > len(words) and shown[0][0] in initials
