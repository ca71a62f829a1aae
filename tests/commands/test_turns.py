import pytest

from tests.table import GM_ONLY, NOT_YOURS, STALE


@pytest.fixture
async def party(table):
    for player in (table.ana, table.bryn, table.elvae, table.dov):
        await player("char set", hp=40)
    await table.gm("foe add", name="Imp", count=2, hp=500)
    return table


async def order(table):
    return [one.name for one in (await table.game()).party]


async def test_the_order_carries_over_restarts(party):
    await party.gm("fight start", rolled="15 3")
    await party.ana("attack", target="Imp 1")
    await party.bryn("next")
    assert (await party.gm("fight end")).leader == "Elvae"
    await party.restart()
    await party.restart()
    assert "Elvae leads the party, then Dov, Ana, Bryn" in await party.gm("fight start", rolled="15 3")


async def test_the_skipped_come_between_the_waiting_and_the_done(party):
    await party.ana("hp", change="=0")
    assert (await party.gm("fight start", rolled="15 3")).acting == ["Bryn"]
    await party.bryn("next")
    await party.gm("fight end")
    assert await order(party) == ["Elvae", "Dov", "Ana", "Bryn"]


@pytest.mark.parametrize("turns", [0, 4, 5])
async def test_otherwise_the_order_stays(party, turns):
    await party.gm("fight start", rolled="15 3")
    for _ in range(turns):
        await party.gm("next")
    await party.gm("fight end")
    assert await order(party) == ["Ana", "Bryn", "Elvae", "Dov"]


async def test_carry_order_can_be_switched_off(party):
    await party.gm("game settings", name="carry_order", value="off")
    await party.gm("fight start", rolled="15 3")
    await party.ana("next")
    assert (await party.gm("fight end")).leader == "Ana"


async def test_a_tie_is_rolled_again_in_sight(party):
    seen = await party.gm("fight start", party_bonus=2, rolled="8 10 3 9")
    assert "A tie, rolled again\nd20: party 8 + 2 = 10, foes 10" in seen
    assert "The foes go first\nd20: party 3 + 2 = 5, foes 9" in seen
    assert seen.acting == ["Imp 1"]


async def test_going_ahead_of_the_order(party):
    await party.gm("fight start", rolled="15 3")
    assert "It is still Ana's turn" in await party.elvae("attack", target="Imp 1")
    assert "already acted" in (await party.elvae("attack")).public
    await party.ana("next")
    assert (await party.bryn("next")).acting == ["Dov"]
    await party.dov("next")
    await party.gm("next")
    assert "Round 2. Ana is next" in await party.gm("next")


async def test_changing_the_order(party):
    await party.dov("power set", name="Bow", traits="ranged")
    await party.gm("fight start", rolled="15 3")
    assert (await party.ana("order", names="Ranged")).acting == ["Dov"]
    await party.ana("order", names="elvae bryn")
    assert await order(party) == ["Elvae", "Bryn", "Dov", "Ana"]
    assert "Elvae leads" in await party.ana("order")
    assert (await party.ana("order", names="ana, Ana")).refused("named twice")


async def test_removing_or_raising_someone_leaves_the_turn_alone(party):
    await party.ana("hp", change="=0")
    await party.gm("fight start", rolled="15 3")
    await party.bryn("next")
    await party.gm("char remove", name="Bryn")
    await party.gm("foe remove", name="Imp 1")
    await party.dov("hp", change="+5", who="Ana")
    assert await party.acting() == ["Elvae"]
    assert (await party.elvae("char away")).acting == ["Ana"]


async def test_a_side_with_nobody_on_it_still_has_its_turn(table):
    await table.ana("char set")
    await table.ana("fight start", rolled="15 3")
    assert "The foes' turn" in await table.ana("attack")
    assert "Round 2. Ana is next" in await table.ana("next")


async def test_a_player_fights_with_taps_alone(table):
    await table.ana("char set", hp=900, damage="d10")
    await table.gm("foe add", name="Imp", count=2, hp=25)
    await table.gm("fight start", rolled="15 3")
    for _ in range(40):
        seen = await (table.ana if await table.acting() == ["Ana"] else table.gm).press("Attack")
        if "Tap a name" in seen:
            seen = await table.ana.press(seen.buttons[0])
        if "End fight" in seen.buttons:
            break
    assert all(foe.health.down for foe in (await table.game()).foes)
    assert (await table.ana.press("End fight")).refused(GM_ONLY)
    assert "Biggest hit" in await table.gm.press("End fight")
    assert table.board.startswith("No fight is on")


async def test_aim_asks_for_the_target_and_the_power(party):
    await party.ana("power set", name="Axe")
    await party.ana("power set", name="Bow")
    await party.gm("fight start", rolled="15 3")
    assert (await party.ana.press("Aim")).menus == {"Power": ["Axe", "Bow"], "Targets": ["Imp 1", "Imp 2"]}
    await party.ana.choose("Power", "Bow")
    await party.ana.press("Attack", on=await party.ana.choose("Targets", "Imp 2"))
    assert (await party.combatant("Ana")).last_target == (await party.combatant("Imp 2")).id


async def test_stale_doubled_and_borrowed_presses_change_nothing(party):
    start = await party.gm("fight start", rolled="15 3")
    assert (await party.bryn.press("End turn")).refused(NOT_YOURS)
    board = party.board_message
    await party.ana.press("End turn", on=board)
    for label, on in (("End turn", board), ("Combo", board), ("Attack", start), ("Undo", start)):
        assert (await party.ana.press_late(label, on=on)).refused(STALE)
    await party.gm("fight end")
    await party.ana("order", names="Ana")
    await party.gm("fight start", rolled="15 3")
    assert (await party.ana.press_late("End turn", on=board)).refused(STALE)


async def test_a_button_works_a_day_and_a_restart_later(party):
    await party.gm("fight start", rolled="15 3")
    await party.restart()
    await party.env.advance_time(24 * 3600)
    assert (await party.ana.press("End turn")).acting == ["Bryn"]


async def test_the_summary(party):
    await party.gm("fight start", rolled="15 3")
    await party.ana("attack", target="Imp 1", rolled="10 4 8 2 3 2 5 4")
    await party.gm("attack", as_="Imp 1", target="Ana", rolled="2 6")
    seen = await party.gm("fight end")
    assert "Ana\ndealt 35 damage, landed 2 crits, took 6 damage" in seen
    assert "Biggest hit: Ana, 35 damage" in seen
    assert not (await party.game()).foes
    assert (await party.combatant("Ana")).health.left == 34
