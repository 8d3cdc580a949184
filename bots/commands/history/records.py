"""/records."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rapidfuzz import fuzz, process

from bots.chat import Button, Message
from bots.commands.context import CommandContext, Refusal, rows
from bots.commands.history.arguments import delay_note, history_for, require_matches
from bots.commands.match_lookup import meant_target
from bots.wording import figures as fig
from bots.wording.history import highlight_line, leaders_line
from bots.wording.scopes import matches_of, scope_name
from core.cricket.records import Feat, Scope
from core.identity.scopes import has_records, international, international_named
from core.identity.teams import GENDER, name_key
from storage.history.lookups import EVERYWHERE, Lookups, Within

_OFFERED = 8
_GROUND_KEY = 26  # as much of it as a button has room for
_SHORTEST_GROUND = 4
_PRESSED = re.compile(r"in:(\S+)(?: team:(\S+)| at:(\S+))?")
_USUAL = ("Test", "ODI", "T20I", "Women's ODI", "Women's T20I", "IPL", "Cricket World Cup", "T20 World Cup")
_EXAMPLES = "Try /records ODI, /records IPL, /records IND or /records Wankhede."


class _Subject(NamedTuple):
    scope: str = ""  # how its id begins
    within: Within = EVERYWHERE


async def records(context: CommandContext) -> Message:
    with history_for(context) as lookups:
        require_matches(lookups)
        subject = _subject(context, lookups)
        within = subject.within
        scopes = [
            each
            for each in lookups.scopes(within, "" if any(within) else subject.scope)
            if has_records(each[0])
        ]
        scopes.sort(key=lambda each: ":" in each[0].id)  # at Lord's, Tests before the county's T20s
        named = [each for each in scopes if subject.scope in (each[0].id, each[0].id.partition(":")[0], "")]
        if not named:
            raise Refusal(f"I have no such matches on record for “{context.argument}”.", _EXAMPLES)
        scope, matches = named[0]
        whole = lookups.is_whole(scope)
        basis = f"In {'all' if whole else 'the'} {matches_of(scope, matches)}" + " on record" * (not whole)
        lines = fig.lines(*_bests(lookups, scope, within))
        place = lookups.name_within(within)
    others = [each for each in scopes if each != named[0]]
    headline = fig.dotted(f"🏅 {fig.capitalised(scope_name(scope))} records", place)
    return Message(headline, (basis, "", *lines, *delay_note(context)), rows(_buttons(others, within), 2))


def _subject(context: CommandContext, lookups: Lookups) -> _Subject:
    typed = context.argument
    if pressed := _PRESSED.fullmatch(typed):
        ground = pressed[3] and min(
            (each for each in lookups.grounds() if each.startswith(pressed[3])), default="?"
        )
        return _Subject(pressed[1], Within(pressed[2] or "", ground or ""))
    women = any(GENDER.findall(typed)) or bool(re.match(r"w(odi|t20|test)", typed, re.IGNORECASE))
    if match_format := international_named(typed) or international_named(f"{typed}I"):  # "T20" for T20Is
        return _Subject(international(match_format, women).id)
    if not typed:
        raise Refusal(
            "Records of what?", _EXAMPLES, buttons=(Button(each, f"records {each}") for each in _USUAL)
        )
    if (target := meant_target(context, typed)) and target.competition:
        return _Subject(target.competition.id)
    match_format = next(filter(None, map(international_named, typed.split())), None)
    if target and len(teams := target.teams) == 1:
        women, within = teams[0].id.endswith("-women"), Within(team=teams[0].id)
    elif target:
        raise Refusal("For two teams, use /h2h.", buttons=[Button(target.label, f"h2h {target.typed}")])
    else:
        name = " ".join(word for word in GENDER.sub("", typed).split() if not international_named(word))
        within = Within(ground=_ground(lookups, name))
    return _Subject(international(match_format, women).id if match_format else "", within)


def _ground(lookups: Lookups, typed: str) -> str:
    key, grounds = name_key(typed), lookups.grounds()
    if key in grounds:
        return key
    found = [
        each for each, name in grounds.items() if "".join(word[0] for word in name.lower().split()) == key
    ]
    if not found and len(key) >= _SHORTEST_GROUND:
        found = [each for each in grounds if key in each] or [
            each
            for each, _, _ in process.extract(key, list(grounds), scorer=fuzz.partial_ratio, score_cutoff=85)
        ]
    if len(found) == 1:
        return found[0]
    if found:
        buttons = (Button(grounds[each], f"records {grounds[each]}") for each in found[:_OFFERED])
        raise Refusal("Which ground?", buttons=buttons)
    raise Refusal(f"I don't know “{typed}”.", _EXAMPLES)


def _buttons(scopes: list[tuple[Scope, int]], within: Within) -> Iterator[Button]:
    narrow = f" team:{within.team}" if within.team else f" at:{within.ground[:_GROUND_KEY]}" * any(within)
    for scope, _ in scopes[:_OFFERED]:
        yield Button(fig.capitalised(scope_name(scope)), f"records in:{scope.id}{narrow}")


def _bests(lookups: Lookups, scope: Scope, within: Within) -> Iterator[str]:
    for label, feat, lowest in (
        ("Highest total", Feat.TOTAL, False),
        ("Lowest total", Feat.TOTAL, True),
        ("Highest score", Feat.SCORE, False),
        ("Best bowling", Feat.BOWLING, False),
    ):
        if best := lookups.best(scope, feat, within, lowest=lowest):
            yield highlight_line(label, feat, best)
    if not any(within):
        yield leaders_line("Most runs", lookups.leaders(scope, bowling=False))
        yield leaders_line("Most wickets", lookups.leaders(scope, bowling=True))
    for wicket in range(1, 11):
        if best := lookups.best(scope, Feat.STAND, within, wicket):
            yield highlight_line(f"{fig.ordinal(wicket)} wicket", Feat.STAND, best)
