"""The GM's creatures on the party's side."""

import pytest

from rules.actions.morale import triggers
from rules.dnd4e.difficulty import opposition_level
from tests.commands.systems import by_sides, every_system, is_sound, seat
from tests.table import GM_ONLY, NOT_YOURS, without_times


async def escort(table, system, stats="ally"):
    await seat(table, system, hp=30)
    await table.gm("foe add", name="Guard", hp=417, level=5, stats=stats)
    await table.gm("foe add", name="Orc", hp=30, count=3)


@pytest.mark.parametrize("system", ["strikes", "boxes side", "skill"])
async def test_all_attack_leaves_an_ally_out(table, system):
    await escort(table, system)
    await table.gm("fight start", **({} if system == "skill" else {"rolled": "3 15"}))
    seen = await table.gm.press("All attack")
    acted = seen.after.game.state.declared if system == "skill" else seen.acted
    assert len(acted) == 3 and "Orc" in seen.public and "Guard" not in seen.acted


@by_sides
async def test_the_gm_takes_an_allys_turn_on_the_partys_side(table, system):
    await escort(table, system)
    await table.gm("fight start", rolled="15 3")
    await table.ana("next")
    assert (await table.bryn("next")).acting == ["Guard"]
    assert (await table.ana("attack", as_="Guard", target="Orc 1")).refused(NOT_YOURS)
    seen = await table.gm("attack", as_="Guard", target="Orc 1", traits="ranged")
    assert seen.acted == ["Guard"] and "⚠" not in seen and "417" not in without_times(seen.public + table.board)
    assert (await table.gm("fight end")).leader == "Ana" and await is_sound(table)


@every_system
async def test_a_foe_changes_sides_in_mid_fight_and_the_table_is_told(table, system):
    await escort(table, system)
    await table.gm("fight start")
    assert "Orc 1 now fights for the party." in (await table.gm("foe edit", name="Orc 1", stats="ally")).public
    assert "ally" in table.board and await is_sound(table)
    assert "Guard turns against the party." in (await table.gm("foe edit", name="Guard", stats="no ally")).public
    assert (await table.combatant("Guard")).side == "foes" and await is_sound(table)


async def test_a_group_on_both_sides_means_its_enemies(table):
    await escort(table, "strikes")
    await table.gm("foe edit", name="Orc 1", stats="ally")
    assert (await table.gm("attack", as_="Orc", target="Guard")).acted == ["Orc 2", "Orc 3"]
    assert (await table.ana("attack", target="Orc")).buttons == ["Orc 2", "Orc 3"]
    assert set((await table.ana("attack", target="foes", traits="area", rolled="5")).harm) == {"Orc 2", "Orc 3"}


async def test_morale_and_the_foes_level_leave_allies_out(table):
    await escort(table, "strikes")
    await table.gm("foe remove", name="Orc 2, Orc 3")
    await table.gm("hp", who="Guard", change="=0")
    game = await table.game()
    assert triggers(game) == [] and opposition_level(game) == 1


async def test_the_party_heals_an_ally_but_does_not_set_its_health(table):
    await escort(table, "strikes")
    await table.gm("hp", who="Guard", change="-20")
    assert (await table.ana("attack", target="Guard", traits="heal", damage="3")).harm == {"Guard": -3}
    assert (await table.ana("hp", who="Guard", change="+2")).harm == {"Guard": -2}
    assert (await table.ana("hp", who="Guard", change="=5")).refused(GM_ONLY)
    assert (await table.ana("hp", who="party", change="-1")).harm == {"Ana": 1, "Bryn": 1}


async def test_with_only_an_ally_in_play_a_typed_name_is_still_a_target(table):
    await seat(table, "strikes")
    assert "on the party's side" in (await table.gm("foe add", name="Guard", stats="ally")).public
    assert "Ana attacks dragon" in await table.ana("attack", target="dragon")
    assert "own side" in (await table.ana("attack", target="Guard")).private
    assert "Waiting for Ana and Bryn" in await table.gm("check", skill="stealth", as_="party")


async def test_an_ally_is_on_the_partys_side_in_the_forecast_and_the_odds(table):
    await escort(table, "strikes")
    assert "2 characters and 1 ally against 3 foes" in await table.gm("forecast")
    await table.gm("foe remove", name="Orc 2, Orc 3")
    assert "Attack on Orc 1" in await table.ana("odds")


async def test_surprise_counts_an_ally_and_keeps_its_numbers(table):
    await escort(table, "strikes", "ally, stealth -3, perception 7")
    seen = await table.gm("surprise", ambush="both", public=True, rolled="5 4")
    assert "Guard, Stealth d20: 5 - 3" in seen.private and "against 17" in seen.private
    assert "Party, Stealth: total 2" in seen.public and "17" not in seen.public and "- 3" not in seen.public


@every_system
async def test_a_hidden_ally_stays_secret(table, system):
    await escort(table, system, "ally, hidden, stealth -3")
    told = [await table.gm("surprise", ambush="party", public=True, rolled="5"), await table.gm("fight start")]
    assert "Stealth d20: 5" in told[0].public
    told += [await table.gm("foe edit", name="Guard", stats=stats) for stats in ("no ally", "ally")]
    told += [await table.ana("hp", who="party", change="+1"), await table.ana("board"), await table.gm("fight end")]
    assert not any("Guard" in seen.public or "ally" in seen.public for seen in told)


async def test_one_who_changes_sides_holds_up_no_attack_of_their_new_side(table):
    await escort(table, "boxes side")
    await table.gm("fight start", rolled="15 3")
    await table.gm("position", change="enter", who="Ana, Orc 1")
    assert (await table.ana("attack", target="Orc 2", traits="ranged")).after.game.state.held
    assert "Ana attacks Orc 2" in (await table.gm("foe edit", name="Orc 1", stats="ally")).public
