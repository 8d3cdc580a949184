"""Importing official totals: settling whom and what each row means, and checking it against the record."""

from datetime import date, timedelta

from bots.wording.scopes import scope_name, scope_plural
from core.cricket.match import Format
from core.cricket.records import Scope
from core.errors import WicketbotError
from core.identity import well_known
from core.identity.players import CRICINFO, People
from core.identity.scopes import international, international_named
from core.identity.teams import GENDER, make_team, name_key, senior_id, slug
from core.identity.topics import edition
from core.importers.official_totals import TotalsRow
from storage.history import History
from storage.history.lookups import Lookups
from storage.history.record_book import OfficialTotal
from storage.history.slices import Slice
from storage.players.directory import REGISTER_ID

_AGREEMENT = 0.99  # scorers differ by a run here and there


def import_totals(history: History, people: People, rows: list[TotalsRow], today: date) -> list[str]:
    """Store all of the rows or none, and say how each was understood."""
    totals: dict[tuple[str, str, date], OfficialTotal] = {}
    understood = []
    if history.loading():
        raise WicketbotError("the history is still loading: let its import end, or run that import again")
    history.upgrade()
    with history.lookups() as lookups:
        if lookups.is_empty():
            raise WicketbotError(
                "the history is empty: run `wicketbot history sync` or `history import` first"
            )
        for row in rows:
            if row.as_of > today + timedelta(days=1):
                raise WicketbotError(f"{row.where}: the as-of date {row.as_of} is in the future")
            person, scope = _career(lookups, _candidates(history, people, row), row)
            name = lookups.name_of(person) or row.player
            _check(lookups, person, name, scope, row)
            figures = (row.runs, row.wickets, row.best_score, *(row.best_bowling or (None, None)))
            total = OfficialTotal(person, scope.id, row.as_of, *figures)
            if totals.setdefault(total[:3], total) != total:
                raise WicketbotError(
                    f"{row.where}: an earlier row gives other {scope_name(scope)} totals for {name}"
                )
            understood.append(_describe(name, scope, row))
    history.add_totals(list(totals.values()))
    return understood


def _candidates(history: History, people: People, row: TotalsRow) -> dict[str, str]:
    """Whom the row may mean: their descriptions, by register id."""
    if row.id:
        person = history.players.person(CRICINFO + row.id)
        if not person and not REGISTER_ID.fullmatch(row.id.lower()):
            raise WicketbotError(
                f"{row.where}: id {row.id[:40]!r} is not in the register; "
                "run `wicketbot history sync`, or leave it out"
            )
        return {person or row.id.lower(): row.player}
    name, _, note = row.player.partition("(")  # "V Kohli (IND)"
    surname, _, forenames = name.partition(",")
    # A slip that /stats would forgive could give one player's career to another.
    last = slug(surname).rpartition("-")[2]
    found = [
        each
        for each in people.search(f"{forenames} {surname}")
        if last in slug(f"{each.name} {each.card_name}").split("-")
    ]
    side = name_key(GENDER.sub("", row.team or note))
    theirs = [each for each in found if side in _spellings(each.team)]
    named = {each.id: f"{each.card_name} of {each.team} (id {each.id})" for each in theirs or found}
    if side and found and not theirs and international_named(row.format):
        raise WicketbotError(
            f"{row.where}: the nearest is {named[found[0].id]}; check the team, or give the id"
        )
    return named


def _spellings(team_name: str) -> set[str]:
    side = make_team(GENDER.sub("", team_name))
    return {name_key(side.name), name_key(side.short), name_key(senior_id(side))}


def _scope_ids(row: TotalsRow) -> set[str]:
    """The formats or competitions that the row may mean; the player settles men's or women's."""
    if match_format := international_named(row.format):
        return {international(match_format, women).id for women in (False, True)}
    key = name_key(GENDER.sub("", row.format))
    ids = {
        f"{edition(contest, women).id}:{match_format}"
        for contest in well_known.contests()
        if key
        in {name_key(GENDER.sub("", name)) for name in (contest.name, *contest.spelt, *contest.called[:1])}
        for women in (False, True)
        for match_format in Format
    }
    if not ids:
        hint = (
            "write T20I for internationals, or name the league"
            if key == "t20"
            else "write Test, ODI, T20I or a competition"
        )
        raise WicketbotError(f"{row.where}: format {row.format[:40]!r} is not known; {hint}")
    return ids


def _career(lookups: Lookups, candidates: dict[str, str], row: TotalsRow) -> tuple[str, Scope]:
    scopes = _scope_ids(row)
    found = [
        (key, scope)
        for key in candidates
        for scope in lookups.careers.breakdown(key, Slice(scopes=tuple(scopes))).wider
    ]
    who = (row.player or row.id)[:80]
    if not found:
        raise WicketbotError(
            f"{row.where}: nobody called {who!r} has played in the {row.format} matches on record"
        )
    if len({key for key, _ in found}) > 1:
        choices = " or ".join(candidates[key] for key, _ in found[:4])
        raise WicketbotError(f"{row.where}: {who!r} could be {choices}; add a team or an id column")
    if len(found) > 1:
        raise WicketbotError(
            f"{row.where}: {row.format!r} is played in two formats, so its totals are unclear"
        )
    return found[0]


def _check(lookups: Lookups, person: str, name: str, scope: Scope, row: TotalsRow) -> None:
    """The record is a part of the career, so a smaller total is another player's, or another day's."""
    # Matches that began in the week before may not have ended.
    earlier = Slice(scopes=(scope.id,), last=row.as_of - timedelta(days=6))
    held = lookups.careers.breakdown(person, earlier).total
    for what in ("runs", "wickets", "best_score") if held else ():
        stated, on_record = getattr(row, what), getattr(held, what)
        if stated is not None and stated < on_record * _AGREEMENT:
            raise WicketbotError(
                f"{row.where}: {what.replace('_', ' ')} {stated:,} is below the {on_record:,} that {name} "
                f"has in {scope_plural(scope)} on record by {row.as_of}; "
                "check the player, the format and the date"
            )


def _describe(name: str, scope: Scope, row: TotalsRow) -> str:
    figures = (
        f"{row.runs:,} runs" if row.runs is not None else "",
        f"{row.wickets:,} wickets" if row.wickets is not None else "",
        f"highest {row.best_score}" if row.best_score is not None else "",
        "best {}/{}".format(*row.best_bowling) if row.best_bowling else "",
    )
    return f"{name}, {scope_plural(scope)}, as of {row.as_of}: {', '.join(filter(None, figures))}"
