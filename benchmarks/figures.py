"""What the benchmarks share."""

import tempfile
from contextlib import contextmanager
from pathlib import Path
from statistics import median


def percentile(values, share):
    return sorted(values)[min(int(share * len(values)), len(values) - 1)]


def spread(seconds):
    middle, high, worst = median(seconds), percentile(seconds, 0.99), max(seconds)
    return f"median {middle * 1000:.1f} ms, p99 {high * 1000:.1f} ms, worst {worst * 1000:.1f} ms (n={len(seconds)})"


def resident_mb(pid, field="VmRSS"):
    status = dict(line.split(":", 1) for line in Path(f"/proc/{pid}/status").read_text().splitlines())
    return int(status[field].split()[0]) / 1024


@contextmanager
def scratch():
    with tempfile.TemporaryDirectory(prefix="wicketbot-bench-") as folder:
        yield Path(folder)
