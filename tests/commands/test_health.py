import pytest

from tests.table import GM_ONLY, NOT_YOURS, STALE


@pytest.fixture
async def duel(table):
    await table.ana("char set", hp=40, stats="surges 1")
    await table.bryn("char set", hp=20)
    await table.gm("foe add", name="Imp", hp=50)
    return table


@pytest.mark.parametrize(
    ("change", "left"),
    [
        ("-3", 27),
        ("− 3", 27),
        ("+2", 32),
        ("+99", 40),
        ("=5", 5),
        ("= 0", 0),
        ("-99", 0),
        ("SURGE", 40),
        ("-3 fire", 27),
    ],
)
async def test_changing_health(duel, change, left):
    await duel.ana("hp", change="-10")
    assert (await duel.ana("hp", change=change)).health("Ana").left == left


@pytest.mark.parametrize(
    ("change", "cause"),
    [("5", "-5 (damage), +5 (healing) or =5"), ("-0.5", "whole"), ("-1.25", "Round it"), ("ouch", "-3")],
)
async def test_an_unclear_change_is_refused(duel, change, cause):
    assert (await duel.ana("hp", change=change)).refused(cause)


async def test_rolled_damage_shows_its_dice(duel):
    seen = await duel.ana("hp", change="-2d6")
    assert f"takes {(await duel.combatant('Ana')).health.lost} damage (2d6: [" in seen


async def test_temporary_points_go_first_do_not_stack_and_end_at_a_rest(duel):
    await duel.ana("hp", change="temp 5")
    assert "40/40 +5 temp" in await duel.ana("hp", change="Temp: 3")
    assert (await duel.ana("hp", change="-7")).harm == {"Ana": 2}
    await duel.ana("hp", change="temp 5")
    await duel.gm("fight rest", kind="short")
    assert (await duel.ana("char show")).private.startswith("Ana: 38/40\n")


async def test_surges_run_out_and_come_back(duel):
    await duel.ana("hp", change="=1")
    assert "0 left" in await duel.ana("hp", change="surge")
    assert "none were left" in await duel.ana("hp", change="surge")
    await duel.gm("fight rest", kind="extended")
    ana = await duel.combatant("Ana")
    assert (ana.health.left, ana.surges_spent) == (40, 0)


async def test_any_player_heals_the_party_and_only_the_gm_touches_a_foe(duel):
    assert (await duel.ana("hp", change="-3", who="Bryn")).harm == {"Bryn": 3}
    assert (await duel.ana("hp", change="-3", who="Imp")).refused(GM_ONLY)
    seen = await duel.gm("hp", change="=25", who="Imp")
    assert seen.harm == {"Imp": 25}
    assert "bloodied" in seen.public and "25" not in seen.public
    assert "25/50" in seen.private and seen.result.ephemeral


@pytest.mark.parametrize("until", ["end of Bryn's turn", "until the End of bryn’s next turn", "Bryn turn"])
async def test_an_effect_waits_for_the_end_of_one_turn(duel, until):
    await duel.gm("fight start", rolled="3 15")
    await duel.ana("effect add", who="Imp", name="dazed", until=until)
    await duel.gm("next")
    await duel.ana("next")
    assert await duel.effects("Imp") == ["dazed"]
    await duel.bryn("next")
    assert await duel.effects("Imp") == []


async def test_one_added_during_that_turn_lasts_to_the_next(duel):
    await duel.gm("fight start", rolled="15 3")
    await duel.ana("effect add", who="Imp", name="marked", until="end of my turn")
    for _ in range(3):
        await duel.gm("next")
    assert await duel.effects("Imp") == ["marked"]
    await duel.ana("next")
    assert await duel.effects("Imp") == []


async def test_rounds_the_fight_and_removal(duel):
    await duel.gm("fight start", rolled="15 3")
    for name, until in (("slowed", "2 rounds"), ("blessed", "fight"), ("cursed", " ")):
        await duel.gm("effect add", who="Ana", name=name, until=until)
    for _ in range(5):
        await duel.gm("next")
    assert await duel.effects("Ana") == ["slowed", "blessed", "cursed"]
    assert "Slowed on Ana ends" in await duel.gm("next")
    await duel.gm("fight end")
    assert await duel.effects("Ana") == ["cursed"]
    await duel.ana("effect remove", who="Ana", name="cur")
    assert await duel.effects("Ana") == []


