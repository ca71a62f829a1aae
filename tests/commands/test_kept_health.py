"""Health when a sheet or the system changes."""

from random import Random

import pytest

from rules import Caller, Game, apply
from rules.actions.characters import SetCharacter
from rules.actions.game import StartGame
from rules.actions.hp import ChangeHealth
from rules.actions.sheets import SheetEdit
from rules.validation import check_game


async def health(table, name="Ana"):
    found = (await table.combatant(name)).health
    return found.left, found.maximum


@pytest.mark.parametrize(
    ("left", "maximum", "after"), [(10, 20, 10), (25, 20, 20), (10, 40, 20), (30, 40, 40), (0, 20, 0), (0, 40, 0)]
)
async def test_a_lower_maximum_only_caps_and_a_higher_keeps_the_wounds(table, left, maximum, after):
    await table.ana("char set", hp=30)
    await table.gm("foe add", name="Ogre", hp=30)
    await table.gm("hp", who="Ana, Ogre", change=f"={left}")
    await table.ana("char set", hp=maximum)
    await table.gm("foe edit", name="Ogre", hp=maximum)
    assert await health(table) == await health(table, "Ogre") == (after, maximum)


async def test_a_roster_only_caps(table):
    await table.ana("char set", hp=30)
    await table.ana("hp", change="=10")
    await table.gm("game import", file=("party.csv", b"Character,HP\nAna,20\n"))
    await table.gm.press("Replace")
    assert await health(table) == (10, 20)


@pytest.mark.parametrize(
    ("system", "big", "small", "after"),
    [("boxes", {"role": "defender"}, {"role": "striker"}, (6, 8)), ("skill", {"level": 9}, {"level": 1}, (3, 8))],
)
async def test_a_role_or_a_level_only_caps(table, system, big, small, after):
    await table.gm("game start", system=system)
    await table.ana("char set", **big)
    await table.ana("hp", change="=3")
    await table.ana("char set", **small)
    assert await health(table) == after


async def test_a_sheet_changed_in_a_skill_combat_fight_is_shaken_out_with_its_wounds(table):
    await table.gm("game start", system="skill")
    await table.ana("char set", hp=30, level=9)
    await table.ana("hp", change="=10")
    await table.gm("fight start")
    await table.ana("char set", hp=20, level=1)
    await table.gm("fight end")
    assert await health(table) == (10, 20)


@pytest.mark.parametrize("route", [["boxes"], ["skill"], ["boxes", "skill", "boxes"]])
@pytest.mark.parametrize("hp", [{"hp": 40}, {}])
async def test_a_switch_of_system_and_back_leaves_health_as_it_was(table, route, hp):
    await table.ana("char set", **hp)
    await table.gm("foe add", name="Ogre", **hp)
    for change in ("-25", "temp 5"):
        await table.gm("hp", who="Ana, Ogre", change=change)
    before = [one.health for one in (await table.game()).combatants.values()]
    for system in route:
        await table.gm("game start", system=system)
    await table.restart()
    await table.gm("game start", system="strikes")
    assert [one.health for one in (await table.game()).combatants.values()] == before


async def test_what_happens_in_the_other_system_comes_back_too(table):
    await table.ana("char set", hp=40)
    for change in ("=15", "temp 5"):
        await table.ana("hp", change=change)
    await table.gm("game start", system="boxes")
    assert (await table.combatant("Ana")).health.temporary
    await table.ana("hp", change="=3")
    await table.gm("fight rest", kind="short")
    await table.gm("game start", system="strikes")
    assert (await health(table), (await table.combatant("Ana")).health.temporary) == ((20, 40), 0)


async def test_wounds_that_cannot_be_converted_wait_until_an_extended_rest(table):
    await table.gm("game start", system="boxes")
    await table.ana("char set")
    await table.ana("hp", change="-2")
    assert "kept for a return to Hit boxes" in await table.gm("game start", system="strikes")
    await table.ana("hp", change="-7")
    await table.gm("game start", system="boxes")
    assert await health(table) == (8, 12)
    await table.gm("fight rest", kind="extended")
    await table.gm("game start", system="strikes")
    assert not (await table.combatant("Ana")).health.lost


def test_any_tour_of_the_systems_comes_back_to_the_same_health():
    gm, systems = Caller(1, "Gwen", gm=True), ("strikes", "boxes", "skill")
    for seed in range(100):
        random = Random(seed)
        game = apply(Game(), SetCharacter(name="Ana", edit=SheetEdit(hp=random.choice([None, 7, 40, 333]))), gm).game
        for _ in range(4):
            change = random.choice(["-", "+", "temp "]) + str(random.randint(1, 5))
            for action in (StartGame(playing=random.choice(systems)), ChangeHealth(who="Ana", change=change)):
                game = apply(game, action, gm).game
            toured = game
            for system in (*random.choices(systems, k=3), game.system):
                check_game(toured := apply(toured, StartGame(playing=system), gm).game)
            assert toured.party[0].health == game.party[0].health, seed
