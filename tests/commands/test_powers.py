"""What a power does: healing, areas, several attacks, uses and effects."""

import pytest

from tests.table import NOT_YOURS, STALE


@pytest.fixture
async def party(table):
    await table.gm("foe add", name="Goblin", count=3, hp=30, damage="d4")
    await table.ana("char set", hp=30)
    await table.bryn("char set", hp=40, stats="surges 1")
    return table


@pytest.mark.parametrize(
    ("damage", "traits", "healed"),
    [("2d6+2", "heal", 9), ("2d6+2", "heal, surge", 19), ("2d6+2 healing", "", 9)],
)
@pytest.mark.parametrize("command", ["use", "attack"])
async def test_a_heal_never_wounds(party, command, damage, traits, healed):
    await party.bryn("hp", change="-20")
    await party.ana("power set", name="Mend", damage=damage, traits=traits)
    assert (await party.ana(command, power="Mend", target="Bryn", rolled="3 4")).harm == {"Bryn": -healed}


async def test_a_heal_finds_the_only_wounded_ally_reaches_the_downed_and_is_never_the_default(party):
    await party.ana("power set", name="Mend", damage="5", traits="heal")
    await party.bryn("hp", change="=0")
    assert (await party.ana("use", power="Mend")).harm == {"Bryn": -5}
    assert (await party.ana("attack", target="Goblin 1", rolled="2 3")).harm == {"Goblin 1": 3}
    await party.ana("hp", change="-1")
    assert (await party.ana("use", power="Mend")).buttons == ["Ana", "Bryn"]
    assert (await party.ana("combo", power="Mend", target="Goblin 1")).refused("no place in a combo")


async def test_a_surge_with_none_left_warns(party):
    await party.ana("power set", name="Word", traits="surge")
    await party.bryn("hp", change="-30")
    assert "no surge left" not in await party.ana("use", power="Word")
    assert "Bryn had no surge left" in await party.ana("use", power="Word")
    assert await party.lost("Bryn") == [10]


@pytest.mark.parametrize("traits", ["heal", "surge", "heal, surge"])
async def test_any_healing_is_one_box_and_rolls_nothing(table, traits):
    await table.gm("game start", system="boxes")
    await table.ana("power set", name="Mend", damage="2d6+2", traits=traits)
    await table.ana("hp", change="-3")
    assert (await table.ana("use", power="Mend")).harm == {"Ana": -1}
    assert (await table.ana("use", power="Mend", rolled="3")).refused("takes no dice")


@pytest.mark.parametrize(
    ("options", "dealt"),
    [
        ({"damage": "d8", "traits": "area", "rolled": "3 5 6"}, [11, 11]),
        ({"damage": "d6", "rolled": "5 1 2 3"}, [4, 2]),
        ({"damage": "d6", "rolled": "2 5"}, [5, 0]),
        ({"damage": "d6", "traits": "2 attacks", "rolled": "2 5 3 1 2"}, [5, 3]),
    ],
)
async def test_several_targets_in_strikes(party, options, dealt):
    await party.ana("attack", target="Goblin 1, Goblin 2", **options)
    assert await party.lost("Goblin 1", "Goblin 2") == dealt


async def test_an_area_takes_a_group_but_not_its_fallen_or_hidden(party):
    await party.gm("hp", who="Goblin 3", change="=0")
    await party.gm("foe add", name="Goblin", stats="hidden")
    seen = await party.gm("attack", as_="Ana", target="Goblin", traits="close burst 1", rolled="2 4")
    assert "Ana attacks Goblin 1 and Goblin 2: 4 damage each" in seen.public
    assert await party.lost("Goblin 1", "Goblin 2", "Goblin 4") == [4, 4, 0]
    assert (await party.ana("attack", target="Goblin")).buttons == ["Goblin 1", "Goblin 2"]


async def test_a_second_attack_moves_on_from_the_fallen(party):
    await party.ana("attack", target="Goblin 1, Goblin 2", traits="3 attacks", damage="30", rolled="2 1 5 2")
    assert await party.lost("Goblin 1", "Goblin 2") == [30, 30]
    assert (await party.ana("attack", target="Goblin 1, Goblin 2, Bryn", traits="2 attacks")).refused(
        "cannot take 3 targets"
    )


async def test_a_minor_action_ends_no_turn(party):
    await party.ana("power set", name="Mend", damage="1", traits="heal, minor")
    await party.gm("fight start", rolled="20 1")
    await party.ana("use", power="Mend", target="me")
    assert await party.acting() == ["Ana"]
    await party.ana("next")
    assert "already acted" not in await party.ana("use", power="Mend", target="Bryn")


async def test_powers_are_spent_and_restored_in_strikes(party):
    await party.ana("power set", name="Nova", traits="daily")
    await party.ana("power set", name="Word", damage="1", traits="heal, 2 uses")
    await party.ana("power set", name="Sure", traits="encounter, reliable")
    assert "Nova is spent until an extended rest" in await party.ana("use", power="Nova", target="Goblin 1")
    assert "already spent" in await party.ana("use", power="Nova")
    assert "1 use left" in await party.ana("use", power="Word", target="Ana")
    assert "(1 left)" in await party.ana("power list")
    assert "Word is spent" in await party.ana("use", power="Word", target="Ana")
    assert "does not spend it" in await party.ana("use", power="Sure", rolled="1 9")
    assert "Sure is spent" in await party.ana("use", power="Sure", rolled="2 1")
    await party.gm("fight rest", kind="short")
    assert list((await party.combatant("Ana")).spent) == ["Nova"]


