"""A player's figures: alone, beside another's, and against one bowler."""

from collections.abc import Callable, Iterator, Sequence

from bots.chat import Line, Table
from bots.wording import figures as fig
from bots.wording.fixed_width import has_simple_letters
from bots.wording.language import N_, _, ngettext, pgettext
from bots.wording.names import short_name
from bots.wording.players import label
from bots.wording.scopes import matches_of, scope_name, scope_plural
from core.cricket.records import Career, Scope
from core.identity.players import Person
from storage.history.careers import Appearance, DuelFigures
from storage.history.figures import Figures, Measure

_PART_TIME = 3  # less bowling than this, in balls a match, is a batter's occasional over
_LABEL, _COLUMNS = 8, 28  # characters, so that the table fits a phone
_NONE = "–"


def ratio(numerator: int, denominator: int, places: int = 2) -> str:
    return f"{numerator / denominator:.{places}f}" if denominator else ""


def _best_score(figures: Figures) -> str:
    return f"{figures.best_score}{'*' * figures.not_out}" if figures.innings else ""


def _best_bowling(figures: Figures) -> str:
    return f"{best.value}/{best.cost}" if (best := figures.best_bowling) else ""


# Each with its name in a sentence, its name in a table, and its value.
_FIGURES: dict[Measure, tuple[str, str, Callable[[Figures], int | str]]] = {
    Measure.MATCHES: (N_("Matches"), N_("Matches"), lambda it: it.matches),
    Measure.RUNS: (N_("Runs"), N_("Runs"), lambda it: it.runs),
    Measure.AVERAGE: (N_("Batting average"), N_("Average"), lambda it: ratio(it.runs, it.outs)),
    Measure.STRIKE_RATE: (N_("Strike rate"), N_("SR"), lambda it: ratio(100 * it.runs, it.balls, 1)),
    Measure.HUNDREDS: (N_("Hundreds"), N_("100s"), lambda it: it.hundreds),
    Measure.FIFTIES: (N_("Fifties"), N_("50s"), lambda it: it.fifties),
    Measure.HIGHEST_SCORE: (N_("Highest score"), N_("Highest"), _best_score),
    Measure.WICKETS: (N_("Wickets"), N_("Wickets"), lambda it: it.wickets),
    Measure.BOWLING_AVERAGE: (
        N_("Bowling average"),
        N_("Bowl avg"),
        lambda it: ratio(it.conceded, it.wickets),
    ),
    Measure.ECONOMY: (N_("Economy"), N_("Economy"), lambda it: ratio(6 * it.conceded, it.bowled)),
    Measure.BEST_BOWLING: (N_("Best bowling"), N_("Best"), _best_bowling),
    Measure.FIVE_FORS: (N_("Five-wicket hauls"), N_("5-fors"), lambda it: it.five_fors),
    Measure.DOUBLE_HUNDREDS: (N_("Double hundreds"), N_("200s"), lambda it: it.double_hundreds),
    Measure.FOURS: (N_("Fours"), N_("Fours"), lambda it: it.fours),
    Measure.SIXES: (N_("Sixes"), N_("Sixes"), lambda it: it.sixes),
    Measure.DUCKS: (N_("Ducks"), N_("Ducks"), lambda it: it.ducks),
    Measure.CATCHES: (N_("Catches"), N_("Catches"), lambda it: it.catches),
    Measure.SIXES_IN_INNINGS: (N_("Most sixes in an innings"), N_("Most 6s"), lambda it: it.most_sixes),
    Measure.FASTEST_FIFTY: (N_("Fewest balls to fifty"), N_("Fast 50"), lambda it: it.fastest_fifty or ""),
    Measure.FASTEST_HUNDRED: (
        N_("Fewest balls to a hundred"),
        N_("Fast 100"),
        lambda it: it.fastest_hundred or "",
    ),
}
_BATTING, _BOWLING = list(_FIGURES)[1:7], list(_FIGURES)[7:12]


def is_of_a_player(measure: Measure) -> bool:
    return measure in _FIGURES


def _value(measure: Measure, figures: Figures | None) -> str:
    value = _FIGURES[measure][2](figures) if figures else ""
    return f"{value:,}" if isinstance(value, int) else value or _NONE


def names(people: Sequence[Person]) -> str:
    return fig.together(list(map(label, people)))


def too_many_players(most: int) -> str:
    return ngettext(
        "I can compare {count} player at most.", "I can compare {count} players at most.", most
    ).format(count=most)


def career_headline(what: str) -> str:
    return f"📊 {what}"


def focus_lines(measure: Measure, total: Figures, scopes: dict[Scope, Figures]) -> list[str]:
    """The figure that was asked for, ahead of the rest."""
    if measure is Measure.AVERAGE and total.bowled > 4 * total.balls:
        measure = Measure.BOWLING_AVERAGE
    line = f"{_(_FIGURES[measure][0])}: {_value(measure, total)}"
    values = {
        scope: value for scope, each in scopes.items() if (value := _value(measure, each)) not in ("0", _NONE)
    }
    apart = ", ".join(f"{scope_name(scope)} {value}" for scope, value in values.items())
    return [f"{line} ({apart})" if len(scopes) > 1 and apart else line]


def career_lines(scope: Scope, figures: Figures, *, whole: bool, official: Career | None) -> tuple[str, ...]:
    matches = matches_of(scope, figures.matches)
    title = matches if whole else _("{matches} on record").format(matches=matches)
    return fig.lines(title, *_figure_lines(figures), _official(official) if official else "")


def total_lines(figures: Figures) -> tuple[str, ...]:
    title = ngettext("In all, {count} match", "In all, {count} matches", figures.matches)
    return title.format(count=f"{figures.matches:,}"), *_figure_lines(figures)


