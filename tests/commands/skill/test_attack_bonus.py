import pytest


@pytest.mark.parametrize(
    ("sheet", "working", "bonus"),
    [
        ({"stats": "str +5, item +4"}, "5 STR + 4 item", 9),
        ({"stats": "str +1, dex +5, item +4", "level": 4}, "5 DEX + 4 item + 2 half level", 11),
        ({"stats": "str +5, item +4, attack +7"}, "7 attack", 7),
        ({"stats": "con +2"}, "6 attack", 6),
    ],
)
async def test_a_bare_attack_uses_what_the_sheet_gives(table, sheet, working, bonus):
    await table.gm("game start", system="skill")
    assert f"attack +{bonus}" in await table.ana("char set", **sheet)
    await table.gm("foe add", name="Goblin")
    await table.gm("fight start")
    assert f"d20 + {working} against AC" in await table.ana("attack")
    await table.gm("round roll", rolled="10")
    assert f"10 + {working} = {10 + bonus}" in await table.gm.press("Resolve")
