"""Kills, stops and dropped connections."""

import asyncio
import math
from copy import deepcopy
from random import Random

import pytest

from benchmarks import kills
from tests.loopback import BotProcess, FakeDiscord, Upload, buttons, chosen, content, is_card, menus
from tests.process.room import PATIENCE, Room, text_of, told, whispers

pytestmark = [pytest.mark.slow, pytest.mark.asyncio(loop_scope="session")]


# Each of these plays up to a kill, waits at `yield` for the restart, and plays on.


async def the_order_carries_over(room):
    await room.fight()
    await room.do(room.ana, "next")
    await room.do(room.bryn, "next")
    await room.do(room.gm, "fight end")
    await room.shows("Elvae leads the next fight")
    yield
    await room.do(room.gm, "fight start", rolled="20 1")
    opening = await room.shows("Elvae leads the party, then Ana, Bryn")
    assert "Elvae is next" in content(opening)


async def buttons_work_and_the_board_is_found(room):
    opening = await room.fight()
    board = await room.board("Ana's turn")
    yield
    await room.press(room.ana, opening, "Attack")
    assert await room.board("Bryn's turn") is board


async def a_repeat_is_not_applied(room):
    await room.do(room.ana, "char set", hp=100)
    reply = await room.do(room.ana, "hp", change="-1")
    await room.shows("99/100")
    yield
    await room.fake.deliver(reply)
    await reply.until(lambda reply: reply.refused, PATIENCE)
    await room.do(room.ana, "hp", change="-10")
    await room.shows("89/100")
    assert len(room.saying("takes 1 damage")) == 1


async def a_saved_roll_is_not_rolled_again(room):
    lost = room.fail("callback", 500, times=math.inf)
    reply = await room.send(room.ana, "roll", expression="1d1000000")
    await room.until(lambda: lost.hits)
    saved = (await room.log(room.ana.in_thread(room.id + 500_000))).split("Ana rolls ")[1].split()[0]
    yield
    lost.times = 0
    await room.fake.deliver(reply)
    await told(reply, f"already done:\nAna rolls {saved}")


async def cards_are_edited_in_place(room):
    await room.fight()
    for player in (room.bryn, room.elvae):
        for power in ("Jab", "Cleave"):
            await room.do(player, "power set", name=power, damage="d8")
    await room.do(room.ana, "combo")
    card = await room.shows("who is in?")
    (menu,) = whispers(await room.press(room.bryn, card, "Join"))
    yield
    await room.press(room.bryn, menu, "Cleave")
    await room.shows("✓ Bryn\nCleave")
    (menu,) = whispers(await room.press(room.elvae, card, "Join"))
    await room.press(room.elvae, menu, "Jab")
    await room.shows("✓ Elvae\nJab")
    await room.press(room.bryn, card, "Leave")
    assert room.saying("who is in?") == [card]
    assert "Bryn" not in content(card)


async def a_secret_roll_is_revealed_once(room):
    secret = deepcopy(await told(await room.do(room.ana, "roll", expression="d20", secret=True, rolled="17"), "17"))
    yield
    await room.press(room.ana, secret, "Reveal")
    await room.shows("Ana rolls 17")
    await told(await room.press(room.ana, secret, "Reveal"), "already revealed")


async def a_panel_keeps_its_choices(room):
    await room.do(room.gm, "foe add", name="Imp", hp=777)
    opening = await room.fight()
    await room.do(room.ana, "power set", name="Cleave", damage="d8")
    (panel,) = whispers(await room.press(room.ana, opening, "Aim"))
    await room.fake.select(room.ana, panel, "Targets", "Ogre")
    await room.until(lambda: chosen(menus(panel)["Targets"]) == ["Ogre"])
    yield
    stale = deepcopy(panel)
    await room.press(room.ana, panel, "Attack")
    await room.shows("Ana attacks Ogre")
    await told(await room.press(room.ana, stale, "Attack"), "That is over")


async def an_open_form_is_taken(room):
    await room.do(room.gm, "game start")
    (offer,) = await room.until(lambda: [one for one in room.messages if "Join" in buttons(one)])
    form = await room.press(room.ana, offer, "Join")
    yield
    await (await room.fake.submit(form, {"Name": "Amara"})).finished(PATIENCE)
    await told(await room.do(room.ana, "char show"), "Amara")


