"""Facts: the kinds of thing that an event can say. The rule for each is in `rules/`, under the same name."""

from collections.abc import Iterator
from functools import reduce
from operator import or_
from typing import TYPE_CHECKING

from core.engine.facts import careers, finish, match, overs, partnerships, play, records  # noqa: F401
from core.engine.facts.fact import Fact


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
