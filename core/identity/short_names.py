"""The short names of scorecards and dismissals: "c Carey b Green"."""

from collections import Counter
from collections.abc import Callable, Iterable

from msgspec.structs import replace

from core.cricket.match import Fixture, Lineups, Player
from core.cricket.scorecard import Scorecard, with_substitutes

# Gives the name that fans know, for a player's id and the source's spelling.
NameOf = Callable[[str, str], str]


def known_as(player: Player, name: str) -> Player:
    """The player under the name that fans know: "PWH de Silva" is Wanindu Hasaranga, or Hasaranga."""
    if name.endswith(player.short):
        return replace(player, name=name)
    had_initials = not player.name.startswith(player.short)
    return replace(player, name=name, short=name.split(" ", 1)[-1] if had_initials else name)


def with_initial(player: Player) -> str:
    """ "H Pandya"."""
    initial = player.name[:1] + " "
    return (
        player.short if player.name == player.short or player.short[:2] == initial else initial + player.short
    )


def told_apart(side: Iterable[Player]) -> dict[str, Player]:
    """A side's players by id. Those who share a short name get an initial, or else their full names."""
    players = {each.id: each for each in side}
    spellings: tuple[Callable[[Player], str], ...] = (
        with_initial,
        lambda each: each.name,
        lambda each: each.card_name or each.name,
    )
    for longer in spellings:
        shorts = [each.short for each in players.values()]
        # "Yadav" is no name for one player in a side that also has Kuldeep Yadav.
        uses = Counter([*shorts, *(each.rpartition(" ")[2] for each in shorts if " " in each)])
        players = {
            key: replace(each, short=longer(each)) if uses[each.short] > 1 else each
            for key, each in players.items()
        }
    return players


def short_names(fixture: Fixture, lineups: Lineups, card: Scorecard) -> dict[str, Player]:
    """Everyone in a match by id, with the namesakes in each side told apart."""
    sides = with_substitutes(fixture, lineups, card).values()
    return {key: each for side in sides for key, each in told_apart(side).items()}
