"""In a game with a GM, a member with no character only watches, until they join."""

import pytest

MEDDLING = [
    ("hp", {"who": "Ana", "change": "-3"}),
    ("hp", {"who": "party", "change": "surge"}),
    ("effect add", {"who": "Ana", "name": "stunned"}),
    ("effect add", {"who": "Imp", "name": "stunned"}),
    ("effect remove", {"who": "Ana", "name": "dazed"}),
    ("effect save", {"who": "Ana"}),
    ("order", {"names": "Bryn"}),
    ("order", {"names": "Ana", "after": "Bryn"}),
    ("counter", {"name": "gold", "change": "=0"}),
    ("counter", {"name": "gold", "change": "remove", "who": "party"}),
    ("counter", {"name": "debt", "change": "+5"}),
    ("position", {"change": "pull", "who": "Ana"}),
    ("position", {"change": "enter", "who": "Ana"}),
    ("next", {}),
    ("next", {"who": "Ana"}),
    ("next", {"later": True}),
    ("undo", {}),
    ("fix", {"bonus": 5}),
    ("attack", {"as_": "Ana"}),
    ("check", {"skill": "stealth", "as_": "party"}),
    ("challenge check", {"as_": "Ana"}),
    ("challenge end", {}),
    ("power set", {"name": "Nap", "as_": "Ana"}),
    ("char set", {"name": "Ana", "hp": 1}),
    ("char away", {"name": "Ana"}),
    ("char remove", {"name": "Ana"}),
    ("fight end", {}),
    ("game settings", {"name": "look", "value": "plain"}),
]


@pytest.fixture
async def party(table):
    await table.gm("game start", system="strikes")
    for player in (table.ana, table.bryn):
        await player("char set", hp=30)
    return table


@pytest.mark.parametrize("system", ["strikes", "boxes", "skill"])
async def test_a_spectator_changes_nothing(party, system):
    await party.gm("game start", system=system)
    await party.gm("foe add", name="Imp", hp=50)
    await party.gm("counter", name="gold", change="+50", who="party")
    await party.gm("effect add", who="Ana", name="dazed", until="save")
    await party.gm("challenge start")
    await party.gm("fight start")
    before = await party.game()
    for command, options in MEDDLING:
        seen = await party.dov(command, **options)
        assert (seen.public, seen.buttons, await party.game()) == ("", [], before), command
    assert "50" in await party.dov("counter")
    assert "Ana" in (await party.dov("order")).public


async def test_a_spectator_cannot_pass_an_empty_sides_turn(party):
    await party.gm("fight start", rolled="3 15")
    assert (await party.dov("next")).refused("/char set")
    assert (await party.bryn("next")).acting == ["Ana"]


@pytest.mark.parametrize(("command", "options"), [("attack", {"target": "a door"}), ("char set", {"hp": 20})])
async def test_a_newcomers_first_commands_work_and_make_them_a_player(party, command, options):
    assert (await party.dov("roll", expression="d20")).public
    assert (await party.dov(command, **options)).public
    await party.dov("hp", who="Ana", change="-3")
    assert (await party.combatant("Ana")).health.left == 27


async def test_a_lent_or_waiting_character_makes_a_player(party):
    await party.bryn("char lend", to=party.dov)
    await party.gm("char set", name="Elvae")
    for member in (party.dov, party.elvae):
        await member("hp", who="Ana", change="-3")
    assert (await party.combatant("Ana")).health.left == 24


async def test_with_no_gm_anyone_keeps_the_books(table):
    await table.ana("char set", hp=30)
    await table.dov("hp", who="Ana", change="-3")
    assert (await table.combatant("Ana")).health.left == 27
