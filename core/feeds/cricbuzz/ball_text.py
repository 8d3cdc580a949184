"""What one entry of Cricbuzz's commentary says. It gives a ball's runs and players only in words."""

import re
from typing import NamedTuple

from core.cricket.match import Format
from core.feeds.cricbuzz import schema
from core.feeds.decoding import plain

_LONGEST_TEXT = 3000
_NAME = r"[^,!:/\d][^,!:/]{0,59}?"
_RUNS = r"no run|\d runs?|four|six"
_WAYS = "Caught&Bowled|Caught|Bowled|Lbw|Stumped"
# Only the opening clauses count, since the prose says "wide" and "four" too.
_BALL = re.compile(
    rf"(?P<bowler>{_NAME}) to (?P<batter>{_NAME}), (?:[\d.]{{2,6}} ?k(?:ph|m/h), )?"
    rf"(?=(?i:no ball|(?:\d )?wides?|(?:leg )?byes|out|{_RUNS})\b)"
    r"(?i:(?P<no_ball>no ball\b(?:, )?)?(?:(?:(?P<wides>\d) )?(?P<wide>wides?)(?:[,!.]|$) ?)?"
    rf"(?:(?P<leg>leg )?(?P<byes>byes), )?(?:(?P<runs>{_RUNS})(?:[,!.]|$) ?)?)"
    rf"(?P<out>out\b(?=.*!!| (?:{_WAYS}|{_NAME} Run Out)\b[^!]{{0,70}}!))?"
)
_HOW = "c and b|c & b|c|st|lbw|b|hit wicket|hit wkt|run out|obs|obstructing|handled"
_CLOSING = re.compile(
    rf"(?P<name>{_NAME}) (?P<how>{_HOW}) (?P<rest>.*?) ?(?P<runs>\d{{1,3}})\((?P<balls>\d{{1,4}})\)"
    r"(?: \[(?:4s-(?P<fours>\d\d?))? ?(?:6s-(?P<sixes>\d\d?))?\])?"
)
_KINDS = {
    "c": "caught",
    "c and b": "caught and bowled",
    "c & b": "caught and bowled",
    "st": "stumped",
    "b": "bowled",
    "hit wkt": "hit wicket",
    "obs": "obstructing the field",
    "obstructing": "obstructing the field",
    "handled": "handled the ball",
}
_HEADLINE = re.compile(rf" ({_WAYS})\b[^!]*!")
_FIELDERS = re.compile(rf"(?:\(sub\) ?)?({_NAME}) b .*|\((.{{1,130}})\)")
_COMPLETED = re.compile(r"! (\d) runs? completed")
_ARRIVAL = re.compile(rf"({_NAME}), [^,]+, comes to the crease|({_NAME}) and ({_NAME}) are at the crease")


class Figures(NamedTuple):
    """What a dismissed batter made."""

    runs: int
    balls: int
    fours: int
    sixes: int


class Out(NamedTuple):
    """A dismissal, as the commentary writes it."""

    name: str
    kind: str
    fielders: tuple[str, ...] = ()
    figures: Figures | None = None


class Ball(NamedTuple):
    """A delivery, as the commentary writes it."""

    over: int  # those completed before it
    number: int  # in the over. A wide or a no-ball shares it with the next ball.
    bowler: str
    batter: str
    bat_runs: int
    boundary: bool
    wides: int
    no_balls: int
    byes: int
    leg_byes: int
    out: Out | None

    @property
    def legal(self) -> bool:
        return not (self.wides or self.no_balls)


def over_of(entry: schema.Entry, match_format: Format) -> tuple[int, int] | None:
    """The overs completed before a ball, and its number in its own. None for a note."""
    if match_format is Format.HUNDRED:
        return ((entry.ball_nbr - 1) // 5, (entry.ball_nbr - 1) % 5 + 1) if entry.ball_nbr else None
    over, number = divmod(round(entry.over_num * 10), 10)
    return (over, number) if number else None


def read_ball(entry: schema.Entry, match_format: Format) -> Ball | None:
    """None for a note, and for a ball whose names the scorer has yet to fill in."""
    text, place = _text(entry), over_of(entry, match_format)
    if not (place and (said := _BALL.match(text))):
        return None
    stated, rest = (said["runs"] or "").lower(), text[said.end() :]
    runs = {"four": 4, "six": 6}.get(stated) or (int(stated[0]) if stated[:1].isdigit() else 0)
    if said["out"] and (completed := _COMPLETED.search(rest)):
        runs = int(completed[1])
    off_the_bat = not (said["byes"] or said["wide"])
    return Ball(
        over=place[0],
        number=place[1],
        bowler=said["bowler"],
        batter=said["batter"],
        bat_runs=runs if off_the_bat else 0,
        boundary=off_the_bat and stated in ("four", "six"),
        wides=int(said["wides"] or 1 + runs) if said["wide"] else 0,
        no_balls=(2 if match_format is Format.HUNDRED else 1) if said["no_ball"] else 0,
        byes=runs if said["byes"] and not said["leg"] else 0,
        leg_byes=runs if said["leg"] else 0,
        out=_out(entry, said["batter"], rest) if said["out"] else None,
    )


def read_arrivals(entry: schema.Entry) -> tuple[str, ...]:
    """The batters whom a note brings to the crease."""
    note = _ARRIVAL.match(_text(entry))
    return tuple(filter(None, note.groups())) if note else ()


def _spans(entry: schema.Entry) -> list[schema.Span]:
    return [span for style in entry.commentary_formats for span in style.value if span.id]


def _text(entry: schema.Entry) -> str:
    spans = {each.id: each.value[:_LONGEST_TEXT] for each in _spans(entry)}
    filled = re.sub(r"[A-Z]\d+\$", lambda found: spans.get(found[0], ""), entry.comm_txt[:_LONGEST_TEXT])
    return plain(filled[:_LONGEST_TEXT])


def _out(entry: schema.Entry, striker: str, rest: str) -> Out | None:
    """From the closing span, "Name c X b Y 54(119) [4s-7]", since the striker need not be the one out."""
    for span in reversed(_spans(entry)):
        if card := _CLOSING.fullmatch(plain(span.value[:300])):
            kind = _KINDS.get(card["how"], card["how"])
            by = _FIELDERS.fullmatch(card["rest"]) if kind in ("caught", "stumped", "run out") else None
            figures = Figures(**{each: int(card[each] or 0) for each in Figures._fields})
            fielders = tuple((by[1] or by[2]).split("/")) if by else ()
            return Out(card["name"], kind, fielders, figures)
    # Only a bowler's wicket is surely the striker's. Any other that names nobody is left to the total.
    headline = _HEADLINE.match(rest)
    return Out(striker, headline[1].lower().replace("&", " and ")) if headline else None
