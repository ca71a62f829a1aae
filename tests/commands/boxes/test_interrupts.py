"""An opportunity attack comes before whatever provoked it."""

import pytest

from rules.systems.boxes.state import state
from rules.validation import check_game


@pytest.fixture
async def melee(table):
    """Ana's turn, with one box left. She and Bryn are in melee with the Orc; the Imp is not. All hit on a 9."""
    await table.gm("game start", system="boxes")
    await table.ana("char set")
    await table.bryn("char set")
    await table.ana("power set", name="Volley", traits="ranged, daily")
    await table.gm("foe add", name="Orc", role="brute")
    await table.gm("foe add", name="Imp")
    await table.gm("fight start", rolled="20 15 10 5")
    await table.gm("position", change="enter", who="Ana, Bryn, Orc")
    await table.gm("hp", change="=1", who="Ana")
    return table


async def shoot(table):
    held = await table.ana("attack", target="Imp", power="Volley", rolled="15")
    assert "Ana is about to attack Imp" in held.public
    assert held.buttons[-4:] == ["Opportunity: Orc", "Pass", "More", "Undo"]
    assert await table.lost("Imp") == [0]
    check_game(await table.game())
    return held


async def test_a_shot_never_lands_if_the_opportunity_attack_fells_the_archer(melee):
    await shoot(melee)
    seen = await melee.gm("attack", as_="Orc", target="Ana", rolled="15")
    assert "Ana is down, and loses the attack" in seen.public
    assert seen.acting == ["Bryn"]
    assert await melee.lost("Imp") == [0]
    assert (await melee.combatant("Ana")).spent == {}


async def test_it_goes_off_with_its_own_die_after_a_miss_and_a_restart(melee):
    await shoot(melee)
    await melee.restart()
    seen = await melee.gm("attack", as_="Orc", target="Ana", rolled="2")
    assert seen.public.index("Orc attacks Ana: miss") < seen.public.index("Ana attacks Imp: 3 hits")
    assert "d20: 15 + 6 = 21" in seen.public
    assert "End turn" in seen.buttons
    assert "Volley" in (await melee.combatant("Ana")).spent


async def test_the_opportunity_can_be_tapped(melee):
    await melee.gm("hp", change="=6", who="Ana")
    await shoot(melee)
    seen = await melee.gm.press("Opportunity: Orc")
    assert "Orc attacks Ana" in seen.public
    assert await melee.lost("Imp") == [3]


async def test_only_the_takers_side_can_pass_and_the_archer_cannot_slip_by(melee):
    await shoot(melee)
    assert (await melee.ana.press("Pass")).refused("for the GM")
    assert (await melee.ana("next")).refused("Ana waits for Orc")
    assert (await melee.ana("attack", target="Orc", power="basic")).refused("Ana waits for Orc")
    assert "Ana waits for Orc" in melee.board
    assert (await melee.gm.press("Pass")).harm == {"Imp": 3}
    assert state(await melee.game()).openings == {}


async def test_the_gm_can_go_on(melee):
    await shoot(melee)
    await melee.gm("next")
    seen = await melee.gm.press("Pass, and end the turn")
    assert seen.harm == {"Imp": 3}
    assert seen.acting == ["Bryn"]


@pytest.mark.parametrize(
    ("command", "options", "dealt"),
    [("hp", {"who": "Orc", "change": "=0"}, 3), ("foe remove", {"name": "Orc"}, 3), ("char away", {"name": "Ana"}, 0)],
)
async def test_the_wait_ends_when_its_reason_does(melee, command, options, dealt):
    await shoot(melee)
    await melee.gm(command, **options)
    assert (state(await melee.game()).held, await melee.lost("Imp")) == ((), [dealt])


async def test_a_held_shot_can_be_fixed(melee):
    await shoot(melee)
    await melee.gm("fix", target="Orc")
    assert (await melee.gm.press("Pass")).harm == {"Orc": 3}


async def test_closing_on_another_is_interrupted_too(melee):
    await melee.ana("attack", target="Imp", power="basic", rolled="15")
    await melee.ana.press("Close to melee")
    await melee.gm("attack", as_="Orc", target="Ana", rolled="15")
    assert await melee.lost("Imp") == [0]
    assert (await melee.combatant("Imp")).id not in state(await melee.game()).melee


