"""/results, /schedule and /digest."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from bots.chat import Button, Line, Message
from bots.commands.asking import OF_A_MATCH, Asked, sources_for
from bots.commands.context import CommandContext, CommandDefinition, Refusal, rows
from bots.commands.history.access import delay_note, history_for
from bots.commands.history.past_matches import is_about_the_past
from bots.commands.history.slicing import settle
from bots.commands.loading import loading_note, require_whole_history
from bots.commands.match_lookup import as_seen, fitting, followed_by, listed_if_possible, suggest_targets
from bots.commands.paging import page_of, without_page
from bots.commands.parsing import OFF, minute_in, zone_in
from bots.commands.seasons import hidden_from, meant_seasons
from bots.questions.question import Cue, Part, Preposition
from bots.questions.understood import Understood
from bots.wording import lookups as lookup_words
from bots.wording import week as words
from bots.wording.names import team_name
from bots.wording.questions import described
from core.cricket.match import Phase, Update
from core.tournaments.past import as_listed
from core.tournaments.season import RECENT, Season, latest_end
from storage.bot.chats import Follow
from storage.bot.digests import Digest

_MOST_PAST = 80  # results from the history
_STALE_SECONDS = 86_400  # a match still listed as unfinished this long after its end will not be played


def _asked(context: CommandContext, *parts: Part, ahead: bool) -> Asked:
    asked = Asked(context, sources_for(context, ahead=ahead), without_page(context))
    question, example = asked.question, words.example(context.request.command)
    wins = next((each for each in question.cues.values() if each in ("wins", "won")), "")
    if wins and not question.has(Part.RESULT):
        question.result, question.typed[Part.RESULT] = True, wins
    has_a_winner = any(each.link is not Preposition.VERSUS for each in question.sides)
    asked.only(*OF_A_MATCH, *(it for it in parts if has_a_winner or it is not Part.RESULT), example=example)
    asked.without_cues(Cue.TOP, example=example)
    return asked


def _each_side(asked: Asked, meant: Understood | None) -> list[Button]:
    """ "RCB and CSK" is taken for their meetings, but may mean each one's matches."""
    sides = asked.question.sides
    if not (meant and meant.team and meant.opponent and sides[-1].link is Preposition.AND):
        return []
    return [asked.button(team_name(each), f"team:{each.id}") for each in (meant.team, meant.opponent)]


def _has_result_asked_for(match: Update, meant: Understood | None) -> bool:
    if not (meant and meant.team) or meant.won is None:
        return True
    winner = match.status.winner
    return winner is not None and (winner.id == meant.team.id) is meant.won


async def _meant(
    context: CommandContext, asked: Asked, meant: Understood | None
) -> tuple[list[Update], Sequence[Season]]:
    """The matches that the words mean; with none, those that the chat follows, or else the latest."""
    kept, seasons = context.services.tournaments.seasons, list[Season]()
    if meant and asked.question.has(Part.SIDES, Part.COMPETITION):
        sides = Understood(team=meant.team, opponent=meant.opponent, competition=meant.competition)
        seasons = await meant_seasons(context, sides)
    elif not meant:
        seasons = await meant_seasons(context, None)
    matches = as_seen(context, kept.matches())
    if meant:
        return [each for each in matches if meant.fits(each.fixture, context.preferences.tz)], seasons
    if topics := [each.topic for each in context.follows]:
        return await followed_by(context, matches, topics), seasons
    return list(kept.season(RECENT).matches), seasons


def _notes(context: CommandContext, seasons: Sequence[Season]) -> tuple[str, ...]:
    partial = any(each.failing or (each.calendar and not each.has_every_day) for each in seasons)
    return (words.may_be_incomplete(),) if partial or context.services.tracker.failing else ()


