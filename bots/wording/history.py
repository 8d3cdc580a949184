"""Careers, rivalries and lists of records. Each says what it rests on, unless nothing is missing from it."""

from bots.wording import figures as fig
from bots.wording.figures import counted, dotted
from bots.wording.scopes import matches_of, scope_name
from core.cricket.match import Team
from core.cricket.records import Feat
from storage.history.lookups import CareerLine, Highlight, Leader, Meeting, Rivalry

GAPS = "The record has gaps, so official figures may differ."
# Less bowling than this, in balls a match, is a batter's occasional over.
_PART_TIME = 3


def _to(numerator: int, denominator: int, words: str) -> str:
    return words.format(numerator / denominator) if denominator else ""


def career_lines(line: CareerLine) -> tuple[str, ...]:
    title = matches_of(line.scope, line.matches) + " on record" * (not line.whole)
    batting = bowling = official = ""
    if line.innings:
        marks = ((line.hundreds, 100), (line.fifties, 50))
        batting = dotted(
            counted(line.runs, "run") + _to(line.runs, line.outs, " at {:.2f}"),
            _to(line.runs * 100, line.balls, "SR {:.1f}"),
            " ".join(f"{count}×{mark}" for count, mark in marks if count),
            f"best {line.best_score}{'*' * line.not_out}",
        )
    if (best := line.best_bowling) and (line.wickets or line.bowled >= _PART_TIME * line.matches):
        bowling = dotted(
            counted(line.wickets, "wicket") + _to(line.conceded, line.wickets, " at {:.2f}"),
            _to(line.conceded * 6, line.bowled, "econ {:.2f}"),
            f"best {best.value}/{best.cost}",
            counted(line.five_fors, "five-for") if line.five_fors else "",
        )
    if career := line.official:
        known = ((career.runs, "run"), (career.wickets, "wicket"))
        official = "Whole career: " + ", ".join(
            counted(each, noun) for each, noun in known if each is not None
        )
    return fig.lines(title, batting, bowling, official)


def rivalry_line(rivalry: Rivalry, teams: tuple[Team, ...]) -> str:
    spare = rivalry.matches - sum(rivalry.wins) - rivalry.ties - rivalry.draws
    rest = ((rivalry.draws, "drawn"), (rivalry.ties, "tied"), (spare, "no result"))
    tally = (
        *(f"{team.short} {wins}" for team, wins in zip(teams, rivalry.wins, strict=True)),
        *(f"{count} {what}" for count, what in rest if count),
    )
    return f"{matches_of(rivalry.scope, rivalry.matches)}: {', '.join(tally)}"


def meeting_line(meeting: Meeting) -> str:
    return dotted(fig.day(meeting.day), scope_name(meeting.scope), meeting.summary or "no result yet")


def highlight_line(label: str, feat: Feat, best: Highlight) -> str:
    if feat is Feat.BOWLING or (feat is Feat.TOTAL and best.unbeaten):
        figure = f"{best.value}/{best.cost}"
    else:
        figure = f"{best.value}{'*' * best.unbeaten}"
    return f"{label}: {figure}, {best.holder} v {best.opponent}, {best.year}"


def leaders_line(label: str, leaders: list[Leader]) -> str:
    return f"{label}: {', '.join(f'{each.name} {each.total:,}' for each in leaders)}" if leaders else ""
