"""/stats, /h2h, /records, and /scorecard of a past match."""

from bots.chat import Command
from bots.commands.call import Spec
from bots.commands.finding import suggest_targets
from bots.commands.history.matches import head_to_head, past_scorecard
from bots.commands.history.records import records
from bots.commands.history.stats import stats, suggest_players

__all__ = ["SPECS", "past_scorecard"]

SPECS = (
    Spec(
        Command("stats", "A player's career", "player", "Such as Kohli", lookup=True), stats, suggest_players
    ),
    Spec(
        Command("h2h", "Two teams' record against each other", "teams", "Such as IND-AUS", lookup=True),
        head_to_head,
        suggest_targets,
    ),
    Spec(
        Command(
            "records", "The highest and the best", "of", "A format, competition, team or ground", lookup=True
        ),
        records,
        suggest_targets,
    ),
)
