"""Narration."""

import pytest

WORDS = "**Die**, # fiend"
SAID = f"Ana: “{WORDS}”"


@pytest.mark.parametrize("system", ["strikes", "boxes", "skill"])
async def test_words_last_through_a_question_and_keep_a_hidden_foe_hidden(table, system):
    await table.gm("game start", system=system)
    await table.ana("char set", hp=30)
    await table.gm("foe add", name="Imp", count=2, hp=90)
    await table.gm("foe add", name="Shade", hp=90, stats="hidden")
    await table.gm("fight start")
    assert "at most 1,000" in await table.ana("attack", target="Imp 1", say="x" * 1001)
    await table.ana("attack", traits="ranged", say=WORDS)
    assert SAID in (await table.ana.press("Imp 2")).public
    assert SAID in b"".join((await (await table.bryn("log")).files()).values()).decode()
    await table.gm("attack", as_="Imp 1", target="Shade", traits="ranged", say="It bites the shadow")
    seen = await table.gm.press("Attack Shade")
    assert "shadow" in seen.private
    assert "shadow" not in seen.public


async def test_a_combo_and_a_fix_keep_the_words_and_their_speaker(table):
    await table.gm("foe add", name="Ogre", hp=500)
    await table.ana("char set", hp=30)
    await table.bryn("char set", hp=30)
    await table.ana("power set", name="Jab", damage="d6")
    assert SAID in (await table.ana("use", power="Jab", say=WORDS)).public
    await table.ana("attack", say=WORDS)
    assert f"Bryn: “{WORDS}”" in (await table.gm("fix", as_="Bryn")).public
    assert (await table.ana("combo", say=WORDS)).public.count(SAID) == 1
    assert SAID in (await table.bryn.press("Join")).public
    await table.gm.press("Roll")
    assert SAID in (await table.gm("fix", damage="d4")).public
