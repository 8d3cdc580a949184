"""/follow, /unfollow and /following."""

import asyncio
import zlib
from contextlib import suppress

from bots.chat import Button, ChatLink, Line, Message
from bots.commands import players
from bots.commands.context import CommandContext, CommandDefinition, Refusal, Services, Suggestions, rows
from bots.commands.follow_labels import as_shown
from bots.commands.follow_targets import targets, targets_with_presets
from bots.commands.match_lookup import (
    followed_by,
    in_phase,
    listed_if_possible,
    match_button,
    on_topics,
    suggest_targets,
    understand,
    view,
)
from bots.commands.presets import clauses
from bots.questions import complete
from bots.wording import following as words
from bots.wording.figures import together
from bots.wording.language import in_english
from bots.wording.preferences import muted_matches
from bots.wording.scopes import subject_label
from bots.wording.state import brief
from bots.wording.times import start_line
from core.cricket.match import Phase, Update
from core.identity.teams import slug
from core.identity.topics import IN_FORMAT, TEST_CHAMPIONSHIP, THRILLERS, counts_for_thrillers, match_topic
from core.tracker.live_scores import no_match
from storage.bot.chats import NEWS, PLAYER, Follow
from storage.bot.place import Place

MAX_FOLLOWS = 50
_THRILLER_NAMES = (THRILLERS, "thriller", "close-finishes", "close-finish")


async def follow(context: CommandContext) -> Message:
    listed = await listed_if_possible(context)
    if not context.argument:
        known = context.services.store.states.known_teams()
        offered = [match_button(each, "follow") for each in in_phase(listed or [], Phase.LIVE)[:4]]
        offered += [
            Button(subject_label(each.subject), f"follow {each.typed}")
            for each in complete("", listed or [], known)
        ]
        return Message(words.follow_what(), (words.examples(),), rows(offered[:10]))
    await context.require_admin()
    await context.require_permission()
    first = clauses(context.argument)[0]
    if first.choice and slug(first.text) in (NEWS, *_THRILLER_NAMES):
        raise Refusal(*words.takes_no_preset(first.text))
    if context.argument.casefold() == NEWS:
        context.services.store.chats.follow(context.place, Follow(NEWS, in_english(words.news_label)))
        return Message(words.followed(words.news_label()), (words.news_promise(),))
    if slug(context.argument) in _THRILLER_NAMES:
        return _follow_thrillers(context)
    found = targets_with_presets(context, listed or [])
    wanted, others = [each.follow for each in found], [button for each in found for button in each.others]
    topics, held = [each.topic for each in wanted], {each.topic: each.preset for each in context.follows}
    if len({*held, *topics}) > max(len(held), MAX_FOLLOWS):
        raise Refusal(*words.too_many(MAX_FOLLOWS))

    # Live matches are polled before the follow is stored, so the chat is not sent what has already happened.
    services = context.services
    matches = await followed_by(context, listed or [], topics)
    await asyncio.gather(*(services.tracker.look(each.fixture.id) for each in in_phase(matches, Phase.LIVE)))
    now_and_next = await _now_and_next(context, matches) if listed is not None else (words.feed_down(),)
    changed = [each for each in wanted if held.get(each.topic, each.preset) != each.preset]
    with services.store.transaction():
        for each in changed:
            services.store.set_preset(context.place, each)
        chats = [services.store.follow(context.place, each, context.now) for each in wanted]
    services.outbox.couriers[context.place.platform].recheck(chats[0].id)
    services.tracker.wake(services.outbox.match_filter(topics, squads=True))

    wanted, mutes = as_shown(services, wanted), context.preferences.matches_muted_at(context.now)
    body = (
        *now_and_next,
        *([words.championship_tests()] if f"series:{TEST_CHAMPIONSHIP}" in topics else []),
        *dict.fromkeys(_promise(context, each, matches) for each in wanted),
        *muted_matches([each for each in mutes if any(it.fixture.id == each.id for it in matches)]),
        *([words.meant_another()] if others else []),
    )
    manage = (
        *([] if all(each.preset for each in wanted) else [Button(words.fewer_alerts_button(), "settings")]),
        Button(words.unfollow_button(), "unfollow" if wanted[1:] else f"unfollow {_short_id(wanted[0])}"),
    )
    already = not changed and held.keys() >= set(topics)
    headline = words.followed(together([words.with_preset(each) for each in wanted]), already=already)
    return Message(headline, body, (*rows(others[:4]), manage))


def _follow_thrillers(context: CommandContext) -> Message:
    services, wanted = context.services, Follow(THRILLERS, in_english(words.thrillers_label))
    already = any(each.topic == THRILLERS for each in context.follows)
    if not already and len(context.follows) >= MAX_FOLLOWS:
        raise Refusal(*words.too_many(MAX_FOLLOWS))
    chat = services.store.follow(context.place, wanted, context.now)
    services.outbox.couriers[context.place.platform].recheck(chat.id)
    services.tracker.wake(lambda fixture, _: counts_for_thrillers(fixture))
    unfollow = Button(words.unfollow_button(), f"unfollow {_short_id(wanted)}")
    return Message(
        words.followed(words.thrillers_label(), already=already),
        (_promise(context, wanted, []),),
        ((unfollow,),),
    )


async def _now_and_next(context: CommandContext, matches: list[Update]) -> tuple[Line, ...]:
    body: list[Line] = []
    for each in in_phase(matches, Phase.LIVE)[:3]:
        body.append(words.live_now(each.fixture))
        try:
            state, notes = await view(context, each.fixture.id)
        except Refusal:
            continue
        body += [brief(state), *notes]
        if state.score_only:
            body.append(words.score_only())
    if not body and (coming := in_phase(matches, Phase.COMING)):
        fixture = coming[0].fixture
        body += [words.next_match(fixture), start_line(fixture.start, context.now, context.preferences)]
    return tuple(body)


