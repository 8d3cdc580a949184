"""Who faced and who bowled a ball, when its commentary item leaves out an id, a name or the whole player."""

import re
from collections.abc import Sequence
from functools import cached_property, lru_cache

from core.cricket.match import UNKNOWN_PLAYER, Player
from core.feeds.decoding import plain
from core.feeds.espn.commentary_schema import Item
from core.feeds.espn.schema import Athlete
from core.identity.teams import slug

NAME_ONLY = "espn-name:"  # begins the id of a player whom the feed gave none

_SHORT_TEXT = re.compile(r"(?P<bowler>[^,]{1,60}?) to (?P<batter>[^,]{1,60})")

player_of = lru_cache(maxsize=2048)(Athlete.player)


class ItemPlayers:
    """Fills a gap in one item from the rest of it, or from the items around it."""

    def __init__(self, items: Sequence[Item]) -> None:
        self._items = items

    def batter(self, item: Item) -> Player:
        if player := player_of(item.batsman.athlete):
            return player
        # Every item has a `dismissal`, which names the striker unless the other batter is out.
        named = self.named(item.dismissal.batsman.athlete) if item.dismissal else None
        if named and named != self.named(item.other_batsman.athlete):
            return named
        return self._find(item, item.batsman.athlete, "batter")

    def bowler(self, item: Item) -> Player:
        return (
            player_of(item.bowler.athlete)
            or (item.dismissal and player_of(item.dismissal.bowler.athlete))
            or self._find(item, item.bowler.athlete, "bowler")
        )

    def named(self, athlete: Athlete, called: str = "") -> Player | None:
        """The player, if there is an id or a name to go by. `called` is their name in the ball's text."""
        if player := player_of(athlete):
            return player
        name = plain(athlete.display_name or athlete.name or athlete.short_name)
        if not (athlete.id or slug(name)):
            return None
        for _, _, player in self._seen:
            if player.id == f"cricinfo:{athlete.id}" if athlete.id else name == player.name:
                return player
        if athlete.id:
            return player_of(Athlete(id=athlete.id, name=called))
        return Player(NAME_ONLY + slug(name), name, plain(athlete.short_name) or name)

    def _find(self, item: Item, athlete: Athlete, role: str) -> Player:
        called = _called(item, role)
        if player := self.named(athlete, called):
            return player
        fits = {
            player.id: player
            for key, name, player in self._seen
            if called and name == called and key == (item.period, role)
        }
        return next(iter(fits.values())) if len(fits) == 1 else UNKNOWN_PLAYER

    @cached_property
    def _seen(self) -> list[tuple[tuple[int, str], str, Player]]:
        """Each player whom an item gives in full: their innings and role, and what its text calls them."""
        seen = (
            ((item.period, role), called or player.short, player)
            for item in self._items
            for role, athlete, called in (
                ("batter", item.batsman.athlete, _called(item, "batter")),
                ("bowler", item.bowler.athlete, _called(item, "bowler")),
                ("batter", item.other_batsman.athlete, ""),
            )
            if (player := player_of(athlete))
        )
        return list(dict.fromkeys(seen))


def _called(item: Item, role: str) -> str:
    """From text such as "Springer to Iyer, OUT". An unknown player is "?" there."""
    found = _SHORT_TEXT.match(plain(item.short_text))
    return found[role] if found and slug(found[role]) else ""