async def test_saving_throws(duel):
    await duel.gm("fight start", rolled="15 3")
    await duel.gm("effect add", who="Ana", name="dazed", until="save ends")
    ended = await duel.ana("next")
    assert "Ana may save against dazed" in ended
    assert (await duel.bryn.press("Save: Ana")).refused(NOT_YOURS)
    assert "fails to save" in await duel.ana("effect save", who="Ana", rolled="9")
    assert (await duel.ana.press_late("Save: Ana", on=ended)).refused(STALE)
    assert "Ana saves against dazed" in await duel.ana("effect save", who="Ana", bonus=1, rolled="9")
    assert await duel.effects("Ana") == []


@pytest.mark.parametrize("until", ["a while", "next week", "0 rounds"])
async def test_an_unknown_duration_is_refused(duel, until):
    assert not (await duel.ana("effect add", who="Ana", name="dazed", until=until)).public
    assert await duel.effects("Ana") == []


async def test_the_summary_claims_nothing_about_a_foe_hurt_by_hand(table):
    await table.ana("char set", hp=30)
    await table.gm("foe add", name="Boss", hp=60)
    await table.gm("fight start")
    await table.gm("attack", as_="Boss", rolled="2 4")
    await table.gm("hp", who="Boss", change="-35")
    await table.gm("hp", who="Ana", change="=20")
    summary = (await table.gm("fight end")).public.splitlines()
    assert summary[1:7] == ["Party", "Ana", "took 10 damage", "Everyone else", "Boss", "dealt 4 damage"]


async def test_a_change_to_a_group_leaves_out_the_fallen_but_heals_downed_characters(duel):
    await duel.gm("foe add", name="Goblin", count=2, hp=10)
    await duel.gm("hp", who="Goblin 1, Bryn", change="=0")
    for change in ("-3", "+1", "=5", "temp 2", "surge"):
        assert "Goblin 1" not in await duel.gm("hp", who="Goblin", change=change)
    assert "Bryn" not in await duel.gm("hp", who="party", change="-3")
    assert (await duel.gm("hp", who="party", change="+4")).harm["Bryn"] == -4
    assert (await duel.gm("hp", who="Goblin 1", change="+4")).harm == {"Goblin 1": -4}


async def test_the_summary_counts_boxes_ticked_by_hand_and_folds_the_lesser_foes(table):
    await table.gm("game start", system="boxes")
    await table.ana("char set")
    await table.gm("foe add", name="Imp", count=3)
    await table.gm("foe add", name="Boss", rank="solo")
    await table.gm("fight start")
    await table.gm("hp", who="Imp", change="-2")
    await table.gm("hp", who="Boss", change="-1")
    summary = (await table.gm("fight end")).public.splitlines()
    assert summary[1:7] == ["Boss", "took 1 hit", "Imp 1", "took 2 hits", "2 others", "took 4 hits"]


@pytest.mark.parametrize(("damage", "lost"), [("3 healing strike", 15), ("3 and gain temp hp", 15), ("3 healing", 9)])
async def test_only_a_label_that_says_nothing_else_makes_a_heal(table, damage, lost):
    await table.gm("foe add", name="Ogre", hp=70)
    await table.gm("hp", who="Ogre", change="-12 half")
    await table.ana("attack", target="Ogre", damage=damage, **({"rolled": "2"} if lost > 12 else {}))
    if lost < 12:
        await table.ana.press("Use it on Ogre")
    assert (await table.game()).foes[0].health.lost == lost


async def test_a_type_with_healing_is_only_a_note(table):
    await table.ana("char set", hp=30)
    await table.ana("hp", change="-10")
    assert "only for damage" in await table.ana("hp", change="+5", type="radiant")
    assert (await table.game()).party[0].health.lost == 5
