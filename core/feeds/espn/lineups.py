"""The toss and the two sides."""

import re

from core.cricket.match import Fixture, Lineups, Toss
from core.feeds.decoding import plain, side_named
from core.feeds.espn import schema

# "India , elected to field first" in a summary's notes; "Knights won toss & fielded" in the list.
_TOSS = re.compile(r"(.+?) ?(?:, elected|won (?:the )?toss|chose)\b.*?\b(bat|field|bowl)", re.IGNORECASE)


def toss_in(text: str, fixture: Fixture) -> Toss | None:
    found = _TOSS.match(text)
    winner = found and side_named(fixture, found[1])
    return Toss(winner, found[2].lower() == "bat") if found and winner else None


def read_lineups(body: bytes, fixture: Fixture) -> tuple[Toss | None, Lineups]:
    summary = schema.decode(body, schema.Summary)
    note = next((each.text for each in summary.notes if each.type == "toss"), "")
    lineups: Lineups = {}
    for roster in summary.rosters:
        players = tuple(filter(None, (each.athlete.player() for each in roster.roster)))
        if players and (team := side_named(fixture, roster.team.title)):
            lineups[team.id] = players
    return toss_in(plain(note), fixture), lineups
