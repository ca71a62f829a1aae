"""Release 0.2.0 is stopped in a fight of each system, and this version goes on with its buttons, board and undo.

`python -m tests.process.test_upgrade_buttons` keeps what 0.2.0 leaves, so that this also runs without the git history.
"""

import asyncio
import json
import lzma
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

import pytest

from bot.files.export import read_export
from rules.systems import SYSTEMS
from tests.loopback import BotProcess, FakeDiscord, buttons, content
from tests.process.room import PATIENCE, Room, whispers
from tests.process.test_upgrade import SECOND_RELEASE, check_out

pytestmark = pytest.mark.slow

KEPT = Path(__file__).with_name("left_by_0.2.0.json.xz")


async def private(reply):
    return whispers(await reply.until(whispers, PATIENCE))[-1]


async def party(room, system, **numbers):
    await room.do(room.gm, "game start", system=system)
    for player in (room.ana, room.bryn):
        await room.do(player, "char set", **numbers)


async def standing(room):
    """Who is to act, what each has lost, and how often each has acted."""
    reply = await room.do(room.gm, "game export")
    await reply.until(lambda _: any(message["attachments"] for message in whispers(reply)), PATIENCE)
    game = read_export(room.file(whispers(reply)[-1])).game
    everyone = game.combatants.values()
    acting = [one.name for one in SYSTEMS[game.system].acting(game)] if game.fight else []
    return acting, {one.name: one.health.lost for one in everyone if one.health.lost}, sum(o.actions for o in everyone)


async def undo(room, times):
    for _ in range(times):
        await room.do(room.gm, "undo")
    return await standing(room)


async def strikes_before(room):
    await party(room, "strikes", hp=100, damage="d6")
    for power in ("Axe", "Bow"):
        await room.do(room.bryn, "power set", name=power, damage="d8")
    await room.do(room.gm, "foe add", name="Ogre", hp=777)
    await room.do(room.gm, "fight start", rolled="20 1")
    await room.do(room.ana, "attack", rolled="5 1 2 3")
    reply, board = await room.shows("Bryn is next"), await room.board("Bryn's turn")
    return {"reply": reply, "board": board, "aim": await private(await room.press(room.bryn, board, "Aim"))}


async def strikes_after(room, reply, board, aim):
    assert await standing(room) == (["Bryn"], {"Ogre": 6}, 1)
    await room.press(room.bryn, aim, "Attack")
    acting, _, actions = await standing(room)
    assert (acting, actions) == (["Ogre"], 2)
    await room.board("Ogre's turn")
    assert await undo(room, 1) == (["Bryn"], {"Ogre": 6}, 1)
    assert "771/777" in content(await private(await room.press(room.gm, board, "GM")))
    assert await undo(room, 1) == (["Ana"], {}, 0)
    await room.board("Ana's turn")
    await room.press(room.bryn, reply, "End turn")  # of the turn that was undone
    assert await standing(room) == (["Ana"], {}, 0)


async def boxes_before(room):
    await party(room, "boxes", role="defender")
    await room.do(room.gm, "foe add", name="Ogre", rank="solo")
    await room.do(room.gm, "fight start", rolled="20 15 1")
    await room.do(room.ana, "attack", traits="ranged", rolled="20")
    reply, board = await room.shows("Ana attacks Ogre"), await room.board("22/24")
    return {"reply": reply, "board": board}


async def boxes_after(room, reply, board):
    assert await standing(room) == (["Ana"], {"Ogre": 4}, 1)  # in half boxes
    await room.press(room.ana, board, "End turn")
    assert await standing(room) == (["Bryn"], {"Ogre": 4}, 1)
    await room.board("Bryn's turn")
    await room.press(room.ana, reply, "End turn")  # of the same turn
    assert await standing(room) == (["Bryn"], {"Ogre": 4}, 1)
    assert await undo(room, 1) == (["Ana"], {"Ogre": 4}, 1)
    await room.press(room.gm, reply, "Undo")
    assert await standing(room) == (["Ana"], {}, 0)


async def skill_before(room):
    await party(room, "skill", hp=30)
    await room.do(room.gm, "foe add", name="Rat", count=2, rank="minion")
    await room.do(room.gm, "fight start")
    await room.do(room.ana, "attack", target="Rat 1")
    await room.do(room.gm, "round roll", rolled="19")
    return {"reply": await room.shows("Ana goes first"), "board": await room.board("Ana goes next")}


async def skill_after(room, reply, board):
    rolled = await standing(room)
    assert rolled[1] == {}
    for message in (board, reply):
        await room.press(room.gm, message, "Resolve")
        assert (await standing(room))[1].keys() == {"Rat 1"}
        await room.until(lambda: "Next round" in buttons(room.boards[-1]))
        assert await undo(room, 1) == rolled
    await undo(room, 1)
    await room.do(room.gm, "round roll", rolled="1")  # Ana's declaration is back, and now misses
    await room.shows("Ana goes first")
    await room.do(room.gm, "round resolve")
    assert (await standing(room))[1] == {}


STORIES = {
    "strikes": (strikes_before, strikes_after),
    "boxes": (boxes_before, boxes_after),
    "skill": (skill_before, skill_after),
}


def room_of(fake, system):
    return Room(fake, first_id=100 + 10 * list(STORIES).index(system))


async def play_the_release(folder):
    """Play each fight on the release's own process and stop it. Returns its database and messages, as JSON."""
    check_out(SECOND_RELEASE, folder)
    async with FakeDiscord(deadline=PATIENCE) as fake, BotProcess(fake, folder=folder) as bot:
        named = {system: await before(room_of(fake, system)) for system, (before, _) in STORIES.items()}
        assert await bot.terminate() == 0
    with closing(sqlite3.connect(bot.database)) as database:
        return json.dumps({"database": "\n".join(database.iterdump()), "messages": fake.messages, "named": named})


@pytest.mark.parametrize("source", ["kept", "history"])
async def test_a_fight_of_each_system_goes_on(tmp_path, source):
    left = json.loads(lzma.decompress(KEPT.read_bytes()) if source == "kept" else await play_the_release(tmp_path))
    (folder := tmp_path / "now").mkdir()
    if source == "kept":
        with closing(sqlite3.connect(folder / "strikechain.db")) as database:
            database.executescript(left["database"])
    else:
        (tmp_path / "strikechain.db").rename(folder / "strikechain.db")
    async with FakeDiscord(deadline=PATIENCE) as fake, BotProcess(fake, folder=folder) as bot:
        fake.messages.update(left["messages"])
        for system, (_, after) in STORIES.items():
            room, named = room_of(fake, system), left["named"][system]
            await after(room, **named)
            assert [board["id"] for board in room.boards] == [named["board"]["id"]]
        assert (fake.breaches, "Traceback" in bot.output) == ([], False)
    assert (folder / "strikechain.db.0003.backup").exists()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        KEPT.write_bytes(lzma.compress(asyncio.run(play_the_release(Path(scratch))).encode()))
