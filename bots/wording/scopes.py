"""The names of formats, competitions and the things that a chat can follow."""

from bots.wording.figures import against
from bots.wording.language import N_, _, ngettext
from bots.wording.names import proper_name
from core.cricket.match import Format, Team
from core.cricket.records import Scope
from core.identity.scopes import ScopeKind, parts_of
from core.identity.teams import GENDER, take_apart
from core.identity.topics import Competition

# Each for men, then for women.
_INTERNATIONAL = {
    Format.MULTI_DAY: (N_("Test"), N_("women's Test")),
    Format.ONE_DAY: (N_("ODI"), N_("women's ODI")),
    Format.T20: (N_("T20I"), N_("women's T20I")),
}
_INTERNATIONALS = {
    Format.MULTI_DAY: (N_("Tests"), N_("women's Tests")),
    Format.ONE_DAY: (N_("ODIs"), N_("women's ODIs")),
    Format.T20: (N_("T20Is"), N_("women's T20Is")),
}
_OTHER = {
    Format.MULTI_DAY: (N_("other multi-day"), N_("other women's multi-day")),
    Format.ONE_DAY: (N_("other one-day"), N_("other women's one-day")),
    Format.T20: (N_("other T20"), N_("other women's T20")),
    Format.HUNDRED: (N_("other 100-ball"), N_("other women's 100-ball")),
}
_IN_FORMAT = {
    Format.MULTI_DAY: N_("multi-day {competition}"),
    Format.ONE_DAY: N_("one-day {competition}"),
    Format.T20: N_("T20 {competition}"),
    Format.HUNDRED: N_("100-ball {competition}"),
}


def scope_name(scope: Scope) -> str:
    """ "women's ODI", "IPL", "T20 Asia Cup": as in "5,000 IPL runs"."""
    if not (parts := parts_of(scope.id)):
        return proper_name(scope.name)
    if parts.kind is not ScopeKind.COMPETITION:
        names = _INTERNATIONAL if parts.kind is ScopeKind.INTERNATIONAL else _OTHER
        return _(names[parts.format][parts.women])
    name = _womens(parts.name) if parts.women else proper_name(parts.name)
    return _(_IN_FORMAT[parts.format]).format(competition=name) if parts.in_two_formats else name


def scope_plural(scope: Scope) -> str:
    """ "women's ODIs", "IPL matches"."""
    parts = parts_of(scope.id)
    if parts and parts.kind is ScopeKind.INTERNATIONAL:
        return _(_INTERNATIONALS[parts.format][parts.women])
    return _("{competition} matches").format(competition=scope_name(scope))


def matches_of(scope: Scope, count: int) -> str:
    """ "297 ODIs", "1 IPL match"."""
    parts = parts_of(scope.id)
    match (parts.format, parts.women) if parts and parts.kind is ScopeKind.INTERNATIONAL else None:
        case Format.MULTI_DAY, False:
            text = ngettext("{count} Test", "{count} Tests", count)
        case Format.MULTI_DAY, True:
            text = ngettext("{count} women's Test", "{count} women's Tests", count)
        case Format.ONE_DAY, False:
            text = ngettext("{count} ODI", "{count} ODIs", count)
        case Format.ONE_DAY, True:
            text = ngettext("{count} women's ODI", "{count} women's ODIs", count)
        case Format.T20, False:
            text = ngettext("{count} T20I", "{count} T20Is", count)
        case Format.T20, True:
            text = ngettext("{count} women's T20I", "{count} women's T20Is", count)
        case _:
            text = ngettext("{count} {competition} match", "{count} {competition} matches", count)
    return text.format(count=f"{count:,}", competition=scope_name(scope))


def competition_name(competition: Competition) -> str:
    if not competition.women or any(GENDER.findall(competition.name)):
        return proper_name(competition.name)
    if competition.well_known:
        return _womens(competition.name.removeprefix("The "))
    return _("{name} (women)").format(name=proper_name(competition.name))


def sides_name(teams: tuple[Team, ...]) -> str:
    """One side or two, with no word of gender: "India v Australia"."""
    names = [proper_name(GENDER.sub("", team.name).strip()) for team in teams]
    return against(*names) if len(names) == 2 else names[0]


def subject_label(subject: tuple[Team, ...] | Competition) -> str:
    """ "India v Australia (men)", "Indian Premier League"."""
    if isinstance(subject, Competition):
        return competition_name(subject)
    text = _("{name} (women)") if take_apart(subject[0].name).women else _("{name} (men)")
    return text.format(name=sides_name(subject))


def _womens(name: str) -> str:
    return _("Women's {competition}").format(competition=proper_name(name))
