"""Run every benchmark, or those named, each in a process of its own."""

import pkgutil
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).parent
ELSEWHERE = ("__main__", "cluster")  # the cluster has an environment of its own: make bench-cluster


def main():
    every = [each.name for each in pkgutil.iter_modules([str(HERE)])]
    every = [
        name for name in every if name not in ELSEWHERE and "\ndef main(" in (HERE / f"{name}.py").read_text()
    ]
    if unknown := set(sys.argv[1:]) - set(every):
        sys.exit(f"no benchmark called {', '.join(unknown)}; there are: {', '.join(every)}")
    failed = []
    for name in sys.argv[1:] or every:
        print(f"\n== {name}", flush=True)
        if subprocess.run(
            [sys.executable, "-m", f"benchmarks.{name}"], cwd=HERE.parent, check=False
        ).returncode:
            failed.append(name)
    sys.exit(f"failed: {', '.join(failed)}" if failed else 0)


main()
