"""One game in several channels."""

import asyncio

import discord
import pytest

from bot.cogs import commands
from bot.hosting.channels import ChannelWatcher
from bot.service.invocation import Invocation
from bot.service.service import Service
from bot.store.inventory import places
from bot.store.links import all_links
from bot.store.store import Store
from tests.table import is_board, text_of


async def link(table, here, there=None, who=None):
    await table.env.settle()
    return await (who or table.gm)._watching(
        here, (who or table.gm).actor.slash(here, "game link", channel=there or table.channel)
    )


@pytest.fixture
async def dungeon(table):
    await table.gm("game start")
    await table.ana("char set", hp=30)
    await table.bryn("char set", hp=30)
    channel = table.guild.create_text_channel("dungeon")
    assert "now plays the game of #table" in (await link(table, channel)).public
    return channel


async def thread_in(table, channel):
    parent = table.env.bot.get_channel(channel.id)
    if isinstance(parent, discord.ForumChannel):
        await parent.create_thread(name="Post", content="Once")
    else:
        await parent.create_thread(name="Aside", type=discord.ChannelType.public_thread)
    await table.env.settle()
    return channel.threads[-1]


async def test_channels_threads_and_posts_share_a_game_and_its_undo(table, dungeon):
    forum = table.guild.create_forum_channel("tales")
    await table.env.settle()
    post, thread = await thread_in(table, forum), await thread_in(table, dungeon)
    assert "now plays" in await link(table, post, thread)
    await table.restart()
    await table.gm("foe add", name="Rat")
    await table.gm("foe remove", thread, name="Rat")
    await table.gm.at(thread).press("Part of the channel's fight")
    for place in (dungeon, thread, post):
        await table.gm("foe add", place, name="Imp", hp=9)
        assert [foe.name for foe in (await table.game()).foes] == ["Imp"]
        await table.gm("undo")
    await table.gm("game start", dungeon, system="boxes")
    assert (await table.game()).system == "boxes"
    assert len(await places(table.store)) == 1
    assert "in the channel" in await table.gm("game unlink", thread)


async def test_a_refusal_does_not_tell_whether_there_is_a_game(table):
    here = table.guild.create_text_channel("here")
    before = await link(table, here, who=table.ana)
    await table.gm("game start")
    assert "takes a GM" in before.private == (await link(table, here, who=table.ana)).private


async def test_a_link_replaces_nothing_and_unlinking_loses_nothing(table, dungeon):
    other = table.guild.create_text_channel("other")
    await table.env.settle()
    await table.gm("game start", other)
    assert "game of its own" in await link(table, other)
    assert "already linked" in await link(table, dungeon, other)
    before = await table.game()
    assert "Only a GM" in await table.ana("game unlink", dungeon)
    assert "not linked" in await table.gm("game unlink")
    assert "no longer linked" in await table.gm("game unlink", dungeon)
    await table.dov("char set", dungeon, hp=5)
    assert await table.game() == before


async def test_the_board_and_pings_stay_where_the_fight_began(table, dungeon):
    await table.gm("foe add", name="Imp", hp=900)
    await table.gm("fight start")
    known = len(table.channel.history())
    for _ in range(7):
        assert "<@" not in (await table.gm("next", dungeon)).public
    assert any(f"<@{table.ana.actor.id}>" in text_of(message) for message in table.channel.history()[known:])
    assert not any(map(is_board, dungeon.history()))
    assert "This is a copy" in await table.ana("board", dungeon)
    assert await table.store.board((await table.stored()).key) == (table.channel.id, table.board_message.id)
    assert f"Round {(await table.game()).round}" in table.board


async def test_the_game_outlives_its_first_channel(table, dungeon):
    await table.gm("foe add", name="Imp", hp=900)
    await table.gm("fight start")
    table.env.backend.delete_channel(table.channel.id)
    await table.env.settle()
    await ChannelWatcher(table.env.bot, table.store)._survey(await places(table.store))
    assert [place.in_sight for place in await places(table.store)] == [True]
    await table.gm("next", dungeon)
    assert any(map(is_board, dungeon.history()))
    assert "last channel" in await table.gm("game unlink", dungeon)


async def test_deleting_names_and_erases_the_links(table, dungeon):
    assert "for all its 2 channels" in await table.gm("game delete")
    await table.gm.press("Delete")
    assert await all_links(table.store) == {}


async def test_two_channels_writing_at_once_lose_nothing(table, dungeon):
    other = Store(table.url)
    await other.open()
    ways = [(Service(table.store), table.channel.id), (Service(other), dungeon.id)]
    request = commands()["char set"].request({"hp": 20})
    await asyncio.gather(
        *(
            service.serve(Invocation(n, channel, n, f"Player {n}"), request)
            for n, (service, channel) in enumerate(ways * 6, 1)
        )
    )
    await other.close()
    assert len((await table.game()).party) == 14
