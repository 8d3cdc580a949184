"""Noticing that ESPN's replies have changed, and naming the field.

The decoders give a missing field its default, so that fans still hear all that can be read. Here the same
replies are checked. A required field is one that every real reply has had, and that alerts depend on. Any
other that the decoders read is a fault only once it has been seen in that match and then goes.
"""

import re
from collections.abc import Collection, Sequence
from typing import Any

from core.cricket.match import Phase, Update
from core.feeds.espn import commentary_schema, schema
from core.feeds.fields import first_missing, fits, leaves, salvaged, values_at
from core.feeds.reply_notes import Fault, FieldCheck, Harm

BALLS_TO_AGREE = 3  # a fault in fewer of the latest balls is a scorer's slip
_BALLS_SEARCHED = 12  # for an optional field

_PAGE = ("items", "pageCount")
_BALL = (
    *("period", "scoreValue", "playType.id", "dismissal.dismissal"),
    *("over.number", "over.ball", "over.overs", "over.wide", "over.noBall", "over.byes", "over.legByes"),
    *("innings.runs", "innings.wickets", "innings.balls"),
    *(
        f"{who}.athlete.{key}"
        for who in ("batsman", "otherBatsman", "bowler")
        for key in ("id", "displayName")
    ),
)
_WICKET = (
    "dismissal.type",
    "dismissal.text",
    "dismissal.batsman.athlete.id",
    "dismissal.batsman.athlete.displayName",
)
_BALL_OPTIONAL = [
    path
    for path in leaves(commentary_schema.Item)
    if path not in _BALL and not path.startswith(("dismissal.", "bbbTimestamp"))
]
_CONTEST = "competitions[]."
_SIDES = _CONTEST + "competitors[]."
_ENTRY = (
    "id",
    "date",
    _SIDES + "team.displayName",
    _CONTEST + "class.eventType",
    _CONTEST + "class.internationalClassId",
)
_LINES = tuple(
    f"{_SIDES}linescores[].{key}" for key in ("runs", "wickets", "overs", "isBatting", "description")
)
_STATUS = ("status.type.state", "status.type.description")
# A score and a status may change their keys with the phase, so those are watched only in play.
_ENTRY_OPTIONAL = [path for path in leaves(schema.Event) if not re.search(r"status\.|score|winner", path)]
_LIVE_STATUS = [path for path in leaves(schema.Status, _CONTEST + "status") if "featuredAthletes" not in path]
_LIVE_ENTRY_OPTIONAL = [*_ENTRY_OPTIONAL, _SIDES + "score", *_LIVE_STATUS]
_SUMMARY = (
    "rosters[].team.displayName",
    "rosters[].roster[].athlete.id",
    "rosters[].roster[].athlete.displayName",
)


def check(
    values: Sequence[Any], kind: Any, prefix: str, required: Collection[str], optional: Collection[str] = ()
) -> FieldCheck:
    """The faults that all of the last few values share, with `prefix` before each path."""
    shared = frozenset.intersection(
        *(_faults(each, kind, prefix, required) for each in values[-BALLS_TO_AGREE:])
    )
    present, absent = set(), {}
    for path in optional:
        if (gap := _missing(values[-1], path)) and all(_missing(each, path) for each in values):
            absent[prefix + path] = _fault(prefix + gap, "is missing", Harm.DETAIL)
        elif values_at(values[-1], path):
            present.add(prefix + path)
    return FieldCheck(shared, frozenset(present), absent)


def _fault(path: str, problem: str, harm: Harm) -> Fault:
    return Fault(f"{path} {problem}", harm, path)


def _faults(value: Any, kind: Any, prefix: str, required: Collection[str]) -> frozenset[Fault]:
    gaps = filter(None, (_missing(value, path) for path in required))
    faults = {_fault(prefix + gap, "is missing", Harm.ALERTS) for gap in gaps}
    for path in () if fits(value, kind) else salvaged(value, kind)[1]:
        harm = Harm.ALERTS if any(each.startswith(path) for each in required) else Harm.DETAIL
        faults.add(_fault((prefix + path).removesuffix("."), "is of the wrong type", harm))
    return frozenset(faults)


