"""How a part tells the operator that it is failing or, with None, that it works. Repeats are harmless."""

from collections.abc import Callable

Report = Callable[[str, str | None], None]
