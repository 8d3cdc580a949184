"""Who is who in one side, when each source spells the names its own way."""

from collections.abc import Iterable

from msgspec import Struct
from rapidfuzz.distance import Indel

from core.cricket.match import Player
from core.identity.teams import slug

# How well two names fit, from the best to the worst.
_SAME, _ABRIDGED, _PART, _NICKNAME, _STRANGER = range(4, -1, -1)


class Member(Struct):
    """One person in the side, under every source's id for them."""

    player: Player  # as first seen
    names: dict[str, str]  # by each id that they have gone by
    picked: bool = False  # a team sheet names them


class PlayerMatcher(Struct):
    """Tells which of two feeds' players in a side are the same person, by their names.

    An id is "source:key". Two ids from one source are two people, so a member has at most one from each.
    """

    members: list[Member] = []

    def known(self, player: Player) -> Member | None:
        return next((each for each in self.members if player.id in each.names), None)

    def enrol(self, players: Iterable[Player], *, picked: bool = False) -> bool:
        """Join each to the member whom the name fits, or add them. Says whether any was new."""
        players = list(players)
        new = {each.id: each for each in players if not self.known(each)}
        # Best fits first: once "Kusal Mendis" is joined, "K Mendis" can only be Kamindu.
        for least in (_SAME, _ABRIDGED, _PART, _NICKNAME):
            for player in [each for each in new.values() if not self.known(each)]:
                source = _source(player.id)
                free = [each for each in self.members if source not in map(_source, each.names)]
                # "Tom Rogers" and "Thomas Rogers" share only an initial, as "Tim Rogers" would. That is
                # enough only when a team sheet shows that the side has no other Rogers.
                fit = _best(player.name, [m for m in free if least > _NICKNAME or picked or m.picked], least)
                if fit:
                    fit.names[player.id] = player.name
        self.members += [Member(each, {each.id: each.name}) for each in new.values() if not self.known(each)]
        unpicked = [m for each in players if picked and (m := self.known(each)) and not m.picked]
        for member in unpicked:
            member.picked = True
        return bool(new or unpicked)

    def first_seen(self, player: Player) -> Player:
        member = self.known(player)
        return member.player if member and member.player.id != player.id else player

    def picked_as(self, name: str) -> Player | None:
        """The one player on the team sheet whom a name fits, for a name that comes with no id."""
        member = _best(name, [each for each in self.members if each.picked], _ABRIDGED)
        return member.player if member else None


def _source(player: str) -> str:
    return player.rpartition(":")[0]


def _best(name: str, members: list[Member], least: int) -> Member | None:
    fits = [max(_fit(name, other) for other in each.names.values()) for each in members]
    best = max(fits, default=_STRANGER)
    return members[fits.index(best)] if best >= least and fits.count(best) == 1 else None


def _fit(one: str, other: str) -> int:
    shorter, longer = sorted((slug(one).split("-"), slug(other).split("-")), key=len)
    if "".join(shorter) == "".join(longer):
        return _SAME
    same_surname = _alike(shorter[-1], longer[-1])
    within = all(any(_alike(word, each) or _begins(word, each) for each in longer) for word in shorter)
    if within and same_surname:
        return _ABRIDGED
    if all(any(_alike(word, each) for each in longer) for word in shorter):
        return _PART
    return _NICKNAME if same_surname and shorter[0][:1] == longer[0][:1] else _STRANGER


def _alike(one: str, other: str) -> bool:
    """Whether they are one word, give or take its transliteration: Rathnayake, Ratnayaka."""
    return one == other or (min(len(one), len(other)) > 4 and Indel.normalized_similarity(one, other) >= 0.8)


def _begins(one: str, other: str) -> bool:
    """Whether one is the other's initial or short form: M, Ben."""
    short, full = sorted((one, other), key=len)
    return short.isalpha() and full.startswith(short)
