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
async def test_the_panels_target_follows_the_power(cards, system):
    await start(cards, system)
    await cards.ana("power set", name="Bless", effect="+2 damage")
    await cards.ana("attack", target="Goblin 2")
    await next_turn_of_ana(cards, system)
    assert (await cards.ana.press("Aim")).chosen["Targets"] == ["Goblin 2"]
    panel = await cards.ana.choose("Power", "Bless")
    assert (panel.menus["Targets"], panel.chosen["Targets"]) == (["Ana", "Bryn"], [])
    assert (await cards.ana.press("Use")).buttons == ["Ana", "Bryn"]
    await cards.ana.press("Bryn")
    await resolve(cards, system)
    assert await effects(cards) == {"Bryn": ["+2 damage"]}


async def test_a_power_for_anyone_does_not_inherit_an_attacks_target(cards):
    await start(cards, "strikes", goblins=1)
    await cards.ana("power set", name="Boon", effect="favoured", traits="utility")
    assert (await cards.ana.press("Aim")).chosen["Targets"] == ["Goblin"]
    panel = await cards.ana.choose("Power", "Boon")
    assert (panel.menus["Targets"], panel.chosen["Targets"]) == (["Ana", "Bryn", "Goblin"], [])
    assert (await cards.ana.choose("Targets", "Goblin")).chosen["Targets"] == ["Goblin"]
    await cards.ana.press("Use")
    assert await effects(cards) == {"Goblin": ["favoured"]}


async def test_a_harmful_effect_goes_to_enemies_only(cards):
    await start(cards, "strikes", goblins=2)
    await cards.ana("power set", name="Hex", effect="weakened", traits="utility, minor")
    assert (await cards.ana("use", power="Hex")).buttons == ["Goblin 1", "Goblin 2"]
    await cards.ana.press("Aim")
    await cards.ana.choose("Power", "Mend")
    await cards.ana.choose("Targets", "Bryn")
    panel = await cards.ana.choose("Power", "Hex")
    assert (panel.menus["Targets"], panel.chosen["Targets"]) == (["Goblin 1", "Goblin 2"], [])
    await cards.gm("hp", who="foes", change="=0")
    assert "no enemy" in await cards.ana("use", power="Hex")
    assert not await effects(cards)


async def test_a_mobs_harmful_effect_goes_to_the_party(cards):
    await start(cards, "strikes", goblins=2)
    await cards.gm("power set", name="Jinx", effect="weakened", traits="utility", as_="Goblin")
    await cards.gm("use", power="Jinx", as_="Goblin")
    assert await effects(cards) == {"Ana": ["weakened"], "Bryn": ["weakened"]}


@pytest.mark.parametrize("system", SYSTEMS)
@pytest.mark.parametrize("how", ["falls", "leaves"])
async def test_aim_asks_whom_once_its_target_is_gone(cards, system, how):
    await start(cards, system)
    await cards.ana.press("Aim")
    panel = await cards.ana.choose("Targets", "Goblin 2")
    await (cards.gm("hp", who="Goblin 2", change="=0") if how == "falls" else cards.gm("foe remove", name="Goblin 2"))
    before = await cards.game()
    asked = await cards.ana.press("Attack", on=panel)
    assert asked.buttons == ["Goblin 1", "Goblin 3", *(["Goblin 2 anyway"] if how == "falls" else [])]
    assert await cards.game() == before
    assert "Goblin 3" in (await cards.ana.press("Goblin 3")).public


async def test_an_area_whose_target_has_fallen_offers_the_rest(cards):
    await start(cards, "strikes")
    await cards.ana.press("Aim")
    await cards.ana.choose("Power", "Sweep")
    panel = await cards.ana.choose("Targets", "Goblin 1", "Goblin 2", "Goblin 3")
    await cards.gm("hp", who="Goblin 2", change="=0")
    await cards.ana.press("Attack", on=panel)
    assert "attacks Goblin 1 and Goblin 3" in (await cards.ana.press("Goblin 1 and Goblin 3")).public


@pytest.mark.parametrize("system", SYSTEMS)
async def test_an_answer_whose_target_has_fallen_asks_again(cards, system):
    await start(cards, system)
    await cards.ana("attack")
    await cards.gm("hp", who="Goblin 2", change="=0")
    before = await cards.game()
    assert "Goblin 2 is down" in (await cards.ana.press("Goblin 2")).private
    assert await cards.game() == before
    assert "Goblin 2" in (await cards.ana.press("Goblin 2 anyway")).public


async def test_a_combo_asks_before_it_opens_on_the_fallen(cards):
    await start(cards, "strikes")
    await cards.ana.press("Combo")
    await cards.gm("hp", who="Goblin 2", change="=0")
    assert (await cards.ana.press("Goblin 2")).buttons == ["Goblin 1", "Goblin 3", "Goblin 2 anyway"]