@pytest.mark.parametrize("change", ["leave", "flank"])
async def test_an_attack_after_a_move_waits_and_a_felled_mover_stays_in_melee(melee, change):
    await melee.ana("position", change=change)
    await melee.ana("attack", target="Orc", power="Volley" if change == "leave" else "basic", rolled="15")
    await melee.gm("attack", as_="Orc", target="Ana", rolled="15")
    now = state(await melee.game())
    assert await melee.lost("Orc") == [0]
    assert (await melee.combatant("Ana")).id in now.melee
    assert now.flanking == ()


async def test_a_mob_waits_for_the_players_who_strike_pass_or_time_out(melee):
    await melee.gm("game settings", name="turn_timeout", value="1h")
    await melee.gm("foe add", name="Kobold", count=2, rank="minion")
    await melee.gm("position", change="enter", who="Kobold")
    held = await melee.gm("attack", as_="Kobold", target="Bryn", traits="ranged", rolled="15 16")
    assert "Opportunity: Ana on Kobold 2" in held.buttons
    assert "Kobold 1 is down, and loses" in await melee.ana("attack", target="Kobold 1", power="basic", rolled="15")
    assert "Kobold 2 waits for Bryn" in await melee.ana.press("Pass")
    assert await melee.lost("Bryn") == [0]
    assert "Total 22" in await melee.wait(minutes=61)
    assert await melee.lost("Bryn") == [1]


async def test_a_mobs_turns_end_only_after_its_held_attacks(melee):
    await melee.gm("foe add", name="Kobold", count=2)
    await melee.gm("position", change="enter", who="Kobold")
    await melee.gm("effect add", who="Kobold", name="-2 attack", until="1 turn")
    await melee.gm("attack", as_="Kobold", target="Bryn", traits="ranged", rolled="15 16")
    seen = await melee.gm.press("Pass")
    assert "Total 19" in seen.public
    assert "Total 20" in seen.public
    assert (await melee.combatant("Kobold 2")).effects == ()


async def test_a_foe_that_is_hidden_again_holds_nothing_up(melee):
    await melee.gm("attack", as_="Orc", target="Bryn", traits="ranged", rolled="15")
    assert "loses" not in (await melee.gm("foe edit", name="Orc", stats="hidden")).public
    assert await melee.lost("Bryn") == [0]
    assert "Orc" not in melee.board


async def test_a_player_cannot_take_back_a_pass_once_they_have_seen_the_blow(melee):
    await melee.gm("position", change="push", who="Ana")
    await melee.gm("attack", as_="Orc", target="Bryn", traits="ranged", rolled="15")
    assert "Orc attacks Bryn" in await melee.bryn.press("Pass")
    assert "Ask the GM" in await melee.bryn("undo")


@pytest.fixture
async def kobolds(melee):
    """The Orc has gone, and two of three Kobolds are in melee. Ana is unhurt."""
    await melee.gm("hp", change="=6", who="Ana")
    await melee.gm("foe remove", name="Orc")
    await melee.gm("foe add", name="Kobold", count=3)
    await melee.gm("position", change="enter", who="Kobold 1, Kobold 2")
    return melee


@pytest.mark.parametrize("target", [{"target": "Ana"}, {}])
async def test_a_group_makes_its_opportunity_attacks_and_keeps_its_turns(kobolds, target):
    await kobolds.ana("attack", target="Imp", power="Volley", rolled="15")
    before = state(await kobolds.game())
    seen = await kobolds.gm("attack", as_="Kobold", rolled="15 15", **target)
    now = state(await kobolds.game())
    assert seen.public.count("Opportunity attack") == 2
    assert "Kobold 3 has no opportunity attack" in seen.public
    assert await kobolds.lost("Ana", "Imp") == [2, 3]
    assert (now.held, now.openings, now.initiative, now.melee) == ((), {}, before.initiative, before.melee)
    assert "Pass" not in seen.buttons


async def test_a_group_does_not_drag_a_leaver_back_nor_strike_twice(kobolds):
    await kobolds.ana("position", change="leave")
    await kobolds.gm("attack", as_="Kobold 1", target="Ana", rolled="15")
    await kobolds.gm("attack", as_="Kobold", target="Ana", rolled="15")
    assert await kobolds.lost("Ana") == [2]
    assert (await kobolds.combatant("Ana")).id not in state(await kobolds.game()).melee


