import pytest

from tests.table import GM_ONLY, NOT_YOURS, STALE


async def test_a_fresh_channel_lays_out_the_systems_own_example(table):
    seen = await table.elvae("attack", target="Imp 1", damage="d6", rolled="10 4 8 2 3 2 5 4")
    assert seen.public.splitlines() == [
        "Elvae attacks Imp 1: 35 damage",
        "d10: 10, five strikes (d6): 16 + 8 + 2 + 5 + 4",
        "🔥 A chain of 2 crits!",
        "💥 Crit 4 x 4 = 16",
        "💥 Chain 8, crit 2 x 4 = 8",
        "Chain 3, broken",
        "Entered by hand: 10 4 8 2 3 2 5 4",
    ]
    assert (await table.game()).fight is None


@pytest.mark.parametrize(
    ("damage", "rolled", "result"),
    [
        (None, "10, 4, 8, 2, 3, 2, 5, 4", "35 damage"),
        ("d6", "10 6 6 6 7 6 10 6 9 6", "120 damage"),
        ("d6+2", "10 1 5 1 1 1 1", "24 damage"),
        ("d8", "6 3 8 1", "12 damage"),
        ("d6", "1 5", "miss"),
        ("d6", "1 4", "Critical Miss"),
        ("d4-3", "3 1 4", "1 damage"),
    ],
)
async def test_the_worked_attacks(table, damage, rolled, result):
    seen = await table.ana("attack", rolled=rolled, **({"damage": damage} if damage else {}))
    assert seen.public.splitlines()[0].endswith(f"Ana attacks: {result}")
    assert "rolled the rest" not in seen


async def test_missing_faces_are_rolled_and_said_to_be(table):
    assert "Entered by hand: 10 4. The bot rolled the rest." in await table.ana("attack", rolled="10 4")


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"rolled": "2d6"}, "damage"),
        ({"rolled": "2 7"}, "d6"),
        ({"rolled": "2 3 4"}, "4"),
        ({"damage": "d6 + str"}, "as in str +2"),
        ({"damage": "d6 + oomph"}, "▶"),
        ({"bonus": 2}, "d6+2"),
        ({"traits": "dayly"}, "Did you mean daily?"),
        ({"power": "Axe"}, "no saved powers"),
    ],
)
async def test_a_refused_attack_is_private_and_changes_nothing(table, options, cause):
    assert (await table.ana("attack", **options)).refused(cause)


async def test_house_rules_change_the_numbers(table):
    await table.gm("game start")
    await table.gm("game settings", name="Crit Multiplier", value="2")
    await table.gm("game settings", name="sweet_spot", value="9")
    await table.gm("game settings", name="strike_table", value="0,1,1,1,1,2,2,2,2,3")
    await table.gm("game settings", name="critical_miss_save", value="8")
    assert "13 damage" in await table.ana("attack", rolled="10 4 8 2 3")
    assert "Critical Miss" in await table.ana("attack", rolled="1 7")
    assert (await table.ana("game settings", name="sweet_spot", value="2")).refused(GM_ONLY)
    assert "sweet spot = 9 (default 6)" in await table.ana("game settings")
    assert (await table.gm("game settings", name="strike_table", value="1 2 3")).refused("ten numbers")


async def test_entered_dice_can_be_kept_for_the_gm(table):
    await table.gm("game start")
    await table.gm("game settings", name="entered_dice", value="GM")
    assert (await table.ana("attack", rolled="10")).refused("only the GM enters dice")
    assert "The GM attacks: 3 damage" in await table.gm("attack", rolled="2 3")
    assert not (await table.game()).combatants


async def test_saved_powers_and_defaults(table):
    await table.gm("foe add", name="Imp", count=2, hp=30)
    await table.ana("power set", name="Axe", damage="d12")
    await table.ana("power set", name="Bow", damage="d8 fire", traits="ranged")
    assert (await table.ana("attack", target="imp2", rolled="2 12")).harm == {"Imp 2": 12}
    assert (await table.ana("attack", power="b", rolled="2 8")).harm == {"Imp 2": 8}
    assert (await table.combatant("Imp 2")).health.left == 10
    assert "Axe: d12 (default)" in await table.ana("power list")
    await table.ana("power remove", name="axe")
    assert "(Bow, d8 fire)" in await table.ana("attack", rolled="2 8")
    assert await table.ana.suggest("attack", "power") == ["Bow"]
    assert await table.ana.suggest("attack", "target") == ["Imp 1", "Imp 2", "Ana", "Imp"]
    assert await table.ana.suggest("attack", "traits", "daily, ran") == ["daily, ranged"]


async def test_an_ambiguous_target_lists_the_candidates_and_rolls_nothing(table):
    await table.gm("foe add", name="Goblin", count=2, hp=9)
    seen = await table.ana("attack", target="gob")
    assert "Goblin 1 or Goblin 2" in seen.private
    assert all(foe.health.lost == 0 for foe in (await table.game()).foes)


async def test_an_exact_name_beats_a_longer_one(table):
    await table.gm("foe add", name="Daniel", hp=9)
    await table.gm("foe add", name="Dan", hp=9)
    await table.ana("attack", target="dan", rolled="2 3")
    assert [(foe.name, foe.health.lost) for foe in (await table.game()).foes] == [("Daniel", 0), ("Dan", 3)]


async def test_without_hit_points_damage_is_tallied(table):
    await table.gm("foe add", name="Ooze")
    await table.ana("attack", rolled="2 3")
    assert (await table.ana("attack", rolled="2 5")).health("Ooze").lost == 8


async def test_players_act_only_for_their_own(table):
    await table.ana("attack")
    await table.gm("foe add", name="Imp")
    for name in ("Ana", "Imp"):
        assert (await table.bryn("attack", as_=name)).refused(NOT_YOURS)
    assert (await table.gm("attack", as_="ana")).acted == ["Ana"]


async def test_a_newcomer_is_asked_before_joining_a_fight(table):
    await table.gm("fight start", rolled="15 3")
    asked = await table.ana("attack", rolled="2 4")
    assert "Join as Ana?" in asked.private
    assert not (await table.game()).combatants
    assert "4 damage" in (await table.ana.press("Join the fight")).public
    assert (await table.ana.press_late("Join the fight", on=asked)).refused(STALE)