async def test_a_recharge_is_rolled_as_its_owners_turn_starts_and_a_foes_is_secret(party):
    await party.gm("foe remove", name="Goblin")
    await party.gm("foe add", name="Drake", hp=900)
    await party.gm("power set", name="Breath", damage="0", traits="Recharge 5-6", as_="Drake")
    await party.gm("fight start", rolled="1 20")
    await party.gm("attack", target="Ana", power="Breath")
    faces = []
    while "Breath" in (await party.combatant("Drake")).spent:
        await party.gm("next")
        seen = await party.gm("next")
        assert "recharge" not in seen.public
        faces.append(int(seen.private.partition("d6: ")[2][0]))
        await party.gm("next")
    assert max(faces[:-1], default=1) < 5 <= faces[-1]


async def test_an_effect_lands_only_on_a_hit_and_no_damage_rolls_none(party):
    await party.ana("power set", name="Hex", traits="no damage, push 2", effect="weakened (save ends)")
    await party.ana("use", power="Hex", target="Goblin 1", rolled="1 9")
    assert await party.effects("Goblin 1") == []
    seen = await party.ana("use", power="Hex", target="Goblin 1", rolled="10")
    assert "Ana attacks Goblin 1: hit" in seen
    assert "Goblin 1: weakened (save ends)" in seen
    assert "Goblin 1 is pushed 2" in seen
    assert await party.lost("Goblin 1") == [0]


async def test_fix_and_undo_cover_a_heal_and_entered_dice_stay_marked(party):
    await party.ana("power set", name="Mend", damage="2d6", traits="heal, encounter", effect="+2 damage")
    await party.gm("hp", who="party", change="-20")
    await party.ana("use", power="Mend", target="Ana", rolled="3 4")
    assert "Entered by hand: 3 4" in await party.gm("fix", target="Bryn")
    assert (await party.lost("Ana", "Bryn"), await party.effects("Bryn")) == ([20, 13], ["+2 damage"])
    await party.gm("undo")
    assert (await party.lost("Bryn"), (await party.combatant("Ana")).spent) == ([20], {})


async def test_a_remembered_foe_takes_powers(party):
    await party.gm("foe remove", name="Goblin")
    assert not (await party.gm("power set", name="Stab", damage="d8", as_="goblin")).public
    assert "Stab" not in await party.ana("power list", as_="Goblin")
    await party.gm("foe add", name="Goblin")
    assert "Stab: d8 (default)" in await party.gm("power list", as_="Goblin")


async def test_a_short_rest_offers_surges(party):
    await party.gm("hp", who="party", change="-25")
    rest = await party.gm("fight rest", kind="short")
    assert (await party.ana.press("Surge: Bryn")).refused(NOT_YOURS)
    assert (await party.ana.press("Surge: Ana")).health("Ana").left == 12
    assert (await party.ana.press_late("Surge: Ana", on=rest)).refused(STALE)
    assert "(3 surges): 30/30" in await party.ana.press("Heal up: Ana")
    seen = await party.bryn.press("Heal up: Bryn")
    assert "(surge, 0 left): 25/40" in seen
    assert "Surge: Bryn" not in seen.buttons


@pytest.fixture
async def boxes(table):
    await table.gm("game start", system="boxes")
    await table.ana("char set", role="striker")
    await table.bryn("char set")
    await table.gm("foe add", name="Orc", role="brute")
    await table.gm("foe add", name="Rat", rank="minion", damage="4")
    await table.gm("fight start", rolled="20 15 10 5")
    return table


async def test_second_wind_and_an_action_point(boxes):
    await boxes.ana("hp", change="-2")
    assert (await boxes.ana("use", power="second wind")).harm == {"Ana": -1}
    assert "Attack" not in (await boxes.ana("board")).buttons
    assert "Attack" in (await boxes.ana("use", power="Action Point")).buttons
    assert "already" not in await boxes.ana("attack", target="Orc", traits="ranged", rolled="1")
    assert "already used" in await boxes.ana("attack", target="Orc", traits="ranged", rolled="1")
    assert "vs AC 15 + 2 (effect)" in await boxes.gm("attack", as_="Orc", target="Ana", traits="ranged", rolled="10")
    for _ in range(4):
        seen = await boxes.gm("next")
    assert "+2 defences on Ana ends" in seen


async def test_flat_damage_is_soft_a_crit_still_adds_and_a_minion_falls_to_it(boxes):
    assert (await boxes.gm("attack", as_="Rat", target="Bryn", traits="ranged", rolled="15")).harm == {"Bryn": 0.5}
    assert (await boxes.gm("attack", as_="Rat", target="Bryn", traits="ranged", rolled="20")).harm == {"Bryn": 1.5}
    assert (await boxes.bryn("attack", target="Rat", traits="ranged, static")).health("Rat").down


async def test_closing_on_the_back_line_provokes_and_a_push_moves(boxes):
    await boxes.gm("position", change="enter", who="Ana, Orc")
    assert "which provokes" in await boxes.ana("attack", target="Rat", rolled="1")
    assert "Orc may make an opportunity attack on Ana" in await boxes.ana.press("Close to melee")
    await boxes.gm.press("Pass")
    assert "Orc is pushed out of melee" in await boxes.ana("attack", target="Orc", traits="push 1", rolled="15")


async def test_temporary_points_by_hand(boxes):
    assert "counts boxes" in await boxes.ana("hp", change="temp 5")
    await boxes.ana("hp", change="temp 0")
    assert (await boxes.combatant("Ana")).health.temporary == 0
