"""Whose words `say` gives."""

import pytest

from tests.table import fits

SYSTEMS = pytest.mark.parametrize("system", ["strikes", "boxes", "skill"])


async def fight(table, system="strikes"):
    await table.gm("game start", system=system)
    await table.ana("char set", name="Mira", hp=300)
    await table.bryn("char set", name="Tor", hp=300)
    await table.gm("foe add", name="Imp", count=2, hp=900, rank="solo")
    await table.gm("fight start")


@SYSTEMS
async def test_the_words_are_those_of_whoever_acts(table, system):
    await fight(table, system)
    assert "Mira: “Hi”" in (await table.ana("attack", target="Imp 1", traits="ranged", say="Hi")).public
    assert "Tor: “Hi”" in (await table.gm("attack", as_="Tor", target="Imp 1", traits="ranged", say="Hi")).public
    assert "Imp 2: “Hi”" in (await table.gm("attack", as_="Imp 2", target="Tor", traits="ranged", say="Hi")).public
    assert "Gwen: “Hi”" in (await table.gm("attack", as_="Imp", target="Tor", traits="ranged", say="Hi")).public


async def test_with_nobody_in_the_game_the_gm_speaks_or_a_typed_name(table):
    await table.gm("game start")
    assert "Gwen: “Hi”" in (await table.gm("attack", say="Hi")).public
    assert "Dragon: “Hi”" in (await table.gm("attack", as_="Dragon", say="Hi")).public


@pytest.mark.parametrize("look", ["cards", "plain"])
async def test_a_thousand_characters_arrive_whole_and_as_text(table, look):
    await fight(table)
    await table.gm("game settings", name="look", value=look)
    words = ("**a** @everyone " * 63)[:999] + "!"
    seen = await table.ana("attack", target="Imp 1", say=words)
    assert f"Mira: “{words}”" in " ".join(seen.public.split())
    assert all(fits(message) for message in seen.messages)


async def test_a_foe_that_stays_hidden_speaks_only_to_the_gm(table):
    await fight(table, "skill")
    await table.gm("foe add", name="Shade", hp=90, stats="hidden")
    seen = await table.gm("attack", as_="Shade", target="Tor", say="Boo")
    assert "Shade: “Boo”" in seen.private
    log = b"".join((await (await table.bryn("log")).files()).values()).decode()
    assert not any(word in seen.public + log for word in ("Shade", "Boo"))


async def test_a_fix_and_a_card_keep_the_character(table):
    await fight(table)
    await table.ana("attack", target="Imp 1", say="Hi")
    assert "Mira: “Hi”" in (await table.gm("fix", target="Imp 2")).public
    assert "Tor: “Hi”" in (await table.gm("fix", as_="Tor")).public
    assert "Mira: “Now”" in (await table.ana("combo", say="Now", target="Imp 1")).public
    assert "Mira: “Now”" in (await table.bryn.press("Join")).public
    assert "Mira: “Now”" in (await table.gm.press("Roll")).public
    assert "Mira: “Now”" in (await table.gm("fix", damage="d4")).public
