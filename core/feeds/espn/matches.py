"""From ESPN's match list to its matches, noting each entry that is not as expected."""

import logging
from collections.abc import Iterator
from typing import Any

from msgspec.structs import replace

from core.cricket.match import Update
from core.errors import UnreadableReply
from core.feeds.espn import schema
from core.feeds.espn.entries import read_entry, state_fault
from core.feeds.espn.inspection import check_entry
from core.feeds.espn.schema import decode
from core.feeds.reply_notes import Fault, FieldCheck, Harm, ReplyNotes

log = logging.getLogger(__name__)


def read_matches(body: bytes, notes: ReplyNotes | None = None) -> list[Update]:
    """The matches that can be read. Raises `UnreadableReply` if some are listed and none can be."""
    panel, notes = decode(body, schema.Panel), notes or ReplyNotes()
    if panel.scores is None and panel.events is None:
        raise UnreadableReply("ESPN's reply holds no match list (`scores` is missing or of the wrong type)")
    matches: list[Update] = []
    for number, raw in enumerate([schema.parse(body)] if panel.scores is None else panel.scores):
        matches += _read_group(raw, f"series {number}", notes)
    if not matches and (worst := sorted(each.text for each in notes.faults if each.harm is Harm.MATCH)):
        raise UnreadableReply(f"ESPN's listed matches cannot be read ({worst[0]})")
    return matches


def _read_group(raw: Any, name: str, notes: ReplyNotes) -> Iterator[Update]:
    try:
        group = schema.convert(raw or {"events": [None]}, schema.Group)
        if group.events is None:
            raise UnreadableReply("scores[].events is missing or of the wrong type")
    except UnreadableReply as error:
        notes.checks[name], notes.incomplete = FieldCheck(frozenset({Fault(str(error), Harm.MATCH)})), True
        return
    for number, event in enumerate(group.events):
        if not event:  # a blank, which a second request fills
            notes.incomplete = True
        elif update := _checked_entry(
            event, group, raw["leagues"][0] if group.leagues else {}, f"{name}, {number}", notes
        ):
            yield update


def _checked_entry(
    raw: Any, group: schema.Group, raw_league: Any, name: str, notes: ReplyNotes
) -> Update | None:
    league, update, problem = group.leagues[0] if group.leagues else schema.League(), None, ""
    try:
        event = schema.convert(raw, schema.Event)
        name, update = str(event.id), read_entry(event, league, group.season)
    except UnreadableReply as error:
        problem = str(error)
    except (
        ValueError,
        OverflowError,
    ) as error:  # a placeholder for a side or a start, unless a field is at fault
        log.debug("A listed match is left out: %s", error)
    checked = check_entry(raw, raw_league, update.status.phase if update else None)
    faults = set(checked.faults)
    if update:
        if odd_state := state_fault(event):
            faults.add(Fault(odd_state, Harm.MATCH))
        if any("linescores" in each.text and each.harm > Harm.DETAIL for each in faults):
            update = replace(update, scores=())  # with a default for any figure, they would be wrong
    elif causes := [each.text for each in faults if each.harm > Harm.DETAIL] or [problem] * bool(problem):
        faults, notes.incomplete = {Fault(each, Harm.MATCH) for each in causes}, True
    notes.checks[name] = checked._replace(faults=frozenset(faults))
    # A final can be "TBA v TBA".
    return update if update and update.fixture.teams[0].id != update.fixture.teams[1].id else None
