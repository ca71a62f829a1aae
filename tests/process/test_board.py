"""The board. The bot pauses between its edits, so these stories are played side by side."""

import asyncio
import math

import discord
import pytest

from tests.loopback import ALL_PERMISSIONS, buttons, content
from tests.process.room import PATIENCE, Room, text_of, told, whispers

pytestmark = [pytest.mark.slow, pytest.mark.asyncio(loop_scope="session")]

TOO_OLD, ARCHIVED, NO_MORE_PINS, NO_ACCESS = 30046, 50083, 30003, 50001


async def opened(fake):
    room = Room(fake)
    await room.fight()
    return room, await room.board("Ana's turn")


async def replaced(room, old):
    await room.do(room.ana, "next")
    new = await room.board("Bryn's turn")
    assert new is not old
    assert room.boards == [new]


async def deleted(fake):
    room, board = await opened(fake)
    del fake.messages[board["id"]]
    await replaced(room, board)


async def too_old(fake):
    room, board = await opened(fake)
    room.fail("message", code=TOO_OLD, method="PATCH", about=board["id"])
    await replaced(room, board)


async def in_an_archived_thread(fake):
    room = Room(fake)
    await fake.add_channel(room.id, 0)
    thread = Room(fake, parent_id=room.id)
    await thread.fight()
    await thread.board("Ana's turn")
    thread.fail("message", code=ARCHIVED, times=math.inf)
    await thread.do(thread.ana, "next")
    await thread.board("Bryn's turn")


async def moved(fake):
    room, first = await opened(fake)
    for _ in range(2):
        await room.do(room.bryn, "board")
    await room.until(lambda: len(room.boards) == 1 and room.boards[0] is not first)
    (board,) = room.boards
    await room.until(lambda: board["pinned"] and room.messages[-1] is board)
    await room.press(room.ana, board, "End turn")
    assert await room.board("Bryn's turn") is board


async def merged(fake):
    room, board = await opened(fake)
    await asyncio.gather(*(room.do(room.ana, "hp", change="-1") for _ in range(20)))
    assert await room.board("80/100") is board
    assert len(room.requests("message", "PATCH")) < 10


async def stuck(fake):
    room, board = await opened(fake)
    edit = room.fail("message", delay=3600, about=board["id"])
    await room.do(room.ana, "next")
    await room.until(lambda: edit.hits)
    await room.do(room.bryn, "next")
    await room.shows("Elvae is next")
    assert "Ana's turn" in content(board)


async def unpinned_at_the_end(fake, failure):
    room, board = await opened(fake)
    room.fail("message", code=failure, about=board["id"])
    await room.do(room.gm, "fight end")
    await room.until(lambda: not board["pinned"])
    assert room.boards == [board]
    assert ("End turn" in buttons(board)) == bool(failure)


async def no_room_to_pin(fake):
    room = Room(fake)
    room.fail("pin", code=NO_MORE_PINS)
    await room.fight()
    board = await room.board("Ana's turn", pinned=False)
    await room.do(room.ana, "next")
    assert await room.board("Bryn's turn", pinned=False) is board


async def lacking(fake, route, permission):
    room = Room(fake)
    refusal = room.fail(route, 403, times=math.inf)
    heard = []
    for player in (room.ana, room.bryn):
        heard.append(await room.do(player, "char set", hp=100))
    gm = [await room.do(room.gm, "foe add", name="Ogre"), await room.do(room.gm, "fight start", rolled="20 1")]
    await room.shows("Ana is next")
    hits = refusal.hits
    heard.append(await room.do(room.ana, "next"))
    await room.shows("Bryn is next")
    await room.until(lambda: refusal.hits > hits or "Bryn's turn" in text_of(room.boards))

    def times_told():
        return text_of(message for reply in gm for message in whispers(reply)).count(f"lacks {permission}")

    async with asyncio.timeout(PATIENCE):  # the refusal may still be on its way to the bot
        while not times_told():
            gm.append(await room.do(room.gm, "foe show"))
            await asyncio.sleep(0.1)
    gm += [await room.do(room.gm, "foe show") for _ in range(2)]
    assert times_told() == 1
    assert "lacks" not in text_of([*room.messages, *(message for reply in heard for message in whispers(reply))])
    await room.do(room.ana, "board")
    await room.until(lambda: "Bryn's turn" in text_of(room.boards))


async def test_the_board_keeps_up_whatever_happens_to_it(fake):
    await asyncio.gather(
        *(story(fake) for story in (deleted, too_old, in_an_archived_thread, moved, merged, stuck, no_room_to_pin)),
        unpinned_at_the_end(fake, None),
        unpinned_at_the_end(fake, TOO_OLD),
        lacking(fake, "pin", "Pin Messages"),
        lacking(fake, "post", "Send Messages"),
    )


async def test_play_needs_neither_embeds_nor_files(fake):
    denied = discord.Permissions(embed_links=True, attach_files=True).value
    room = Room(fake, app_permissions=ALL_PERMISSIONS & ~denied)
    room.fail("*", 403, uploads=True, times=math.inf)
    await room.do(room.gm, "game start")
    await room.do(room.ana, "roll", expression="1000d1000000")
    await room.shows("Ana rolls")
    await told(await room.do(room.ana, "log"), "could not be sent: the bot lacks the Attach Files permission")
    assert not any(message["embeds"] or message["attachments"] for message in room.messages)
    await room.do(room.gm, "foe add", name="Ogre")
    await room.shows("Ogre")
    private = text_of(m for m in fake.messages.values() if m["channel_id"] == str(room.id))
    assert private.count("an admin can grant it") == private.count("lacks Attach Files here") == 1


async def test_a_file_is_sent_if_discord_takes_it_without_the_permission(fake):
    room = Room(fake, app_permissions=ALL_PERMISSIONS & ~discord.Permissions(attach_files=True).value)
    await room.do(room.gm, "foe add", name="Ogre")
    assert "Ogre" in await room.log(room.gm)
    assert "Ogre" in room.file((await room.do(room.gm, "game export")).message)
    assert "lacks" not in text_of(whispers(await room.do(room.gm, "foe show")))


async def test_a_gm_is_told_once_how_to_let_the_bot_into_a_private_place(fake):
    room = Room(fake, app_permissions=0)
    for route in ("post", "pin", "message"):
        room.fail(route, 403, code=NO_ACCESS, times=math.inf)
    await room.fight()
    await room.do(room.gm, "board")
    await room.until(lambda: room.requests("pin", "PUT"))
    assert "Ogre" in await room.log(room.gm)
    await room.do(room.gm, "foe show")
    heard = text_of(m for m in fake.messages.values() if m["channel_id"] == str(room.id))
    assert heard.count("View Channel") == heard.count("In a private thread, @mention the bot") == 1
    assert "lacks" not in heard
    assert "View Channel" not in text_of(room.messages)