async def test_a_group_stops_when_the_provoker_falls(kobolds):
    await kobolds.gm("hp", change="=1", who="Ana")
    await kobolds.ana("attack", target="Imp", power="Volley", rolled="15")
    seen = await kobolds.gm("attack", as_="Kobold", target="Ana", rolled="15")
    assert seen.public.count("Opportunity attack") == 1
    assert "Ana is down, and loses the attack" in seen.public


async def test_on_its_own_sides_turn_a_group_attacks_as_a_mob(kobolds):
    await kobolds.ana("position", change="flank")
    await kobolds.ana("next")
    await kobolds.bryn("next")
    seen = await kobolds.gm("attack", as_="Kobold", target="Ana", rolled="15 15 15")
    assert "Opportunity attack" not in seen.public
    assert await kobolds.lost("Ana") == [3]


@pytest.mark.parametrize("change", ["push", "slide", "leave"])
async def test_whoever_is_out_of_melee_loses_the_opportunity(melee, change):
    await shoot(melee)
    assert (await melee.gm("position", change=change, who="Orc")).harm == {"Imp": 3}
    assert "Opportunity attack" not in await melee.gm("attack", as_="Orc", target="Ana")


async def test_nor_does_it_come_back_with_them(melee):
    await melee.ana("position", change="leave")
    await melee.gm("position", change="push", who="Orc")
    await melee.gm("position", change="pull", who="Orc")
    assert "Opportunity attack" not in await melee.gm("attack", as_="Orc", target="Ana")


@pytest.mark.parametrize(
    ("command", "options", "why"),
    [
        ("hp", {"who": "Imp", "change": "=0"}, "Imp is down"),
        ("foe remove", {"name": "Imp"}, "the target is gone"),
        ("foe edit", {"name": "Imp", "stats": "hidden"}, "the target is gone"),
    ],
)
async def test_an_attack_whose_target_drops_out_is_lost_and_its_power_kept(melee, command, options, why):
    await shoot(melee)
    await melee.gm(command, **options)
    seen = await melee.gm.press("Pass")
    assert seen.public.splitlines()[:2] == ["Orc passes", f"Ana loses the action: {why}"]
    assert seen.harm == {}
    assert (await melee.combatant("Ana")).spent == {}


async def test_the_other_targets_keep_their_own_dice(melee):
    await melee.gm("game settings", name="damage_dice", value="on")
    await melee.ana("attack", target="Imp, Orc", power="Volley", damage="1d8", rolled="18 1 15 7")
    await melee.gm("foe edit", name="Imp", stats="hidden")
    seen = await melee.gm.press("Pass")
    assert "d20: 15 + 6" in seen.public
    assert "1d8: 7" in seen.public
    assert await melee.lost("Imp") == [0]


async def test_an_attack_that_was_meant_for_the_fallen_still_goes_off(melee):
    await melee.gm("hp", who="Imp", change="=0")
    await melee.ana("attack", target="Imp", power="Volley", rolled="15")
    await melee.ana.press("Imp anyway")
    await melee.restart()
    assert "Ana attacks Imp" in await melee.gm.press("Pass")


async def test_a_held_heal_still_reaches_one_who_has_fallen(melee):
    await melee.ana("power set", name="Mend", traits="heal")
    await melee.gm("hp", who="Bryn", change="-1")
    await melee.ana("position", change="leave")
    await melee.ana("use", power="Mend", target="Bryn")
    await melee.gm("hp", who="Bryn", change="=0")
    await melee.gm.press("Pass")
    assert (await melee.combatant("Bryn")).standing


@pytest.mark.parametrize(("target", "struck"), [("Bryn", 0), ("Bryn, Ana", 2)])
async def test_a_held_mob_turns_only_to_its_other_targets(kobolds, target, struck):
    await kobolds.gm("attack", as_="Kobold 1, Kobold 2", target=target, traits="ranged, daily", rolled="2 2")
    await kobolds.gm("hp", who="Bryn", change="=0")
    seen = await kobolds.gm.press("Pass")
    assert (seen.public.count("→ Ana"), "→ Bryn" in seen.public) == (struck, False)
    assert bool((await kobolds.combatant("Kobold 1")).spent) == bool(struck)
