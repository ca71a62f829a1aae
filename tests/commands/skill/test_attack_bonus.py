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
async def test_a_bare_attack_uses_what_the_sheet_gives(cards, sheet, working, bonus):
    await cards.gm("game start", system="skill")
    assert f"attack +{bonus}" in await cards.ana("char set", **sheet)
    await cards.gm("foe add", name="Goblin")
    await cards.gm("fight start")
    assert f"d20 + {working} against AC" in await cards.ana("attack")
    await cards.gm("round roll", rolled="10")
    assert f"10 + {working} = {10 + bonus}" in await cards.gm.press("Resolve")
