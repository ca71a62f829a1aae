"""Playing on a small phone: one row of buttons under a reply, and the rest a tap away."""

import discord
import pytest

from rules.systems import SYSTEMS
from tests.table import NOT_YOURS, STALE, is_board, labels, markup_of, parts, text_of


async def start(table, system="strikes", imps=1):
    """A fight in which Ana goes first, then Bryn, and then the imps."""
    await table.gm("game start", system=system)
    await table.ana("char set", hp=300, stats="initiative +50, boxes 20, hits 40")
    await table.bryn("char set", hp=300, stats="initiative +25, boxes 20, hits 40")
    await table.gm("foe add", name="Imp", count=imps, hp=20, stats="boxes 1, hits 1")
    return await table.gm("fight start", **({"rolled": "20 1"} if system == "strikes" else {}))


def newest(table):
    return [message for message in table.history() if labels(message) and not is_board(message)][-1]


async def tap(person, label, on):
    """Press a button, and if that asks whom to attack, say Ana."""
    if "Ana" in (seen := await person.press(label, on=on)).buttons:
        await person.press("Ana", on=seen)


def private_buttons(person):
    return [label for message in person.history() if message.flags.ephemeral for label in labels(message)]


@pytest.mark.parametrize("system", SYSTEMS)
async def test_a_whole_fight_is_played_from_one_row_under_the_newest_reply(table, system):
    await start(table, system)
    people = {"Ana": table.ana, "Bryn": table.bryn, "Imp": table.gm}
    for _ in range(30):
        reply = newest(table)
        (row,) = parts(reply, discord.ActionRow)
        main, opener, undo = (button.label for button in row.children)
        assert opener in ("Aim", "More") and undo == "Undo"
        if main == "End fight":
            break
        if main in ("Declare", "Same again"):
            for person in people.values():
                await tap(person, "Attack", await person.press("Aim", on=newest(table)))
        else:
            await tap(table.gm if system == "skill" else people[(await table.acting())[0]], main, reply)
    ended = await table.gm.press("End fight", on=reply)
    assert ended.after.game.fight is None
    assert ended.buttons[-3:] == ["My character", "GM's panel", "Undo"]


@pytest.mark.parametrize(
    ("system", "rest"),
    [
        ("strikes", ["Combo", "End turn", "Go later"]),
        ("boxes", ["Enter melee", "End turn", "Go later"]),
        ("skill", ["Ready"]),
    ],
)
async def test_aim_has_the_rest_and_each_persons_hub(table, system, rest):
    started = await start(table, system)
    assert (await table.ana.press("Aim", on=started)).buttons == ["Attack", *rest, "My character"]
    assert (await table.gm.press("Aim", on=started)).buttons[-1] == "GM's panel"


async def test_a_move_from_the_panel_closes_it_and_works_once(table):
    panel = await table.ana.press("Aim", on=await start(table))
    other = await table.ana.press("Aim")
    assert (await table.ana.press("End turn", on=panel)).acting == ["Bryn"]
    assert private_buttons(table.ana).count("End turn") == 1
    assert (await table.ana.press("End turn", on=other)).refused(STALE)


async def test_aim_on_anothers_turn_still_leads_to_ones_own_sheet(table):
    await start(table)
    await table.ana("next")
    refused = await table.ana.press("Aim")
    assert refused.refused(NOT_YOURS) and refused.buttons == ["My character"]


async def test_more_has_what_a_resolving_round_needs(table):
    await start(table, "skill")
    await table.ana("attack")
    await table.bryn("attack")
    more = await table.gm.press("More", on=await table.gm.press("Roll", on=await table.gm.press("Aim")))
    assert len((await table.gm.press("Step", on=more)).acted) == 1


@pytest.mark.parametrize("system", SYSTEMS)
async def test_standing_up_is_a_tap_and_leaves_a_daze(table, system):
    await start(table, system)
    felled = await table.gm("effect add", who="Ana", name="dazed and prone")
    offer = await table.ana.press("Aim") if system == "skill" else felled
    stood = await table.ana.press("Stand up", on=offer)
    assert await table.effects("Ana") == ["dazed"]
    assert "Stand up" not in stood.buttons and "Ana" in stood.acting
    assert (await table.ana.press_late("Stand up", on=offer)).refused(STALE)


