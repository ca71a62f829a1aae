import re

import pytest

from bot.cogs.odds import luck


def dice_counted(seen):
    return {int(sides): int(rolls) for sides, rolls in re.findall(r"(?m)^d(\d+): (\d+) roll", seen.public)}


async def test_a_few_dice_get_no_verdict(table):
    assert "has rolled no dice" in (await table.ana("luck")).private
    await table.ana("roll", expression="29d20")
    seen = await table.ana("luck")
    assert "The table's dice: too few to tell\nOnly 29 dice so far" in seen.public
    assert (await seen.files())["luck.png"].startswith(b"\x89PNG")
    faces = seen.messages[0].attachments[0].description.partition("from the lowest: ")[2]
    assert sum(map(int, faces.rstrip(".").split(", "))) == 29
    await table.ana("roll", expression="500d20")
    seen = await table.ana("luck")
    assert "ordinary luck" in seen
    assert "A bias under 0.49 on a d20 would not show" in seen


async def test_each_player_has_their_own_dice_whoever_typed_the_command(table):
    await table.gm("game start")
    await table.ana("char set")
    await table.ana("roll", expression="3d4")
    await table.bryn("roll", expression="4d8kh1")
    await table.gm("attack", as_="Ana", damage="1")
    assert dice_counted(await table.bryn("luck", player=table.ana)).keys() == {4, 10}
    assert dice_counted(await table.ana("luck", player=table.bryn)) == {8: 4}
    assert dice_counted(await table.ana("luck")).keys() == {4, 8, 10}
    assert "no dice in the open for Gwen" in await table.ana("luck", player=table.gm)


async def test_entered_dice_count_for_nothing_even_after_a_fix(table):
    await table.ana("attack", damage="d6", rolled="10 6 6 6 7 6 10 6 9 6")
    assert "dice entered by hand do not count" in (await table.ana("luck")).private
    assert "Correction" in await table.ana("fix", damage="d6+1")
    await table.ana("roll", expression="3d8", rolled="8")
    seen = await table.ana("luck")
    assert dice_counted(seen) == {8: 2}
    assert "Left out: 11 dice entered by hand" in seen
    assert "Biggest hit" not in seen


async def test_records_follow_fixes_and_undo_while_dice_count_once(table, monkeypatch):
    faces = iter([10, 4, 8, 2, 3, 2, 5, 4, 10, 6, 6, 6, 7, 6, 10, 6, 9, 6])
    monkeypatch.setattr(table.random, "randrange", lambda sides: next(faces) - 1)
    await table.elvae("attack")
    await table.elvae("fix", damage="d6+1")
    await table.ana("attack")
    seen = await table.ana("luck")
    assert "Attacks with a crit: 2\nLongest crit chain: 5, by Ana\nBiggest hit: 120 damage, by Ana" in seen
    await table.ana("undo")
    seen = await table.ana("luck")
    assert "Attacks with a crit: 1\nLongest crit chain: 2, by Elvae\nBiggest hit: 46 damage, by Elvae" in seen
    assert dice_counted(seen) == {6: 10, 10: 8}


async def test_nothing_done_in_secret_shows_even_when_the_gm_asks(table):
    await table.gm("game start", system="boxes")
    await table.ana("char set")
    await table.ana("roll", expression="2d20")
    before = await table.ana("luck")
    await table.gm("foe add", name="Zzyx", stats="hidden")
    await table.gm("attack", as_="Ana", target="Zzyx", bonus=20)
    await table.gm("hp", change="-d4", who="Zzyx")
    await table.gm("reaction")
    await table.bryn("roll", expression="d12", secret=True)
    await table.bryn.press("Reveal")
    for asker in (table.ana, table.gm):
        seen = await asker("luck")
        assert (seen.public, await seen.files()) == (before.public, await before.files())
    await table.gm("fight start")
    assert dice_counted(await table.ana("luck")) == {20: 3}  # Ana's initiative, and not the foe's


async def test_a_long_log_is_read_only_so_far(table, monkeypatch):
    monkeypatch.setattr(luck, "MAX_ENTRIES", 2)
    for sides in (4, 6, 8):
        await table.ana("roll", expression=f"d{sides}")
    seen = await table.ana("luck")
    assert dice_counted(seen) == {6: 1, 8: 1}
    assert "Only the newest 2 entries" in seen


async def ambush(table, system):
    """A fight in which it is Bryn's turn, and Zzyx is hidden."""
    await table.gm("game start", system=system)
    await table.bryn("char set")
    await table.ana("char set")
    await table.gm("foe add", name="Imp", hp=900)
    await table.gm("foe add", name="Zzyx", hp=900, stats="hidden")
    await table.gm("fight start", **{"rolled": "20 1 1"} if system == "boxes" else {})
    await table.ana("roll", expression="2d20")


async def luck_shown(table):
    answers = [await table.ana("luck"), await table.gm("luck", player=table.ana)]
    return [(seen.public, await seen.files()) for seen in answers]


@pytest.mark.parametrize("system", ["strikes", "boxes"])
@pytest.mark.parametrize("rolled", [{}, {"rolled": "10"}], ids=["rolled", "entered"])
async def test_an_attack_on_a_hidden_foe_out_of_turn_leaves_no_trace(table, system, rolled):
    await ambush(table, system)
    before = await luck_shown(table)
    attack = await table.gm("attack", as_="Ana", target="Zzyx", damage="d6+200", traits="ranged", **rolled)
    assert "Ana acts out of turn" in attack.public
    assert "Ana attacks Zzyx" in attack.private
    assert "Entered" not in attack.public
    assert await luck_shown(table) == before
    fixed = await table.gm("fix", damage="d8+200")
    assert "Ana attacks Zzyx" in fixed.private
    assert "(d" not in fixed.public  # newly rolled or spare dice
    assert await luck_shown(table) == before


async def test_a_split_attack_sets_records_only_with_the_part_that_was_seen(table, monkeypatch):
    await ambush(table, "boxes")
    await table.ana("roll", expression="d20")
    faces = iter([19, 20])
    monkeypatch.setattr(table.random, "randrange", lambda sides: next(faces) - 1)
    attack = await table.gm("attack", as_="Ana", target="Imp, Zzyx", traits="encounter, area", bonus=10)
    assert "Ana attacks Imp" in attack.public
    seen = await table.ana("luck")
    assert "Attacks with a crit: 0\nBiggest hit" in seen
    assert dice_counted(seen)[20] <= 4  # the three of /roll, and at most the one at the Imp


@pytest.mark.parametrize(
    ("options", "attacks"), [({"as_": "Ana", "target": "Imp", "traits": "area"}, 1), ({"as_": "Imp"}, 3)]
)
async def test_an_area_and_a_mob_count_each_die_and_crit_once(table, options, attacks, monkeypatch):
    await table.gm("foe add", name="Imp", count=3)
    await table.ana("char set")
    monkeypatch.setattr(table.random, "_randbelow", lambda sides: sides - 1)
    await table.gm("attack", **options)
    seen = await table.ana("luck")
    assert dice_counted(seen) == {10: 5 * attacks, 6: 5 * attacks}
    assert f"Attacks with a crit: {attacks}\nLongest crit chain: 5" in seen
