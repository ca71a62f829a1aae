"""Fights after which everything comes back."""

import pytest

from rules.core.game import Fitness
from tests.commands.systems import every_system, is_sound, seat


@every_system
@pytest.mark.parametrize("ending", ["fight end", "fight leave"])
async def test_all_that_was_lost_or_spent_comes_back(table, system, ending):
    await seat(table, system, hp=29)
    ana = table.ana
    await ana("power set", name="Smite", traits="daily, ranged")
    await ana("counter", name="arrows", change="=10")
    await ana("hp", change="-1")
    await ana("effect add", who="Ana", name="cursed")
    before = await table.combatant("Ana")
    await table.gm("fight start", against="Bryn", friendly=True)
    await ana("attack", power="Smite")
    if system == "skill":
        await table.gm("round roll")
        await table.gm("round resolve")
    await ana("hp", change="surge")
    await ana("counter", name="arrows", change="-4")
    await ana("effect remove", who="Ana", name="cursed")
    await table.bryn("effect add", who="Ana", name="slowed")
    await table.gm("hp", who="Ana", change="=0")
    spent = await table.combatant("Ana")
    assert spent.spent and spent.surges_spent and spent.health.down
    seen = await (table.gm if ending == "fight end" else ana)(ending)
    after = await table.combatant("Ana")
    assert (Fitness.of(after), after.counters) == (Fitness.of(before), before.counters)
    assert "It was friendly" in seen and "Shake it out" not in seen and "(down)" not in seen and await is_sound(table)


async def test_the_dead_get_up(table):
    await seat(table, "boxes side")
    await table.gm("game settings", name="death_saves", value="on")
    await table.gm("fight start", against="Bryn", friendly=True, rolled="3 15")
    await table.gm("hp", who="Ana", change="=0")
    for _ in range(40):
        if (await table.gm("next")).health("Ana").dead:
            break
        if not (await table.combatant("Ana")).health.down:
            await table.gm("hp", who="Ana", change="=0")
    assert (await table.combatant("Ana")).health.dead
    await table.gm("fight end")
    ana = await table.combatant("Ana")
    assert (ana.health.condition, ana.death_saves) == ("unhurt", 0)


@every_system
async def test_latecomers_get_back_what_they_came_with(table, system):
    await seat(table, system, table.ana, table.bryn, table.dov, hp=29)
    before = (await table.dov("hp", change="-2")).health("Dov")
    await table.gm("fight start", with_="Ana", against="Bryn", friendly=True)
    assert (await table.dov("fight join")).refused("On which side?")
    await table.dov.press("Ana's side")
    await table.elvae("char set", hp=20)
    await table.gm("hp", who="Dov, Elvae", change="-3")
    seen = await table.gm("fight end")
    assert seen.health("Dov") == before and seen.health("Elvae").lost == 0 and await is_sound(table)


async def test_a_counter_that_was_put_right_is_not_refunded_twice(table):
    await seat(table, "strikes")
    await table.ana("counter", name="gold", change="=50")
    await table.gm("counter", name="rope", change="=2", who="party")
    await table.gm("fight start", against="Bryn", friendly=True)
    for change in ("-30", "+27"):
        await table.ana("counter", name="gold", change=change)
    assert "do not come back" in await table.ana("counter", name="rope", change="-1")
    await table.gm("fight end")
    assert (await table.combatant("Ana")).counters[0].value == 50
