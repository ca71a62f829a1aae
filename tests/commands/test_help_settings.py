"""/help teaches the rules of this game, and not the published ones."""

import pytest

from bot.cogs.help.topics import TOPICS
from rules.systems import SETTINGS, SYSTEMS

# The system, the setting and its value; a topic, what it then says, and what it no longer says.
CASES = [
    ("strikes", "crit_multiplier", "2", "strikes", "counts 2 times", "4 times"),
    ("strikes", "crit_multiplier", "1", "strikes", "counts once", "4 times"),
    ("strikes", "strike_table", "0 0 1 1 1 1 3 3 3 7", "strikes", "2: a miss\n3-6: one strike\n7-9: three", "five"),
    ("strikes", "strike_table", "1 1 1 1 1 1 1 1 1 1", "strikes", "never a Critical Miss", "10 starts a chain"),
    ("strikes", "strike_table", "0 1 1 1 1 1 1 1 1 0", "strikes", "10: a miss", "first critical"),
    ("strikes", "sweet_spot", "8", "strikes", "8 or more", "6 or more"),
    ("strikes", "sweet_spot", "11", "strikes", "no roll starts a chain", "6 or more"),
    ("strikes", "sweet_spot", "1", "strikes", "never breaks", "ends the chain"),
    ("strikes", "critical_miss_save", "3", "strikes", "On 1-2 ", "1-4"),
    ("strikes", "critical_miss_save", "1", "strikes", "never a Critical Miss", "second d10"),
    ("strikes", "to_hit", "on", "strikes", "moves the row", "nothing modifies"),
    ("strikes", "combo_damage", "maximum", "strikes", "highest face", None),
    ("strikes", "carry_order", "off", "strikes", "does not move on", "you lead the next"),
    ("boxes", "initiative", "side", "boxes", "each side rolls", "their own initiative"),
    ("boxes", "initiative", "side", "groups", "this round only", "new place lasts"),
    ("boxes", "initiative", "group", "boxes", "rolls once", "their own initiative"),
    ("boxes", "damage_dice", "on", "boxes", "level + 3", "A hit ticks boxes"),
    ("skill", "foe_health", "numbers", "gm", "its health", "whether it is hurt"),
    ("skill", "death_saves", "on", "health", "three failures", "GM's call"),
    ("skill", "entered_dice", "gm", "dice", "only the GM", None),
    ("skill", "turn_reminder", "6h", "scenes", "turn reminder is 6h", "turn reminder is off"),
    ("skill", "turn_timeout", "3d", "scenes", "turn timeout is 3d", "turn timeout is off"),
]


@pytest.mark.parametrize(("system", "name", "value", "topic", "now", "gone"), CASES)
async def test_a_changed_setting_changes_the_page(table, system, name, value, topic, now, gone):
    await table.gm("game start", system=system)
    before = await table.ana("help", topic=topic)
    await table.gm("game settings", name=name, value=value)
    after = await table.ana("help", topic=topic)
    assert now in after and now not in before
    assert not gone or (gone in before and gone not in after)


async def test_damage_dice_are_taught_with_their_threshold_and_multiples(table):
    await table.gm("game start", system="boxes")
    for name, value in (("damage_dice", "on"), ("damage_threshold", "7")):
        await table.gm("game settings", name=name, value=value)
    assert "level + 7" in (seen := await table.ana("help", topic="boxes")) and "multiple" in seen
    await table.gm("game settings", name="damage_multiples", value="off")
    assert "multiple" not in await table.ana("help", topic="boxes")


def test_every_setting_is_taught_unless_no_page_depends_on_it():
    taught = {case[1] for case in CASES} | {"damage_threshold", "damage_multiples"}
    assert set(SETTINGS) - taught == {"look", "turn_pings", "dcs"}


@pytest.mark.parametrize("system", SYSTEMS)
async def test_no_page_shows_a_mark_in_any_system(table, system):
    await table.gm("game start", system=system)
    for topic in TOPICS:
        text = (await table.ana("help", topic=topic)).private
        assert "{" not in text and "\n[" not in text
