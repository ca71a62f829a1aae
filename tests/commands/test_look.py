"""How replies are drawn as cards."""

import discord
import pytest

from bot.discord.layout import card
from bot.replies.reply import Bar, Line, Message
from tests.table import parts, text_of

CELLS = set("🟩🟧🟥⬛")


def texts(seen):
    return [text.content for text in parts(seen.messages[-1], discord.TextDisplay)]


def colour(seen):
    return parts(seen.messages[-1], discord.Container)[0].accent_colour


async def fight(table, **goblins):
    await table.ana("char set", hp=30)
    await table.bryn("char set", hp=40)
    await table.gm("foe add", name="Goblin", **{"count": 8, "hp": 10, **goblins})
    await table.gm("fight start", rolled="20 1")


async def test_the_result_is_large_the_dice_small_and_the_turn_apart(table):
    await fight(table, count=1)
    body, foot = texts(await table.ana("attack", rolled="4 3 4"))
    assert body.splitlines() == [
        "**Ana attacks Goblin:**",
        "# 7 damage",
        "-# d10: 4, two strikes (d6): 3 + 4",
        "🩸 Goblin is bloodied.",
        "-# Entered by hand: 4 3 4",
    ]
    assert foot.startswith("**Bryn is next.** <@")
    assert foot.endswith("Goblin")


async def test_a_crit_a_miss_and_a_heal_each_have_a_colour_and_a_symbol(table):
    await table.ana("char set", hp=30)
    await table.ana("hp", change="-3")
    await table.ana("power set", name="Mend", damage="2d6", traits="heal")
    seen = {
        "💥": await table.bryn("attack", rolled="10 4 8 2 3 2 5 4"),
        "💨": await table.bryn("attack", rolled="1 7"),
        "💚": await table.ana("use", power="Mend", target="Ana", rolled="6 5"),
    }
    assert all(symbol in one for symbol, one in seen.items())
    assert len({colour(one) for one in seen.values()}) == 3
    assert "Ana regains 3 HP\nMend, 2d6: [6, 5] = 11, up to full health" in seen["💚"]


@pytest.mark.parametrize(
    ("bar", "drawn"),
    [
        (Bar(30, 30), "🟩🟩🟩🟩🟩"),
        (Bar(29, 30), "🟩🟩🟩🟩⬛"),
        (Bar(13, 30), "🟧🟧⬛⬛⬛"),
        (Bar(1, 30), "🟥⬛⬛⬛⬛"),
        (Bar(0, 30), "⬛⬛⬛⬛⬛"),
        (Bar(2.5, 4, boxes=True), "🟩🟩🔸⬛"),
        (Bar(7.5, 10, boxes=True), "■■■■■■■◧□□"),
    ],
)
def test_bars_and_boxes(bar, drawn):
    (container,) = card(Message([Line("Board", "headline"), Line("Ana", bar=bar)])).children
    assert container.children[0].content == f"### Board\n{drawn} Ana"


def test_a_message_too_large_for_a_card_gets_none():
    assert card(Message([Line("Board", "headline"), *[Line("x" * 99)] * 39]))
    assert card(Message([Line("Board", "headline"), *[Line("x" * 99)] * 40])) is None


async def test_a_foe_has_a_bar_only_where_its_numbers_show(table):
    await fight(table, count=1)
    assert not CELLS & set((await table.ana("attack", rolled="2 3")).public + table.board.partition("Foes")[2])
    await table.gm("game settings", name="foe_health", value="numbers")
    assert "🟧🟧⬛⬛⬛ Goblin: 3/10" in await table.bryn("attack", rolled="2 4")


async def test_a_mob_is_one_line_of_the_board_but_whole_for_the_gm(table):
    await fight(table)
    await table.gm("hp", who="Goblin 1, Goblin 2", change="=0")
    await table.gm("hp", who="Goblin 3", change="-1")
    await table.gm("effect add", who="Goblin 5", name="prone")
    assert "\n8 Goblins: 5 unhurt, 1 hurt, 2 down\nGoblin 3: hurt · Goblin 5: prone" in table.board
    assert "Goblin 8: 10/10" in await table.gm("foe show")
    await table.gm("game settings", name="foe_health", value="numbers")
    assert "\n8 Goblins: 5 unhurt, 1 hurt, 2 down\nGoblin 3: 9/10" in table.board


async def test_those_who_fall_together_share_a_line(table):
    await fight(table, count=3, hp=2)
    seen = await table.ana("attack", target="Goblin", traits="area", rolled="2 6")
    assert "💀 Goblin 1, Goblin 2 and Goblin 3 are down." in seen


async def test_a_double_attack_has_one_headline(table):
    await fight(table, hp=50)
    seen = await table.ana("attack", target="Goblin 1, Goblin 2", traits="2 attacks", rolled="2 6 2 5")
    assert seen.public.startswith("Ana attacks twice: 11 damage\nGoblin 1: 6 damage\nd10: 2, one strike (d6): 6\n")
    assert "\nGoblin 2: 5 damage\n" in seen


async def test_a_summary_sums_up_the_lesser_foes_and_plays_down_ending_effects(table):
    await fight(table, damage="1")
    await table.ana("effect add", who="Ana, Bryn", name="prone", until="fight")
    await table.gm("attack", as_="Goblin", rolled="2 2 2 2 2 2 2 2")
    seen = await table.gm("fight end")
    assert "6 others\ndealt 6 damage" in text_of(seen.messages[-1])
    assert texts(seen)[-1].endswith("-# Prone on Ana ends. Prone on Bryn ends.")


async def test_damage_that_comes_to_nothing_does_not_repeat_how_the_foe_stands(table):
    await fight(table, count=1, hp=50, stats="resist 5 poison")
    await table.gm("effect add", who="Goblin", name="ongoing 5 poison")
    await table.ana("next")
    seen = await table.bryn("attack", rolled="2 6")
    assert "Goblin is hurt.\nGoblin takes no damage (ongoing poison).\n" in seen
