"""Three failed death saves are death, until the GM says otherwise."""

import pytest

from tests.table import GM_ONLY


@pytest.fixture(params=["strikes", "boxes", "skill"])
async def bereft(table, monkeypatch, request):
    """A fight in which Ana has just failed her third death save."""
    await table.gm("game start", system=request.param)
    await table.gm("game settings", name="death_saves", value="on")
    await table.ana("char set", hp=40, stats="regen 5, surges 4")
    await table.bryn("char set", hp=40)
    await table.bryn("power set", name="Mend", damage="2d6", traits="heal, surge, minor, daily")
    await table.gm("foe add", name="Imp", hp=50)
    await table.gm("fight start")
    await table.ana("hp", change="=0")
    with monkeypatch.context() as patched:
        patched.setattr(table.random, "randrange", lambda sides: 0)
        while "and dies" not in await table.gm("next"):
            assert (await table.game()).round < 6
    return table


async def is_dead(table):
    ana = await table.combatant("Ana")
    shown = (await table.gm("board")).public, (await table.ana("char show")).private
    assert [ana.health.dead] * 2 == ["Ana: dead" in text for text in shown]
    return ana.health.dead and not ana.health.left and not ana.surges_spent


async def test_the_dead_stay_dead(bereft):
    assert await is_dead(bereft)
    for member, change in ((bereft.ana, "surge"), (bereft.bryn, "+5"), (bereft.bryn, "=5"), (bereft.ana, "revive")):
        assert (await member("hp", who="Ana", change=change)).refused(GM_ONLY)
    for change in ("+5", "surge", "temp 5"):
        await bereft.gm("hp", who="party", change=change)
    for _ in range(3):
        assert "death save" not in await bereft.gm("next")
    await bereft.ana("char set", hp=50, level=5)
    assert await is_dead(bereft)
    await bereft.gm("fight end")
    assert "Surge: Ana" not in (await bereft.gm("fight rest", kind="short")).buttons
    assert "Still dead: Ana" in await bereft.gm("fight rest", kind="extended")
    for system in ("boxes", "strikes", "skill"):
        await bereft.gm("game start", system=system)
    await bereft.restart()
    await bereft.gm("fight start")
    assert await is_dead(bereft)


async def test_the_gm_revives(bereft):
    assert "Ana is alive again" in (await bereft.gm("hp", change="revive")).public
    ana = await bereft.combatant("Ana")
    assert (ana.standing, ana.death_saves) == (True, 0)
    assert (await bereft.gm("hp", who="Ana", change="revive")).refused("is not dead")
    await bereft.gm("undo")
    await bereft.gm("fight end")
    assert (await bereft.gm("hp", who="Ana", change="+2")).buttons == ["Revive Ana"]
    assert await is_dead(bereft)
    await bereft.gm.press("Revive Ana")
    assert (await bereft.combatant("Ana")).standing


async def test_a_heal_is_not_spent_on_the_dead(bereft):
    await bereft.gm("fight end")
    for member, options in ((bereft.bryn, {}), (bereft.gm, {"as_": "Bryn"})):
        assert (await member("use", power="Mend", target="Ana", **options)).refused("Ana is dead")
    assert not (await bereft.combatant("Bryn")).spent
    await bereft.bryn("hp", change="-9")
    await bereft.bryn("use", power="Mend", target="party")
    assert (await bereft.combatant("Bryn")).spent
    assert await is_dead(bereft)


async def test_no_warning_calls_the_dead_down(bereft):
    assert "Ana is dead." in await bereft.gm("attack", as_="Imp", target="Ana")
    assert "Ana is dead, and can take no part" in await bereft.gm("surprise", ambush="foes", lookout="Ana")
    await bereft.gm("challenge start")
    assert "Ana is dead, but acts anyway" in await bereft.ana("challenge check", skill="bluff")
    await bereft.gm("fight end")
    await bereft.gm("game start", system="boxes")
    await bereft.gm("fight start")
    assert "Ana is dead, and cannot flank" in await bereft.ana("position", change="flank")
    await bereft.gm("fight end")
    await bereft.gm("game start", system="skill")
    await bereft.gm("fight start")
    assert "Ana is dead, and loses this" in await bereft.ana("attack", target="Imp")
    await bereft.gm("round roll")
    assert "Ana is dead, and loses the action" in await bereft.gm("round resolve")
