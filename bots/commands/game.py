"""/game, /leaderboard and /forgetme, with /pick and /guess from `picking`."""

from datetime import datetime, time, timedelta

from bots.chat import Message
from bots.commands import picking
from bots.commands.context import CommandContext, CommandDefinition, Refusal
from bots.commands.match_lookup import in_phase, on_topics
from bots.commands.parsing import OFF
from bots.wording import game as words
from bots.wording import leaderboard as boards
from core.cricket.match import Phase
from core.game import PickStage, stage_of
from storage.bot.chats import NEWS, PLAYER

_ON = frozenset({"on", "yes", "start", "1"})
_EVERYWHERE = frozenset({"all", "everywhere"})
_WEEK, _COMPETITION, _ALL_TIME = "week", "competition", "all"
_BOARDS = {
    **dict.fromkeys(("week", "thisweek", "weekly"), _WEEK),
    **dict.fromkeys(("competition", "thiscompetition", "series", "season", "tournament"), _COMPETITION),
    **dict.fromkeys(("all", "alltime", "overall", "ever"), _ALL_TIME),
}
_LEADERS, _LEADERS_OF_ONE_BOARD = 5, 25


async def game(context: CommandContext) -> Message:
    typed, store = context.argument.casefold(), context.services.store
    if typed and typed not in _ON | OFF:
        raise Refusal(words.on_or_off())
    if typed:
        await context.require_admin()
    if typed in _ON:
        await context.require_permission()
        with store.transaction():
            store.game_rounds.switch(store.chats.ensure(context.place).id, context.now)
        return words.is_on(*_why_no_picks(context))
    chat = store.game_rounds.chat_at(context.place)
    if not (chat and store.game_rounds.is_on(chat.id)):
        return words.off_for_now()
    if not typed:
        return words.is_on()
    store.game_rounds.switch(chat.id, None)
    return words.turned_off()


def _why_no_picks(context: CommandContext) -> list[str]:
    topics = [
        each.topic for each in context.follows if each.topic != NEWS and not each.topic.startswith(PLAYER)
    ]
    if not topics:
        return [words.follows_nothing()]
    live = in_phase(on_topics(context.services.tracker.listed, topics), Phase.LIVE)
    rounds, chat = context.services.store.game_rounds, context.chat
    begun = (each.fixture for each in live if stage_of(None, each) is PickStage.BEGUN)
    return [words.under_way(each) for each in begun if not (chat and rounds.get(chat.id, each.id))][:1]


async def leaderboard(context: CommandContext) -> Message:
    typed, store = "".join(filter(str.isalnum, context.argument.casefold())), context.services.store
    if typed and typed not in _BOARDS:
        raise Refusal(boards.which_board())
    if not (chat := store.game_rounds.chat_at(context.place)):
        raise Refusal(*words.is_off())
    if not (latest := store.leaderboards.latest_competition(chat.id)):
        return boards.nothing_scored()
    today = datetime.fromtimestamp(context.now, chat.preferences.tz).date()
    monday = datetime.combine(today - timedelta(today.weekday()), time(), chat.preferences.tz)
    all_time = store.leaderboards.board(chat.id)
    every = {
        _WEEK: (boards.this_week(), store.leaderboards.board(chat.id, since=monday.timestamp())),
        _COMPETITION: (
            boards.this_competition(latest[1]),
            store.leaderboards.board(chat.id, competition=latest[0]),
        ),
        _ALL_TIME: (boards.all_time(), all_time),
    }
    asker = context.request.user if context.request.user_name else None
    if own := next((each for each in all_time if each.user == asker), None):
        notes = [*boards.own_place(own, len(all_time), store.leaderboards.streak(chat.id, own.user))]
    else:
        notes = [boards.not_placed()] if asker else []
    shown, most = (
        ([every[_BOARDS[typed]]], _LEADERS_OF_ONE_BOARD) if typed else (list(every.values()), _LEADERS)
    )
    return boards.leaderboard([boards.board(*each, asker, most) for each in shown], notes)


async def forget_me(context: CommandContext) -> Message:
    typed, store = context.argument.casefold(), context.services.store
    if typed and typed not in _EVERYWHERE:
        raise Refusal(words.here_or_everywhere())
    picking.require_a_person(context)
    chat = store.game_rounds.chat_at(context.place)
    place = chat.place if chat else context.place
    if had_any := store.game_picks.erase(place, context.request.user, everywhere=bool(typed)):
        store.leaderboards.refresh()
        store.chats.scrub()
    return words.erased(had_any=had_any, everywhere=bool(typed))


COMMANDS = (
    CommandDefinition(words.GAME, game),
    CommandDefinition(words.PICK, picking.pick),
    CommandDefinition(words.GUESS, picking.guess),
    CommandDefinition(boards.LEADERBOARD, leaderboard),
    CommandDefinition(words.FORGET_ME, forget_me),
)
