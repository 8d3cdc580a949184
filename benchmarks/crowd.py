"""10,000 Telegram chats on one T20 at the free rate, on a simulated clock."""

from statistics import median

from benchmarks.figures import scratch
from tests.post_office import crowd_at_a_t20, simulated

CHATS = 10_000


def main():
    with scratch() as folder:
        office, fell, lags = simulated(crowd_at_a_t20(folder, CHATS))
    every = [lag for each in lags.values() for lag in each]
    whole = sum(len(each) == len(fell) for each in lags.values())
    print(f"{whole:,} of {CHATS:,} chats heard all {len(fell) - 1} wickets and the result, each once")
    print(f"Delay of those: median {median(every):.0f} s, worst {max(every):.0f} s")
    print(f"Worst delay of any alert: {office.worst_lag:.0f} s")
    print(f"{len(office.platform.sent):,} messages, {office.platform.refused} 429s")


if __name__ == "__main__":
    main()
