"""Groups that act together, going later, and the turns of those who cannot act."""

import pytest

from tests.commands.test_powers import party  # noqa: F401
from tests.table import NOT_YOURS


@pytest.fixture
async def fight(party):  # noqa: F811
    await party.gm("fight start", rolled="1 20")
    return party


async def test_a_mob_is_one_command_one_message_and_one_undo_step(fight):
    seen = await fight.gm("attack", as_="Goblin", target="Ana, Bryn", rolled="2 3 3 1 2 2 4")
    assert len(seen.messages) == 1
    assert seen.acted == ["Goblin 1", "Goblin 2", "Goblin 3"]
    assert seen.public.startswith("3 Goblins attack: 10 damage\nGoblin 1 → Ana: 3 damage\nd10: 2 · d4: 3")
    assert seen.acting == ["Ana"]
    assert await fight.lost("Ana", "Bryn") == [7, 3]
    await fight.gm("fix", target="Bryn")
    assert await fight.lost("Ana", "Bryn") == [0, 10]
    assert (await fight.gm("undo")).acting == ["Goblin 1"]
    assert await fight.lost("Ana", "Bryn") == [0, 0]


async def test_no_attack_is_wasted_on_the_fallen(fight):
    await fight.gm("attack", as_="foes", target="party", damage="30", rolled="2 1 5 2")
    assert await fight.lost("Ana", "Bryn") == [30, 30]


async def test_the_button_takes_those_yet_to_act_who_keep_their_targets_or_spread(fight):
    await fight.gm("foe add", name="Orc")
    await fight.gm("attack", target="Ana", rolled="1 9")
    assert (await fight.ana.press("All attack")).refused(NOT_YOURS)
    seen = await fight.gm.press("All attack")
    assert seen.acted == ["Goblin 2", "Goblin 3", "Orc"]
    aims = [foe.last_target for foe in (await fight.game()).foes]
    await fight.gm("hp", who="party", change="+99")
    await fight.gm("next")
    await fight.gm("next")
    await fight.gm("attack", as_="foes", damage="0")
    assert [foe.last_target for foe in (await fight.game()).foes] == aims
    assert len(set(aims)) == 2


async def test_a_combo_leaves_out_the_fallen(fight):
    await fight.gm("hp", who="Goblin 3", change="=0")
    seen = await fight.gm("combo", with_="Goblin", target="Ana")
    assert "Goblin 2 deals" in seen
    assert "Goblin 3" not in seen


async def test_a_name_wins_over_a_side(fight):
    await fight.gm("foe add", name="Party", hp=9)
    await fight.gm.press("Use it as a name")
    await fight.gm("hp", who="party", change="-1")
    assert await fight.lost("Party", "Ana") == [1, 0]


async def test_going_later_lasts_a_round_and_anyone_may_go_early(party):  # noqa: F811
    await party.dov("char set", hp=30)
    await party.gm("foe remove", name="Goblin 2, Goblin 3")
    await party.gm("fight start", rolled="20 1")
    assert (await party.ana.press("Go later", on=await party.ana.press("Aim"))).acting == ["Bryn"]
    await party.dov.press("Attack")
    seen = await party.dov.press("Go early")
    assert seen.acted == ["Dov"]
    assert seen.acting == ["Bryn"]
    assert (await party.dov.press("Attack")).refused(NOT_YOURS)
    assert (await party.bryn("next")).acting == ["Ana"]
    assert (await party.ana("next", later=True)).refused("nobody to let go first")
    await party.ana("next")
    seen = await party.gm("next")
    assert (seen.round, seen.acting) == (2, ["Ana"])
    await party.ana("order", names="Ana", after="Dov")
    assert [one.name for one in (await party.game()).party] == ["Bryn", "Dov", "Ana"]


@pytest.fixture
async def grouped(table):
    await table.gm("game start", system="boxes")
    await table.gm("game settings", name="initiative", value="group")
    await table.ana("char set")
    await table.bryn("char set")
    await table.gm("foe add", name="Goblin", count=3)
    assert "3 Goblins: 10\n" in await table.gm("fight start", rolled="20 15 10")
    return table


async def turns(table, count):
    return [(await table.gm("next")).public.split("'")[0] for _ in range(count)]


async def test_a_group_acts_together_in_two_taps_and_a_latecomer_joins_it(grouped):
    assert "d20" not in await grouped.gm("foe add", name="Goblin")
    await turns(grouped, 2)
    assert len((await grouped.gm.press("All attack")).acted) == 4
    assert (await grouped.gm.press("End turn")).round == 2


