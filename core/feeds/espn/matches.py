"""From ESPN's match list to its matches, noting each entry that is not as expected."""

from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from core.cricket.match import Update
from core.errors import UnreadableReply
from core.feeds.decoding import plain
from core.feeds.espn import schema
from core.feeds.espn.entries import read_entry, state_fault
from core.feeds.espn.inspection import check_entry
from core.feeds.espn.schema import decode
from core.feeds.fields import values_at
from core.feeds.reply_notes import Fault, FieldCheck, Harm, ReplyNotes


def read_matches(body: bytes, notes: ReplyNotes | None = None) -> list[Update]:
    """The matches that can be read. Raises `UnreadableReply` if some are listed and none can be."""
    panel, notes = decode(body, schema.Panel), notes or ReplyNotes()
    if panel.scores is None and panel.events is None:
        raise UnreadableReply("ESPN's reply holds no match list (`scores` is missing or of the wrong type)")
    matches: list[Update] = []
    for number, raw in enumerate([schema.parse(body)] if panel.scores is None else panel.scores):
        matches += _read_group(raw, f"series {number}", notes)
    faults = [each for each in notes.faults if each.harm > Harm.DETAIL]
    if faults and not matches:
        worst = min(faults, key=lambda each: (-each.harm, each.text))
        raise UnreadableReply(f"ESPN's listed matches cannot be read ({worst.text})")
    return matches


def _read_group(raw: Any, name: str, notes: ReplyNotes) -> Iterator[Update]:
    try:
        group = schema.convert(raw or {"events": [None]}, schema.Group)
        if group.events is None:
            raise UnreadableReply("scores[].events is missing or of the wrong type")
    except UnreadableReply as error:
        notes.checks[name], notes.incomplete = FieldCheck(frozenset({Fault(str(error), Harm.MATCH)})), True
        return
    raw_league = raw["leagues"][0] if group.leagues else {}
    for number, event in enumerate(group.events):
        if not (any(event.values()) if isinstance(event, dict) else event):  # a second request fills a blank
            notes.incomplete = True
            continue
        update, check = _checked_entry(event, group, raw_league)
        match = update.fixture.id if update else next(iter(values_at(event, "id")), f"{name}, entry {number}")
        notes.checks[str(match)] = check
        notes.incomplete |= any(_hides_the_match(each, update) for each in check.faults)
        if update and update.fixture.teams[0].id != update.fixture.teams[1].id:  # a final can be "TBA v TBA"
            yield update


def _hides_the_match(fault: Fault, update: Update | None) -> bool:
    """Without its class, an international may pass for another match."""
    return fault.harm > Harm.DETAIL and ".class" in fault.path if update else fault.harm is Harm.MATCH


def _checked_entry(raw: Any, group: schema.Group, raw_league: Any) -> tuple[Update | None, FieldCheck]:
    try:
        event = schema.convert(raw, schema.Event)
        update = read_entry(event, group.leagues[0] if group.leagues else schema.League(), group.season)
    except (UnreadableReply, ValueError, OverflowError) as error:
        check = check_entry(raw, raw_league, None)
        causes = {each._replace(harm=Harm.MATCH) for each in check.faults if each.harm > Harm.DETAIL}
        # A placeholder for a side or a start is routine, unless it is in most entries or in a followed one.
        harm = Harm.MATCH if isinstance(error, UnreadableReply) else Harm.ALERTS
        otherwise = Fault(f"events[] has a match that cannot be read ({plain(str(error))[:200]})", harm)
        return None, check._replace(faults=frozenset(causes or {otherwise}))
    check = check_entry(raw, raw_league, update.status.phase)
    if odd_state := state_fault(event):
        check = check._replace(faults=check.faults | {Fault(odd_state, Harm.MATCH)})
    if any(".linescores" in each.path and each.harm > Harm.DETAIL for each in check.faults):
        update = replace(update, scores=())  # with a default for any figure, they would be wrong
    return update, check
