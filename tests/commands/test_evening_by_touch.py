"""A whole evening with nothing typed but /game start and what goes into forms."""

import pytest

from rules.systems import SYSTEMS
from tests.table import is_board, labels

NAMES = ("Anastasia Thornwood of the Vale", "Bryn Thrice-Crowned")


async def fill(person, label, **typed):
    """Tap a button and fill in its form, leaving out whatever this system's form does not ask."""
    form = await person.press(label)
    return await person.submit(form, **{key: value for key, value in typed.items() if key in form.form})


async def tap(person, label, on):
    """Tap a button, and answer any question with its first choice."""
    seen = await person.press(label, on=on)
    while seen.after.game == seen.before.game and seen.buttons and not seen.menus:
        seen = await person.press(seen.buttons[0], on=seen)
    return seen


async def fight_it_out(table):
    """Everyone taps the main button under the newest reply, or in Skill Combat Aim, until a side is down."""
    players = dict(zip(NAMES, (table.ana, table.bryn), strict=True))
    for _ in range(60):
        reply = [message for message in table.history() if labels(message) and not is_board(message)][-1]
        main, game = labels(reply)[0], await table.game()
        if main == "End fight":
            return await table.gm.press(main, on=reply)
        if main in ("Declare", "Same again"):
            able = [players[one.name] for one in game.party if one.standing]
            for person in (*able, table.gm):
                await tap(person, "Attack", await person.press("Aim"))
        else:
            whose = "" if game.system == "skill" else (await table.acting())[0]
            await tap(players.get(whose, table.gm), main, reply)
    raise AssertionError("The fight did not end.")


@pytest.mark.parametrize("system", SYSTEMS)
async def test_two_fights_with_a_rest_xp_and_a_level_between_them(table, system):
    gm, ana = table.gm, table.ana
    await gm("game start", system=system)
    for person, name in zip((ana, table.bryn), NAMES, strict=True):
        await fill(person, "Join", name=name, hp="60", level="4", damage="2d8")
    await ana.press("My character")
    await fill(ana, "Add a power", name="Jab", damage="d4")
    await fill(ana, "Add a power", name="Longsword of the Seventh Dawn", damage="2d8+4")
    await ana.choose("Powers", "Longsword of the Seventh Dawn")
    await ana.press("Make default")

    await gm.press("GM's panel")
    await fill(gm, "Add foes", name="Bloodsworn Hobgoblin Standard-Bearer", hp="14", damage="d4")
    await gm.press("Start the fight")
    first = await fight_it_out(table)

    await gm.press("GM's panel", on=first)
    await gm.choose("Who", "The whole party")
    assert (await fill(gm, "Damage", amount="1")).harm.keys() == set(NAMES)
    await gm.press("Back")
    await fill(gm, "Award XP", amount="250")
    await gm.press("Rest")
    await gm.press("Extended rest")
    assert await table.lost(*NAMES) == [0, 0]
    for person in (ana, table.bryn):
        assert "XP 250" in await person.press("My character")
        await fill(person, "Edit", level="5", hp="66")

    await gm.press("GM's panel")
    await gm.choose("Go to", "Encounters")
    await fill(gm, "New encounter", called="Ambush at the Weeping Ford", name="Harpy", hp="10")
    assert "the party wins" in await gm.press("Forecast")
    await gm.press("Start")
    await gm.press("Start the fight")
    game = (await fight_it_out(table)).after.game

    assert (game.fights, game.fight) == (2, None)
    assert [(one.sheet.level, one.counters[0].value) for one in game.party] == [(5, 250)] * 2
    assert (await table.combatant(NAMES[0])).sheet.default_power.name == "Longsword of the Seventh Dawn"
    await gm.press("GM's panel")
    await gm.choose("Go to", "More")
    assert "2 won and 0 lost" in await gm.press("Past fights")
