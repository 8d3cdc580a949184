"""Comparing decoded JSON with the struct that it should fit, one field at a time.

A path is keys joined by dots, with [] for each element of an array: "rosters[].team.displayName".
"""

from collections.abc import Iterator
from functools import cache
from types import UnionType
from typing import Annotated, Any, Union, get_args, get_origin

import msgspec

_DROPPED = object()


@cache
def _layout(kind: Any) -> dict[str, Any] | list[Any] | None:
    """A struct's types by key, or a list that holds the type of an array's elements, or None for a leaf."""
    origin, arguments = get_origin(kind), get_args(kind)
    if origin is Annotated:
        return _layout(arguments[0])
    if origin in (Union, UnionType):
        return next(filter(None, map(_layout, arguments)), None)
    if origin is tuple:
        return [arguments[0]]
    if isinstance(origin or kind, type) and issubclass(origin or kind, msgspec.Struct):
        return {each.encode_name: each.type for each in msgspec.structs.fields(kind)}
    return None


def leaves(kind: Any, path: str = "") -> Iterator[str]:
    """The path of every value that a struct reads."""
    match _layout(kind):
        case dict(fields):
            for key, each in fields.items():
                yield from leaves(each, _joined(path, key))
        case [element]:
            yield from leaves(element, f"{path}[]")
        case _:
            yield path


def salvaged(value: Any, kind: Any) -> tuple[Any, set[str]]:
    """The value without its blanks and its fields of the wrong type, and the paths of the latter."""
    mistyped: set[str] = set()
    kept = _salvage(value, kind, "", mistyped)
    return value if kept is _DROPPED else kept, mistyped


def _salvage(value: Any, kind: Any, path: str, mistyped: set[str]) -> Any:
    layout = _layout(kind)
    if isinstance(layout, dict) and isinstance(value, dict):
        stated = (key for key in layout if value.get(key) not in (None, ""))
        kept = ((key, _salvage(value[key], layout[key], _joined(path, key), mistyped)) for key in stated)
        return {key: each for key, each in kept if each is not _DROPPED}
    if isinstance(layout, list) and isinstance(value, list):
        elements = (_salvage(each, layout[0], f"{path}[]", mistyped) for each in value if each is not None)
        return [{} if each is _DROPPED else each for each in elements]  # the rest keep their places
    if kind is msgspec.Raw or (layout is None and fits(value, kind)):
        return value
    mistyped.add(path)
    return _DROPPED


def fits(value: Any, kind: Any) -> bool:
    try:
        msgspec.convert(value, kind, strict=False)
    except msgspec.ValidationError:
        return False
    return True


def first_missing(value: Any, path: str) -> str | None:
    """The path as far as its first key that is absent or null. None if it is all there."""
    keys = _keys(path)
    depth = _missing_depth(value, keys, 0)
    return None if depth is None else ".".join(keys[: depth + 1]).removesuffix("[]")


def values_at(value: Any, path: str) -> list[Any]:
    """Whatever stands at the path, other than nulls."""
    found = [value]
    for key in _keys(path):
        found = [each.get(key.removesuffix("[]")) for each in found if isinstance(each, dict)]
        if key.endswith("[]"):
            found = [element for each in found if isinstance(each, list) for element in each]
    return [each for each in found if each is not None]


@cache
def _keys(path: str) -> list[str]:
    return path.split(".")


def _missing_depth(value: Any, keys: list[str], start: int) -> int | None:
    for depth in range(start, len(keys)):
        if not isinstance(value, dict):
            return None  # it is of the wrong type, which `salvaged` reports
        key = keys[depth]
        if (value := value.get(key.removesuffix("[]"))) is None:
            return depth
        if key.endswith("[]") and isinstance(value, list):
            depths = [_missing_depth(each, keys, depth + 1) for each in value]
            return None if None in depths or not depths else depths[0]  # one element may be odd
    return None


def _joined(path: str, key: str) -> str:
    return f"{path}.{key}" if path else key
