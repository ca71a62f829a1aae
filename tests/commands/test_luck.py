import re

from bot.features import luck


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
