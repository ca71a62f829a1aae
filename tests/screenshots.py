"""Draws every kind of card on a small phone, with simcord and Chromium. The README's pictures are among them.

uv run --with 'simcord[screenshot]' python -m tests.screenshots FOLDER [SCENE...]
"""

import asyncio
import shutil
import sys
from datetime import UTC, datetime
from functools import partial, partialmethod
from pathlib import Path

from playwright.async_api import BrowserType

from bot.store.engine import IN_MEMORY
from tests.table import open_table

FIRST_MOMENT = datetime(2026, 1, 1, tzinfo=UTC)  # where simcord's clock starts
PHONE = (360, 1200)


async def party(table, system):
    await table.gm("game start", system=system)
    await table.elvae("char set", hp=28)
    await table.bryn("char set", hp=40)
    await table.ana("char set", hp=30, damage="d6+1")
    await table.elvae("power set", name="Firebolt", damage="d6", traits="ranged")
    await table.bryn("power set", name="Greataxe", damage="d8")
    await table.bryn("power set", name="Sweeping Blow", damage="d8", traits="close, encounter")
    await table.ana("power set", name="Mend", damage="2d6", traits="heal, minor")
    await table.gm("foe add", name="Ogre", hp=80, level=3)
    await table.gm("foe add", name="Goblin", count=4, hp=12)


async def strikes(table, shoot):
    await party(table, "strikes")
    await table.bryn("hp", change="-10")
    await table.ana("hp", change="-17")
    await shoot("start", await table.gm("fight start", rolled="15 3"))
    await shoot("attack", await table.elvae("attack", target="Ogre", rolled="10 4 8 2 3 2 5 4"))
    await table.ana("effect add", who="Ogre", name="dazed", until="save")
    await table.gm("hp", who="Goblin 1", change="-12")
    await table.gm("hp", who="Goblin 2", change="-3")
    await shoot("board", table.board_message)
    await table.bryn.press("Aim")
    await table.bryn.choose("Power", "Sweeping Blow")
    await shoot("panel", await table.bryn.choose("Targets", "Ogre", "Goblin 2"), table.bryn)
    await shoot("heal", await table.ana("use", power="Mend", target="Bryn", rolled="6 5"))
    await table.bryn("combo", target="Ogre")
    await shoot("joining", await table.ana.press("Join"))
    await shoot("combo", await table.bryn.press("Roll"))
    await shoot("mob", await table.gm.press("All attack"))
    await shoot("double", await table.elvae("attack", target="Goblin 2, Goblin 3", traits="2 attacks"))
    await shoot("miss", await table.bryn("attack", target="Ogre", rolled="1 7"))
    await shoot("gm-fight", await table.gm.press("GM"))
    await shoot("summary", await table.gm("fight end"))


async def around(table, shoot):
    await party(table, "strikes")
    await table.bryn("counter", name="Rage", change="3")
    await shoot("sheet", await table.bryn("char show"), table.bryn)
    await table.gm("hp", who="Bryn", change="-10")
    await shoot("gm", await table.gm.press("GM's panel"))
    await shoot("odds", await table.bryn("odds"), table.bryn)
    await table.gm("encounter add", name="Ford", foe="Goblin", count=6)
    await shoot("forecast", await table.gm("forecast", encounter="Ford"))
    await shoot("check", await table.ana("check", skill="stealth", dc=12))
    await shoot("details", await table.gm.press("Details"))
    await shoot("asking", await table.gm("surprise"))
    await shoot("surprise", await table.gm("surprise", ambush="party"))
    await shoot("morale", await table.gm("morale"))


async def house(table, shoot):
    await party(table, "strikes")
    rows = "1 = Critical fail; 2 = Miss; 3-6 = 1 strike; 7-10 = 3 strikes; 11-12 = Critical hit / 4 strikes"
    await shoot("preview", await table.gm("rules table", rows=rows))
    await table.gm.press("Adopt")
    await shoot("word", await table.gm("rules word", name="blinded", means="disadvantage"))
    await table.gm.press("GM: turn on to hit")
    await shoot("rules", await table.ana("rules show"), table.ana)
    await table.gm("table set", name="Critical Miss", rows="You drop your weapon; You trip, and take [1d4] damage")
    await table.gm("foe edit", name="Ogre", stats="armor 2")
    await shoot("modified", await table.elvae("attack", target="Ogre", traits="advantage, +1d6 damage", bonus=1))
    await shoot("fumble", await table.bryn("attack", target="Ogre", rolled="1 2 2"))


