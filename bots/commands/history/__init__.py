"""/stats, /top, /records and /h2h. Each reads the same questions, and the words decide the kind of answer."""

from msgspec.structs import replace

from bots.chat import Message
from bots.commands.asking import Asked, is_a_known_player, sources_for
from bots.commands.context import CommandContext, CommandDefinition, Refusal
from bots.commands.history.access import delay_note, history_for, require_matches
from bots.commands.history.records import records, top
from bots.commands.history.rivalries import head_to_head
from bots.commands.history.stats import player_stats
from bots.commands.match_lookup import suggest_targets
from bots.commands.players import suggest_players
from bots.questions.question import Cue, Part
from bots.wording import history as words
from core.identity.topics import rivals_for
from storage.history.lookups import Lookups


async def answer(context: CommandContext) -> Message:
    command = context.request.command
    if command == "stats" and not context.argument:
        raise Refusal(words.whose_career(), words.stats_example())
    async with history_for(context) as lookups:
        require_matches(context, lookups)
        sources = sources_for(context, about_players=command == "stats")
        # The command's own word is a part of "top 5" and "top score".
        text = f"top {context.argument}" if command == "top" else context.argument
        message = _answer(Asked(context, sources, text), lookups)
    return replace(message, body=(*message.body, *delay_note(context)))


def _answer(asked: Asked, lookups: Lookups) -> Message:
    question, command = asked.question, asked.context.request.command
    if question.players and (command == "stats" or all(map(is_a_known_player, question.players))):
        return player_stats(asked, lookups)
    if command == "top" or question.has(Part.MEASURE, Part.COUNT):
        return top(asked, lookups)
    if command == "h2h" or Cue.HEAD_TO_HEAD in question.cues:
        return head_to_head(asked, lookups, needs_two=command == "h2h")
    if command == "records":
        return records(asked, lookups)
    if question.unknown or not question.typed:
        asked.only(*Part, example=words.stats_example())
        raise Refusal(words.whose_career(), words.stats_example())
    if question.sides or any(map(rivals_for, asked.competitions)):
        return head_to_head(asked, lookups, needs_two=False)
    return records(asked, lookups)


COMMANDS = (
    CommandDefinition(words.STATS, answer, suggest_players),
    CommandDefinition(words.TOP, answer),
    CommandDefinition(words.RECORDS, answer, suggest_targets),
    CommandDefinition(words.H2H, answer, suggest_targets),
)