async def test_nobody_stands_another_up(table):
    await start(table)
    await table.gm("effect add", who="Ana", name="prone")
    assert (await table.bryn.press("Stand up")).refused(NOT_YOURS)


@pytest.mark.parametrize("system", ["strikes", "boxes"])
async def test_a_change_that_passes_no_turn_says_whose_it_is(table, system):
    await start(table, system)
    assert "Round 1: Ana's turn." in (await table.gm("hp", who="Bryn", change="-1")).public


async def test_an_answered_question_goes(table):
    await start(table, imps=2)
    question = await table.ana.press("Attack")
    assert private_buttons(table.ana) == ["Imp 1", "Imp 2"]
    assert (await table.ana.press("Imp 2", on=question)).acted == ["Ana"]
    assert private_buttons(table.ana) == []


async def test_a_combo_card_closes_with_its_fight(table):
    await start(table)
    (card,) = (await table.ana("combo")).messages
    await table.gm("fight end")
    assert [labels(one) for one in table.history() if one.id == card.id] == [[]]


async def test_a_foes_second_declaration_offers_start_over_once(table):
    await start(table, "skill")
    await table.gm("attack", as_="Imp", target="Ana")
    second = await table.gm("attack", as_="Imp", target="Bryn", traits="minor")
    assert second.buttons.count("Start over") == 1


async def test_long_names_keep_each_number_by_its_bar(table):
    await start(table)
    assert "\n🟩🟩🟩🟩🟩 Bryn: 300/300" in markup_of(table.board_message)
    await table.ana("char set", name="Anastasia Thornwood")
    assert "Bryn:\n🟩🟩🟩🟩🟩 300/300" in markup_of(table.board_message)
    assert "Anastasia Thornwood:**\n🟩🟩🟩🟩🟩 300/300" in markup_of(table.board_message)


async def test_a_mobs_count_adds_up(table):
    await start(table, imps=4)
    await table.gm("hp", who="Imp 1", change="-20")
    await table.gm("hp", who="Imp 2", change="-1")
    assert "4 Imps: 2 unhurt, 1 hurt, 1 down" in text_of(table.board_message)


async def test_surprise_is_one_button_and_menus(table):
    await table.gm("game start")
    asked = await table.gm("surprise")
    assert asked.buttons == ["Roll"]
    await table.gm.choose("What happens", "Foes ambush")
    assert "The foes' ambush" in (await table.gm.press("Roll")).private
    await table.gm("surprise")
    settled = await table.gm.choose("Or say who is surprised", "Party surprised")
    assert settled.after.game.surprised == ("party",) and "combat advantage" not in settled


async def test_odds_hint_at_dice_that_may_mean_something_else(table):
    assert (await table.ana("odds", damage="d66")).private.count("one die of 66 sides") == 1


async def test_a_step_between_fights_leads_to_the_hubs(table):
    await table.gm("game start")
    await table.ana("char set", hp=30)
    assert (await table.ana("hp", change="-1")).buttons == ["My character", "Undo"]
    assert (await table.gm("hp", who="Ana", change="+1")).buttons == ["My character", "GM's panel", "Undo"]


async def test_a_hidden_foes_surprise_round_is_not_ended_unasked(table):
    await table.gm("game start", system="skill")
    await table.ana("char set", hp=30)
    await table.gm("foe add", name="Lurker", stats="hidden")
    await table.gm("surprise", surprised="party")
    await table.gm("fight start")
    assert (await table.gm.press("Next round")).refused("yet to use the surprise: Lurker")
    assert (await table.gm.press("End it anyway")).round == 2


async def test_a_foes_attack_closes_to_melee_as_a_players_does(table):
    await table.gm("game start", system="boxes")
    await table.ana("char set", level=1)
    await table.gm("foe add", name="Ogre", stats="initiative +50")
    await table.gm("fight start")
    assert (await table.gm.press("Attack")).acted == ["Ogre"]


async def test_aim_names_a_target_that_its_menu_would_cut_short(table):
    await start(table)
    await table.gm("foe edit", name="Imp", rename="Mouldering Crypt Goblin Skirmisher")
    assert "On Mouldering Crypt Goblin Skirmisher" in await table.ana.press("Aim")
