"""The attack that a tap or a bare /attack makes, which never spends a power."""

import pytest

from tests.commands.test_turn_panel import SYSTEMS, resolve
from tests.table import labels


async def start(table, system, **sheet):
    """Ana is up, and her only power is an area daily."""
    await table.gm("game start", system=system)
    await table.ana("char set", hp=40, stats="initiative +50" if system == "boxes" else "str +1", **sheet)
    await table.bryn("char set", hp=40)
    reach = "close" if system == "boxes" else "area"  # in hit boxes, an area from melee waits for opportunity attacks
    await table.ana("power set", name="Fireball", damage="3d6", traits=f"{reach}, daily")
    await table.gm("foe add", name="Goblin", count=2, hp=977)
    await table.gm("fight start", **({"rolled": "20 1"} if system == "strikes" else {}))
    if system == "boxes":
        await table.gm("position", change="enter", who="party, foes")


async def answer(person, seen, *wanted):
    """Answer questions with whichever of these each offers."""
    while not seen.public:
        seen = await person.press(next(label for label in wanted if label in seen.buttons), on=seen)
    return seen


@pytest.mark.parametrize("system", SYSTEMS)
@pytest.mark.parametrize("tapped", [True, False])
async def test_someone_with_only_a_daily_is_asked_and_an_area_offers_all(table, system, tapped):
    await start(table, system)
    before = await table.game()
    asked = await (table.ana.press("Attack") if tapped else table.ana("attack"))
    assert asked.buttons == ["Basic attack", "Fireball"]
    assert (await table.ana.press("Fireball")).buttons == ["All enemies", "Goblin 1", "Goblin 2"]
    assert await table.game() == before
    seen = await table.ana.press("All enemies")
    assert "Goblin 1" in seen.public and "Goblin 2" in seen.public
    await resolve(table, system)
    assert list((await table.combatant("Ana")).spent) == ["Fireball"]


@pytest.mark.parametrize("system", SYSTEMS)
async def test_the_basic_attack_keeps_it(table, system):
    await start(table, system)
    await answer(table.ana, await table.ana("attack"), "Basic attack", "Goblin 1")
    await resolve(table, system)
    assert not (await table.combatant("Ana")).spent


@pytest.mark.parametrize("system", SYSTEMS)
async def test_an_at_will_is_the_default_though_it_was_saved_later(table, system):
    await start(table, system)
    assert "as the default attack" in await table.ana("power set", name="Jab", damage="d4", traits="ranged")
    (default,) = (line for line in (await table.ana("power list")).private.splitlines() if "(default)" in line)
    assert default.startswith("Jab")
    assert "Jab" in await table.ana("odds")
    assert (await table.ana("attack", target="Goblin 1")).public
    await resolve(table, system)
    assert not (await table.combatant("Ana")).spent


async def test_the_button_and_the_order_go_by_the_same_default(table):
    await start(table, "strikes")
    assert not any("Fireball" in label for label in labels(table.board_message))
    await table.bryn("power set", name="Smite", traits="daily")
    await table.bryn("power set", name="Sling", traits="ranged")
    await table.gm("order", names="ranged")
    assert [one.name for one in (await table.game()).party] == ["Bryn", "Ana"]
    assert "Sling" in (await answer(table.bryn, await table.bryn.press("Attack"), "Goblin 1")).public


async def test_a_sheets_own_damage_needs_no_question(table):
    await start(table, "strikes", damage="d12")
    assert "d12" in (await table.ana("attack", target="Goblin 1", rolled="2 5")).public
    assert not (await table.combatant("Ana")).spent


async def test_nothing_is_asked_once_the_power_is_spent(table):
    await start(table, "strikes")
    await table.ana("use", power="Fireball", target="foes")
    assert (await table.ana("attack", target="Goblin 1")).public


async def test_the_odds_ask_as_the_attack_would(table):
    await start(table, "strikes")
    assert "Basic attack or Fireball" in await table.ana("odds")
    assert "Fireball" not in await table.bryn("odds", with_="Ana")


async def test_an_area_that_is_the_default_offers_all_despite_a_last_target(table):
    await start(table, "strikes")
    await table.ana("power set", name="Gust", damage="d4", traits="close")
    await table.ana("attack", target="Goblin 1")
    assert (await table.ana("attack")).buttons == ["All enemies", "Goblin 1", "Goblin 2"]


@pytest.mark.parametrize("how", ["opens", "joins", "is listed"])
async def test_a_combo_spends_nothing_unasked(table, how):
    await start(table, "strikes")
    if how == "is listed":
        await table.gm("combo", with_="Bryn, Ana", target="Goblin 1")
    else:
        opener, joiner = (table.ana, table.bryn) if how == "opens" else (table.bryn, table.ana)
        seen = await opener("combo", target="Goblin 1")
        if how == "joins":
            seen = await joiner.press("Join")
        assert seen.buttons == ["Basic attack", "Fireball"]
        await table.ana.press("Basic attack")
        if how == "opens":
            await joiner.press("Join")
        await opener.press("Roll")
    ana = await table.combatant("Ana")
    assert ana.last_target and not ana.spent


@pytest.mark.parametrize("system", SYSTEMS)
async def test_a_mob_with_only_a_limited_attack_is_asked_once(table, system):
    await start(table, system)
    await table.gm("power set", name="Bomb", damage="d8", traits="encounter", as_="Goblin")
    assert (await table.gm("attack", as_="Goblin", target="Ana")).buttons == ["Basic attack", "Bomb"]
    await table.gm.press("Bomb")
    await resolve(table, system)
    assert [list(one.spent) for one in (await table.game()).foes] == [["Bomb"]] * 2


async def test_a_mixed_mob_keeps_its_limited_attacks(table):
    await start(table, "strikes")
    await table.gm("foe add", name="Drake", hp=50)
    await table.gm("power set", name="Breath", damage="d8", traits="recharge 5", as_="Drake")
    seen = await table.gm("attack", as_="foes", target="Ana")
    assert "Drake →" in seen.public and "Breath" not in seen.public
    assert not (await table.combatant("Drake")).spent


async def test_an_answer_means_the_power_that_it_named(table):
    await start(table, "strikes")
    await table.ana("power set", name="Fireball Storm", damage="9d6", traits="daily")
    asked = await table.ana("attack", target="Goblin 1")
    await table.ana("power remove", name="Fireball")
    assert "no longer has" in await table.ana.press("Fireball", on=asked)
    assert not (await table.combatant("Ana")).spent


async def test_a_tap_in_anothers_turn_asks_whether_to_go_early(table):
    await start(table, "strikes")
    before = await table.game()
    asked = await table.bryn.press("Attack")
    assert (asked.public, asked.buttons) == ("", ["Go early"])
    assert await table.game() == before
    assert "Bryn attacks Goblin 2" in (await answer(table.bryn, asked, "Go early", "Goblin 2")).public
    assert await table.acting() == ["Ana"]


async def test_aim_in_anothers_turn_says_that_it_goes_early(table):
    await start(table, "strikes")
    assert "Bryn goes early" in await table.bryn.press("Aim")
    panel = await table.bryn.choose("Targets", "Goblin 1")
    assert (await table.bryn.press("Attack", on=panel)).acted == ["Bryn"]
