"""Exact odds against icepool, and how long the heaviest answers and refusals take.

    python -m benchmarks.odds

Times are CPU times, each the best of several runs. Both sides go from the dice to the whole distribution.
"""

import sys
import time
import timeit
from collections.abc import Callable
from functools import partial

from icepool import Die, d

from benchmarks.rig import verdict
from rules import Attack, Game, Odds, RuleError, odds
from rules.dice import parse
from tests.rules.systems.strikes import peer

TARGET_RATIO = 20
TARGET_ERROR = 1e-9
TARGET_SECONDS = 1

# Each attacker's damage: how many dice, their sides, and a modifier.
RACES = {
    "10d10 attack": [(10, 10, 0)],
    "five-person combo": [(1, 6, 2), (1, 8, 3), (2, 6, 4), (1, 10, 3), (1, 12, 5)],
}
HEAVY = {
    "1000d12": ["1000d12"],
    "1000d1000": ["1000d1000"],
    "1000d100kh500": ["1000d100kh500"],
    "100d6!": ["100d6!"],
    "twenty of 60d10": ["60d10"] * 20,
    "twenty different pools": [f"{count}d12" for count in range(41, 61)],
    "twenty kept pools": [f"{count}d20kh20" for count in range(200, 220)],
}


def ours(damages: list[str]) -> Odds:
    parse.cache_clear()
    return odds(Game(), *(Attack(damage=damage) for damage in damages))


def theirs(party: list[tuple[int, int, int]]) -> Die[int]:
    # A new die each time, since icepool remembers the sums of an old one.
    first, *others = (peer.attack(count @ Die(d(sides).outcomes()) + plus) for count, sides, plus in party)
    return sum(others, first)


def seconds(work: Callable[[], object], runs: int) -> float:
    return min(timeit.repeat(work, timer=time.process_time, number=1, repeat=runs))


def answer(damages: list[str]) -> str:
    try:
        return f"up to {ours(damages).points.highest:,}"
    except RuleError:
        return "refused"


def main() -> bool:
    met = []
    for name, party in RACES.items():
        damages = [f"{count}d{sides}+{plus}" for count, sides, plus in party]
        points, die = ours(damages).points, theirs(party)
        error = max(abs(points.chance(value) - float(die.probability(value))) for value in die.outcomes())
        mine, peers = seconds(partial(ours, damages), 50), seconds(partial(theirs, party), 5)
        print(f"\n{name}: {mine * 1000:.2f} ms, and icepool {peers * 1000:.0f} ms")
        met.append(
            verdict(f"{peers / mine:.0f} times as fast", f"at least {TARGET_RATIO}", peers / mine >= TARGET_RATIO)
        )
        met.append(verdict(f"Largest difference: {error:.1e}", f"under {TARGET_ERROR}", error < TARGET_ERROR))

    print()
    times = {name: seconds(partial(answer, damages), 3) for name, damages in HEAVY.items()}
    for name, damages in HEAVY.items():
        print(f"  {name:<26}{answer(damages):>16}{times[name] * 1000:>9.1f} ms")
    slowest = max(times.values())
    met.append(verdict(f"Slowest: {slowest:.2f} s", f"under {TARGET_SECONDS}", slowest < TARGET_SECONDS))
    return all(met)


if __name__ == "__main__":
    sys.exit(not main())