async def test_a_mob_asks_only_when_all_its_targets_have_fallen(cards):
    await start(cards, "strikes")
    await cards.gm("hp", who="Bryn", change="=0")
    assert (await cards.gm("attack", as_="Goblin", target="Bryn")).buttons == ["Ana", "Bryn anyway"]
    assert "→ Bryn" not in (await cards.gm("attack", as_="Goblin", target="Ana, Bryn")).public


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
async def test_harming_an_ally_or_helping_an_enemy_asks_first(cards, system, options, button):
    await start(cards, system)
    before = await cards.game()
    asked = await cards.ana("attack", **options)
    assert (asked.public, asked.buttons) == ("", [button])
    assert await cards.game() == before
    assert (await cards.ana.press(button)).public
    assert await cards.game() != before


@pytest.mark.parametrize("system", SYSTEMS)
async def test_a_mob_asks_before_it_attacks_its_own_side(cards, system):
    await start(cards, system)
    await cards.gm("foe add", name="Ogre", hp=50)
    assert (await cards.gm("attack", as_="Goblin", target="Ogre")).buttons == ["Attack Ogre"]


async def test_a_combo_on_an_ally_asks_first(cards):
    await start(cards, "strikes")
    assert (await cards.ana("combo", target="Bryn")).buttons == ["Attack Bryn"]


async def test_an_attack_on_an_ally_asks_between_fights_too(cards):
    await cards.bryn("char set", hp=10)
    await cards.ana("power set", name="Zap", damage="2d8")
    assert (await cards.ana("use", power="Zap", target="Bryn")).buttons == ["Attack Bryn"]
    assert not (await cards.combatant("Bryn")).health.lost


async def test_a_table_that_only_types_attack_is_asked_nothing(cards):
    for person, target in ((cards.ana, "the ogre"), (cards.bryn, "Ogre"), (cards.dov, "Ana"), (cards.ana, "Dov")):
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
async def test_each_of_a_mob_hits_all_with_an_area(cards, system, how):
    await kobolds(cards, system)
    if how == "panel":
        await cards.gm.press("Aim")
        seen = await cards.gm.press("All attack", on=await cards.gm.choose("Targets", "The whole party"))
    elif how == "typed":
        seen = await cards.gm("attack", as_="Kobold", target="party")
    else:
        assert (await cards.gm.press("All attack")).buttons == ["All enemies", "Ana", "Bryn"]
        seen = await cards.gm.press("All enemies")
    if system == "skill":
        game = await cards.game()
        assert [one.targets for one in game.state.declared.values()] == [game.order] * 3
    else:
        assert hit_by_each(seen) == [["Ana", "Bryn"]] * 3


async def test_in_boxes_a_mobs_areas_take_as_many_as_they_can_in_turn(cards):
    await kobolds(cards, "boxes")
    await cards.dov("char set")
    seen = await cards.gm("attack", as_="Kobold", target="party")
    assert hit_by_each(seen) == [["Ana", "Bryn"], ["Ana", "Dov"], ["Bryn", "Dov"]]


@pytest.mark.parametrize("system", ["strikes", "boxes"])
async def test_a_mob_stops_once_its_target_falls_and_the_rest_keep_their_turns(cards, system):
    await kobolds(cards, system)
    await cards.gm("hp", who="Ana", change="=1")
    await cards.gm("attack", as_="Kobold", target="Ana", rolled="3" if system == "strikes" else "19")
    assert [one.actions for one in (await cards.game()).foes] == [1, 0, 0]
    await cards.gm("attack", as_="Kobold", target="Bryn", traits="no damage")
    assert [one.actions for one in (await cards.game()).foes] == [1, 1, 1]


async def test_a_fix_may_name_a_target_who_was_down(cards):
    await start(cards, "strikes")
    await cards.gm("hp", who="Goblin 2", change="=0")
    await cards.ana("attack", target="Goblin 1", rolled="2 4")
    assert "Goblin 2" in (await cards.gm("fix", target="Goblin 2")).public
    assert not (await cards.combatant("Goblin 1")).health.lost


@pytest.mark.parametrize(("effect", "target", "rest"), [("weakened", "Goblin 2", "Goblin 1"), ("+1 ac", "Bryn", "Ana")])
async def test_same_again_finds_a_new_target_that_suits_the_power(cards, effect, target, rest):
    await start(cards, "skill")
    await cards.dov("char set")
    await cards.ana("power set", name="Charm", effect=effect, traits="utility")
    await cards.ana("use", power="Charm", target=target)
    await next_turn_of_ana(cards, "skill")
    await (cards.gm("hp", who=target, change="=0") if "Goblin" in target else cards.bryn("char away"))
    buttons = (await cards.ana.press("Same again")).buttons
    assert (len(buttons), buttons[0]) == (2, rest)


async def test_an_opportunity_button_goes_once_its_target_has_fallen(cards):
    await start(cards, "boxes", goblins=2)
    assert "Opportunity: Bryn" in (await cards.gm("position", change="leave", who="Goblin 1")).buttons
    await cards.gm("hp", who="Goblin 1", change="=0")
    assert not any("Opportunity: Bryn" in labels(message) for message in cards.bryn.history())
