"""/stats, /h2h, /records, and /scorecard of a past match."""

from bots.chat import Command
from bots.commands.context import CommandDefinition
from bots.commands.history.matches import head_to_head, past_scorecard
from bots.commands.history.records import records
from bots.commands.history.stats import stats
from bots.commands.match_lookup import suggest_targets
from bots.commands.players import suggest_players

__all__ = ["COMMANDS", "past_scorecard"]

COMMANDS = (
    CommandDefinition(
        Command("stats", "A player's career", "player", "Such as Kohli", lookup=True), stats, suggest_players
    ),
    CommandDefinition(
        Command("h2h", "Two teams' record against each other", "teams", "Such as IND-AUS", lookup=True),
        head_to_head,
        suggest_targets,
    ),
    CommandDefinition(
        Command(
            "records", "The highest and the best", "of", "A format, competition, team or ground", lookup=True
        ),
        records,
        suggest_targets,
    ),
)
