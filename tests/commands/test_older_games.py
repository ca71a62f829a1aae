"""What release 0.2.0 stored of deaths, shared names and the coming fight."""

import json

import pytest

from tests.store.saving import sql


def character(key, name, lost, **fields):
    health = {"maximum": 30, "lost": lost}
    return {"id": key, "name": name, "side": "party", "sheet": {"hp": 30}, "health": health, **fields}


GAME = {
    "combatants": {
        "1": character(1, "Ana", 30, death_saves=3),
        "2": character(2, "Bryn", 20, death_saves=3),  # healed since
        "3": character(3, "Wolf", 30, death_saves=2),
        "4": {"id": 4, "name": "Wolf", "side": "foes", "group": "Wolf"},
    },
    "order": [1, 2, 3],
    "last_id": 4,
    "fight_name": "Lich ambush",
}


@pytest.fixture(params=["database", "export"])
async def older(table, request):
    if request.param == "export":
        await table.gm("game import", file=("old.json", json.dumps({"format": 2, "export": {"game": GAME}}).encode()))
    else:
        await table.gm("game start")
        await sql(table.url, "UPDATE games SET document = :old", old=json.dumps({"format": 2, "game": GAME}))
        await table.restart()
    return table


async def test_three_failures_are_death_unless_healed_since(older):
    await older.gm("fight rest", kind="extended")
    assert [one.health.condition for one in (await older.game()).party] == ["dead", "unhurt", "unhurt"]


async def test_a_foe_and_a_character_of_one_name_can_each_be_named(older):
    await older.gm("hp", who="Wolf", change="+4")
    await older.gm("hp", who="Wolf 2", change="-5")
    assert [one.health.lost for one in (await older.game()).combatants.values()][2:] == [26, 5]


async def test_the_coming_fight_does_not_take_its_encounters_name(older):
    assert "Lich" not in await older.gm("fight start")
    assert (await older.game()).fight.name == ""
