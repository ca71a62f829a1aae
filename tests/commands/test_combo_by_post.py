"""A combo that names its partners: pings, answers and time-outs."""

import pytest

from rules.actions.timeout import awaited_players
from tests.table import labels, markup_of


@pytest.fixture
async def fight(table):
    await table.gm("game start")
    for player in (table.ana, table.bryn, table.dov):
        await player("char set", hp=30, damage="1")
    await table.gm("foe add", name="Ogre", hp=900)
    await table.gm("foe add", name="Imp", hp=5)
    await table.gm("game settings", name="turn_timeout", value="12h")
    await table.gm("fight start", rolled="15 3")
    return table


def pinged(table, seen):
    text = "".join(map(markup_of, seen.messages))
    return [name for name in ("ana", "bryn", "dov", "elvae") if f"<@{getattr(table, name).actor.id}>" in text]


def awaited(seen):
    return [one.name for one in awaited_players(seen.after.game)]


async def test_it_pings_waits_and_rolls_at_the_last_join(fight):
    seen = await fight.ana("combo", with_="Bryn, Dov", target="Ogre", rolled="2 2 2")
    assert (pinged(fight, seen), awaited(seen)) == (["bryn", "dov"], ["Bryn", "Dov"])
    seen = await fight.dov.press("Join")
    assert (awaited(seen), seen.harm) == (["Bryn"], {})
    await fight.restart()
    seen = await fight.bryn.press("Join")
    assert (seen.harm, seen.acting) == ({"Ogre": 3}, ["Ogre"])
    assert not any("Leave" in labels(message) for message in fight.history())
    assert awaited(await fight.gm("undo")) == ["Bryn"]


async def test_pings_go_to_a_borrower_or_to_nobody(fight):
    await fight.bryn("char lend", to=fight.elvae)
    assert pinged(fight, await fight.ana("combo", with_="Bryn", target="Ogre")) == ["elvae"]
    await fight.gm("game settings", name="turn_pings", value="off")
    assert pinged(fight, await fight.ana("combo", with_="Bryn", target="Ogre")) == []


async def test_fix_changes_the_target_and_the_openers_power(fight):
    await fight.ana("power set", name="Maul", damage="10", traits="encounter")
    await fight.ana("combo", with_="Bryn", target="Imp", power="basic", rolled="2 2")
    await fight.bryn.press("Join")
    await fight.gm("fix", target="Ogre")
    assert await fight.lost("Ogre", "Imp") == [2, 0]
    await fight.gm("fix", power="Maul")
    assert await fight.lost("Ogre", "Imp") == [11, 0]
    assert (await fight.gm("fix", target="Zzz")).refused("Zzz")
    assert (await fight.gm("fix", as_="Dov")).refused("no as to fix")


async def test_the_last_to_join_is_asked_about_a_fallen_target(fight):
    await fight.ana("combo", with_="Bryn", target="Imp", rolled="2 2")
    await fight.gm("hp", who="Imp", change="-5")
    assert (await fight.bryn.press("Join")).buttons == ["Ogre", "Imp anyway"]
    assert (await fight.bryn.press("Ogre")).harm == {"Ogre": 2}


@pytest.mark.parametrize(("command", "options"), [("foe remove", {}), ("foe edit", {"stats": "hidden"})])
async def test_a_target_that_has_hidden_is_like_one_that_has_left(fight, command, options):
    await fight.ana("combo", with_="Bryn, Dov", target="Imp")
    await fight.gm(command, name="Imp", **options)
    assert "Combo: who is in?" in (await fight.dov.press("Join")).public
    assert (await fight.bryn.press("Join")).buttons == ["Ogre"]


async def test_a_last_refusal_rolls_for_those_who_are_in(fight):
    await fight.ana("combo", with_="Bryn, Dov", target="Ogre", rolled="2 2")
    assert (await fight.ana.press("Decline")).refused("nobody of yours")
    await fight.dov.press("Join")
    seen = await fight.bryn.press("Decline")
    assert (seen.harm, seen.acting) == ({"Ogre": 2}, ["Bryn"])


async def test_when_all_decline_the_turn_is_the_openers(fight):
    await fight.ana("combo", with_="Bryn, Dov", target="Ogre")
    seen = await fight.dov.press("Decline")
    assert ("Without Dov" in seen, awaited(seen)) == (True, ["Bryn"])
    seen = await fight.bryn.press("Decline")
    assert (awaited(seen), seen.after.game.state.cards) == (["Ana"], ())
    assert "ana" in pinged(fight, seen)


