import pytest

from tests.table import GM_ONLY, STALE, text_of


@pytest.fixture
async def party(table):
    await table.gm("game start")
    await table.ana("char set", stats="diplomacy +7")
    await table.bryn("char set", stats="athletics +4")
    return table


async def test_a_reaction_starts_its_negotiation_with_one_tap(party):
    await party.gm("reaction", rolled="6 6")
    assert "Negotiation: 2 successes before 3 failures" in (await party.gm.press("Negotiate")).public
    seen = await party.ana("challenge check", skill="dip", rolled="3")
    assert "Ana succeeds at Diplomacy: 10 against DC 10" in seen
    assert "Negotiation: 1 of 2 successes, 0 of 3 failures" in await party.bryn("board")
    assert "Negotiation is won" in await party.bryn("challenge check", bonus=2, rolled="8")
    assert (await party.game()).challenge is None


async def test_three_failures_lose_a_tally_and_undo_takes_one_back(party):
    await party.gm("challenge start", name="Locked door", dc=15)
    for _ in range(3):
        seen = await party.bryn("challenge check", skill="Athletics", rolled="10")
    assert "Locked door is lost: 0 of 4 successes, 3 of 3 failures" in seen
    assert "Bryn succeeds at Athletics: 15 against DC 15" in await party.gm("fix", bonus=1)
    await party.gm("undo")
    assert (await party.game()).challenge.failures == 2


async def test_a_double_tap_checks_once(table, party):
    card = await party.gm("challenge start", name="Negotiation")
    assert "at Diplomacy" in await party.ana.press("Diplomacy", on=card)
    assert (await party.ana.press_late("Diplomacy", on=card)).refused(STALE)
    assert (await party.bryn.press_late("Other skill", on=card)).buttons[0] == "Athletics +4"


async def test_the_dc_follows_the_highest_foe_else_the_party(party):
    await party.ana("char set", level=7)
    assert "DC 12" in await party.gm("challenge start")
    await party.gm("foe add", name="Dragon", level=13)
    await party.gm("challenge end")
    assert "DC is 18" in (await party.gm("challenge start")).private
    await party.gm("challenge end")
    await party.gm("game settings", name="dcs", value="essentials")
    assert "DC is 20" in (await party.gm("challenge start")).private


async def test_meters_fill_and_failures_cost_nothing(party):
    assert "6 successes a character (12 in all) before 6 ticks" in await party.gm("challenge start", kind="meters")
    for _ in range(4):
        assert "0 of 12 successes, clock 0 of 6" in await party.ana("challenge check", rolled="1")
    assert "Ana 2 of 6, Bryn 0 of 6" in await party.ana("challenge check", rolled="20")
    assert "Ana 2 of 6, Bryn 1 of 6" in await party.bryn("challenge check", rolled="10")
    assert "8 of 12 successes" in await party.bryn("challenge check", hits=9, rolled="10")
    assert "is won: 12 of 12" in await party.ana("challenge check", hits=4, rolled="10")


async def test_a_meter_holds_six_and_nobody_fills_anothers(party):
    await party.gm("challenge start", kind="meters")
    await party.ana("challenge check", rolled="10")
    assert "Ana 6 of 6, Bryn 0 of 6" in await party.ana("challenge check", hits=6, rolled="10")
    refused = await party.ana("challenge check", hits=6, rolled="10")
    assert "Ana has a full meter. The rest is up to Bryn." in refused.private
    assert "6 of 12 successes" in await party.bryn("board")
    assert (await party.gm("challenge check")).buttons == ["Bryn"]
    assert "Ana 6 of 6, Bryn 1 of 6" in await party.gm("challenge check", as_="party", rolled="10")


async def test_a_full_meter_does_not_win_for_those_left_behind(party):
    await party.gm("challenge start", kind="meters")
    await party.ana("challenge check", hits=6, rolled="10")
    await party.ana("char away")
    assert "0 of 6 successes" in await party.bryn("board")


@pytest.mark.parametrize("system", ["skill", "strikes", "boxes"])
@pytest.mark.parametrize("name", ["Chase", "Negotiation"])
async def test_a_dc_from_a_foes_level_is_the_gms_secret(table, system, name):
    await table.gm("game start", system=system)
    await table.ana("char set", hp=20)
    await table.gm("foe add", name="Dragon", level=28)
    await table.gm("fight start", **({} if system == "skill" else {"rolled": "10 5"}))
    started = await table.gm("challenge start", name=name)
    assert "against a secret DC" in started.public
    assert "The DC is 28" in started.private
    assert "Ana fails: 12 against a secret DC" in (await table.ana("challenge check", rolled="12")).public
    await table.gm("fix", bonus=1)
    await table.gm("undo")
    (hers,), (gms,) = [(await (await one("log")).files()).values() for one in (table.ana, table.gm)]
    assert "DC 28" not in "\n".join([hers.decode(), *map(text_of, table.ana.history())])
    assert b"12 against DC 28" in gms


async def test_a_dc_that_the_gm_typed_is_public(party):
    await party.gm("foe add", name="Dragon", level=28)
    assert "against DC 15" in (await party.gm("challenge start", dc=15)).public
    assert "against DC 15" in (await party.ana("challenge check")).public


async def test_a_full_clock_loses(party):
    await party.gm("challenge start", name="Flood", clock=2)
    assert (await party.ana.press("Tick")).refused(GM_ONLY)
    assert "clock 1 of 2" in await party.gm.press("Tick")
    assert "Flood is lost" in await party.gm("challenge tick")


async def test_a_second_challenge_asks_first(party):
    await party.gm("challenge start", name="Chase")
    assert "is still on" in (await party.gm("challenge start", name="Climb")).private
    await party.gm.press("Replace it")
    assert "Climb ends undecided" in await party.gm("challenge end")
    assert (await party.ana("challenge check")).refused("No challenge is on")
