"""Prepared encounters and remembered foes."""

import json

import pytest

from bot.files.export import read_export
from bot.store.checking import game_damage
from bot.store.engine import IN_MEMORY
from bot.store.store import Store
from rules.core.library import Encounter
from rules.errors import RuleError
from tests.properties.walk import CHANNEL, GM, Walk


@pytest.fixture
async def gm(table):
    await table.gm("game start", system="strikes")
    await table.ana("char set", hp=30)
    await table.gm("encounter add", name="Crypt", foe="Imp", count=2, hp=11)
    return table.gm


async def test_an_encounter_is_prepared_in_private_and_starts_with_a_tap(table, gm):
    seen = await gm("encounter add", name="crypt", foe="Lich", hp=77, stats="hidden")
    assert not seen.public
    assert "Crypt: 3 foes" in seen.private
    assert not (await table.game()).foes
    assert await table.ana.suggest("encounter start", "name") == []
    await table.restart()
    shown = await gm("encounter show", name="cr")
    started = await gm.press("Start", on=shown)
    assert "Imp 1 and Imp 2 appear" in started.public
    assert "Lich" not in started.public
    assert "That is over" in await gm.press("Start", on=shown)
    await gm.press("Roll surprise", on=started)
    await gm.press("Start the fight", on=started)
    await gm("foe edit", name="Lich", stats="no hidden")
    assert "Imp 3 and Imp 4 join the fight" in (await gm("encounter start", name="Crypt")).public
    game = await table.game()
    assert game.fight.name == ""
    assert [(foe.sheet.hp, foe.hidden) for foe in game.foes[3:]] == [(11, False), (11, False), (77, True)]


async def test_undo_passes_preparation_by_and_a_slip_has_its_own_button(table, gm):
    await gm("foe add", name="Ogre", hp=50)
    slip = await gm("foe save", name="Ogre", hp=61)
    later = await gm("power set", name="Club", damage="2d8", **{"as": "Imp"})
    assert "Undone: Ogre appears" in await gm("undo")
    assert "61" in await gm("foe show", name="Ogre")
    assert "Club: 2d8" in await gm("foe show", name="Imp")
    await gm.press("Take back", on=slip)
    assert "50" in await gm("foe show", name="Ogre")
    edited = await gm("foe edit", name="Imp", hp=12)
    assert "changed again since" in await gm.press("Take back", on=later)
    await gm.press("Take back", on=edited)
    assert "Taken back" in await gm.press("Take back", on=later)
    removed = await gm("encounter remove", name="Crypt")
    assert "No encounter" in await gm("encounter show")
    await gm.press("Take back", on=removed)
    assert "Crypt: Imp ×2" in await gm("encounter show")


async def test_the_bestiary_is_copied_searched_and_a_forgotten_foe_is_named(gm):
    await gm("power set", name="Sting", damage="d6", **{"as": "Imp"})
    await gm("foe save", name="Pit Boss", copy="imp", level=9)
    found = await gm("foe show", search="sting level 9")
    assert "1 remembered foe" in found
    assert "Pit Boss" in found
    assert "2 remembered foes" in await gm("foe show")
    await gm("foe remove", name="Imp")
    assert "Imp is no longer remembered" in await gm("encounter start", name="Crypt")
    assert "count must be" in await gm("encounter add", name="Crypt", foe="Rat", count=0)


async def test_an_encounter_is_forecast_without_starting(table, gm):
    assert "%" in (await gm("forecast", encounter="Crypt")).private
    assert not (await table.game()).foes


async def test_encounters_are_exported_imported_and_deleted():
    store = Store(IN_MEMORY)
    await store.open()
    walk = Walk(store, 1)
    await walk.run(GM, "encounter add", name="Ana's bane", foe="Evil Ana", count=2)
    await walk.run(GM, "game export")
    document = json.loads(walk.export)
    document["export"]["encounters"][0]["foes"][0]["count"] = 0
    with pytest.raises(RuleError, match=r"encounters\.0: count must be"):
        read_export(json.dumps(document))
    before = await store.library.get(CHANNEL, Encounter)
    await walk.run(GM, "encounter add", name="Other", foe="Rat")

    async def agreed(command, **options):
        question = await walk.run(GM, command, **options)
        await walk.service.press(walk.call(GM), question.private.buttons[0].id)

    await agreed("game import", file=await walk._value(GM, walk.commands["game import"].options["file"], {}))
    assert await store.library.get(CHANNEL, Encounter) == before
    assert [damage async for damage in game_damage(store, CHANNEL)] == []
    await agreed("game delete")
    assert await store.library.get(CHANNEL, Encounter) == {}
    await store.close()


async def test_editing_a_group_says_whose_health_it_shows_and_what_is_remembered(table):
    await table.gm("foe add", name="Imp", count=2, hp=20)
    await table.gm("hp", who="Imp 1", change="=0")
    seen = await table.gm("foe edit", name="Imp", hp=12)
    assert "Imp 1 and Imp 2. Imp 1: 0/12" in seen.private
    assert "remembered sheet of Imp changes too" in seen.private


async def test_a_fight_with_no_foes_that_is_named_for_an_encounter_offers_it(table, gm):
    asked = await gm("fight start", name="crypt")
    assert "/encounter start" in asked.private
    assert not asked.public
    assert "Fight 1 begins: crypt" in await gm.press("Start with no foes")
    await gm("fight end")
    await gm("fight start", name="Crypt")
    assert "Imp 1 and Imp 2 appear" in await gm.press("Bring in Crypt")
    assert "Fight 2 begins: Crypt" in await gm("fight start", name="Crypt")
