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
async def test_someone_with_only_a_daily_is_asked_and_an_area_offers_all(cards, system, tapped):
    await start(cards, system)
    before = await cards.game()
    asked = await (cards.ana.press("Attack") if tapped else cards.ana("attack"))
    assert asked.buttons == ["Basic attack", "Fireball"]
    assert (await cards.ana.press("Fireball")).buttons == ["All enemies", "Goblin 1", "Goblin 2"]
    assert await cards.game() == before
    seen = await cards.ana.press("All enemies")
    assert "Goblin 1" in seen.public and "Goblin 2" in seen.public
    await resolve(cards, system)
    assert list((await cards.combatant("Ana")).spent) == ["Fireball"]


@pytest.mark.parametrize("system", SYSTEMS)
async def test_the_basic_attack_keeps_it(cards, system):
    await start(cards, system)
    await answer(cards.ana, await cards.ana("attack"), "Basic attack", "Goblin 1")
    await resolve(cards, system)
    assert not (await cards.combatant("Ana")).spent


@pytest.mark.parametrize("system", SYSTEMS)
async def test_an_at_will_is_the_default_though_it_was_saved_later(cards, system):
    await start(cards, system)
    assert "as the default attack" in await cards.ana("power set", name="Jab", damage="d4", traits="ranged")
    (default,) = (line for line in (await cards.ana("power list")).private.splitlines() if "(default)" in line)
    assert default.startswith("Jab")
    assert "Jab" in await cards.ana("odds")
    assert (await cards.ana("attack", target="Goblin 1")).public
    await resolve(cards, system)
    assert not (await cards.combatant("Ana")).spent


async def test_the_button_and_the_order_go_by_the_same_default(cards):
    await start(cards, "strikes")
    assert not any("Fireball" in label for label in labels(cards.board_message))
    await cards.bryn("power set", name="Smite", traits="daily")
    await cards.bryn("power set", name="Sling", traits="ranged")
    await cards.gm("order", names="ranged")
    assert [one.name for one in (await cards.game()).party] == ["Bryn", "Ana"]
    assert "Sling" in (await answer(cards.bryn, await cards.bryn.press("Attack"), "Goblin 1")).public


async def test_a_sheets_own_damage_needs_no_question(cards):
    await start(cards, "strikes", damage="d12")
    assert "d12" in (await cards.ana("attack", target="Goblin 1", rolled="2 5")).public
    assert not (await cards.combatant("Ana")).spent


async def test_nothing_is_asked_once_the_power_is_spent(cards):
    await start(cards, "strikes")
    await cards.ana("use", power="Fireball", target="foes")
    assert (await cards.ana("attack", target="Goblin 1")).public


async def test_the_odds_ask_as_the_attack_would(cards):
    await start(cards, "strikes")
    assert "Basic attack or Fireball" in await cards.ana("odds")
    assert "Fireball" not in await cards.bryn("odds", with_="Ana")


async def test_an_area_that_is_the_default_offers_all_despite_a_last_target(cards):
    await start(cards, "strikes")
    await cards.ana("power set", name="Gust", damage="d4", traits="close")
    await cards.ana("attack", target="Goblin 1")
    assert (await cards.ana("attack")).buttons == ["All enemies", "Goblin 1", "Goblin 2"]


@pytest.mark.parametrize("how", ["opens", "joins", "is listed"])
async def test_a_combo_spends_nothing_unasked(cards, how):
    await start(cards, "strikes")
    if how == "is listed":
        await cards.gm("combo", with_="Bryn, Ana", target="Goblin 1")
    else:
        opener, joiner = (cards.ana, cards.bryn) if how == "opens" else (cards.bryn, cards.ana)
        seen = await opener("combo", target="Goblin 1")
        if how == "joins":
            seen = await joiner.press("Join")
        assert seen.buttons == ["Basic attack", "Fireball"]
        await cards.ana.press("Basic attack")
        if how == "opens":
            await joiner.press("Join")
        await opener.press("Roll")
    ana = await cards.combatant("Ana")
    assert ana.last_target and not ana.spent


@pytest.mark.parametrize("system", SYSTEMS)
async def test_a_mob_with_only_a_limited_attack_is_asked_once(cards, system):
    await start(cards, system)
    await cards.gm("power set", name="Bomb", damage="d8", traits="encounter", as_="Goblin")
    assert (await cards.gm("attack", as_="Goblin", target="Ana")).buttons == ["Basic attack", "Bomb"]
    await cards.gm.press("Bomb")
    await resolve(cards, system)
    assert [list(one.spent) for one in (await cards.game()).foes] == [["Bomb"]] * 2


async def test_a_mixed_mob_keeps_its_limited_attacks(cards):
    await start(cards, "strikes")
    await cards.gm("foe add", name="Drake", hp=50)
    await cards.gm("power set", name="Breath", damage="d8", traits="recharge 5", as_="Drake")
    seen = await cards.gm("attack", as_="foes", target="Ana")
    assert "Drake →" in seen.public and "Breath" not in seen.public
    assert not (await cards.combatant("Drake")).spent


async def test_an_answer_means_the_power_that_it_named(cards):
    await start(cards, "strikes")
    await cards.ana("power set", name="Fireball Storm", damage="9d6", traits="daily")
    asked = await cards.ana("attack", target="Goblin 1")
    await cards.ana("power remove", name="Fireball")
    assert "no longer has" in await cards.ana.press("Fireball", on=asked)
    assert not (await cards.combatant("Ana")).spent


async def test_a_tap_in_anothers_turn_asks_whether_to_go_early(cards):
    await start(cards, "strikes")
    before = await cards.game()
    asked = await cards.bryn.press("Attack")
    assert (asked.public, asked.buttons) == ("", ["Go early"])
    assert await cards.game() == before
    assert "Bryn attacks Goblin 2" in (await answer(cards.bryn, asked, "Go early", "Goblin 2")).public
    assert "Ana's turn" in cards.board


async def test_aim_in_anothers_turn_says_that_it_goes_early(cards):
    await start(cards, "strikes")
    assert "Bryn goes early" in await cards.bryn.press("Aim")
    panel = await cards.bryn.choose("Targets", "Goblin 1")
    assert "Bryn attacks" in (await cards.bryn.press("Attack", on=panel)).public
