import pytest

from rules.systems.boxes.state import state
from tests.table import NOT_YOURS, STALE


async def in_melee(table):
    game = await table.game()
    return {game.combatants[key].name for key in state(game).melee}


async def test_the_plain_board_groups_who_is_in_melee(melee):
    await melee.plain()
    await melee.ana("position", change="flank")
    await melee.gm("hp", change="-2.5", who="Imp")
    assert melee.board.splitlines()[:-1] == [
        "Round 1: Ana's turn",
        "Then Bryn, Orc, Imp",
        "In melee",
        "▸ Ana: 00|00 · init 20, flanking",
        "· Bryn: 0000|0000 · init 15",
        "· Orc: 0000|0000 · init 10",
        "Out of melee",
        "· Imp: XX/|000 · init 5",
    ]


@pytest.mark.parametrize("reach", ["melee", "close"])
async def test_an_attack_across_the_gap_waits_for_one_tap(fight, reach):
    before = await fight.game()
    asked = await fight.ana("attack", target="Orc", traits=reach, rolled="9")
    assert "Ana and Orc are out of melee" in asked.private
    assert await fight.game() == before
    seen = await fight.ana.press("Close to melee", on=asked)
    assert "d20: 9 + 6 = 15" in seen.public
    assert "opportunity" not in seen
    assert await in_melee(fight) == {"Ana", "Orc"}


async def test_a_target_out_of_melee_is_out_of_reach_too(melee):
    assert "Imp is out of melee" in (await melee.ana("attack", target="Imp")).private


async def test_a_turn_can_be_played_with_buttons_alone(fight):
    await fight.ana.press("Attack")
    seen = await fight.ana.press("Orc")
    assert "Ana attacks Orc" in seen.public
    assert seen.buttons == ["End turn", "More", "Undo"]
    await fight.ana.press("End turn")
    entered = await fight.bryn.press("Enter melee")
    panel = await fight.bryn.press("Aim", on=entered)
    assert "Bryn flanks" in await fight.bryn.press("Flank", on=panel)
    assert (await fight.bryn.press_late("Flank", on=panel)).refused(STALE)


@pytest.mark.parametrize(
    ("command", "options", "provokes"),
    [
        ("position", {"change": "leave"}, True),
        ("position", {"change": "flank"}, True),
        ("attack", {"target": "Imp", "traits": "ranged"}, True),
        ("attack", {"target": "Imp", "traits": "area"}, True),
        ("attack", {"target": "Orc", "traits": "close"}, False),
        ("attack", {"target": "Orc"}, False),
        ("position", {"change": "push"}, False),
        ("position", {"change": "slide"}, False),
    ],
)
async def test_what_provokes_in_melee(melee, command, options, provokes):
    seen = await melee.ana(command, **options)
    assert seen.public
    assert ("Orc may make an opportunity attack on Ana" in seen) == provokes
    assert ("Opportunity: Orc" in seen.buttons) == provokes
    assert (await melee.combatant("Ana")).health.lost == 0


async def test_nothing_provokes_out_of_melee(fight):
    await fight.gm("position", change="enter", who="Orc")
    assert "opportunity" not in await fight.ana("attack", target="Orc", traits="ranged")
    assert "opportunity" not in await fight.ana("position", change="enter")


async def test_the_down_get_no_opportunity(melee):
    await melee.gm("hp", change="=0", who="Orc")
    assert "opportunity" not in await melee.ana("position", change="leave")


async def test_an_opportunity_reaches_a_leaver_once_even_after_a_restart(melee):
    await melee.gm("power set", name="Javelin", traits="ranged", as_="Orc")
    await melee.gm("power set", name="Maul", traits="daily", as_="Orc")
    left = await melee.ana("position", change="leave")
    await melee.ana("next")
    await melee.restart()
    assert (await melee.bryn.press("Opportunity: Orc", on=left)).refused(NOT_YOURS)
    seen = await melee.gm.press("Opportunity: Orc", on=left)
    assert "Opportunity attack" in seen.public
    assert "⚠" not in seen
    assert (await melee.combatant("Orc")).spent == {}
    assert await in_melee(melee) == {"Bryn", "Orc"}
    assert (await melee.gm.press_late("Opportunity: Orc", on=left)).refused(STALE)
    assert "Ana is out of melee" in (await melee.gm("attack", as_="Orc", target="Ana", power="Maul")).private


async def test_an_opportunity_can_be_typed_and_lapses_at_the_provokers_next_turn(melee):
    await melee.ana("next")
    await melee.bryn("next")
    left = await melee.gm("position", change="leave")
    assert "Ana and Bryn may each make an opportunity attack on Orc" in left
    assert "Opportunity attack" in await melee.ana("attack", target="Orc", rolled="9")
    await melee.gm("next")
    await melee.gm("next")
    await melee.ana("next")
    assert "Orc is out of melee" in await melee.bryn("attack", target="Orc")  # his own turn's attack
    await melee.bryn("next")
    assert (await melee.bryn.press_late("Opportunity: Bryn", on=left)).refused(STALE)


async def test_a_player_can_push_pull_and_slide_a_foe_but_not_walk_it(fight):
    for change, news, there in [
        ("pull", "Orc is pulled into melee", {"Orc"}),
        ("pull", "Orc is already in melee", {"Orc"}),
        ("leave", "Orc is not your character", {"Orc"}),
        ("slide", "Orc slides out of melee", set()),
        ("slide", "Orc slides into melee", {"Orc"}),
        ("push", "Orc is pushed out of melee", set()),
    ]:
        assert news in await fight.ana("position", change=change, who="Orc")
        assert await in_melee(fight) == there


@pytest.mark.parametrize(
    ("there", "cause"), [("Bryn, Orc", "must be in melee"), ("Ana, Orc", "no ally"), ("Ana, Bryn", "no enemy")]
)
async def test_a_flank_needs_an_ally_and_an_enemy(fight, there, cause):
    assert "Flank" not in (await fight.gm("position", change="enter", who=there)).buttons
    assert (await fight.ana("position", change="flank")).refused(cause)


async def test_a_flank_helps_only_the_flankers_melee_attacks(melee):
    await melee.ana("position", change="flank")
    await melee.gm.press("Opportunity: Orc")
    assert "7 + 6 + 2 (flanking) = 15" in await melee.ana("attack", target="Orc", traits="advantage", rolled="7")
    assert "7 + 6 = 13" in await melee.ana("attack", target="Orc", traits="close", rolled="7")
    assert "7 + 6 = 13" in await melee.bryn("attack", target="Orc", rolled="7")


@pytest.mark.parametrize(
    ("command", "options"),
    [
        ("position", {"change": "leave", "who": "Ana"}),
        ("position", {"change": "push", "who": "Bryn"}),
        ("hp", {"change": "=0", "who": "Bryn"}),
        ("char away", {"name": "Bryn"}),
        ("char remove", {"name": "Bryn"}),
    ],
)
async def test_a_flank_ends_with_the_flanker_or_the_last_ally(melee, command, options):
    await melee.ana("position", change="flank")
    assert "Ana is no longer flanking" in await melee.gm(command, **options)
    assert "flanking" not in melee.board


async def test_position_needs_a_hit_box_fight_and_does_not_outlast_it(melee):
    await melee.gm("fight end")
    assert (await melee.ana("position", change="enter")).refused("No fight is on")
    await melee.gm("fight start")
    assert await in_melee(melee) == set()
    await melee.gm("fight end")
    await melee.gm("game start", system="strikes")
    assert (await melee.ana("position", change="enter")).refused("/position belongs to Hit boxes")
