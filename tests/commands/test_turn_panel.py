"""The turn panel that Aim opens."""

import pytest

from tests.table import NOT_YOURS, STALE, text_of

SYSTEMS = ("strikes", "boxes", "skill")


async def start(table, system, goblins=3):
    await table.gm("game start", system=system)
    await table.ana("char set", hp=40, stats="initiative +50" if system == "boxes" else "str +1")
    await table.bryn("char set", hp=40)
    await table.ana("power set", name="Jab", damage="d6")
    await table.ana("power set", name="Sweep", damage="d8", traits="close, encounter")
    await table.ana("power set", name="Mend", damage="5", traits="heal")
    await table.gm("foe add", name="Goblin", count=goblins, hp=977, level=3)
    await table.gm("fight start", **({"rolled": "20 1"} if system == "strikes" else {}))
    if system == "boxes":
        await table.gm("position", change="enter", who="party, foes")


async def resolve(table, system):
    if system == "skill":
        await table.gm("round roll", rolled="19")
        await table.gm("round resolve")


@pytest.mark.parametrize("system", SYSTEMS)
async def test_an_area_takes_one_panel_which_outlives_a_restart(table, system):
    await start(table, system)
    panel = await table.ana.press("Aim")
    assert not panel.public
    assert panel.menus["Targets"] == ["Goblin 1", "Goblin 2", "Goblin 3"]
    redrawn = await table.ana.choose("Power", "Sweep")
    assert [message.id for message in redrawn.messages] == [message.id for message in panel.messages]
    await table.ana.choose("Targets", "Goblin 1", "Goblin 3")
    await table.restart()
    assert "Goblin 3" in (await table.ana.press("Attack", on=table.ana.history()[-1])).public
    await resolve(table, system)
    assert list((await table.combatant("Ana")).spent) == ["Sweep"]
    assert not (await table.combatant("Goblin 2")).health.lost


@pytest.mark.parametrize("system", SYSTEMS)
async def test_a_heal_offers_allies_and_presumes_the_only_one_hurt(table, system):
    await start(table, system)
    await table.bryn("hp", change="-1")
    await table.ana.press("Aim")
    panel = await table.ana.choose("Power", "Mend")
    assert panel.menus["Targets"] == ["Ana", "Bryn"]
    await table.ana.press("Use")
    await resolve(table, system)
    assert not (await table.combatant("Bryn")).health.lost


async def test_it_refuses_another_player_and_once_the_turn_has_passed(table):
    await start(table, "strikes")
    assert (await table.dov.press("Aim")).refused(NOT_YOURS)
    panel = await table.ana.press("Aim")
    await table.ana("next")
    before = await table.game()
    assert (await table.ana.press_late("Attack", on=panel)).refused(STALE)
    assert (await table.ana.choose("Power", "Sweep")).refused(STALE)
    assert await table.game() == before


@pytest.mark.parametrize("system", SYSTEMS)
async def test_its_options_hold_no_secret(table, system):
    await start(table, system)
    await table.gm("foe add", name="Lurker", hp=50, stats="hidden")
    await table.ana.press("Aim")
    (message,) = (await table.ana.choose("Targets", "Goblin 1")).messages
    shown = text_of(message) + repr([component.to_dict() for component in message.components])
    assert "Goblin 1" in shown
    assert "Lurker" not in shown
    assert "977/" not in shown


async def test_more_reaches_every_one_of_a_horde(table):
    await start(table, "strikes", goblins=60)
    offered = set((await table.ana.press("Aim")).menus["Targets"])
    for _ in range(2):
        offered |= set((await table.ana.press("More")).menus["Targets"])
    assert len(offered) == 60
    panel = await table.ana.choose("Targets", "Goblin 60")
    assert "Goblin 60" in (await table.ana.press("Attack", on=panel)).public


async def test_an_area_can_take_a_whole_group(table):
    await start(table, "strikes", goblins=30)
    await table.ana.press("Aim")
    await table.ana.choose("Power", "Sweep")
    panel = await table.ana.choose("Targets", "Every Goblin")
    assert "30 Goblins" in (await table.ana.press("Attack", on=panel)).public


async def test_in_skill_combat_the_gm_chooses_who_aims(table):
    await start(table, "skill")
    assert (await table.gm.press("Aim")).menus["Who"][:3] == ["Goblin 1", "Goblin 2", "Goblin 3"]
    await table.gm.choose("Who", "Goblin 2")
    panel = await table.gm.choose("Targets", "Bryn")
    assert "Goblin 2" in (await table.gm.press("Attack", on=panel)).public


@pytest.mark.parametrize("system", SYSTEMS)
async def test_a_basic_attack_spares_the_only_saved_power(table, system):
    await start(table, system)
    await table.ana("power remove", name="Jab")
    await table.ana.press("Aim")
    await table.ana.choose("Power", "Basic attack")
    assert "Goblin 1" in await table.ana.press("Attack", on=await table.ana.choose("Targets", "Goblin 1"))
    await resolve(table, system)
    assert not (await table.combatant("Ana")).spent


@pytest.mark.parametrize("system", ["strikes", "boxes"])
async def test_a_heal_is_on_offer_once_the_last_foe_has_fallen(table, system):
    await start(table, system)
    await table.bryn("hp", change="-1")
    await table.gm("hp", who="foes", change="=0")
    await table.ana.press("Aim")
    assert "heals Bryn" in await table.ana.press("Use")


async def test_a_hidden_foe_acts_from_the_gms_panel(table):
    await start(table, "strikes")
    await table.gm("foe add", name="Lurker", hp=50, stats="hidden")
    await table.gm.press("GM")
    assert not (await table.gm.press("Act: Lurker")).public
    panel = await table.gm.choose("Targets", "Bryn")
    assert "Lurker comes out of hiding" in (await table.gm.press("Attack", on=panel)).public


async def test_a_heal_in_boxes_is_counted_in_boxes(table):
    await start(table, "boxes")
    await table.bryn("hp", change="-1")
    await table.ana.press("Aim")
    assert "Heals 1 box on average" in await table.ana.choose("Power", "Mend")
