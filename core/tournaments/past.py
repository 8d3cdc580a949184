"""A past season's table, worked out from its matches."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace

from core.cricket.match import Format, Phase, Update
from core.cricket.played import PlayedInnings, PlayedMatch
from core.tournaments.rules import Bonus, Points, Rules, Stage
from core.tournaments.run_rate import RunRates, allotment
from core.tournaments.season import counts, in_order, is_knockout
from core.tournaments.table import Group, PointsTable, TableRow, ranked, with_result

SECOND_ROUND = "Second round"
_FEWEST_IN_A_ROUND = 3  # matches


def as_listed(match: PlayedMatch) -> Update:
    return Update(match.fixture, match.result, tuple(each.score for each in match.innings))


def past_table(played: Sequence[PlayedMatch], rules: Rules | None) -> PointsTable:
    """With no `rules` it has no points, and sides are in the order of their wins."""
    matches = in_order(each for each in map(as_listed, played) if each.status.phase is Phase.OVER)
    league = [each for each in matches if counts(each) and not is_knockout(each)]
    boosts = {}
    if rules and rules.points.bonus is Bonus.HALFWAY_LEAD:
        boosts = {each.fixture.id: _halfway_points(each) for each in played}
    groups: list[Group] = []
    missing = 0
    for stage, own in _by_stage(league, rules):
        if stage and stage.carries:
            sides = _sides(own)
            own = [*(it for each in groups for it in each.results if _sides([it]) <= sides), *own]
        groups += [
            replace(_group(each, stage, rules, boosts), label=label) for label, each in _groups(own, stage)
        ]
        missing += max(stage.matches - len(own), 0) if stage else 0
    return PointsTable(
        format=played[0].fixture.format,
        groups=tuple(groups),
        rules=rules,
        points=rules.points if rules else None,
        knockouts=tuple(filter(is_knockout, matches)),
        missing=missing,
    )


def went_on(table: PointsTable, group: Group) -> set[str]:
    """The group's sides that played in a later round, which holds even where its own matches are missing."""
    later = [each for each in table.groups[table.groups.index(group) :] if each.stage != group.stage]
    seen = _sides(table.knockouts) | {row.team.id for each in later for row in each.rows}
    return seen & {row.team.id for row in group.rows}


def _sides(matches: Iterable[Update]) -> set[str]:
    return {team.id for each in matches for team in each.fixture.teams}


def _by_stage(league: list[Update], rules: Rules | None) -> Iterator[tuple[Stage | None, list[Update]]]:
    """Cricsheet seldom names a round of groups, but it numbers the matches through them all."""
    if not rules:
        for name in dict.fromkeys(each.fixture.stage for each in league):
            for matches in _rounds([each for each in league if each.fixture.stage == name]):
                yield None, matches
        return
    first, *later = rules.stages
    early = [each for each in league if not later or 0 < each.fixture.number <= first.matches]
    yield first, early
    for stage in later:
        yield stage, [each for each in league if each not in early]


def _rounds(matches: list[Update]) -> list[list[Update]]:
    """An unnamed second round shows itself: once every side has played, some from different groups meet."""
    sides, groups = _sides(matches), list[set[str]]()
    for count, match in enumerate(matches):
        met = [each for each in groups if each & _sides([match])]
        if len(met) > 1 and set().union(*groups) == sides and _sides(later := matches[count:]) < sides:
            # It may open with sides from one group, who meet again after each pair has met once.
            pairs = len({frozenset(_sides([each])) for each in matches[:count]})
            start = pairs if _sides(matches[pairs:]) == _sides(later) else count
            if min(start, len(matches) - start) < _FEWEST_IN_A_ROUND:
                break
            named = [replace(it, fixture=replace(it.fixture, stage=SECOND_ROUND)) for it in matches[start:]]
            return [matches[:start], named]
        groups = [*(each for each in groups if each not in met), _sides([match]).union(*met)]
    return [matches]


def _groups(matches: list[Update], stage: Stage | None) -> list[tuple[str, list[Update]]]:
    """Each with its label. Sides that met are in one group, since a file may not name its group."""
    if stage and stage.groups == 1:
        return [("", matches)] if matches else []
    linked: list[list[Update]] = []
    for match in matches:
        joined = [each for each in linked if _sides(each) & _sides([match])]
        linked = [each for each in linked if each not in joined]
        linked.append([*(it for each in joined for it in each), match])
    named = []
    for own in linked:
        labels = Counter(filter(None, (each.fixture.group for each in own))).most_common(1)
        named.append((labels[0][0] if labels and (stage or len(linked) > 1) else "", in_order(own)))
    return sorted(named, key=lambda each: each[0])


def _group(
    matches: list[Update],
    stage: Stage | None,
    rules: Rules | None,
    boosts: dict[str, dict[str, float]],
) -> Group:
    rows: dict[str, TableRow] = {}
    for match in matches:
        rate = None if match.fixture.format is Format.MULTI_DAY else 0.0
        for team in match.fixture.teams:
            row = rows.get(team.id) or TableRow(team=team, rates=RunRates(), net_run_rate=rate)
            row = with_result(row, match, rules.points if rules else Points(0, 0))
            rows[team.id] = replace(row, points=row.points + boosts.get(match.fixture.id, {}).get(team.id, 0))
    whole = bool(stage and [row.played for row in rows.values()] == [stage.games_each] * stage.sides)
    order = ranked(rows.values(), wins_first=not rules or rules.wins_first)
    name = stage.name if stage else matches[0].fixture.stage
    return Group(name=name, rows=order, stage=stage, results=tuple(matches), whole=whole)


def _halfway_points(match: PlayedMatch) -> dict[str, float]:
    """The point for the higher score at the halfway mark, which sides that are level share."""
    if len(match.innings) < 2 or not match.result.winner:
        return {}
    first, chase = match.innings[:2]
    halfway = allotment(first.score, chase.score, match.fixture.format) // 2
    to_beat: float = _runs_by(first, halfway)
    if chase.score.target != first.score.runs + 1:
        # Rain revised the mark too, and no file has it: the first side's share of its total stands in.
        share = _runs_by(first, first.score.balls // 2) / max(first.score.runs, 1)
        to_beat = share * (chase.score.target - 1)
    lead = _runs_by(chase, halfway) - to_beat
    point = 0.5 if lead == 0 else float(lead > 0)
    return {chase.score.team.id: point, first.score.team.id: 1 - point}


def _runs_by(innings: PlayedInnings, balls: int) -> int:
    """A wide that opens the next over has the same count of balls, so it is told apart by being illegal."""
    return sum(each.runs for each in innings.deliveries if each.balls + (not each.legal) <= balls)