async def test_a_delay_lasts_and_does_not_start_the_turn_twice(grouped):
    await grouped.ana("effect add", who="Bryn", name="ongoing 5")
    await turns(grouped, 1)
    assert "Bryn now goes after Goblin 1" in await grouped.bryn("next", later=True)
    assert await turns(grouped, 4) == ["Goblin 1", "Bryn", "Goblin 2", "Goblin 3"]
    assert await grouped.lost("Bryn") == [0.5]
    assert await turns(grouped, 3) == ["Ana", "Goblin 1", "Bryn"]


async def test_order_moves_anyone_in_the_initiative_or_says_how(grouped):
    assert (await grouped.bryn("order", names="Bryn")).refused("add after")
    assert (await grouped.bryn("order", names="Goblin", after="Ana")).refused(NOT_YOURS)
    await grouped.gm("order", names="Bryn", after="Goblin")
    assert await turns(grouped, 5) == ["Ana", "Goblin 1", "Goblin 2", "Goblin 3", "Bryn"]


@pytest.fixture(params=["strikes", "boxes"])
async def duel(request, table):
    await table.gm("game start", system=request.param)
    for player in (table.ana, table.bryn, table.dov):
        await player("char set", hp=40)
    await table.gm("foe add", name="Orc", hp=40)
    await table.gm("fight start", rolled="20 1" if request.param == "strikes" else "20 15 10 5")
    return table


async def test_the_stunned_lose_the_turn_but_save(duel):
    await duel.gm("effect add", who="Bryn", name="stunned", until="save")
    seen = await duel.ana("next")
    assert "Bryn is stunned, and loses the turn" in seen
    assert seen.acting == ["Dov"]
    assert "Save: Bryn" in seen.buttons


async def test_rounds_stop_even_when_everyone_is_stunned(duel):
    await duel.gm("effect add", who="party, foes", name="stunned")
    assert (await duel.ana("next")).acting == ["Bryn"]


async def test_the_downed_still_save_and_what_waited_for_their_turn_ends_there(duel):
    await duel.gm("effect add", who="Bryn", name="slowed", until="save")
    await duel.gm("effect add", who="Orc", name="dazed", until="end of Bryn's turn")
    await duel.gm("effect add", who="Orc", name="prone", until="start of Dov's turn")
    await duel.bryn("hp", change="=0")
    seen = await duel.ana("next")
    assert await duel.effects("Orc") == []
    assert "death save" not in seen
    assert "fails to save" in await duel.bryn("effect save", who="Bryn", rolled="1")
    for _ in range(3):
        seen = await duel.gm("next")
    assert "Save: Bryn" in seen.buttons


@pytest.mark.parametrize(
    ("faces", "news", "failed"),
    [([9, 10, 1, 2, 20], "and dies", 3), ([9, 20], "comes round", 1)],
)
async def test_death_saves(duel, monkeypatch, faces, news, failed):
    rolls = iter(faces)
    monkeypatch.setattr(duel.random, "randrange", lambda sides: next(rolls) - 1)
    await duel.gm("game settings", name="death_saves", value="on")
    await duel.bryn("hp", change="=0")
    told = "".join([(await duel.gm("next")).public for _ in range(15)])
    bryn = await duel.combatant("Bryn")
    assert told.count(news) == 1
    assert (bryn.death_saves, bryn.health.down, bryn.surges_spent) == (failed, failed == 3, int(failed < 3))
    await duel.gm("fight end")
    await duel.gm("fight rest", kind="short")
    assert (await duel.combatant("Bryn")).death_saves == (3 if failed == 3 else 0)


async def test_the_gm_hears_of_a_foe_still_hidden_at_the_end(duel):
    await duel.gm("foe add", name="Lurker", stats="hidden")
    seen = await duel.gm("fight end")
    assert "Still hidden, and gone with the fight: Lurker" in seen.private
    assert "Lurker" not in seen.public


async def test_a_surprised_mob_is_warned_once(table):
    await table.gm("foe add", name="Imp", count=3)
    await table.ana("char set", hp=100)
    await table.gm("surprise", surprised="foes")
    await table.gm("fight start")
    assert (await table.gm("attack", as_="Imp")).public.count("surprised") == 1


async def test_felling_the_last_foe_on_the_partys_last_turn_points_to_the_end(table):
    await table.gm("foe add", name="Imp", hp=3)
    await table.ana("char set", hp=10)
    await table.gm("fight start", rolled="15 3")
    assert "The foes are down. /fight end" in await table.ana("attack", rolled="2 6")
