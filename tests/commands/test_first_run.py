"""From an empty channel to the end of a fight, by touch; and help that fits the game."""

import pytest

from rules.systems import SYSTEMS
from tests.table import GM_ONLY, labels


async def fill(person, label, on=None, **typed):
    return await person.submit(await person.press(label, on=on), **typed)


async def set_up(table, system):
    gm, ana = table.gm, table.ana
    start = await gm("game start")
    if system != "strikes":
        start = await gm.press(f"Play {SYSTEMS[system].title}", on=start)
    joined = await fill(ana, "Join", start, name="Mira", level="9", stats="hp 400, attack +30")
    saved = await fill(ana, "Add a power", joined, name="Cinders", kind="Area attack", damage="3d6")
    await fill(ana, "Add a power", saved, name="Mend", kind="Heal", damage="2d6+2")
    foes = await fill(gm, "Add foes", start, name="Imp", count="2", stats="hp 12, damage d4")
    assert {"Add more", "Add a power"} <= set(foes.buttons)
    await gm.press("Start the fight", on=foes)
    await gm.choose("Who", "Mira", on=await gm.press("GM", on=table.board_message))
    await fill(gm, "Damage", amount="2")
    return start


async def play_round(table, power, targets):
    """The foes do nothing, and Mira uses this power."""
    gm, ana, mira = table.gm, table.ana, await table.combatant("Mira")
    game = await table.game()
    while mira.id not in [one.id for one in SYSTEMS[game.system].acting(game)] and game.system != "skill":
        await pass_turn(table)
        game = await table.game()
    await ana.press("Aim", on=table.board_message)
    await ana.choose("Power", power)
    await ana.choose("Targets", *targets)
    panel = [message for message in ana.history() if message.flags.ephemeral][-1]
    seen = await ana.press("Use" if power == "Mend" else "Attack", on=panel)
    if game.system == "skill":
        rolled = await gm.press("Roll", on=table.board_message)
        if "Resolve" not in rolled.buttons:
            await gm.press(rolled.buttons[0], on=rolled)
        seen = await gm.press("Resolve", on=table.board_message)
    if game.system != "strikes" and any(one.standing for one in (await table.game()).foes):
        await pass_turn(table)
    return seen


async def pass_turn(table):
    label = "Next round" if "Next round" in labels(table.board_message) else "End turn"
    await table.gm.press(label, on=table.board_message)


@pytest.mark.parametrize("system", ["strikes", "boxes", "skill"])
async def test_a_whole_fight_with_one_typed_command(table, system):
    start = await set_up(table, system)
    assert (await table.game()).system == system
    hurt = (await table.combatant("Mira")).health.lost
    await play_round(table, "Mend", ["Mira"])
    assert (await table.combatant("Mira")).health.lost < hurt

    first = await play_round(table, "Cinders", ["Every Imp"])
    assert "Imp 1" in first.public and "Imp 2" in first.public
    for _ in range(12):
        if standing := [one.name for one in (await table.game()).foes if one.standing]:
            await play_round(table, "Cinders", standing)
    assert not any(one.standing for one in (await table.game()).foes)
    assert "Fight 1 ends" in await table.gm.press("End fight", on=table.board_message)

    # The first reply's buttons still serve everyone.
    start = next(message for message in table.channel.history() if message.id == start.messages[0].id)
    assert "Bryn" in (await fill(table.bryn, "Join", start)).public
    await fill(table.gm, "Add foes", start, name="Ogre")
    assert "Fight 2 begins" in await table.gm.press("Start the fight", on=start)


async def test_a_named_system_is_not_asked_for_and_only_the_gm_changes_it(table):
    start = await table.gm("game start")
    assert (await table.ana.press("Play Hit boxes", on=start)).refused(GM_ONLY)
    assert (await table.ana.press("Add foes", on=start)).refused(GM_ONLY)
    assert "Play Hit boxes" not in (await table.gm("game start", system="skill")).buttons


async def test_help_offers_each_member_their_next_steps(table):
    first = await table.gm("help")
    assert (await table.gm.press("Be the GM", on=first)).gms == ["Gwen"]
    assert (await table.gm("help")).buttons == ["Add foes", "Add a power", "Start the fight", "GM's panel"]
    mine = await table.ana("help")
    assert mine.buttons == ["Join", "Add a power", "My character"]
    assert "Ana" in (await fill(table.ana, "Join", mine)).public


@pytest.mark.parametrize(
    ("system", "has", "lacks"),
    [
        ("strikes", ["/combo", "recharge 5"], ["vs reflex", "class HP", "Second Wind", "boxes", "fortitude"]),
        ("boxes", ["/position", "vs reflex", "insubstantial"], ["combo", "class HP", "sneak attack", "d10"]),
        ("skill", ["/declare", "class HP", "2[W]"], ["combo", "insubstantial", "Go later"]),
    ],
)
async def test_help_speaks_of_this_system_alone(table, system, has, lacks):
    await table.gm("game start", system=system)
    first = await table.ana("help")
    assert (
        set(first.menus["Topics"]) & set(SYSTEMS)
        == set(await table.ana.suggest("help", "topic")) & set(SYSTEMS)
        == {system}
    )
    topics = ("stats", "traits", "powers", "groups", "conditions", "odds")
    text = "\n".join([first.private, *[(await table.ana("help", topic=topic)).private for topic in topics]])
    assert [word for word in has if word not in text] == [word for word in lacks if word in text] == []
    assert not [line for line in text.splitlines() if line.startswith(("[", "- "))]
    assert "/combo" in await table.ana("help", topic="strikes")


async def test_skill_combat_does_not_promise_an_attack_before_the_fight(table):
    assert "nothing set up" not in await table.gm("game start", system="skill")
    assert "nothing set up" not in await table.gm("board")
