"""The first reply to /start, whose buttons each follow something in one tap."""

import asyncio
from contextlib import suppress
from itertools import islice

from bots.chat import Button, Message
from bots.commands.context import CommandContext, rows
from bots.commands.match_lookup import in_phase, listed_if_possible, match_button
from bots.questions.subjects import CurrentTeams, Subject
from bots.wording import conversation as words
from bots.wording.scopes import subject_label
from core.cricket.match import Phase, Update
from core.identity.teams import make_team
from core.identity.topics import competition_of

_FEED_SECONDS = 1  # a first impression does not wait for a slow feed
_MATCHES, _COMPETITIONS, _BUTTONS = 2, 2, 8
# These need no feed, since a follow holds before any fixture is listed.
_SIDES = (
    "India",
    "Australia",
    "England",
    "Pakistan",
    "South Africa",
    "New Zealand",
    "Sri Lanka",
    "Bangladesh",
)


async def welcome(context: CommandContext) -> Message:
    listed: list[Update] = []
    with suppress(TimeoutError):
        async with asyncio.timeout(_FEED_SECONDS):
            listed = await listed_if_possible(context) or []
    current = CurrentTeams(listed, context.services.store.states.known_teams())
    live = sorted(in_phase(listed, Phase.LIVE), key=_prominence)
    playing = (competition_of(each.fixture) for each in (*live, *in_phase(listed, Phase.COMING)))
    subjects: list[Subject] = [*islice(dict.fromkeys(filter(None, playing)), _COMPETITIONS)]
    subjects += [(make_team(each),) for each in _SIDES]
    offered = [match_button(each, "follow") for each in live[:_MATCHES]]
    offered = [Button(f"🔴 {each.label}", each.command) for each in offered]
    offered += [Button(subject_label(each), f"follow {current.target(each).typed}") for each in subjects]
    return words.greeting(rows(offered[:_BUTTONS], 2))


def _prominence(match: Update) -> tuple[bool, bool]:
    """A well-known competition or side goes before a match between two small nations."""
    fixture = match.fixture
    known = competition_of(fixture) or any(each.name in _SIDES for each in fixture.teams)
    return not known, not fixture.international
