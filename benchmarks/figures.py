"""What the benchmarks share."""

import os
import tempfile
from contextlib import contextmanager
from pathlib import Path
from statistics import median

# In the environment: a folder that lasts for the whole run, and whether the long soaks keep their full size.
COMMON, FULL = "BENCHMARKS_FOLDER", "BENCHMARKS_FULL"


def size(usual, *, full):
    return full if os.environ.get(FULL) else usual


def percentile(values, share):
    return sorted(values)[min(int(share * len(values)), len(values) - 1)]


def spread(seconds):
    marks = {"median": median(seconds), "p99": percentile(seconds, 0.99), "worst": max(seconds)}
    return (
        ", ".join(f"{name} {value * 1000:.1f} ms" for name, value in marks.items()) + f" (n={len(seconds)})"
    )


def resident_mb(pid, field="VmRSS"):
    status = dict(line.split(":", 1) for line in Path(f"/proc/{pid}/status").read_text().splitlines())
    return int(status[field].split()[0]) / 1024


def family(pid):
    """A process and all that it has started."""
    children = " ".join(each.read_text() for each in Path(f"/proc/{pid}/task").glob("*/children"))
    return [pid, *(each for child in children.split() for each in family(int(child)))]


def family_mb(pid, field="VmRSS"):
    return sum(resident_mb(each, field) for each in family(pid))


@contextmanager
def scratch():
    with tempfile.TemporaryDirectory(prefix="wicketbot-bench-") as folder:
        yield Path(folder)