async def a_text_board_becomes_a_card(room):
    """The board is put back as 0.1.0 posted it: text, over one row of buttons."""
    await room.fight()
    board = await room.board("Ana's turn")
    row = [{"type": 2, "style": 2, "label": label, "custom_id": buttons(board)[label]} for label in ("End turn", "GM")]
    board.update(flags=0, content="**Round 1: Ana's turn**", components=[{"type": 1, "components": row}])
    yield
    await room.press(room.ana, board, "End turn")
    assert await room.board("Bryn's turn") is board
    assert is_card(board) and not board["content"]


async def test_play_goes_on_after_a_kill(fake, bot):
    stories = [
        story(Room(fake))
        for story in (
            the_order_carries_over,
            buttons_work_and_the_board_is_found,
            a_repeat_is_not_applied,
            a_saved_roll_is_not_rolled_again,
            cards_are_edited_in_place,
            a_secret_roll_is_revealed_once,
            a_panel_keeps_its_choices,
            an_open_form_is_taken,
            a_text_board_becomes_a_card,
        )
    ]
    await asyncio.gather(*(anext(story) for story in stories))
    await bot.restart()
    await asyncio.gather(*(anext(story, None) for story in stories))


async def test_kills_under_load_lose_nothing_and_repeat_nothing():
    findings = await kills.run(2, Random(1))
    assert findings.faults == []
    assert findings.announced and findings.cut_off


async def test_commands_sent_while_the_gateway_is_down_are_played_once(fake, room):
    await room.do(room.ana, "char set", hp=100)
    under_way = await room.send(room.ana, "hp", change="-1")
    await fake.gateway.drop()
    missed = await room.send(room.ana, "hp", change="-10")
    await asyncio.gather(under_way.finished(PATIENCE), missed.finished(PATIENCE))
    assert "89/100" in text_of(whispers(await room.do(room.ana, "char show")))


async def test_a_slow_sync_delays_neither_a_start_nor_a_stop_and_a_stop_leaves_nothing_thinking():
    async with FakeDiscord(deadline=PATIENCE) as fake, BotProcess(fake) as bot:
        limit = fake.faults.add("commands", 429, retry_after=3600)
        await bot.restart()
        room = Room(fake)
        await room.do(room.ana, "char set", hp=100)
        await room.until(lambda: limit.hits)

        download = fake.faults.add("download", delay=3600)
        stuck = await fake.slash(room.gm, "game import", file=Upload("game.json", b"{}"))
        await room.until(lambda: download.hits and stuck.thinking)
        stop = asyncio.create_task(bot.terminate())
        async with asyncio.timeout(PATIENCE):
            while "is stopping, so this was not played" not in (await room.do(room.bryn, "help")).content:
                await asyncio.sleep(0.05)
        assert await stop == 0
        assert not stuck.thinking
        assert "stopped before it could answer" in stuck.content
        assert "Traceback" not in bot.output


async def test_two_shards_in_two_processes_and_a_clean_stop(tmp_path):
    guilds = [2 << 22, 3 << 22]
    async with FakeDiscord({guild: [] for guild in guilds}, shard_count=2, deadline=PATIENCE) as fake:
        fake.faults.add("commands", 503, method="PUT", applied=True)  # no reason not to play
        async with (
            BotProcess(fake, folder=tmp_path, shard_ids=[0]) as first,
            BotProcess(fake, folder=tmp_path, shard_ids=[1]) as second,
        ):
            here, there = rooms = [Room(fake, guild) for guild in guilds]
            await asyncio.gather(*(room.fight() for room in rooms))
            await asyncio.gather(*(room.do(room.ana, "hp", change="-1") for room in rooms * 10))
            assert fake.calls["commands"] == 1

            slow = here.fail("callback", delay=0.3)
            await here.send(here.ana, "next")
            await here.until(lambda: slow.hits)
            assert await first.terminate() == 0
            assert here.saying("Bryn is next")
            assert "Bryn's turn" in text_of(here.boards)
            assert "90/100" in text_of(here.boards)

            await there.do(there.ana, "hp", change="-10")
            await there.shows("80/100")
            assert "Traceback" not in first.output + second.output
