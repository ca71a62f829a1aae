"""What a question asks, and what a foe's roll tells the table."""

import pytest


@pytest.fixture
async def fight(table):
    await table.gm("game start", system="skill")
    await table.ana("char set", stats="ac 16")
    await table.gm("foe add", name="Orc", count=2, stats="attack +9")
    await table.gm("fight start")
    return table


async def test_fire_asks_the_kind_of_a_trigger_in_words_and_aims_at_whoever_moves(fight):
    await fight.ana("declare", text="I hold the door", kind="defend", trigger="strike whoever runs past")
    await fight.gm("declare", as_="Orc 2", text="runs for the door", kind="move")
    await fight.gm("round roll")
    await fight.gm.press("Resolve")
    asked = await fight.ana.press("Fire: strike whoever runs past")
    assert "What kind of action is it?" in asked.private
    assert "Ana attacks Orc 2" in (await fight.ana.press("Attack", on=asked)).public


async def test_an_action_that_is_no_attack_does_not_ask_whom_it_attacks(fight):
    asked = await fight.ana.submit(await fight.ana.press("Declare"), text="I jeer", action="Affect someone")
    assert "Whom does Ana affect?" in asked.private
    assert "Affect → Orc 2" in (await fight.ana.press("Orc 2", on=asked)).public
    await fight.bryn("char set")
    asked = await fight.bryn("declare", text="I sneak", skill="stealth", vs="contest")
    assert "Whom does Bryn roll against?" in asked.private


async def test_a_foes_total_that_has_risen_since_the_roll_says_why(fight):
    await fight.gm("attack", as_="Orc 1")
    assert "23 · Orc 1" in (await fight.gm("round roll", rolled="14")).public
    await fight.gm("effect add", who="Ana", name="stunned")
    assert "Total 25 with advantage (+2)" in (await fight.gm.press("Resolve")).public


@pytest.mark.parametrize(("face", "ac", "result"), [(1, 9, "miss"), (20, 16, "critical"), (20, 40, "2 hits")])
async def test_a_foes_natural_1_or_20_is_not_named_beside_its_total(fight, face, ac, result):
    await fight.ana("char set", stats=f"ac {ac}")
    await fight.gm("attack", as_="Orc 1")
    await fight.gm("round roll", rolled=str(face))
    public = (await fight.gm.press("Resolve")).public
    assert f"Orc 1 attacks Ana: {result}" in public and f"Total {face + 9}" in public
    assert "natural" not in public and "always" not in public
