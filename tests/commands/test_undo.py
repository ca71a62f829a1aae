import pytest

from tests.table import GM_ONLY


@pytest.fixture
async def fight(table):
    await table.ana("char set", hp=30)
    await table.bryn("char set", hp=30, damage="d8")
    await table.gm("foe add", name="Imp", count=2, hp=20)
    await table.gm("fight start", rolled="15 3")
    return table


async def lost(table):
    return [foe.health.lost for foe in (await table.game()).foes]


async def log(person, **options):
    return next(iter((await (await person("log", **options)).files()).values())).decode()


async def test_undoing_a_downing_blow_returns_health_effects_and_turn(fight):
    await fight.gm("effect add", who="Imp 2", name="dazed", until="end of Ana's turn")
    await fight.gm("next")
    await fight.gm("effect add", who="Imp 1", name="marked", until="end of Ana's turn")
    for _ in range(3):
        await fight.gm("next")
    before = await fight.game()
    blow = await fight.ana("attack", target="Imp 1", rolled="10 4 8 2 3 2 5 4")
    assert blow.health("Imp 1").down
    assert not (await fight.combatant("Imp 1")).effects
    await fight.restart()
    assert "Undone: Ana attacks Imp 1: 35 damage" in (await fight.gm("undo")).public
    assert await fight.game() == before
    assert fight.board.startswith("Round 2: Ana's turn")


async def test_a_player_undoes_only_their_own_newest_diceless_action(fight):
    await fight.ana("hp", change="-3")
    assert (await fight.bryn("undo")).refused("only their own")
    assert (await fight.ana.press("Undo")).harm == {"Ana": -3}
    await fight.ana("attack", target="Imp 1")
    assert (await fight.ana("undo")).refused("only their own")


async def test_reads_and_rolls_are_not_steps(fight):
    await fight.ana("hp", change="-3")
    await fight.ana("roll", expression="d20")
    await fight.ana("order")
    await fight.ana("board")
    assert (await fight.gm("undo")).harm == {"Ana": -3}


async def test_undo_and_take_back_forget_a_mistyped_foe_but_not_the_gm(table):
    await table.gm("foe add", name="Imp", hp=300)
    await table.gm.press("Take back", on=await table.gm("undo"))
    assert (await table.gm("undo")).refused("nothing to undo")
    assert (await table.ana("foe add", name="Imp")).refused(GM_ONLY)
    await table.gm("foe add", name="Imp")
    assert (await table.combatant("Imp")).sheet.hp is None


async def test_fix_moves_the_same_dice_to_another_target(fight):
    await fight.ana("attack", target="Imp 1", rolled="6 3 4 5")
    assert (await fight.ana("fix", target="Imp 2")).refused(GM_ONLY)
    seen = await fight.gm("fix", target="Imp 2")
    assert seen.public.startswith("Correction by Gwen, with the same dice:\nAna attacks Imp 2: 12 damage")
    assert await lost(fight) == [0, 12]
    await fight.gm("fix", damage="d6+2")
    assert await lost(fight) == [0, 18]
    await fight.gm("undo")
    assert await lost(fight) == [0, 0]
    assert await fight.acting() == ["Ana"]


async def test_fix_marks_new_dice_and_shows_spare_ones(fight):
    await fight.ana("attack", target="Imp 1", rolled="2 5")
    seen = await fight.gm("fix", as_="Bryn")
    assert "Bryn attacks Imp 1" in seen
    assert "d10: 2" in seen
    assert "Newly rolled: " in seen
    assert "Spare dice: 5 (d6)" in seen


async def test_fixing_back_brings_the_first_dice_back(fight):
    await fight.ana("attack", target="Imp 1", rolled="6 3 4 5")
    await fight.gm("fix", damage="d1000")
    assert (await fight.gm("fix", damage="d6")).health("Imp 1").lost == 12


async def test_fixing_a_combo_leaves_the_others_their_dice(fight):
    await fight.gm("char set", name="Bryn", damage="d6")
    await fight.ana("combo", target="Imp 1", rolled="2 2 1 6")
    await fight.bryn.press("Join")
    await fight.ana.press("Roll")
    assert "Bryn deals 6" in await fight.gm("fix", damage="d4")


async def test_fix_says_what_to_undo_first(fight):
    await fight.ana("attack", target="Imp 1")
    await fight.bryn("hp", change="-3")
    assert (await fight.gm("fix", target="Imp 2")).refused("First /undo 1 action: “Bryn takes 3 damage")


async def test_a_refused_fix_leaves_the_roll_standing(fight):
    await fight.ana("attack", target="Imp 1", rolled="2 5")
    assert (await fight.gm("fix", target="Dragon")).refused("No combatant matches")
    assert (await fight.gm("fix")).refused("Say what to fix")
    assert await lost(fight) == [5, 0]


async def test_the_log_keeps_undone_dice_and_tells_fights_apart(fight):
    await fight.ana("attack", target="Imp 1", rolled="10 4 8 2 3 2 5 4")
    await fight.gm("undo")
    await fight.gm("fight end")
    await fight.gm("fight start")
    first = await log(fight.ana, fight=1)
    assert "Ana [UNDONE]\n    Ana attacks Imp 1: 35 damage" in first
    assert "Chain 8, crit 2 x 4 = 8" in first
    assert "Fight 2 begins" not in first
    assert "35 damage" not in await log(fight.ana)
    assert "20/20" in await log(fight.gm, fight=1)
    assert "2 fights" in await fight.ana("log", fight=3)


async def test_undo_says_how_health_stands_again(table):
    await table.ana("char set", hp=40)
    await table.ana("hp", change="-14")
    undone, now = (await table.ana("undo")).public.splitlines()
    assert undone.endswith("26/40") and now.endswith("Ana: 40/40")


async def test_a_fix_says_who_is_spared(table):
    await table.gm("foe add", name="Imp", count=2, hp=5)
    await table.ana("attack", target="Imp 1", rolled="2 6")
    assert "Back as before: Imp 1 (unhurt)" in (await table.gm("fix", target="Imp 2")).public
    assert "Back as before" not in await table.gm("fix", damage="d6+1")


async def test_undoing_a_roll_that_changed_nothing_says_nothing_of_preparation(table):
    await table.ana("char set", hp=30)
    await table.gm("foe add", name="Troll", hp=90)
    await table.gm("surprise", ambush="foes", rolled="1")
    assert (await table.gm("undo")).private == "Undone: Gwen's /surprise (Nobody is surprised)"


async def test_a_private_step_is_named_by_its_maker_and_command(table):
    await table.gm("foe add", name="Orc", hp=20)
    await table.ana("attack", target="Orc")
    await table.gm("foe edit", name="Orc", damage="d12")
    assert (await table.gm("fix", bonus=1)).refused("Gwen's /foe edit")
    assert "Gwen's /foe edit" in (await table.gm("undo")).private


async def test_fix_says_how_to_turn_a_players_attack_on_a_hidden_foe(table):
    await table.gm("foe add", name="Wolf", hp=50)
    await table.gm("foe add", name="Shade", hp=50, stats="hidden")
    await table.ana("char set", hp=30)
    await table.ana("attack", target="Wolf", rolled="5 1 1 1")
    assert (await table.gm("fix", target="Shade")).refused("name the attacker with as")
    assert (await table.gm("fix", target="Shade", as_="Ana")).harm == {"Wolf": -3, "Shade": 3}
