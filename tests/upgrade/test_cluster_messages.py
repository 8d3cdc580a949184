"""The cluster's messages, and the facts inside them, are a public format."""

import json
import subprocess
import sys

import msgspec
import pytest

from core.engine.facts import FACTS
from wicketbot.cluster.messages import json_schema

RELEASED_FACTS = {
    *("Started", "SuperOver", "Arrival", "Wicket", "BatterMilestone", "FiveWickets", "HatTrick"),
    *("TossWon", "InningsEnd", "Target", "Paused", "Resumed", "Result", "OverScore", "Outlook", "Swing"),
    *("CareerMark", "CareerBest", "Record", "Partnership", "Collapse"),
}
PRINT_SCHEMA = "import json, wicketbot.cluster.messages as m; print(json.dumps(m.json_schema()))"


def test_every_released_fact_keeps_its_tag():
    assert {each.__struct_config__.tag for each in FACTS} >= RELEASED_FACTS


def resolved(node, schema):
    return schema["$defs"][node["$ref"].rpartition("/")[2]] if "$ref" in node else node


def fields(node, schema, path=""):
    """Every field that a message can hold, by its path, with each type that it can have."""
    node = resolved(node, schema)
    for option in node.get("anyOf", ()):
        yield from fields(option, schema, path)
    properties = node.get("properties", {})
    if tag := (properties.get("schema") or properties.get("type") or {}).get("enum"):
        path += f"<{tag[0]}>"
    yield from ((path, each) for each in node.get("enum", [node["type"]] if "type" in node else []))
    yield from ((f"{path}.{name}", "required") for name in node.get("required", ()))
    inner = {"[]": node.get("items"), "{}": node.get("additionalProperties")} | properties
    for name, child in (inner | dict(enumerate(node.get("prefixItems", ())))).items():
        if isinstance(child, dict):
            yield from fields(child, schema, f"{path}.{name}")


@pytest.mark.slow
def test_messages_have_only_gained_optional_fields(release):
    printed = subprocess.run(
        [sys.executable, "-c", PRINT_SCHEMA], cwd=release, capture_output=True, check=True
    )
    old, new = json.loads(printed.stdout), msgspec.to_builtins(json_schema())
    before, now = set(fields(old, old)), set(fields(new, new))
    assert len(before) > 500
    assert {each for each in before - now if each[1] != "required"} == set()
    objects = {path for path, kind in before if kind == "object"}
    assert not {
        path for path, kind in now - before if kind == "required" and path.rpartition(".")[0] in objects
    }
