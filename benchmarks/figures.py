"""What the benchmarks share."""

import tempfile
from contextlib import contextmanager
from pathlib import Path
from statistics import median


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


@contextmanager
def scratch():
    with tempfile.TemporaryDirectory(prefix="wicketbot-bench-") as folder:
        yield Path(folder)
