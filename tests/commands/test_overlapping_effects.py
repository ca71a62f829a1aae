"""Effects that overlap each keep their own end, and the strongest counts."""

import pytest


@pytest.fixture
async def fight(table):
    """Ana's turn in round 1, against an ogre."""
    await table.gm("foe add", name="Ogre", hp=200)
    await table.ana("char set", hp=90)
    await table.gm("fight start", rolled="20 1")
    return table


async def effects(table, name):
    return [(one.name, one.until) for one in (await table.combatant(name)).effects]


async def round_of(table, **attack):
    """What Ana's one strike, and the start of the ogre's turn, cost the ogre."""
    before = (await table.combatant("Ogre")).health.lost
    await table.ana("attack", rolled="2", **attack)
    lost = (await table.combatant("Ogre")).health.lost - before
    await table.gm("next")
    return lost


@pytest.mark.parametrize(
    ("who", "lasting", "passing", "costs"),
    [
        ("Ogre", "vulnerable 10 cold", "vulnerable 5 cold", [20, 20]),
        ("Ogre", "vulnerable 5 cold", "vulnerable 10 cold", [20, 15]),
        ("Ogre", "ongoing 10 fire", "ongoing 5 fire", [20, 20]),
        ("Ogre", "ongoing 5 fire", "ongoing 10 fire", [20, 15]),
        ("Ana", "+4 damage", "+1 damage", [14, 14]),
        ("Ana", "+4 damage", "-1 damage", [13, 14]),
        ("Ana", "weakened", "weakened", [5, 5]),
    ],
)
async def test_both_stay_and_the_strongest_counts(fight, who, lasting, passing, costs):
    await fight.gm("effect add", who=who, name=lasting, until="fight")
    await fight.gm("effect add", who=who, name=passing, until="1 round")
    assert await effects(fight, who) == [(lasting, "fight"), (passing, "round")]
    assert [await round_of(fight, damage="10 cold") for _ in costs] == costs
    assert await effects(fight, who) == [(lasting, "fight")]


async def test_an_effect_for_one_turn_leaves_the_one_that_a_save_ends(fight):
    await fight.gm("effect add", who="Ogre", name="weakened", until="save")
    seen = await fight.gm("effect add", who="Ogre", name="weakened", until="1 turn")
    assert "still has weakened (save ends)" in seen.public
    await fight.ana("next")
    await fight.gm("next")
    assert await effects(fight, "Ogre") == [("weakened", "save")]


async def test_a_save_leaves_the_effect_that_no_save_ends(fight):
    for until in ("fight", "save"):
        await fight.gm("effect add", who="Ogre", name="weakened", until=until)
    await fight.gm("effect save", who="Ogre", name="weakened", rolled="20")
    assert await effects(fight, "Ogre") == [("weakened", "fight")]


@pytest.mark.parametrize(("first", "second"), [("3 rounds", "1 round"), ("1 round", "3 turns")])
async def test_the_same_effect_again_is_one_with_the_later_end(fight, first, second):
    for until in (first, second):
        await fight.gm("effect add", who="Ogre", name="Dazed", until=until)
    assert [one.last_round for one in (await fight.combatant("Ogre")).effects] == [3]


@pytest.mark.parametrize("typed", [{"until": "3 turns"}, {"until": "three turns"}, {"name": "dazed for 3 turns"}])
async def test_three_turns_are_three_rounds(fight, typed):
    await fight.gm("effect add", **{"who": "Ogre", "name": "dazed", **typed})
    assert [(one.name, one.last_round) for one in (await fight.combatant("Ogre")).effects] == [("dazed", 3)]


@pytest.mark.parametrize(
    ("name", "left"),
    [
        ("weakened", [("dazed", "removed")]),
        ("weakened (save ends)", [("weakened", "fight"), ("dazed/weakened", "removed")]),
        ("dazed/weakened", [("weakened", "save"), ("weakened", "fight")]),
    ],
)
async def test_removing_a_condition_ends_it_wherever_it_is(fight, name, left):
    for added in ("weakened (save ends)", "weakened until the fight ends", "dazed/weakened"):
        await fight.gm("effect add", who="Ogre", name=added)
    await fight.gm("effect remove", who="Ogre", name=name)
    assert await effects(fight, "Ogre") == left


async def test_the_gms_panel_ends_only_the_one_that_was_chosen(fight):
    for until in ("fight", "save"):
        await fight.gm("effect add", who="Ogre", name="weakened", until=until)
    await fight.gm.press("GM")
    assert "another stays" in await fight.gm.choose("End an effect", "weakened (save ends)")
    assert await effects(fight, "Ogre") == [("weakened", "fight")]