def runs(count: int) -> str:
    return ngettext("{count} run", "{count} runs", count).format(count=f"{count:,}")


def _wickets(count: int) -> str:
    return ngettext("{count} wicket", "{count} wickets", count).format(count=f"{count:,}")


def _at(made: str, average: str) -> str:
    return (
        pgettext("at an average of", "{made} at {average}").format(made=made, average=average)
        if average
        else made
    )


def strike_rate(made: int, balls: int) -> str:
    return _("SR {rate}").format(rate=ratio(100 * made, balls, 1)) if balls else ""


def economy(figures: Figures) -> str:
    return _("econ {rate}").format(rate=ratio(6 * figures.conceded, figures.bowled)) if figures.bowled else ""


def _times(*counts: tuple[int, int]) -> str:
    return " ".join(f"{count:,}×{mark}" for count, mark in counts if count)


def _bowls(figures: Figures) -> bool:
    return bool(figures.best_bowling and (figures.wickets or figures.bowled >= _PART_TIME * figures.matches))


def _figure_lines(figures: Figures) -> Iterator[str]:
    if figures.innings:
        yield fig.dotted(
            _at(runs(figures.runs), ratio(figures.runs, figures.outs)),
            strike_rate(figures.runs, figures.balls),
            _times((figures.hundreds, 100), (figures.fifties, 50)),
            _("best {figures}").format(figures=_best_score(figures)),
            _times((figures.fours, 4), (figures.sixes, 6)),
        )
    if _bowls(figures):
        five_fors = ngettext("{count} five-for", "{count} five-fors", figures.five_fors)
        yield fig.dotted(
            _at(_wickets(figures.wickets), ratio(figures.conceded, figures.wickets)),
            economy(figures),
            _("best {figures}").format(figures=_best_bowling(figures)),
            five_fors.format(count=figures.five_fors) if figures.five_fors else "",
        )


def _official(career: Career) -> str:
    known = [
        words(each) for words, each in ((runs, career.runs), (_wickets, career.wickets)) if each is not None
    ]
    return _("Whole career: {figures}").format(figures=", ".join(known))


def also_played(scopes: Sequence[Scope]) -> str:
    return _("Also played: {names}").format(names=", ".join(map(scope_name, scopes)))


def latest_lines(latest: Sequence[Appearance], total: Figures) -> list[str]:
    return ["", *map(_appearance, latest), *(("", *total_lines(total)) if total.matches > 1 else ())]


def _appearance(match: Appearance) -> str:
    batted = " & ".join(f"{it.runs}{'*' * (not it.out)} ({it.balls})" for it in match.turns if it.batted)
    bowled = " & ".join(f"{it.wickets}/{it.conceded}" for it in match.turns if it.had_a_bowl)
    did = ", ".join(fig.lines(batted, bowled)) or _("did not bat or bowl")
    against = _("{figures} v {opponent}").format(figures=did, opponent=short_name(match.opponent))
    return fig.dotted(against, scope_name(match.scope), fig.day(match.day))


def comparison(
    scope: Scope, people: Sequence[Person], figures: Sequence[Figures | None], asked: Measure | None
) -> tuple[Line, ...]:
    played = [each for each in figures if each]
    bats = any(each.bowled < 6 * each.balls for each in played)
    bowls = any(_bowls(each) and 2 * each.bowled > each.balls for each in played)
    measures = dict.fromkeys((Measure.MATCHES, *filter(None, [asked]), *_BATTING * bats, *_BOWLING * bowls))
    heads = [each.name.split()[-1] for each in people]
    if len(set(heads)) < len(heads):
        heads = [each.name.split()[0] for each in people]
    width = min(_COLUMNS // len(people), 11)
    table = [
        ("", *heads),
        *((_(_FIGURES[each][1]), *(_value(each, it) for it in figures)) for each in measures),
    ]
    # Where a label's width is not known, it goes after the figures.
    layout = f"{{name:{_LABEL}}}{{row}}" if has_simple_letters() else "{row}  {name}"
    text = "\n".join(
        layout.format(name=name, row="".join(f"{it[: width - 1]:>{width}}" for it in row)).rstrip()
        for name, *row in table
    )
    return "", fig.capitalised(scope_plural(scope)), Table(text)


def side_by_side_label() -> str:
    return _("Side by side")


def duel_label(batter: Person, bowler: Person) -> str:
    return _("{batter} facing {bowler}").format(batter=batter.name, bowler=bowler.name)


def duel_headline(what: str) -> str:
    return f"⚔️ {what}"


def duel_lines(scopes: dict[Scope, DuelFigures]) -> list[str]:
    titled = [(fig.capitalised(scope_plural(scope)), each) for scope, each in scopes.items()]
    if len(titled) > 1:
        titled.insert(0, (_("In all"), DuelFigures._make(map(sum, zip(*scopes.values(), strict=True)))))
    return [line for title, each in titled for line in ("", title, *_duel(each))]


def _duel(duel: DuelFigures) -> tuple[str, str]:
    made = ngettext("{runs} from {balls} ball", "{runs} from {balls} balls", duel.balls)
    out = ngettext("out once", "out {count} times", duel.outs) if duel.outs else _("never out")
    innings = ngettext("{count} innings", "{count} innings", duel.innings).format(count=duel.innings)
    dots = ngettext("{count} dot", "{count} dots", duel.dots).format(count=duel.dots)
    return (
        fig.dotted(made.format(runs=runs(duel.runs), balls=f"{duel.balls:,}"), out.format(count=duel.outs)),
        fig.dotted(
            innings, strike_rate(duel.runs, duel.balls), _times((duel.fours, 4), (duel.sixes, 6)), dots
        ),
    )