def _promise(context: CommandContext, wanted: Follow, matches: list[Update]) -> str:
    preferences = context.preferences
    if preferences.muted_until > context.now:
        return words.muted(preferences.muted_until - context.now)
    if wanted.topic.startswith(PLAYER):
        return words.player_promise()
    if wanted.topic == THRILLERS:
        return words.thrillers_promise(preferences)
    if wanted.preset:
        return words.preset_promise(wanted.label, wanted.preset)
    ahead = (each.fixture.format for each in matches if each.status.phase is not Phase.OVER)
    return words.promise(preferences, next(ahead, None))


def _short_id(follow: Follow) -> str:
    """A name for a follow that is short enough for a button."""
    return f"#{zlib.crc32(follow.topic.encode()):08x}"


def _unfollow_buttons(follows: list[Follow]) -> list[Button]:
    buttons = [Button(f"✕ {each.label}", f"unfollow {_short_id(each)}") for each in follows[:9]]
    return [*buttons, Button(words.unfollow_all_button(), "unfollow all")] if len(follows) > 1 else buttons


async def unfollow(context: CommandContext) -> Message:
    follows, typed = context.follows, context.argument
    if not (context.chat and follows):
        raise Refusal(words.nothing_to_unfollow())
    await context.require_admin()
    # An old button may be from before the chat had the one follow that it has now.
    the_only_one = not typed and len(follows) == 1 and not context.request.pressed
    everything = typed.casefold() in ("all", "everything") or the_only_one
    dropped = follows if everything else _meant(context, follows)
    if not dropped:
        raise Refusal(
            words.already_unfollowed() if typed[:1] == "#" else words.unfollow_which(typed),
            buttons=_unfollow_buttons(as_shown(context.services, follows)),
        )
    context.services.store.chats.unfollow(context.chat.id, (each.topic for each in dropped))
    context.services.tracker.wake(no_match)
    left = as_shown(context.services, (each for each in follows if each not in dropped))
    headline = words.unfollowed(as_shown(context.services, dropped))
    return Message(headline, (words.still_following(left),) if left else ())


def _meant(context: CommandContext, follows: list[Follow]) -> list[Follow]:
    typed, listed = context.argument, context.services.tracker.listed
    if not typed:
        return []
    if slug(typed) in _THRILLER_NAMES:
        return [each for each in follows if each.topic == THRILLERS]
    if exact := [
        each for each in follows if typed == _short_id(each) or slug(typed) in (slug(each.label), each.topic)
    ]:
        return exact
    with suppress(Refusal):
        named = {each.follow.topic for each in targets(context, typed, listed)}
        if named.issubset(each.topic for each in follows):
            return [each for each in follows if each.topic in named]
        if len(named) > 1 or any(IN_FORMAT in each for each in named):
            return []
    chosen, others = understand(context.services, typed, listed)
    if chosen:
        # "/unfollow IND-AUS" also means a follow of just one of their matches.
        single = on_topics(listed, [chosen.topic])
        direct = [each for each in follows if each.topic.partition(IN_FORMAT)[0] == chosen.topic]
        return direct or [f for f in follows if f.topic in {match_topic(each.fixture.id) for each in single}]
    topics = {each.topic for each in others} | {
        PLAYER + each.id for each in context.services.people.search(typed)
    }
    found = [each for each in follows if each.topic in topics]
    return found if len(found) == 1 else []


def _suggest_to_follow(services: Services, place: Place, typed: str) -> Suggestions:
    *earlier, last = clauses(typed)
    if last.choice and not earlier:
        ending = f" {last.preset or last.choice}"
        return [
            (words.with_preset(Follow("", label, last.preset)), argument + ending)
            for label, argument in suggest_targets(services, place, last.text)
        ]
    found = players.with_players(suggest_targets(services, place, typed), services, typed)
    thrillers = len(typed) > 2 and THRILLERS.startswith(slug(typed) or typed)
    return [(words.thrillers_label(), THRILLERS), *found[:24]] if thrillers else found


def _suggest_followed(services: Services, place: Place, typed: str) -> Suggestions:
    chat = services.store.chats.find(place)
    follows = services.store.chats.follows(chat.id) if chat else []
    fitting = as_shown(services, (each for each in follows if slug(typed) in slug(each.label)))
    found = [(each.label, _short_id(each)) for each in fitting]
    return [*found[:24], (words.everything(), "all")] if follows else []


async def following(context: CommandContext) -> Message:
    chats, place = context.services.store.chats, context.place
    here = as_shown(context.services, context.follows)
    body: list[Line] = [f"• {words.with_preset(each)}" for each in here]
    body += muted_matches(context.preferences.matches_muted_at(context.now)) if body else ()
    elsewhere = chats.on_server(place.platform, place.server) if place.server else []
    for other in [each for each in elsewhere if each.place.chat != place.chat][:20]:
        if follows := as_shown(context.services, chats.follows(other.id)):
            body += [ChatLink(other.place.chat, words.in_channel(other.place.chat)), words.some_of(follows)]
    if not body:
        raise Refusal(*words.nothing_followed())
    headline = words.list_headline(any_here=bool(here))
    return Message(headline, tuple(body), rows(_unfollow_buttons(here)))


COMMANDS = (
    CommandDefinition(words.FOLLOW, follow, _suggest_to_follow),
    CommandDefinition(words.UNFOLLOW, unfollow, _suggest_followed),
    CommandDefinition(words.FOLLOWING, following),
)
