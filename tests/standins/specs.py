"""Checks of requests against the platforms' published specifications. Without those files, all pass."""

import json
from functools import cache

from tests.shared_data import SHARED

SCALARS = {"String": str, "Integer": int, "Boolean": bool, "InputFile": bytes, "Float": float}


@cache
def _spec(name):
    path = SHARED / "platforms" / name
    return json.loads(path.read_bytes()) if path.is_file() else None


@cache
def _validator(name, method, path, content_type):
    import jsonschema

    spec = _spec(name)
    content = spec["paths"][path][method.lower()].get("requestBody", {}).get("content", {})
    schema = content.get(content_type, {}).get("schema", {}) | {"components": spec["components"]}
    modern = spec["openapi"].startswith("3.1")
    return (jsonschema.Draft202012Validator if modern else jsonschema.Draft4Validator)(schema)


def openapi_problems(name, method, path, body, content_type="application/json"):
    if not _spec(name):
        return []
    if method.lower() not in _spec(name)["paths"].get(path, {}):
        return [f"{method} {path}: no such operation"]
    errors = _validator(name, method, path, content_type).iter_errors(body)
    return [f"{method} {path}: {error.json_path}: {error.message[:300]}" for error in errors]


def telegram_problems(method, form):
    if not (spec := _spec("telegram-api.json")):
        return []
    if method not in spec["methods"]:
        return [f"{method}: no such method"]
    fields = spec["methods"][method].get("fields", [])
    textual = {field["name"] for field in fields if "String" in field["types"]}
    values = {name: value if name in textual else _decoded(value) for name, value in form.items()}
    return [f"{method}: {problem}" for problem in _field_problems(fields, values)]


def _decoded(value):
    try:
        return json.loads(value)
    except ValueError:
        return value


def _field_problems(fields, values):
    types = {field["name"]: field["types"] for field in fields}
    yield from (
        f"{each['name']} is missing" for each in fields if each["required"] and each["name"] not in values
    )
    for name, value in values.items():
        if not any(_is(kind, value) for kind in types.get(name, ())):
            yield f"{name} cannot be {value!r:.200}"


def _is(kind, value):
    if kind in SCALARS:
        return type(value) is SCALARS[kind]
    if kind.startswith("Array of "):
        return isinstance(value, list) and all(_is(kind.removeprefix("Array of "), each) for each in value)
    described = _spec("telegram-api.json")["types"][kind]
    if "subtypes" in described:
        return any(_is(subtype, value) for subtype in described["subtypes"])
    return isinstance(value, dict) and not any(_field_problems(described.get("fields", []), value))
