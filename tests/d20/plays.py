"""Run by test_fourth_system.py, in a copy of the project that has the d20 system."""

import json


async def seated(table):
    await table.gm("game start", system="d20")
    await table.gm("game settings", name="initiative", value="party")
    await table.ana("char set", hp=20, stats="armor 14")
    await table.gm("foe add", name="Orc", hp=30, stats="armour 17")
    await table.gm("foe add", name="Lurker", hp=30, stats="hidden")
    return await table.gm("fight start")


async def test_turns_and_undo(table):
    assert "Ana is next" in await seated(table)
    seen = await table.ana("attack", rolled="17 4")
    assert "Ana attacks Orc: 4 damage" in seen
    assert "Orc is next" in seen
    assert "Orc attacks Ana: miss\nd20: 13 against armour 14" in await table.gm("attack", rolled="13 1")
    await table.restart()
    await table.gm("undo")
    assert "Round 1: Ana's turn" in await table.gm("undo")
    assert (await table.combatant("Orc")).health.lost == 0


async def test_secrecy(table):
    await seated(table)
    seen = await table.gm("attack", as_="Ana", target="Orc, Lurker", rolled="16 1 19 6")
    assert "Lurker: 6 damage" in seen.private
    assert "Entered by hand: 16 1\n" in seen.public + "\n"
    assert not any(secret in seen.public for secret in ("Lurker", "17", "19"))


async def test_odds(table):
    await seated(table)
    assert "20% to hit, 0.7 damage expected" in await table.gm("odds", as_="Ana", target="Orc")
    assert "55% to hit" in await table.ana("odds", target="Orc")


async def test_export(table):
    await seated(table)
    before = await table.game()
    (data,) = (await (await table.gm("game export")).files()).values()
    assert json.loads(data)["export"]["game"]["settings"] == {"initiative": "party"}
    elsewhere = table.guild.create_text_channel("elsewhere")
    await table.gm("game import", channel=elsewhere, file=("game.json", data))
    assert (await table.store.load(elsewhere.id)).game == before


async def test_its_words_are_its_own(table):
    await table.gm("game start", system="d20")
    assert "Defaults: armour 10" in await table.ana("char set")
    assert await table.gm.suggest("game settings", "value", name="initiative") == ["rolled", "party"]
    await table.gm("game settings", name="initiative", value="party")
    await table.gm("game start", system="boxes")
    assert "initiative = individual:" in await table.gm("game settings", name="initiative")
    assert "initiative is now side" in await table.gm("game settings", name="initiative", value="side")


async def test_heals_and_mobs_come_with_it(table):
    await seated(table)
    await table.gm("foe add", name="Orc")
    assert "attack: 7 damage" in await table.gm("attack", as_="foes", rolled="20 3 20 4")
    assert "Ana: 18/20" in await table.ana("attack", damage="5", traits="heal")
