"""The README's install goes by pyproject.toml alone."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

ROOT = Path(__file__).parent.parent
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())
PACKAGES = PROJECT["tool"]["mypy"]["packages"]


def imported():
    for path in (path for package in PACKAGES for path in (ROOT / package).rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import):
                yield from (each.name.partition(".")[0] for each in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield node.module.partition(".")[0]


def normalised(requirement):
    return re.sub(r"[_.]", "-", re.match(r"[\w.-]+", requirement)[0]).lower()


def test_every_library_that_is_imported_is_declared():
    extras = PROJECT["project"]["optional-dependencies"]
    for_users = [each for extra, listed in extras.items() if extra != "dev" for each in listed]
    declared = set(map(normalised, PROJECT["project"]["dependencies"] + for_users))
    providers = packages_distributions() | {"pyflink": ["apache-flink"]}  # it has an environment of its own
    libraries = set(imported()) - sys.stdlib_module_names - set(PACKAGES)
    assert {each for each in libraries if declared.isdisjoint(map(normalised, providers[each]))} == set()