async def boxes(table, shoot):
    await party(table, "boxes")
    await shoot("boxes-start", await table.gm("fight start"))
    await shoot("boxes-attack", await table.elvae("attack", target="Ogre", rolled="20"))
    await shoot("boxes-mob", await table.gm("attack", as_="Goblin", traits="ranged"))
    await shoot("boxes-board", table.board_message)


async def skill(table, shoot):
    await party(table, "skill")
    await shoot("skill-start", await table.gm("fight start"))
    await shoot("skill-declaration", await table.ana("declare", text="I topple the brazier", target="Ogre"))
    await table.bryn("attack", target="Ogre")
    await shoot("skill-panel", await table.gm.press("Aim"))
    await table.gm.press("All attack")
    await shoot("skill-board", table.board_message)
    await shoot("skill-order", await table.gm("round roll"))
    await shoot("skill-more", await table.gm.press("More"))
    await shoot("skill-resolved", await table.gm("round resolve"))


async def crowd(table, shoot):
    await party(table, "strikes")
    await table.elvae("char set", name="Elvae Thrice-Crowned of the Ashen Vale")
    for name in ("Bloodsworn Hobgoblin Standard-Bearer", "Rat", "Kobold", "Skeleton"):
        await table.gm("foe add", name=name, count=47, hp=6)
    await table.gm("foe add", name="Wolf", count=3, hp=6)
    await table.gm("fight start", rolled="15 3")
    await shoot("crowd-area", await table.elvae("attack", target="Rat", traits="area", rolled="8"))
    await shoot("crowd-board", table.board_message)
    await shoot("crowd-mob", await table.gm("attack", as_="Kobold"))


async def names(table, shoot):
    await table.gm("game start")
    await table.ana("char set", name="Anastasia Thornwood", hp=30)
    await table.bryn("char set", name="Bryn of the Marches", hp=140)
    await table.gm("foe add", name="Young Black Dragon", hp=180)
    await table.gm("foe add", name="Hobgoblin Archer", count=3, hp=12)
    await table.gm("fight start", rolled="15 3")
    await shoot("names-prone", await table.gm("effect add", who="Anastasia", name="prone"))
    await table.ana.press("Stand up")
    await shoot("names-crit", await table.ana("attack", target="Dragon", rolled="10 4 8 2 9 6 3"))
    await shoot("names-question", await table.bryn.press("Attack"), table.bryn)
    await table.bryn.press("Hobgoblin Archer 1")
    await shoot("names-mob", await table.gm.press("All attack"))
    await shoot("names-undone", await table.gm.press("Undo"))
    await shoot("names-board", table.board_message)
    await shoot("names-gm", await table.gm.press("GM"))
    await shoot("names-end", await table.gm("fight end"))


SCENES = {scene.__name__: scene for scene in (strikes, around, house, boxes, skill, crowd, names)}


async def save_pictures(table, folder, name, seen, viewer=None):
    message = (
        next((one for one in seen.messages[::-1] if one.components), seen.messages[-1])
        if hasattr(seen, "messages")
        else seen
    )
    async with table.env.preview(table.channel, viewers=[(viewer or table.gm).actor]) as preview:
        await preview.screenshot(folder / f"{name}-phone.png", target=message, viewport=PHONE, allow_incomplete=True)


async def draw(folder, scenes):
    folder.mkdir(parents=True, exist_ok=True)
    BrowserType.launch = partialmethod(BrowserType.launch, executable_path=shutil.which("chromium"))
    for scene in scenes:
        async with open_table(IN_MEMORY, seed=12) as table:
            table.env.backend.bot_user.name = "Strikechain"
            table.now = int(FIRST_MOMENT.timestamp()) - 120  # for the board's "Waiting since"
            await SCENES[scene](table, partial(save_pictures, table, folder))


if __name__ == "__main__":
    asyncio.run(draw(Path(sys.argv[1]), sys.argv[2:] or SCENES))