def _missing(value: Any, path: str) -> str | None:
    gap = first_missing(value, path)
    return None if gap and ".athlete." in gap and _is_nobody(value, gap) else gap


def _is_nobody(value: Any, path: str) -> bool:
    """Whether the path leads into an athlete that the scorer left blank, as in "? to Shoaib Malik"."""
    athletes = values_at(value, path.rpartition(".")[0])
    return all(not each or (isinstance(each, dict) and each.get("id") in ("", "0", 0)) for each in athletes)


def check_commentary(bodies: Sequence[bytes], update: Update) -> dict[str, FieldCheck]:
    """The pages of one read, in order, which gave that update."""
    pages = [page for body in bodies[-2:] if isinstance(page := schema.parse(body)["commentary"], dict)]
    items = [item for page in pages if isinstance(page.get("items"), list) for item in page["items"]]
    checks = {}
    if any(page.get("count") or page.get("pageCount") or page.get("items") for page in pages):
        # The items are checked below, so here they need only be an array.
        bare = [page | {"items": []} if isinstance(page.get("items"), list) else page for page in pages]
        checks["page"] = check(bare, commentary_schema.Page[commentary_schema.Item], "commentary.", _PAGE)
    balls = [each for each in items if isinstance(each, dict) and _looks_like_a_ball(each)]
    prefix, kind = "commentary.items[].", commentary_schema.Item
    if len(balls) >= BALLS_TO_AGREE:
        checks["balls"] = check(balls[-_BALLS_SEARCHED:], kind, prefix, _BALL, _BALL_OPTIONAL)
    if wickets := [each for each in balls if _is_wicket(each)]:
        checks["wickets"] = check(wickets[-1:], kind, prefix, _WICKET)
    if update.deliveries:
        checks["yield"] = FieldCheck()
    elif len(items) >= _BALLS_SEARCHED:
        checks["yield"] = FieldCheck(frozenset({Fault("commentary.items[] yields no ball", Harm.ALERTS)}))
    return checks


def _looks_like_a_ball(item: dict[str, Any]) -> bool:
    """Greetings and placeholders have no text and no over, and may lack anything else."""
    over = item.get("over")
    return bool(item.get("shortText") or (isinstance(over, dict) and over.get("number")))


def _is_wicket(item: dict[str, Any]) -> bool:
    dismissal = item.get("dismissal")
    return isinstance(dismissal, dict) and dismissal.get("dismissal") in (True, "true")


def check_entry(event: Any, league: Any, phase: Phase | None) -> FieldCheck:
    """One match in the list, with its series. Its phase is None if the match could not be read."""
    contest_has_status = not first_missing(event, _CONTEST + "status")
    where = _CONTEST if contest_has_status or first_missing(event, "status") else ""
    required = [*_ENTRY, *(where + each for each in _STATUS)]
    # A minor match can be live with no score in either form.
    if any(values_at(event, _SIDES + "score")) or any(values_at(event, _SIDES + "linescores")):
        required += [_SIDES + "score", *_LINES]
        if first_missing(event, _SIDES + "linescores[].value"):  # its name in older replies
            required.append(_SIDES + "linescores[].period")
    if phase is Phase.OVER:
        required += [_SIDES + "winner", where + "status.summary"]
    optional = _LIVE_ENTRY_OPTIONAL if phase is Phase.LIVE else _ENTRY_OPTIONAL
    entry = check([event], schema.Event, "events[].", required, optional)
    series = check([league], schema.League, "leagues[].", (), ("id", "name"))
    return FieldCheck(
        entry.faults | series.faults, entry.present | series.present, {**entry.absent, **series.absent}
    )


def check_summary(body: bytes, *, has_toss: bool, has_begun: bool) -> FieldCheck:
    """Before the toss a summary may hold almost nothing."""
    summary = schema.parse(body)
    if not (summary and has_begun):
        return FieldCheck()
    required = (*_SUMMARY, *(() if has_toss else ("notes[].type", "notes[].text")))
    faults = check([summary], schema.Summary, "summary.", required).faults
    return FieldCheck(frozenset(each._replace(harm=Harm.DETAIL) for each in faults))
