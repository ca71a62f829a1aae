"""/fix never shows a foe's d20, nor makes a shown one a foe's: the die and a foe's total would give its bonus."""

import pytest

from rules.systems.skill.state import state

FRESH = 4


@pytest.fixture
async def fight(table):
    """The Orcs add 9 and the characters 6. Every die that the bot rolls from here on shows FRESH."""
    await table.gm("game start", system="boxes")
    await table.ana("char set", stats="stealth +6")
    await table.bryn("char set", stats="stealth +6")
    await table.gm("foe add", name="Orc", count=2, stats="attack +9, stealth +9")
    table.random.randrange = lambda *_: FRESH - 1
    return table


@pytest.mark.parametrize(
    ("first", "second", "shown", "dice"),
    [
        (("Orc 1", "Ana"), ("Bryn", "Orc 1"), "d20: 4 + 6", "the d20 rolled afresh"),
        (("Ana", "Orc 1"), ("Orc 2", "Ana"), "Total 13", "the d20 rolled afresh"),
        (("Orc 1", "Ana"), ("Orc 2", "Ana"), "Total 26", "the same dice"),
        (("Ana", "Orc 1"), ("Bryn", "Orc 1"), "d20: 17 + 6", "the same dice"),
    ],
)
async def test_an_attacks_die_stays_on_its_side(fight, first, second, shown, dice):
    await fight.gm("attack", as_=first[0], target=first[1], rolled="17")
    await fight.restart()
    seen = await fight.gm("fix", as_=second[0], target=second[1])
    assert seen.public.startswith(f"Correction by Gwen, with {dice}:")
    assert shown in seen.public
    assert ("17" in seen.public) == ("17" in shown)


async def test_so_does_a_checks_and_the_others_keep_theirs(fight):
    await fight.gm("check", skill="stealth", as_="Orc 1, Ana", rolled="17 12")
    seen = await fight.gm("fix", as_="Bryn, Ana")
    assert ("4 + 6" in seen.public, "12 + 6" in seen.public, "17" in seen.public) == (True, True, False)


async def test_a_characters_die_is_kept_when_its_target_was_hidden(fight):
    await fight.gm("foe add", name="Shade", stats="hidden")
    await fight.gm("attack", as_="Ana", target="Shade", rolled="17")
    assert "d20: 17 + 6" in (await fight.gm("fix", target="Orc 1")).public


@pytest.mark.parametrize("resolved", [False, True], ids=["rolled", "resolved"])
@pytest.mark.parametrize(("who", "actor", "target"), [("Orc 1", "Bryn", "Orc 1"), ("Ana", "Orc 2", "Bryn")])
async def test_so_does_a_declarations(fight, resolved, who, actor, target):
    await fight.gm("game start", system="skill")
    await fight.gm("fight start")
    await fight.gm("attack", as_="Orc 1", target="Ana, Bryn", traits="area")
    await fight.ana("attack", target="Orc 1")
    await fight.gm("round roll", rolled="17 12")
    if resolved:
        await fight.gm("round resolve")
    seen = await fight.gm("fix", who=who, as_=actor, target=target)
    assert "with the d20 rolled afresh" in seen.public
    expected = {"Orc 1": 17, "Ana": 12, actor: FRESH}
    del expected[who]
    assert await faces(fight) == expected

    fight.random.randrange = lambda *_: 0
    assert "with the same dice" in (await fight.gm("fix", who=actor, bonus=1)).public
    assert await faces(fight) == expected


async def faces(table):
    game = await table.game()
    return {game.combatants[key].name: roll.face for key, roll in state(game).rolls.items()}
