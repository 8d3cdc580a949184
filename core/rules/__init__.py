"""The rules that raise events. Each module holds its facts, the rules that claim them, and its `RULES`."""

from collections.abc import Iterator
from functools import reduce
from operator import or_
from typing import TYPE_CHECKING

from core.rules import careers, course, overs, play, records, turns
from core.rules.rule import Fact

PLAY_RULES = (*play.RULES, *careers.RULES, *turns.RULES, *records.RULES, *overs.RULES)
COURSE_RULES = course.RULES


def _facts(base: type[Fact]) -> Iterator[type[Fact]]:
    for each in base.__subclasses__():
        if hasattr(each, "kind"):
            yield each
        yield from _facts(each)


FACTS = tuple(_facts(Fact))

# To a type checker any fact will do; the decoder needs them all by name.
if TYPE_CHECKING:
    AnyFact = Fact
else:
    AnyFact = reduce(or_, FACTS)
