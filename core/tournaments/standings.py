"""The table of a season in progress: the published standings, brought level with the known results."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from math import inf

from msgspec.structs import replace

from core.cricket.match import Format, Phase, Update
from core.cricket.result import Outcome
from core.identity.stages import stage_key
from core.tournaments.rules import Points, Rules, Stage, rules_fitting
from core.tournaments.run_rate import RunRates, run_rates
from core.tournaments.season import Season, as_in_play, counts, is_knockout
from core.tournaments.table import Group, PointsTable, TableRow, column_for, plays_in, ranked, with_result

# For a match, how many games each of its sides is known to have played before it.
PlayedBefore = Mapping[str, tuple[int, int]]

_USUAL_POINTS = (Points(2, 1), Points(4, 2))
_ROUNDING = 0.0011  # of a published net run rate


def live_table(season: Season, before: PlayedBefore, hidden: Collection[str] = ()) -> PointsTable | None:
    """None with no standings of its own. `hidden` matches are taken to be still in play."""
    if not season.standings:
        return None
    match_format = _format(season)
    published = sorted(season.standings, key=lambda each: "super" in each.name.casefold())
    rounds = _rounds(published)
    competition = season.competition
    sizes = [len(each.rows) for each, number in zip(published, rounds, strict=True) if number == 0]
    rules = rules_fitting(competition.id, season.year, sizes) if competition else None
    points = _points([row for each in published for row in each.rows], rules, match_format)
    matches = list(filter(counts, season.matches))
    knockouts = (as_in_play(each) if each.fixture.id in hidden else each for each in matches)
    table = PointsTable(
        format=match_format,
        groups=(),
        rules=rules,
        points=points,
        knockouts=tuple(filter(is_knockout, knockouts)),
    )
    shares = _share_out([each for each in matches if not is_knockout(each)], published)
    for group, number, own in zip(published, rounds, shares, strict=True):
        stage = rules.stages[min(number, len(rules.stages) - 1)] if rules else None
        table = _with_group(table, replace(group, stage=stage), own, before, hidden, season.has_every_day)
    return None if any(map(_is_from_last_season, table.groups)) else table


def played_before(table: PointsTable, known: PlayedBefore) -> dict[str, tuple[int, int]]:
    """`known`, with what the table shows of the matches to come. It tells later whether one is counted."""
    found = dict(known)
    for group in table.groups:
        played = {row.team.id: row.played for row in group.rows}
        for match in group.remaining:
            # Once play is on, the standings may count the match before any list has its result.
            if match.status.phase is Phase.COMING or match.fixture.id not in found:
                one, other = match.fixture.teams
                found[match.fixture.id] = (played[one.id], played[other.id])
    return found


def _is_from_last_season(group: Group) -> bool:
    """A new calendar can come before new standings, and the two together have far too many games."""
    usual = group.stage.games_each if group.stage and group.stage.sides == len(group.rows) else inf
    return all(row.played + len(group.left_for(row.team.id)) > 1.5 * usual for row in group.rows)


def _format(season: Season) -> Format:
    if season.matches:
        return season.matches[0].fixture.format
    rated = any(row.net_run_rate is not None for each in season.standings for row in each.rows)
    return Format.T20 if rated else Format.MULTI_DAY


def _rounds(groups: Sequence[Group]) -> list[int]:
    """0 for each group of the first round, and 1 for those that sides have gone on to."""
    seen, rounds = set[str](), []
    for group in groups:
        sides = {row.team.id for row in group.rows}
        rounds.append(int("super" in group.name.casefold() or bool(sides & seen)))
        seen |= sides
    return rounds


def _points(rows: Sequence[TableRow], rules: Rules | None, match_format: Format) -> Points | None:
    """The rules' points if the standings bear them out, or else whichever usual ones they do."""
    if match_format is Format.MULTI_DAY:
        return None
    scoring = [row for row in rows if row.won or row.tied or row.no_result]
    for points in (*([rules.points] if rules else []), *(_USUAL_POINTS if scoring else ())):
        extras = [
            row.points - row.won * points.win - (row.tied + row.no_result) * points.shared for row in scoring
        ]
        beyond = any(
            each > row.played * bool(points.bonus) for each, row in zip(extras, scoring, strict=True)
        )
        docked = sum(each < 0 for each in extras)  # as for slow overs, which befalls only a few
        if not beyond and docked * 2 <= len(extras):
            return points
    return None


def _share_out(matches: Sequence[Update], groups: Sequence[Group]) -> list[list[Update]]:
    """Each group's matches. Two sides can be together in two rounds, and a group has only one round's."""
    shares: list[list[Update]] = [[] for _ in groups]
    for match in matches:
        stage = stage_key(match.fixture.stage)
        for group, own in zip(groups, shares, strict=True):
            if (
                all(group.position(team.id) for team in match.fixture.teams)
                and (stage or "super" not in group.name.casefold() or not match.fixture.group.isalpha())
                and (not own or ("super" in stage_key(own[0].fixture.stage)) == ("super" in stage))
            ):
                own.append(match)
                break
    return shares


