"""Whom a power is used on, and the questions that come before a slip."""

import pytest

from tests.commands.test_turn_panel import SYSTEMS, resolve, start
from tests.table import labels


async def effects(table):
    return {one.name: [e.name for e in one.effects] for one in (await table.game()).combatants.values() if one.effects}


async def next_turn_of_ana(table, system):
    if system == "skill":
        await resolve(table, system)
        await table.gm("next")
    while system != "skill" and (await table.game()).round == 1:
        await table.gm("next")


@pytest.mark.parametrize("system", SYSTEMS)
async def test_the_panels_target_follows_the_power(table, system):
    await start(table, system)
    await table.ana("power set", name="Bless", effect="+2 damage")
    await table.ana("attack", target="Goblin 2")
    await next_turn_of_ana(table, system)
    assert (await table.ana.press("Aim")).chosen["Targets"] == ["Goblin 2"]
    panel = await table.ana.choose("Power", "Bless")
    assert (panel.menus["Targets"], panel.chosen["Targets"]) == (["Ana", "Bryn"], [])
    assert (await table.ana.press("Use")).buttons == ["Ana", "Bryn"]
    await table.ana.press("Bryn")
    await resolve(table, system)
    assert await effects(table) == {"Bryn": ["+2 damage"]}


async def test_a_power_for_anyone_does_not_inherit_an_attacks_target(table):
    await start(table, "strikes", goblins=1)
    await table.ana("power set", name="Boon", effect="favoured", traits="utility")
    assert (await table.ana.press("Aim")).chosen["Targets"] == ["Goblin"]
    panel = await table.ana.choose("Power", "Boon")
    assert (panel.menus["Targets"], panel.chosen["Targets"]) == (["Ana", "Bryn", "Goblin"], [])
    assert (await table.ana.choose("Targets", "Goblin")).chosen["Targets"] == ["Goblin"]
    await table.ana.press("Use")
    assert await effects(table) == {"Goblin": ["favoured"]}


async def test_a_harmful_effect_goes_to_enemies_only(table):
    await start(table, "strikes", goblins=2)
    await table.ana("power set", name="Hex", effect="weakened", traits="utility, minor")
    assert (await table.ana("use", power="Hex")).buttons == ["Goblin 1", "Goblin 2"]
    await table.ana.press("Aim")
    await table.ana.choose("Power", "Mend")
    await table.ana.choose("Targets", "Bryn")
    panel = await table.ana.choose("Power", "Hex")
    assert (panel.menus["Targets"], panel.chosen["Targets"]) == (["Goblin 1", "Goblin 2"], [])
    await table.gm("hp", who="foes", change="=0")
    assert "no enemy" in await table.ana("use", power="Hex")
    assert not await effects(table)


async def test_a_mobs_harmful_effect_goes_to_the_party(table):
    await start(table, "strikes", goblins=2)
    await table.gm("power set", name="Jinx", effect="weakened", traits="utility", as_="Goblin")
    await table.gm("use", power="Jinx", as_="Goblin")
    assert await effects(table) == {"Ana": ["weakened"], "Bryn": ["weakened"]}


@pytest.mark.parametrize("system", SYSTEMS)
@pytest.mark.parametrize("how", ["falls", "leaves"])
async def test_aim_asks_whom_once_its_target_is_gone(table, system, how):
    await start(table, system)
    await table.ana.press("Aim")
    panel = await table.ana.choose("Targets", "Goblin 2")
    await (table.gm("hp", who="Goblin 2", change="=0") if how == "falls" else table.gm("foe remove", name="Goblin 2"))
    before = await table.game()
    asked = await table.ana.press("Attack", on=panel)
    assert asked.buttons == ["Goblin 1", "Goblin 3", *(["Goblin 2 anyway"] if how == "falls" else [])]
    assert await table.game() == before
    assert "Goblin 3" in (await table.ana.press("Goblin 3")).public


async def test_an_area_whose_target_has_fallen_offers_the_rest(table):
    await start(table, "strikes")
    await table.ana.press("Aim")
    await table.ana.choose("Power", "Sweep")
    panel = await table.ana.choose("Targets", "Goblin 1", "Goblin 2", "Goblin 3")
    await table.gm("hp", who="Goblin 2", change="=0")
    await table.ana.press("Attack", on=panel)
    assert "attacks Goblin 1 and Goblin 3" in (await table.ana.press("Goblin 1 and Goblin 3")).public


@pytest.mark.parametrize("system", SYSTEMS)
async def test_an_answer_whose_target_has_fallen_asks_again(table, system):
    await start(table, system)
    await table.ana("attack")
    await table.gm("hp", who="Goblin 2", change="=0")
    before = await table.game()
    assert "Goblin 2 is down" in (await table.ana.press("Goblin 2")).private
    assert await table.game() == before
    assert "Goblin 2" in (await table.ana.press("Goblin 2 anyway")).public


async def test_a_combo_asks_before_it_opens_on_the_fallen(table):
    await start(table, "strikes")
    await table.ana.press("Combo")
    await table.gm("hp", who="Goblin 2", change="=0")
    assert (await table.ana.press("Goblin 2")).buttons == ["Goblin 1", "Goblin 3", "Goblin 2 anyway"]


async def test_a_mob_asks_only_when_all_its_targets_have_fallen(table):
    await start(table, "strikes")
    await table.gm("hp", who="Bryn", change="=0")
    assert (await table.gm("attack", as_="Goblin", target="Bryn")).buttons == ["Ana", "Bryn anyway"]
    assert "→ Bryn" not in (await table.gm("attack", as_="Goblin", target="Ana, Bryn")).public


