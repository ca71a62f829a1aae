"""The strike system written over again in icepool, which counts in whole numbers."""

from icepool import Die, d10


def attack(damage: Die, table: str = "0 1 2 2 3 3 4 4 4 5", multiplier: int = 4, sweet_spot: int = 6) -> Die:
    strike, strikes = damage.clip(0, None), [int(count) for count in table.split()]
    crit = strike * multiplier

    def plain(count: int) -> Die:
        return count @ strike if count else Die([0])

    def chain(left: int) -> Die:
        if left <= 1:
            return crit if left else Die([0])
        return crit + (d10 >= sweet_spot).if_else(chain(left - 1), plain(left - 1)).simplify()

    by_count = {count: plain(count) for count in set(strikes[:9])}
    return Die([*(by_count[count] for count in strikes[:9]), chain(strikes[9])]).simplify()
