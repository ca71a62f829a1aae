"""A table is offered what works in its game, and is told plainly of what does not."""

import pytest

from rules.core.plurals import plural


@pytest.mark.parametrize(
    ("name", "many"),
    [
        *(("Goblin", "Goblins"), ("Goblins", "Goblins"), ("Harpy", "Harpies"), ("Monkey", "Monkeys")),
        *(("Lizardman", "Lizardmen"), ("Swordsman", "Swordsmen"), ("Human", "Humans"), ("Shaman", "Shamans")),
        *(("Talisman", "Talismans"), ("Dire Wolf", "Dire Wolves"), ("Thief", "Thieves"), ("Chief", "Chiefs")),
        *(("Witch", "Witches"), ("Boss", "Bosses"), ("Monarch", "Monarchs"), ("Lizardfolk", "Lizardfolk")),
        *(("Knight of the Vale", "Knights of the Vale"), ("Man-at-Arms", "Men-at-Arms")),
        *(
            (name, None)
            for name in ("Unit 7", "Гоблин", "小鬼", "Succubus", "Roman", "Mark II", "The Thing", "Orc (big)")
        ),
    ],
)
def test_a_plural_is_right_or_not_guessed(name, many):
    assert plural(name) == many


@pytest.mark.parametrize(
    ("name", "shown", "typed"),
    [("Harpy", "3 Harpies", "harpies"), ("Harpy", "3 Harpies", "Harpys"), ("Гоблин", "3 × Гоблин", "Гоблин")],
)
async def test_a_mob_is_counted_on_the_board_and_can_be_typed(table, name, shown, typed):
    await table.gm("foe add", name=name, count=3, hp=9)
    await table.gm("fight start")
    assert shown in await table.ana("board")
    assert list((await table.gm("hp", who=typed, change="-2")).harm.values()) == [2, 2, 2]


@pytest.mark.parametrize(
    ("typed", "role"),
    [("healer", "leader"), ("Tank", "defender"), ("DPS", "striker"), ("leader (healer, support)", "leader")],
)
async def test_a_role_goes_by_its_everyday_names(table, typed, role):
    await table.gm("game start", system="boxes")
    assert "only a label" not in await table.ana("char set", role=typed)
    assert (await table.combatant("Ana")).sheet.role == role


async def test_strikes_says_that_it_has_no_roles(table):
    assert "Roles do nothing in Strikes" in await table.ana("char set", role="healer")
    assert (await table.ana("char set", role="wizard")).refused("Roles do nothing in Strikes")


@pytest.mark.parametrize(
    ("command", "options"),
    [("char set", {"stats": "surges 7"}), ("power set", {"name": "Mend", "traits": "heal, surge"})],
)
async def test_strikes_offers_surges_once_a_sheet_has_them(table, command, options):
    await table.ana("char set", hp=40)
    await table.ana("hp", change="-30")
    assert "Surge: Ana" not in (await table.gm("fight rest", kind="short")).buttons
    assert (await table.ana("hp", change="surge")).health("Ana").left == 20
    await table.ana(command, **options)
    assert "Surge: Ana" in (await table.gm("fight rest", kind="short")).buttons


async def test_another_systems_setting_is_kept_and_said_to_do_nothing(table):
    await table.gm("game start", system="strikes")
    seen = await table.gm("game settings", name="damage_dice", value="on")
    assert "In Strikes, damage dice does nothing" in seen and seen.after.game.settings == {"damage_dice": "on"}
    seen = await table.gm("game settings", name="crit multiplier", value="2")
    assert "does nothing" not in seen and seen.after.game.settings["crit_multiplier"] == "2"


@pytest.mark.parametrize("fighting", [False, True])
async def test_fix_moves_a_heal_that_rolled_no_dice(table, fighting):
    await table.gm("game start", system="boxes")
    for player in (table.ana, table.bryn):
        await player("char set")
        await player("hp", change="-2")
    await table.ana("power set", name="Mend", traits="heal, minor")
    if fighting:
        await table.gm("fight start")
    await table.ana("use", power="Mend", target="Ana")
    seen = await table.gm("fix", target="Bryn")
    assert (seen.health("Ana").lost, seen.health("Bryn").lost) == (4, 2)
