from pathlib import Path

from tests.commands.skill.test_evening import in_order
from tests.script import play_script

PARTY = Path(__file__).parents[3] / "docs" / "examples" / "skill-party.txt"


async def play_round(table, order, rest=None):
    await table.gm("round roll", rolled=order)
    return await table.gm("round resolve", **({"rolled": rest} if rest else {}))


async def left(table, name):
    return (await table.combatant(name)).health.left


async def test_a_party_of_five_plays_a_whole_fight_whatever_the_seed():
    script = PARTY.read_text(encoding="utf-8")
    played = await play_script(script, seed=1)
    assert played.unplayed == []
    assert played == await play_script(script, seed=2)
    assert "/hp" not in script
    assert "/effect" not in script
    in_order(
        played.output,
        "Warlock: marked by Torvi",
        "Total 18 with marked (-2)",
        "Rat 1, Rat 2 and Rat 4 are down",
        "Maren heals Ombry: 2 hits",
        "Raider 3 is about to hit Torvi",
        "trigger fires: Riposte",
        "Weakened: halved to 1",
        "Warlock is stunned, and loses the action",
        "Stunned on Warlock ends",
        "Warlock is down",
        "Shake it out",
        "Maren regains 9 HP",
    )


async def test_a_heal_reaches_the_downed_and_can_be_fixed_and_undone(fight):
    await fight.ana("power set", name="Mend", damage="2d6+2", traits="heal, minor")
    await fight.gm("hp", who="Bryn", change="-10")
    await fight.ana("attack", target="Goblin 1")
    assert "also declares: Mend" in await fight.ana("declare", text="Mend", power="Mend", target="Ana")
    await fight.restart()
    await play_round(fight, "15", "3 4")
    assert "Ana heals Bryn: 2 hits" in await fight.gm("fix", power="Mend", target="Bryn")
    assert (await left(fight, "Bryn"), await left(fight, "Goblin 1")) == (2, 2)
    await fight.gm("undo")
    assert await left(fight, "Bryn") == 0


async def test_between_fights_help_happens_at_once(camp):
    await camp.gm("hp", who="Bryn", change="-10")
    await camp.bryn("use", power="Second Wind")
    assert await left(camp, "Bryn") == 25
    assert "no fight is on" in await camp.bryn("attack", target="Goblin 1")


async def test_an_action_point_makes_room_for_one_more_action(fight):
    await fight.ana("use", power="Action Point")
    await fight.ana("attack", target="Goblin 1")
    await fight.ana("attack", target="Goblin 1")
    assert "changes to" in await fight.ana("attack", target="Goblin 2")
    in_order((await play_round(fight, "15", "15")).public, "Action Point", "Goblin 1: 2 hits", "Goblin 2: 2 hits")


async def test_start_over_takes_every_action_back(fight):
    await fight.ana("use", power="Action Point")
    assert "Still to declare: Ana" in await fight.ana.press("Start over")
    assert "Nobody has declared" in await fight.gm("round roll")


async def test_an_immediate_power_waits_until_it_is_fired(fight):
    await fight.ana("power set", name="Riposte", damage="2d6+2", traits="immediate")
    await fight.gm("effect add", who="Ana", name="dazed")
    await fight.ana("use", power="Riposte", target="Goblin 2")
    assert "waits for a trigger" in await play_round(fight, "15")
    in_order((await fight.ana("use", power="Riposte", rolled="15")).public, "Ana is dazed", "Goblin 2: 3 hits")


async def test_second_wind_guards_until_its_user_next_acts(fight):
    await fight.bryn("use", power="Second Wind")
    await fight.gm("attack", as_="Goblin 1", target="Bryn")
    assert "AC 15 + 2 (effect)" in await play_round(fight, "20 10")
    await fight.gm("next")
    await fight.bryn("attack", target="Goblin 2")
    await fight.gm("attack", as_="Goblin", target="Bryn")
    in_order((await play_round(fight, "10 9 8")).public, "+2 defences on Bryn ends", "Goblin 1 attacks Bryn: 2 hits")


async def test_a_mob_wastes_no_attack_on_the_fallen(fight):
    await fight.gm("foe add", name="Imp", count=3)
    await fight.gm("hp", who="Ana", change="-7")
    assert "Imp 1 and Imp 3 → Ana" in await fight.gm("attack", as_="Imp", target="party")
    await play_round(fight, "18 17 16")
    assert (await left(fight, "Ana"), await left(fight, "Bryn")) == (0, 6)


async def test_all_attack_is_the_gm_s_and_spreads_out(fight):
    assert (await fight.ana.press("All attack")).refused("only the GM")
    in_order((await fight.gm.press("All attack")).public, "Goblin 1 → Ana", "Goblin 2 → Bryn")


async def test_conditions_and_wards_change_the_hits(fight):
    await fight.gm("effect add", who="Ana", name="weakened, +2 damage, prone")
    await fight.gm("foe edit", name="Goblin 1", stats="resist 5 fire")
    await fight.ana("attack", target="Goblin 1", traits="fire")
    seen = await play_round(fight, "15")
    in_order(seen.public, "Goblin 1: 1 hit", "- 2 prone", "1 (+2 damage) = 3", "halved to 2", "takes 1")
    assert "resist" not in seen.public


async def test_an_ongoing_effect_comes_each_round_and_the_trait_only_once(fight):
    await fight.gm("effect add", who="Bryn", name="ongoing 10")
    await fight.ana("attack", target="Goblin 1", traits="ongoing 5")
    await play_round(fight, "15")
    await fight.gm("next")
    assert (await left(fight, "Bryn"), await left(fight, "Goblin 1")) == (8, 1)


async def test_a_foe_s_power_keeps_its_name_secret(fight):
    await fight.gm("power set", as_="Goblin", name="Gloom", damage="d6", traits="temp, minor")
    await fight.gm("power set", as_="Goblin", name="Gloom Bite", traits="immediate")
    seen = [await fight.gm("use", as_="Goblin 1", power="Gloom", target="Goblin 2")]
    seen.append(await fight.gm("use", as_="Goblin 1", power="Gloom Bite", target="Ana"))
    seen += [await play_round(fight, "10", "6"), await fight.gm("round trigger")]
    assert (await fight.combatant("Goblin 2")).health.temporary == 2
    assert "Gloom" not in fight.board + "".join(one.public for one in seen)


async def test_the_held_are_warned_and_nobody_goes_later(fight):
    await fight.gm("effect add", who="Ana", name="immobilized")
    assert "Nobody goes later" in await fight.ana("next", later=True)
    await fight.ana("declare", text="I run", kind="move")
    assert "immobilized, but moves anyway" in await play_round(fight, "10")


async def test_the_downed_roll_death_saves_as_the_round_ends(fight):
    await fight.gm("game settings", name="death_saves", value="on")
    await fight.gm("hp", who="Ana", change="-8")
    assert "death save" in await fight.gm("next")


async def test_what_could_not_go_off_is_refused_as_it_is_declared(fight):
    await fight.ana("power set", name="Hex", effect="dazed", until="end of Bryn's turn")
    await fight.gm("char remove", name="Bryn")
    assert "bryn" in (await fight.ana("attack", target="Goblin 1")).private.lower()
    assert "against nothing" in await fight.ana("declare", text="I rally", power="Second Wind", vs="will")
    assert "Nobody has declared" in await fight.gm("round roll")


async def test_a_utility_that_gives_nothing_is_left_to_the_gm(fight):
    await fight.ana("power set", name="Stance", traits="utility")
    assert "Ana declares: Stance\nUtility: the GM says what it does\n" in await fight.ana("use", power="Stance")