@pytest.mark.parametrize("system", SYSTEMS)
@pytest.mark.parametrize(
    ("options", "button"),
    [
        ({"target": "Bryn"}, "Attack Bryn"),
        ({"target": "me"}, "Attack Ana"),
        ({"target": "Goblin 1, Bryn", "power": "Sweep"}, "Attack Bryn"),
        ({"target": "Goblin 1", "power": "Mend"}, "Use it on Goblin 1"),
    ],
)
async def test_harming_an_ally_or_helping_an_enemy_asks_first(table, system, options, button):
    await start(table, system)
    before = await table.game()
    asked = await table.ana("attack", **options)
    assert (asked.public, asked.buttons) == ("", [button])
    assert await table.game() == before
    assert (await table.ana.press(button)).public
    assert await table.game() != before


@pytest.mark.parametrize("system", SYSTEMS)
async def test_a_mob_asks_before_it_attacks_its_own_side(table, system):
    await start(table, system)
    await table.gm("foe add", name="Ogre", hp=50)
    assert (await table.gm("attack", as_="Goblin", target="Ogre")).buttons == ["Attack Ogre"]


async def test_a_combo_on_an_ally_asks_first(table):
    await start(table, "strikes")
    assert (await table.ana("combo", target="Bryn")).buttons == ["Attack Bryn"]


async def test_an_attack_on_an_ally_asks_between_fights_too(table):
    await table.bryn("char set", hp=10)
    await table.ana("power set", name="Zap", damage="2d8")
    assert (await table.ana("use", power="Zap", target="Bryn")).buttons == ["Attack Bryn"]
    assert not (await table.combatant("Bryn")).health.lost


async def test_a_table_that_only_types_attack_is_asked_nothing(table):
    for person, target in ((table.ana, "the ogre"), (table.bryn, "Ogre"), (table.dov, "Ana"), (table.ana, "Dov")):
        assert "attacks" in (await person("attack", target=target)).public


async def kobolds(table, system):
    """Three with an area attack, whose turn it is."""
    await start(table, system, goblins=1)
    await table.gm("foe add", name="Kobold", count=3, hp=50)
    await table.gm("foe remove", name="Goblin")
    await table.gm("power set", name="Firepot", damage="d4", traits="area", as_="Kobold")
    while "All attack" not in labels(table.board_message):
        await table.gm("next")


def hit_by_each(seen):
    lines = [line for line in seen.public.splitlines() if "→" in line]
    return [[name for name in ("Ana", "Bryn", "Dov") if name in line] for line in lines]


@pytest.mark.parametrize("system", SYSTEMS)
@pytest.mark.parametrize("how", ["panel", "typed", "board"])
async def test_each_of_a_mob_hits_all_with_an_area(table, system, how):
    await kobolds(table, system)
    if how == "panel":
        await table.gm.press("Aim")
        seen = await table.gm.press("All attack", on=await table.gm.choose("Targets", "The whole party"))
    elif how == "typed":
        seen = await table.gm("attack", as_="Kobold", target="party")
    else:
        assert (await table.gm.press("All attack")).buttons == ["All enemies", "Ana", "Bryn"]
        seen = await table.gm.press("All enemies")
    if system == "skill":
        game = await table.game()
        assert [one.targets for one in game.state.declared.values()] == [game.order] * 3
    else:
        assert hit_by_each(seen) == [["Ana", "Bryn"]] * 3


async def test_in_boxes_a_mobs_areas_take_as_many_as_they_can_in_turn(table):
    await kobolds(table, "boxes")
    await table.dov("char set")
    seen = await table.gm("attack", as_="Kobold", target="party")
    assert hit_by_each(seen) == [["Ana", "Bryn"], ["Ana", "Dov"], ["Bryn", "Dov"]]


@pytest.mark.parametrize("system", ["strikes", "boxes"])
async def test_a_mob_stops_once_its_target_falls_and_the_rest_keep_their_turns(table, system):
    await kobolds(table, system)
    await table.gm("hp", who="Ana", change="=1")
    await table.gm("attack", as_="Kobold", target="Ana", rolled="3" if system == "strikes" else "19")
    assert [one.actions for one in (await table.game()).foes] == [1, 0, 0]
    await table.gm("attack", as_="Kobold", target="Bryn", traits="no damage")
    assert [one.actions for one in (await table.game()).foes] == [1, 1, 1]


async def test_a_fix_may_name_a_target_who_was_down(table):
    await start(table, "strikes")
    await table.gm("hp", who="Goblin 2", change="=0")
    await table.ana("attack", target="Goblin 1", rolled="2 4")
    assert "Goblin 2" in (await table.gm("fix", target="Goblin 2")).public
    assert not (await table.combatant("Goblin 1")).health.lost


@pytest.mark.parametrize(("effect", "target", "rest"), [("weakened", "Goblin 2", "Goblin 1"), ("+1 ac", "Bryn", "Ana")])
async def test_same_again_finds_a_new_target_that_suits_the_power(table, effect, target, rest):
    await start(table, "skill")
    await table.dov("char set")
    await table.ana("power set", name="Charm", effect=effect, traits="utility")
    await table.ana("use", power="Charm", target=target)
    await next_turn_of_ana(table, "skill")
    await (table.gm("hp", who=target, change="=0") if "Goblin" in target else table.bryn("char away"))
    buttons = (await table.ana.press("Same again")).buttons
    assert (len(buttons), buttons[0]) == (2, rest)


async def test_an_opportunity_button_goes_once_its_target_has_fallen(table):
    await start(table, "boxes", goblins=2)
    assert "Opportunity: Bryn" in (await table.gm("position", change="leave", who="Goblin 1")).buttons
    await table.gm("hp", who="Goblin 1", change="=0")
    assert not any("Opportunity: Bryn" in labels(message) for message in table.bryn.history())
