"""Where in the match a commentary item belongs.

An item is labelled with its over, and also has the innings' count of legal balls. Either can be wrong.
"""

from typing import NamedTuple

from core.cricket.match import Format, innings_of, sequence_of
from core.feeds.decoding import balls_in
from core.feeds.espn.commentary_schema import Item

_MOST_INNINGS = 20
_LAST_NUMBER = 99  # of a delivery in its over, which has two digits of a sequence number


class Position(NamedTuple):
    """A ball's sequence number, and how many legal balls the innings has had after it."""

    sequence: int
    balls: int


def innings_number(item: Item, previous: int) -> int:
    """An item states its innings three times. Unless two agree, play goes on from the `previous` ball."""
    numbered = innings_of(item.sequence)
    if numbered == item.period and numbered:
        return numbered
    stated = [each for each in (item.period, numbered, item.innings.number) if 0 < each <= _MOST_INNINGS]
    return max(stated, key=lambda each: (stated.count(each), each == innings_of(previous)), default=0)


def labelled_position(item: Item, innings: int, match_format: Format, *, legal: bool) -> Position | None:
    """Where the item's label puts it; None if it has none that its count of balls bears out."""
    per_over, count = match_format.balls_per_over, _count(item, legal)
    for over, number in _labels(item, innings):
        if (
            match_format is Format.HUNDRED and item.innings.balls is not None
        ):  # its overs have no set notation
            return Position(sequence_of(innings, over, number), item.innings.balls)
        if count is None:
            return _position(item, innings, over, number, per_over)
        # Umpires miscount, so an over can be a ball ahead of the count or behind it.
        bowled = count - over * per_over
        if bowled == number + 1 <= per_over:  # the number of the ball before, used again
            return Position(sequence_of(innings, over, bowled), count)
        if 0 < bowled <= number or (bowled == 0 and (number < per_over or not legal)):
            return _position(item, innings, over, number, per_over, bowled)
    return None


def counted_position(
    item: Item, innings: int, match_format: Format, previous: int, *, legal: bool
) -> Position | None:
    """Where its count puts it, unless only its label follows on from the `previous` ball."""
    per_over, count = match_format.balls_per_over, _count(item, legal)
    if count is None:
        return None
    over, labels = (count - legal) // per_over, _labels(item, innings)
    first = sequence_of(innings, over, 1)
    next_number = previous % 100 + 1 if previous // 100 == first // 100 else 1
    sequence = sequence_of(innings, over, min(labels[0][1] if labels else next_number, _LAST_NUMBER))
    if not _follows(previous, sequence):
        for label in labels:
            if _follows(previous, sequence_of(innings, *label)):
                return _position(item, innings, *label, per_over)
    return Position(sequence, count)


def _count(item: Item, legal: bool) -> int | None:
    return None if legal and not item.innings.balls else item.innings.balls


def _labels(item: Item, innings: int) -> list[tuple[int, int]]:
    """The overs completed before the ball, and its number in its own, from each field that gives them."""
    labels = []
    if innings_of(item.sequence) == innings and item.sequence % 100:
        labels.append(divmod(item.sequence - sequence_of(innings, 0, 0), 100))
    if item.over.number and 0 < item.over.ball <= _LAST_NUMBER:
        labels.append((item.over.number - 1, item.over.ball))
    return labels


def _position(
    item: Item, innings: int, over: int, number: int, per_over: int, bowled: int | None = None
) -> Position:
    """`bowled` is how many legal balls of the over the count shows, if it is believed."""
    start, balls = over * per_over, balls_in(item.over.overs, per_over)
    if not (start <= balls <= start + per_over and (balls or bowled is None)):
        balls = start + min(number if bowled is None else bowled, per_over)
    return Position(sequence_of(innings, over, number), balls)


def _follows(previous: int, sequence: int) -> bool:
    """Whether it could be the next ball, allowing for one that is missing."""
    if innings_of(sequence) > innings_of(previous):
        return sequence - sequence_of(innings_of(sequence), 0, 0) <= 2
    next_over = sequence // 100 == previous // 100 + 1
    return 0 < sequence - previous <= 2 or (next_over and sequence % 100 <= 2)
