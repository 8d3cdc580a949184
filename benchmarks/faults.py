"""Random kills of the real bot, while the platforms answer with 429s, 5xx and time-outs."""

import asyncio

from benchmarks.figures import scratch, size
from tests.fault_run import fault_run


def main():
    kills = size(50, full=200)
    print(f"{kills} kills", flush=True)
    with scratch() as folder:
        verdicts, faults = asyncio.run(fault_run(folder, kills=kills, seed=2027))
    for name, each in verdicts.items():
        print(f"{name}: {each.owed} alerts owed, {each.lost} lost, {each.repeated} repeated;", end=" ")
        print(f"{each.reordered} chats out of order; faults injected: {faults[name]}")


if __name__ == "__main__":
    main()
