"""What a few typed letters offer to share in any chat: scores, scorecards and a table."""

import asyncio
from collections.abc import Awaitable
from contextlib import suppress
from dataclasses import replace

import msgspec

from bots.chat import Message, Offer, Offers
from bots.commands.asking import Asked, sources_for
from bots.commands.context import CommandContext, Refusal
from bots.commands.lookups import score, scorecard
from bots.commands.match_lookup import (
    followed_by,
    in_phase,
    listed_if_possible,
    meant_matches,
    nearest,
    on_topics,
    understand,
    view,
)
from bots.commands.table import table
from bots.questions import complete
from bots.questions.question import Part
from bots.questions.subjects import CurrentTeams
from bots.wording import sharing as words
from bots.wording.lookups import feed_down
from core.cricket.match import Fixture, Phase, Update
from core.identity.topics import competition_of, match_topic

MOST_MATCHES = 3  # each may cost a read of the feed
# What is not ready by then is left out. Its read goes on, so a later keystroke has it.
WAIT_SECONDS = 2.5
_NARROWING = (Part.FORMAT, Part.PERIOD, Part.STAGE, Part.NUMBER, Part.NEXT)
_SCORE, _CARD, _TABLE = "score", "scorecard", "table"
_KINDS = {
    **dict.fromkeys(("score", "scores"), _SCORE),
    **dict.fromkeys(("scorecard", "card"), _CARD),
    **dict.fromkeys(("table", "points", "standings"), _TABLE),
}


async def offers(context: CommandContext) -> Offers:
    """A word such as "table" among the rest asks for that kind alone."""
    said = context.argument.lstrip("/").split()
    kinds = {_KINDS[each.casefold()] for each in said if each.casefold() in _KINDS}
    typed = " ".join(each for each in said if each.casefold() not in _KINDS)
    try:
        async with asyncio.timeout(WAIT_SECONDS):
            listed = await listed_if_possible(context)
            matches, table_of = await _meant(_asking(context, _SCORE, typed), listed or [])
    except TimeoutError:
        return Offers(notice=feed_down())
    wanted: list[Awaitable[list[Offer]]] = []
    if kinds != {_TABLE}:
        wanted += [_of_a_match(context, each.fixture, kinds) for each in matches]
    if _TABLE in kinds or (table_of and not kinds):
        # "ipl 2019 table" is tried as typed, before the competition that its first letters suggest.
        wanted.append(_of_a_table(context, typed if kinds and typed else table_of, table_of))
    ready = await asyncio.gather(*map(_in_time, wanted))
    if found := tuple(offer for each in ready if isinstance(each, list) for offer in each):
        return Offers(found)
    reasons = (each for each in ready if isinstance(each, str))
    return Offers(notice=feed_down() if listed is None else next(reasons, words.nothing_to_share()))


def _asking(context: CommandContext, command: str, argument: str) -> CommandContext:
    return replace(context, request=replace(context.request, command=command, argument=argument))


async def _in_time(work: Awaitable[list[Offer]]) -> list[Offer] | str:
    """The offers, or why there are none."""
    try:
        async with asyncio.timeout(WAIT_SECONDS):
            return await work
    except TimeoutError:
        return feed_down()
    except Refusal as refusal:
        return refusal.message.headline


async def _meant(context: CommandContext, listed: list[Update]) -> tuple[list[Update], str]:
    """The matches, best first, and the argument for /table if one goes with them."""
    services, typed = context.services, context.argument
    known, live = services.store.states.known_teams(), in_phase(listed, Phase.LIVE)
    if typed and _is_more_than_a_name(context):
        found = []
        with suppress(Refusal):
            found = on_topics(listed, map(match_topic, await meant_matches(context)))
        return _first_few(found), ""
    if not typed:
        followed = await followed_by(context, listed, [each.topic for each in context.follows])
        found = [*_current(context, followed), *live] or _current(context, listed)
    else:
        chosen, _ = understand(services, typed, listed)
        subjects = [*filter(None, [chosen]), *complete(typed, listed, known)]
        begun = on_topics(listed, (each.topic for each in subjects))
        found = _current(context, on_topics(listed, [chosen.topic]) if chosen else begun)
        found += in_phase(begun, Phase.LIVE)
        if chosen and chosen.competition:
            return _first_few(found), chosen.typed
        if not subjects:  # a player, say
            with suppress(Refusal):
                found = on_topics(listed, map(match_topic, await meant_matches(context)))
    if not found:
        return [], ""
    fixture = found[0].fixture
    competition = competition_of(fixture)
    return _first_few(found), CurrentTeams(listed, known).target(competition or fixture.teams).typed


def _is_more_than_a_name(context: CommandContext) -> bool:
    """Completing "IPL 2019" or "India Test" as a name would drop a word, and offer another match."""
    return Asked(context, sources_for(context, ahead=True)).question.has(*_NARROWING)


def _current(context: CommandContext, matches: list[Update]) -> list[Update]:
    return in_phase(matches, Phase.LIVE) or ([nearest(matches, context.now)] if matches else [])


def _first_few(matches: list[Update]) -> list[Update]:
    return list({each.fixture.id: each for each in matches}.values())[:MOST_MATCHES]


def _offer(title: str, message: Message) -> Offer:
    """With no buttons: their answers would need the bot to be in the chat."""
    return Offer(title, message.headline, msgspec.structs.replace(message, buttons=()))


async def _of_a_match(context: CommandContext, fixture: Fixture, kinds: set[str]) -> list[Offer]:
    topic, found = match_topic(fixture.id), []
    state, _ = await view(context, fixture.id)
    has_begun = any(each.at for each in state.card)
    now = await score(_asking(context, _SCORE, topic))
    if not kinds or _SCORE in kinds or not has_begun:
        found.append(_offer(words.score_title(fixture), now))
    if has_begun and (not kinds or _CARD in kinds):
        card = await scorecard(_asking(context, _CARD, topic))
        found.append(_offer(words.card_title(fixture), card))
    return found


async def _of_a_table(context: CommandContext, argument: str, completed: str) -> list[Offer]:
    try:
        message = await table(_asking(context, _TABLE, argument))
    except Refusal:
        if completed in ("", argument):
            raise
        message = await table(_asking(context, _TABLE, completed))
    return [_offer(words.table_title(), message)]
