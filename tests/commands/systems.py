"""Each system and kind of initiative, for the tests of who fights on which side."""

import pytest

from rules.validation import check_game

WITH_TURNS = ("strikes", "boxes side", "boxes individual", "boxes group")
every_system = pytest.mark.parametrize("system", [*WITH_TURNS, "skill"])
with_turns = pytest.mark.parametrize("system", WITH_TURNS)
by_sides = pytest.mark.parametrize("system", WITH_TURNS[:2])


async def seat(table, system, *people, hp=300):
    """Start a game, with a character for each of these: by default Ana and Bryn."""
    name, _, initiative = system.partition(" ")
    await table.gm("game start", system=name)
    if initiative:
        await table.gm("game settings", name="initiative", value=initiative)
    for person in people or (table.ana, table.bryn):
        await person("char set", hp=hp)


async def is_sound(table):
    """Whether the whole game would pass as an export. If not, the refusal says why."""
    check_game(await table.game())
    return True
