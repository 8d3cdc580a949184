"""Lists of records and of leading players. Each says what it rests on, unless nothing is missing from it."""

from collections.abc import Sequence

from bots.questions.understood import Understood
from bots.wording import figures as fig
from bots.wording.careers import economy, ratio, runs, strike_rate
from bots.wording.language import N_, _, ngettext
from bots.wording.names import short_name, team_name
from bots.wording.questions import described
from bots.wording.scopes import matches_of, scope_name
from core.cricket.records import Scope
from core.identity.players import People
from storage.history.figures import Measure
from storage.history.rankings import Highlight, Leader, Leaders

_NAMES = {
    Measure.RUNS: N_("Most runs"),
    Measure.WICKETS: N_("Most wickets"),
    Measure.SIXES: N_("Most sixes"),
    Measure.FOURS: N_("Most fours"),
    Measure.HUNDREDS: N_("Most hundreds"),
    Measure.DOUBLE_HUNDREDS: N_("Most double hundreds"),
    Measure.FIFTIES: N_("Most fifties"),
    Measure.DUCKS: N_("Most ducks"),
    Measure.FIVE_FORS: N_("Most five-wicket hauls"),
    Measure.CATCHES: N_("Most catches"),
    Measure.MATCHES: N_("Most matches"),
    Measure.AVERAGE: N_("Best batting average"),
    Measure.STRIKE_RATE: N_("Best batting strike rate"),
    Measure.BOWLING_AVERAGE: N_("Best bowling average"),
    Measure.ECONOMY: N_("Best economy"),
    Measure.HIGHEST_SCORE: N_("Highest score"),
    Measure.BEST_BOWLING: N_("Best bowling"),
    Measure.FASTEST_FIFTY: N_("Fastest fifty"),
    Measure.FASTEST_HUNDRED: N_("Fastest hundred"),
    Measure.SIXES_IN_INNINGS: N_("Most sixes in an innings"),
    Measure.HIGHEST_TOTAL: N_("Highest total"),
    Measure.LOWEST_TOTAL: N_("Lowest total"),
    Measure.HIGHEST_CHASE: N_("Highest chase"),
    Measure.HIGHEST_STAND: N_("Highest stand"),
}
_BOWLING = (Measure.WICKETS, Measure.FIVE_FORS, Measure.BOWLING_AVERAGE, Measure.ECONOMY)
_PLACES = {Measure.AVERAGE: 2, Measure.STRIKE_RATE: 1, Measure.BOWLING_AVERAGE: 2, Measure.ECONOMY: 2}


def measure_name(measure: Measure, wicket: int = 0) -> str:
    if wicket:
        return _("Highest stand for the {nth} wicket").format(nth=fig.ordinal(wicket))
    return _(_NAMES[measure])


def records_of_what() -> str:
    return _("Records of what?")


def stands_button() -> str:
    return _("Stands by wicket")


def none_so_far() -> str:
    return _("There is none so far.")


def too_long_a_list(most: int) -> str:
    return ngettext("I can list {count} at most.", "I can list {count} at most.", most).format(count=most)


def records_headline(understood: Understood) -> str:
    if len(understood.scopes) != 1:
        return "🏅 " + fig.dotted(_("Records"), described(understood))
    title = _("{cricket} records").format(cricket=scope_name(understood.scopes[0]))
    return "🏅 " + fig.dotted(fig.capitalised(title), described(understood, cricket=False))


def top_headline(what: str) -> str:
    return f"🏅 {what}"


def basis(scope: Scope | None, count: int, *, whole: bool) -> str:
    any_kind = ngettext("{count} match", "{count} matches", count).format(count=f"{count:,}")
    text = _("In all {matches}") if whole and count > 1 else _("In the {matches} on record")
    return text.format(matches=matches_of(scope, count) if scope else any_kind)


def record_line(measure: Measure, best: Highlight, people: People) -> str:
    return f"{measure_name(measure)}: {_feat(measure, best, people)}"


def stand_line(best: Highlight, people: People) -> str:
    wicket = _("{nth} wicket").format(nth=fig.ordinal(best.cost))
    return f"{wicket}: {_feat(Measure.HIGHEST_STAND, best, people)}"


def feat_lines(measure: Measure, feats: Sequence[Highlight], people: People) -> list[str]:
    return [f"{place}. {_feat(measure, each, people)}" for place, each in enumerate(feats, 1)]


def _feat(measure: Measure, best: Highlight, people: People) -> str:
    holder = fig.together([people.name_of(*each) for each in best.players]) or team_name(best.team)
    return _("{figure}, {holder} v {opponent}, {year}").format(
        figure=_figure(measure, best), holder=holder, opponent=team_name(best.opponent), year=best.day.year
    )


def _figure(measure: Measure, best: Highlight) -> str:
    starred = f"{best.value}{'*' * best.unbeaten}"
    match measure:
        case Measure.BEST_BOWLING:
            return f"{best.value}/{best.cost}"
        case Measure.HIGHEST_SCORE:
            return f"{starred} ({best.cost})"
        case Measure.HIGHEST_STAND:
            return starred
        case Measure.FASTEST_FIFTY | Measure.FASTEST_HUNDRED:
            return ngettext("{balls} ball", "{balls} balls", best.value).format(balls=best.value)
        case Measure.SIXES_IN_INNINGS:
            return ngettext("{count} six", "{count} sixes", best.value).format(count=best.value)
    return f"{best.value}/{best.cost}" if best.unbeaten else str(best.value)


def leaders_line(measure: Measure, leaders: Sequence[Leader], people: People) -> str:
    named = ", ".join(f"{people.name_of(*each.player)} {each.value:,.0f}" for each in leaders)
    return f"{measure_name(measure)}: {named}" if leaders else ""


def leader_lines(measure: Measure, found: Leaders, people: People) -> list[str]:
    places = _PLACES.get(measure, 0)
    lines = [
        fig.dotted(
            f"{place}. {people.name_of(*each.player)} ({short_name(each.team)}) {each.value:,.{places}f}",
            ", ".join(fig.lines(*_context(measure, each))),
        )
        for place, each in enumerate(found.leaders, 1)
    ]
    if (balls := found.qualifying_balls) and lines:
        text = ngettext("To qualify: {balls} ball.", "To qualify: {balls} balls.", balls)
        lines += ["", text.format(balls=f"{balls:,}")]
    return lines


def _context(measure: Measure, leader: Leader) -> tuple[str, ...]:
    figures = leader.figures
    matches = ngettext("{count} match", "{count} matches", figures.matches).format(count=figures.matches)
    if measure is Measure.MATCHES:
        return ()
    if measure is Measure.CATCHES:
        return (matches,)
    if measure is Measure.WICKETS:
        return matches, _average(figures.conceded, figures.wickets), economy(figures)
    if measure in _BOWLING:
        return matches, ngettext("{count} wicket", "{count} wickets", figures.wickets).format(
            count=figures.wickets
        )
    if measure is Measure.RUNS:
        return matches, _average(figures.runs, figures.outs), strike_rate(figures.runs, figures.balls)
    return matches, runs(figures.runs)


def _average(made: int, outs: int) -> str:
    return _("avg {average}").format(average=ratio(made, outs)) if outs else ""