async def results(context: CommandContext) -> Message:
    listed = await listed_if_possible(context)
    asked = _asked(context, Part.LATEST, Part.RESULT, ahead=False)
    meant, past = None, dict[str, tuple[date, float]]()
    loading: tuple[str, ...] = ()
    if asked.question.typed:
        async with history_for(context) as lookups:
            if is_about_the_past(asked):
                require_whole_history(context)
            loading = loading_note(context)
            meant = settle(asked, lookups, any_day=True)
            wanted = replace(meant, both_sides=False).slice(any_day=True)  # "wins" are the first side's
            meetings = [] if loading else lookups.meetings(wanted, _MOST_PAST)
        past = {each.match: (each.day, 0) for each in reversed(meetings) if each.status.phase is Phase.OVER}
        if asked.question.has(Part.SIDES) and not asked.question.period and len(asked.side_readings) > 1:
            meant, past = fitting(asked, listed or [])[0], {}  # of namesakes, the one that is playing
    recent = await context.services.tournaments.seasons.refreshed(RECENT)
    matches, seasons = await _meant(context, asked, meant)
    hidden = hidden_from(context, context.services.tournaments.seasons.matches())
    over = (each for each in matches if each.status.phase is Phase.OVER)
    known = {each.fixture.id: each for each in over if _has_result_asked_for(each, meant)}
    when = past | {key: (each.fixture.days[0], each.fixture.start.timestamp()) for key, each in known.items()}
    latest = [each for each in sorted(when, key=when.__getitem__)[::-1] if each not in hidden]
    latest = latest[: asked.question.latest.how_many] if asked.question.latest else latest
    name = described(meant) if meant else ""
    notes = (*_notes(context, [recent, *seasons]), *loading, *delay_note(context))
    if not latest and loading:
        raise Refusal(*loading)
    if not latest:
        if listed is None:
            raise Refusal(lookup_words.feed_down())
        raise Refusal(words.no_results(name), *notes, buttons=_each_side(asked, meant))
    page = page_of(context, latest, f"results {without_page(context)}")
    shown = page.items
    if any(each not in known for each in shown):
        async with history_for(context) as lookups:
            known |= {
                each: as_listed(it) for each in shown if each not in known and (it := lookups.match(each))
            }
    body = [
        line
        for each in shown
        if each in known
        for line in ("", *words.result_row(known[each], context.preferences.tz))
    ]
    headline = words.results_headline(name)
    buttons = (*rows(page.buttons, 2), *rows(_each_side(asked, meant), 2))
    return Message(headline, (*body[1:], *notes), buttons, in_place=page.turned)


async def schedule(context: CommandContext) -> Message:
    listed = await listed_if_possible(context)
    asked = _asked(context, Part.NEXT, ahead=True)
    meant = fitting(asked, listed or [])[0] if set(asked.question.typed) - {Part.NEXT} else None
    matches, seasons = await _meant(context, asked, meant)
    coming = [
        each
        for each in (matches if meant or context.follows else listed or [])
        if each.status.phase is not Phase.OVER and context.now - latest_end(each.fixture) < _STALE_SECONDS
    ]
    name, notes = described(meant) if meant else "", _notes(context, seasons)
    if not coming:
        if listed is None:
            raise Refusal(lookup_words.feed_down())
        raise Refusal(words.no_fixtures(name), *notes, buttons=_each_side(asked, meant))
    coming.sort(key=lambda each: each.fixture.start)
    page = page_of(context, coming, f"schedule {without_page(context)}")
    body: list[Line] = [
        it for each in page.items for it in ("", *words.fixture_row(each, context.now, context.preferences))
    ]
    headline = words.schedule_headline(name, len(coming))
    buttons = (*rows(page.buttons, 2), *rows(_each_side(asked, meant), 2))
    return Message(headline, (*body[1:], *notes), buttons, in_place=page.turned)


def _minute_typed(context: CommandContext) -> int:
    if (minute := minute_in(context.argument)) is not None:
        return minute
    time, _, zone = context.argument.rpartition(" ")
    if (minute := minute_in(time)) is None or (named := zone_in(zone)) is None:
        raise Refusal(words.unreadable_time(context.argument))
    if named != (context.preferences.zone or "UTC"):
        raise Refusal(words.set_the_zone_first(zone))
    return minute


async def digest(context: CommandContext) -> Message:
    typed, store = context.argument.casefold(), context.services.store
    was = store.digests.get(context.chat.id) if context.chat else None
    minute = was.minute if was else None
    if typed in OFF - {"0"}:
        await context.require_admin()
        if was:
            with store.transaction():
                store.digests.remove(was.chat)
                store.chats.unfollow(was.chat, [was.topic])
        minute = None
    elif typed:
        minute = (was.minute if was else words.USUAL_MINUTE) if typed == "on" else _minute_typed(context)
        await context.require_admin()
        await context.require_permission()
        with store.transaction():
            chat = store.chats.ensure(context.place)
            # From the start of this minute, so that "/digest 08:00" typed at 08:00 does not wait a day.
            now = (was or Digest(chat.id, minute, 0))._replace(minute=minute, since=context.now // 60 * 60)
            store.digests.save(now)
            store.chats.follow(context.place, Follow(now.topic, ""))
    return words.digest_state(minute, context.preferences, follows=bool(context.follows))


COMMANDS = (
    CommandDefinition(words.RESULTS, results, suggest_targets),
    CommandDefinition(words.SCHEDULE, schedule, suggest_targets),
    CommandDefinition(words.DIGEST, digest),
)
