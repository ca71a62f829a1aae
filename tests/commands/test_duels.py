"""Characters on both sides of a fight."""

from tests.commands.systems import by_sides, every_system, is_sound, seat, with_turns


async def order(table):
    return [one.name for one in (await table.game()).party]


@with_turns
async def test_two_take_turns_with_no_warning_and_no_empty_turn(table, system):
    await seat(table, system)
    seen = await table.gm("fight start", against="Bryn", rolled="3 15")
    assert "Ana against Bryn" in seen.public and "foes" not in seen and "party" not in seen
    assert seen.acting == ["Bryn"] and f"<@{table.bryn.actor.id}>" in seen.public
    seen = await table.bryn.press("Attack")
    assert seen.acted == ["Bryn"] and "Bryn attacks Ana" in seen.public and "⚠" not in seen
    assert system == "strikes" or "vs AC 15" in seen.public
    if system != "strikes":
        await table.bryn.press("End turn")
    seen = await table.ana("next")
    assert (seen.round, seen.acting) == (2, ["Bryn"]) and await is_sound(table)


async def test_in_skill_combat_both_declare_and_their_numbers_are_open(table):
    await seat(table, "skill")
    await table.gm("fight start", against="Bryn")
    assert "Bryn's side" in table.board and "Foes" not in table.board
    await table.ana.press("Attack")
    await table.bryn.press("Attack")
    await table.gm("round roll", rolled="10 15")
    seen = await table.gm("round resolve")
    assert seen.harm == {"Ana": 2, "Bryn": 2} and seen.public.count("against AC 15") == 2


@every_system
async def test_the_end_says_who_won_and_reunites_the_party(table, system):
    await seat(table, system)
    await table.gm("fight start", against="Bryn")
    await table.gm("hp", who="Ana", change="=0")
    seen = await table.gm("fight end")
    assert "Bryn wins." in seen.public and sorted(await order(table)) == ["Ana", "Bryn"]
    assert {one.side for one in seen.after.game.party} == {"party"} and await is_sound(table)


async def test_a_fallen_side_is_named_and_an_unfinished_duel_has_no_winner(table):
    await seat(table, "strikes")
    await table.gm("fight start", against="Bryn", rolled="15 3")
    assert "Bryn is down. /fight end" in await table.ana("attack", damage="999", rolled="5")
    await table.gm("hp", who="Bryn", change="+5")
    assert "Neither side has won." in await table.gm("fight end")


async def test_two_on_two_go_later_combo_and_keep_their_targets(table):
    await seat(table, "strikes", table.ana, table.bryn, table.elvae, table.dov)
    assert "Elvae's side goes first" in await table.gm("fight start", against="Elvae, Dov", rolled="3 15")
    assert (await table.elvae.press("Go later", on=await table.elvae.press("Aim"))).acting == ["Dov"]
    assert (await table.dov("combo", with_="Ana", target="Bryn")).refused("other side")
    await table.dov("combo", with_="Elvae", target="Bryn")
    seen = await table.elvae.press("Join")
    assert sorted(seen.acted) == ["Dov", "Elvae"] and seen.acting == ["Ana"]
    await table.ana("attack", target="Dov")
    await table.bryn("next")
    assert "Elvae attacks Bryn" in await table.elvae.press("Attack")
    assert "Ana and Bryn against Elvae and Dov" in await table.ana("order")


@by_sides
async def test_a_character_beside_foes_is_no_part_of_their_mob(table, system):
    await seat(table, system)
    await table.gm("foe add", name="Imp", count=2)
    await table.gm("fight start", against="Bryn", rolled="3 15")
    await table.bryn("next")
    assert (await table.gm.press("All attack")).acted == ["Imp 1", "Imp 2"]


@by_sides
async def test_whoever_was_about_to_act_in_a_duel_leads(table, system):
    await seat(table, system, table.ana, table.elvae, table.bryn)
    await table.gm("fight start", with_="Ana", against="Bryn", rolled="15 3")
    await table.ana("next")
    await table.gm("fight end")
    assert await order(table) == ["Bryn", "Elvae", "Ana"]


@by_sides
async def test_a_fight_rearranges_only_its_own_fighters_among_their_places(table, system):
    await seat(table, system, table.ana, table.bryn, table.person("Cato"), table.dov)
    await table.gm("foe add", name="Imp")
    await table.gm("fight start", with_="Ana, Cato, Dov", rolled="15 3")
    await table.ana("next")
    await table.gm("fight end")
    assert await order(table) == ["Cato", "Bryn", "Dov", "Ana"]


async def test_a_companion_takes_its_owners_side(table):
    await seat(table, "strikes")
    await table.bryn("char set", name="Wolf", stats="companion")
    assert "Ana against Bryn and Wolf" in await table.gm("fight start", against="Bryn")


async def test_surprise_and_the_forecast_name_the_sides(table):
    await seat(table, "strikes", hp=30)
    await table.gm("surprise", surprised="foes")
    assert "Bryn is surprised" in await table.gm("fight start", against="Bryn")
    seen = await table.gm("forecast")
    assert "Ana wins" in seen and "1 character against 1 character" in seen