async def test_a_time_out_rolls_without_the_silent(fight):
    await fight.gm("game settings", name="turn_reminder", value="6h")
    await fight.wait(hours=11)
    await fight.ana("combo", with_="Bryn, Dov", target="Ogre", rolled="2 2")
    await fight.bryn.press("Join")
    seen = await fight.wait(hours=11)
    assert (pinged(fight, seen), seen.harm) == (["dov"], {})
    seen = await fight.wait(hours=1)
    assert "Time is up for Dov" in seen
    assert (seen.harm, seen.acting) == ({"Ogre": 2}, ["Dov"])


async def test_a_time_out_with_nobody_in_gives_the_opener_a_new_clock(fight):
    await fight.ana("combo", with_="Bryn", target="Ogre")
    await fight.wait(hours=11)
    seen = await fight.wait(hours=1)
    assert (pinged(fight, seen), awaited(seen), seen.after.game.state.cards) == (["ana"], ["Ana"], ())
    assert "Time is up for Ana" in await fight.wait(hours=12)


@pytest.mark.parametrize("mishap", ["fallen", "hidden"])
async def test_a_time_out_chooses_no_other_target(fight, mishap):
    await fight.ana("combo", with_="Bryn, Dov", target="Imp", rolled="2 2")
    await fight.bryn.press("Join")
    await (
        fight.gm("hp", who="Imp", change="-5")
        if mishap == "fallen"
        else fight.gm("foe edit", name="Imp", stats="hidden")
    )
    await fight.wait(hours=11)
    seen = await fight.wait(hours=1)
    assert (seen.harm, awaited(seen), pinged(fight, seen)) == ({}, ["Ana"], ["ana"])
    assert ("Imp" in seen) == (mishap == "fallen")
    if mishap == "fallen":
        await fight.ana.press("Roll")
        assert (await fight.ana.press("Ogre")).harm == {"Ogre": 2}


async def test_a_roll_that_is_refused_keeps_the_join_and_calls_the_opener(fight):
    await fight.ana("power set", name="Axe", damage="10")
    await fight.ana("combo", with_="Bryn", target="Ogre", rolled="2 2")
    await fight.ana("power remove", name="Axe")
    seen = await fight.bryn.press("Join")
    assert ("✓ Bryn" in seen, awaited(seen), seen.harm) == (True, ["Ana"], {})
    assert "ana" in pinged(fight, seen)
    assert sum("Roll" in labels(message) for message in fight.history()) == 1
    await fight.ana("power set", name="Axe", damage="10")
    assert (await fight.ana.press("Roll")).harm == {"Ogre": 11}


async def test_a_card_whose_opener_has_moved_on_holds_up_nobody(fight):
    await fight.ana("combo", with_="Dov", target="Ogre")
    for _ in range(5):
        seen = await fight.gm("next")
    assert (seen.round, awaited(seen)) == (2, ["Ana"])
    assert (await fight.dov.press("Join")).acted == []


async def test_a_card_that_names_nobody_waits_for_its_opener(fight):
    seen = await fight.ana("combo", target="Ogre")
    assert (pinged(fight, seen), awaited(seen), "Decline" in seen.buttons) == ([], ["Ana"], False)
    assert (await fight.bryn.press("Join")).acted == []


async def test_one_who_was_silent_on_a_card_still_has_a_clock_for_their_turn(fight):
    await fight.ana("combo", with_="Bryn, Dov", target="Ogre")
    await fight.bryn.press("Join")
    assert "Nobody has answered" not in await fight.wait(hours=12)
    assert "Time is up for Dov" in await fight.wait(hours=12)


@pytest.mark.parametrize("command", ["attack", "combo"])
async def test_one_who_types_while_a_combo_waits_for_them_is_asked_to_answer_it(fight, command):
    await fight.ana("combo", with_="Bryn", target="Ogre")
    assert "a combo waits for Bryn" in fight.board
    assert (await fight.bryn(command)).refused("A combo is waiting for Bryn")
    assert (await fight.bryn.press("Join the combo")).acted == ["Ana", "Bryn"]


async def test_a_card_that_others_have_joined_is_rolled_when_its_opener_times_out(fight):
    await fight.ana("combo", target="Ogre")
    await fight.bryn.press("Join")
    assert (await fight.wait(hours=12)).acted == ["Ana", "Bryn"]