def _with_group(
    table: PointsTable,
    group: Group,
    matches: list[Update],
    before: PlayedBefore,
    hidden: Collection[str],
    has_every_day: bool,
) -> PointsTable:
    over = [each for each in matches if each.status.phase is Phase.OVER]
    uncounted = _uncounted(group.rows, over, before)
    rows = {row.team.id: _with_sums(row, over, uncounted, table.format) for row in group.rows}
    results, remaining, added, left_out = (list[Update]() for _ in range(4))
    spoils = table.spoils
    for match in matches:
        key, teams = match.fixture.id, [team.id for team in match.fixture.teams]
        if match.status.phase is not Phase.OVER:
            if _is_counted_early(match, group, matches, before):
                spoils |= key in hidden
            else:
                remaining.append(match)
            continue
        lacking = [team for team in teams if (team, key) in uncounted]
        if key in hidden or (lacking and _may_go_on(match, table.rules)):
            changes = [(team, -1) for team in teams if team not in lacking]
            remaining.append(as_in_play(match))
            spoils |= bool(changes) and not (table.points and all(rows[team].rates for team in teams))
        else:
            changes = [(team, 1) for team in lacking]
            results.append(match)
            if lacking:
                (added if table.points else left_out).append(match)
        for team, sign in changes:
            if table.points:
                rows[team] = replace(with_result(rows[team], match, table.points, sign), provisional=True)
    order = tuple(rows.values())
    if any(row.provisional for row in order):
        order = ranked(order, wins_first=table.wins_first)
    totals = {row.played + sum(plays_in(row.team.id, each) for each in remaining) for row in order}
    # With no calendar, a finished table shows itself by having all of its places marked as taken.
    finished = group.stage and not remaining and sum(row.qualified for row in order) == group.stage.places
    whole = (
        bool(has_every_day or finished)
        and len(totals) == 1
        and min(totals) >= _fewest_games(group.stage, len(order))
    )
    group = replace(group, rows=order, results=tuple(results), remaining=tuple(remaining), whole=whole)
    return replace(
        table,
        groups=(*table.groups, group),
        added=(*table.added, *added),
        left_out=(*table.left_out, *left_out),
        spoils=spoils,
    )


def _fewest_games(stage: Stage | None, sides: int) -> int:
    """Fixtures are sometimes published in parts, and one part must not be taken for the season."""
    return stage.games_each if stage and stage.sides == sides else sides - 1


def _uncounted(
    rows: Sequence[TableRow], over: Sequence[Update], before: PlayedBefore
) -> set[tuple[str, str]]:
    """The team and match ids of each result that a side's published line does not count."""
    found = {(row.team.id, each.fixture.id) for row in rows for each in _beyond(row, over, before)}
    # A washout that only one side seems to lack shows an older one that never counted, as when replayed.
    for match in over:
        pairs = {(team.id, match.fixture.id) for team in match.fixture.teams}
        if not match.status.winner and not pairs <= found:
            found -= pairs
    return found


def _beyond(row: TableRow, over: Sequence[Update], before: PlayedBefore) -> Iterator[Update]:
    """The side's latest results, for as long as there is proof that its line lacks them."""
    team = row.team.id
    own = [each for each in over if plays_in(team, each)]
    known = Counter(_kind(team, each) for each in own)
    stated = {"won": row.won, "lost": row.lost, "other": row.played - row.won - row.lost}
    for index, match in reversed(list(enumerate(own))):
        kind, marks = _kind(team, match), before.get(match.fixture.id)
        one_too_many = index >= row.played and known[kind] > stated[kind]
        if not (one_too_many or (marks and row.played <= marks[match.fixture.teams[1].id == team])):
            return
        known[kind] -= 1
        yield match


def _kind(team: str, match: Update) -> str:
    return column_for(team, match) if match.status.winner else "other"


def _is_counted_early(match: Update, group: Group, matches: Sequence[Update], before: PlayedBefore) -> bool:
    """Whether the standings already count a match that the list still has in play."""
    if match.status.phase is not Phase.LIVE:
        return False
    marks = before.get(match.fixture.id)
    for side, team in enumerate(match.fixture.teams):
        own = [each for each in matches if plays_in(team.id, each)]
        over = sum(each.status.phase is Phase.OVER for each in own)
        played = group.rows[group.position(team.id) - 1].played
        usual = group.stage.games_each if group.stage and group.stage.sides == len(group.rows) else None
        if usual and len(own) < usual:  # earlier results are not listed, so count back from the end
            earlier = usual - (len(own) - over)
        else:
            earlier = max(over, marks[side] if marks else 0)
        if played != earlier + 1:
            return False
    return True


def _may_go_on(match: Update, rules: Rules | None) -> bool:
    """A list calls a match tied before its super over. If the tie stands, the standings will say so."""
    unsettled = match.status.outcome is Outcome.TIE and not match.status.winner
    return unsettled and not (rules and rules.ties_stand)


def _with_sums(
    row: TableRow, over: Sequence[Update], uncounted: set[tuple[str, str]], match_format: Format
) -> TableRow:
    """The row with sums that give its published rate: those published or, failing them, the results'."""
    if row.net_run_rate is None:
        return replace(row, rates=None)
    candidates = []
    if stated := row.rates:
        # How ESPN writes The Hundred's overs is not known: as sixes, as fives, or as a count of balls.
        for per_over in (6, 5, 1):
            balls = [each // 6 * per_over + each % 6 for each in (stated.balls_for, stated.balls_against)]
            candidates.append(stated._replace(balls_for=balls[0], balls_against=balls[1]))
    for rates in candidates:
        if abs(rates.net(match_format) - row.net_run_rate) < _ROUNDING:
            return replace(row, rates=rates)
    summed = RunRates()
    for match in over:
        if plays_in(row.team.id, match) and (row.team.id, match.fixture.id) not in uncounted:
            summed = summed.plus((run_rates(match) or {}).get(row.team.id, RunRates()))
    return replace(
        row, rates=summed if abs(summed.net(match_format) - row.net_run_rate) < _ROUNDING else None
    )
