"""/forecast and /odds stop at their limit, whatever the work is. Here the clock counts work, and not time."""

from collections import Counter

import pytest

from rules.analysis.forecast.draws import Draws
from rules.dice import distribution


@pytest.fixture
def work(table, monkeypatch):
    """Counts pools of kept dice and look-ups of a forecast's draws. Each takes the seconds in `work.cost`."""
    done = Counter()
    done.cost = Counter()

    def count(owner, name, kind):
        real = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *given: done.update([kind]) or real(*given))

    count(distribution, "_placing", "pool")
    count(Draws, "of", "draw")
    monkeypatch.setattr("bot.cogs.odds.time_limit.thread_time", lambda: sum(done[k] * done.cost[k] for k in done))
    return done


async def test_a_crowds_hit_dice_are_averaged_once(table, work):
    await table.gm("encounter add", name="Horde", foe="Imp", count=120, hp_dice="100d100kh50")
    await table.ana("char set", hp=1)
    work.cost.update(pool=1, draw=1)
    assert "in time" in await table.gm("forecast", encounter="Horde")
    assert work["pool"] == 1


async def test_averaging_hit_dice_is_within_the_limit(table, work):
    for kept in range(1, 11):
        await table.gm("encounter add", name="Zoo", foe=f"Imp{kept}x", hp_dice=f"12d6kh{kept}")
    await table.ana("char set", hp=30)
    work.cost["pool"] = 2
    assert "in time" in await table.gm("forecast", encounter="Zoo")
    assert work == {"pool": 3}


@pytest.mark.parametrize("system", ["strikes", "boxes", "skill"])
async def test_so_is_looking_up_what_is_already_known(table, work, system):
    await table.gm("game start", system=system)
    await table.gm("foe add", name="Imp", count=120, hp=9)
    await table.ana("char set", hp=30)
    work.cost["draw"] = 1 / 8
    assert "in time" in await table.gm("forecast")
    assert work["draw"] == 41


async def test_odds_share_one_limit_among_their_targets(table, work):
    await table.gm("foe add", name="Imp", count=20, hp=9)
    await table.ana("char set", hp=30, damage="4d6kh3")
    work.cost["pool"] = 2
    assert "in time" in await table.ana("odds", target="Imp", traits="area")
    assert work["pool"] == 3
    assert await (await table.ana("odds", target="Imp 1")).files()
