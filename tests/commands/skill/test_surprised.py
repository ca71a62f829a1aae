"""A surprise that is settled, or corrected, after some have declared."""

import pytest


@pytest.fixture
async def fight(table):
    await table.gm("game start", system="skill")
    await table.ana("char set")
    await table.gm("foe add", name="Orc")
    await table.gm("fight start")
    await table.ana("declare", text="I stab", kind="attack", traits="daily", trigger="dodge if hit")
    return table


async def test_a_corrected_surprise_loses_no_declaration_and_the_table_is_told(fight):
    before = await fight.game()
    assert "Party is surprised" in (await fight.gm("surprise", surprised="party")).public
    assert "Nobody is surprised" in (await fight.gm("surprise", surprised="nobody")).public
    assert (await fight.game()).state == before.state
    assert not (await fight.gm("surprise", surprised="nobody")).public


async def test_the_surprised_lose_what_they_declared_and_nothing_pauses_for_them(fight):
    await fight.gm("surprise", surprised="party")
    await fight.gm("attack", as_="Orc")
    await fight.gm("round roll", rolled="2 18")
    seen = await fight.gm.press("Resolve")
    assert "Orc attacks Ana: 2 hits" in seen.public and "Ana is surprised, and loses the action" in seen.public
    assert not (await fight.combatant("Ana")).spent


async def test_a_round_of_only_the_surprised_ends_with_no_question(fight):
    await fight.gm("surprise", surprised="both")
    assert "Round 1 ends" in (await fight.gm.press("Next round")).public


@pytest.mark.parametrize("system", ["strikes", "boxes", "skill"])
async def test_a_surprise_that_is_taken_back_before_the_fight_is_corrected_as_it_starts(table, system):
    await table.gm("game start", system=system)
    await table.ana("char set")
    await table.gm.press("Reveal", on=await table.gm("surprise", surprised="party"))
    assert not (await table.gm("surprise", surprised="nobody")).public
    assert "Nobody is surprised" in (await table.gm("fight start")).public
    await table.gm("fight end")
    await table.gm("surprise", surprised="nobody")
    assert "surprised" not in (await table.gm("fight start")).public
