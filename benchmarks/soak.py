"""Days of kills, unknown refusals, hangs, a full disk and clock steps, on a simulated clock."""

import logging

from benchmarks.figures import scratch, size
from tests.delivery_rig import simulated
from tests.soak import CHATS, soak


def main():
    logging.disable(logging.WARNING)
    matches = size(30, full=200)
    with scratch() as folder:
        verdict = simulated(soak(folder, seeds=range(matches)))
    faults = ", ".join(f"{kind} {count}" for kind, count in sorted(verdict.faults.items()))
    print(f"{matches} T20s to {CHATS} chats, with {verdict.faults.total():,} faults: {faults}")
    print(f"{verdict.owed:,} alerts owed, {verdict.lost} lost, {verdict.repeated:,} repeated,", end=" ")
    print(f"{verdict.too_often} more than twice for one fault, {verdict.most_copies} copies at most")
    print(f"{verdict.with_errors} if errors in the midst of a hang are not counted as a second fault")
    print(f"{verdict.reordered} of {matches * CHATS:,} chats' matches had an alert out of order")
    print(
        f"healthy at {verdict.green_while_stuck} of the {verdict.stuck_checks:,} checks with an alert stuck"
    )
    print(f"unhealthy at {verdict.red_while_calm} checks with no recent fault")


if __name__ == "__main__":
    main()
