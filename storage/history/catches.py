"""Who took an innings' catches. A dismissal gives its fielder by name alone."""

import re
from collections import Counter
from collections.abc import Sequence

from core.cricket.match import Dismissal, Player
from core.cricket.scorecard import Innings
from core.identity.player_matcher import Member, PlayerMatcher

_SUBSTITUTE = re.compile(r"sub\b")


def catches_in(innings: Innings, fielding: Sequence[Player]) -> Counter[Player]:
    """As in official figures, a keeper's catches count and a substitute's do not."""
    catchers = (_catcher(fall.dismissal, fielding) for fall in innings.falls if fall.dismissal)
    return Counter(filter(None, catchers))


def _catcher(out: Dismissal, fielding: Sequence[Player]) -> Player | None:
    """None also where the name fits two of the side."""
    if out.kind == "caught and bowled":
        return out.bowler
    if out.kind != "caught" or not out.fielders or _SUBSTITUTE.match(name := out.fielders[0]):
        return None
    exact = [each for each in fielding if name in (each.card_name, each.name)]
    short = [each for each in fielding if each.short == name]
    if fits := exact or short or [each for each in fielding if name in each.name.split()]:
        return fits[0] if len(fits) == 1 else None
    return PlayerMatcher([Member(each, {each.id: each.name}, picked=True) for each in fielding]).picked_as(
        name
    )
