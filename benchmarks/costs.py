"""What a `wicketbot` command costs. Those on the whole reference history run once for all the benchmarks."""

import json
import os
import subprocess
import time
from contextlib import ExitStack, suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import NamedTuple
from zipfile import ZipFile

from benchmarks.figures import COMMON, family_mb
from core.importers.cricsheet.files import MatchFile
from tests.process import COMMAND, environment
from tests.shared_data import SHARED

HISTORY = SHARED / "history"


class CommandFailed(Exception):
    pass


class Cost(NamedTuple):
    seconds: float
    cpu: float
    memory: float  # the most that all of its processes held at once, in MB
    disk: float  # the most that the data folder held, in MB

    def __str__(self):
        peaks = f"at most {self.memory:.0f} MB of memory and {self.disk:.0f} MB of disk"
        return f"{self.seconds:.1f} s ({self.cpu:.1f} s of CPU), {peaks}"


def cost_of(home, *arguments, **settings):
    began, cpu, memory, disk = time.perf_counter(), sum(os.times()[2:4]), 0, 0
    with TemporaryFile("w+") as errors:
        process = subprocess.Popen(
            [*COMMAND, *map(str, arguments)],
            env=environment(home, **settings),
            cwd=home.parent,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=errors,
        )
        while process.returncode is None:
            with suppress(OSError, KeyError):  # a process or a file has just gone
                memory = max(memory, family_mb(process.pid))
                disk = max(disk, sum(each.stat().st_size for each in home.rglob("*")) / 10**6)
            # Short waits at first, since `wait` looks less and less often.
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.005 if time.perf_counter() - began < 2 else 0.05)
        if process.returncode:
            errors.seek(0)
            raise CommandFailed(f"wicketbot {' '.join(map(str, arguments))} failed: {errors.read()}")
    return Cost(time.perf_counter() - began, sum(os.times()[2:4]) - cpu, memory, disk)


def drawn(archives, count, luck):
    """So many match files, at random, from the reference archives whose names fit."""
    with ExitStack() as stack:
        opened = [stack.enter_context(ZipFile(each)) for each in sorted(HISTORY.glob(archives))]
        names = [(each, name) for each in opened for name in each.namelist() if name.endswith(".json")]
        return [MatchFile(name[:-5], name, each.read(name)) for each, name in luck.sample(names, count)]


def whole_home():
    """A data folder that holds the whole reference history."""
    importing()
    return Path(os.environ[COMMON], "home")


def importing():
    return _once("history", "import", HISTORY)


def training():
    return _once("train", "--out", whole_home().with_name("weights"))


def _once(*arguments):
    folder = Path(os.environ[COMMON])
    note = folder / f"{arguments[0]}.json"
    if not note.exists():
        note.write_text(json.dumps(cost_of(folder / "home", *arguments)))
    return Cost(*json.loads(note.read_text()))
