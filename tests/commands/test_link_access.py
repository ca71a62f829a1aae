"""A link shows a game to nobody who cannot see its own channel, whatever happens to the permissions later."""

import discord
import pytest
from simcord.backend.models.channel import Overwrite, OverwriteType

from bot.store.records import SceneKey
from tests.commands.test_links import link, thread_in
from tests.table import is_board, text_of

VIEW = discord.Permissions(view_channel=True).value


async def show(table, channel, who, sees=True):
    """`who` is a person, or the id of a role."""
    target = (who, OverwriteType.ROLE) if isinstance(who, int) else (who.actor.id, OverwriteType.MEMBER)
    table.env.backend.set_overwrite(channel.id, Overwrite(*target, allow=VIEW * sees, deny=VIEW * (not sees)))
    await table.env.settle()


async def private_channel(table, name, *viewers):
    channel = table.guild.create_text_channel(name)
    table.env.backend.set_overwrite(channel.id, Overwrite(table.env.bot.user.id, OverwriteType.MEMBER, allow=VIEW))
    await show(table, channel, table.guild.id, sees=False)
    for viewer in viewers:
        await show(table, channel, viewer)
    return channel


@pytest.fixture
async def club(table):
    """The game is in `party`. The table's usual channel is `prep`, which the same people see."""
    table.party, table.channel = [
        await private_channel(table, name, table.gm, table.ana, table.bryn) for name in ("party", "prep")
    ]
    await table.gm("game start", table.party)
    await table.gm("foe add", table.party, name="Imp", hp=900)
    assert "now plays" in await link(table, table.channel, table.party)
    for player in (table.ana, table.bryn):
        await player("char set", hp=30)
    return table


async def open_up(club):
    await show(club, club.channel, club.guild.id)


async def saved(club):
    return await club.store.load(club.party.id)


async def test_a_stranger_gets_nothing_from_a_command_a_button_or_a_suggestion(club):
    started = await club.gm("fight start", rolled="20 1")
    await open_up(club)
    before, thread = await saved(club), await thread_in(club, club.channel)
    for seen in (
        await club.dov("log"),
        await club.dov("log", thread),
        await club.dov("odds"),
        await club.dov("roll", expression="d6"),
        await club.dov("hp", who="Ana", change="-30"),
        await club.dov.press("Attack", on=started),
    ):
        assert "cannot see" in seen.private and not seen.public and not await seen.files()
    assert await club.dov.suggest("attack", "target") == []
    assert "Imp" in await club.ana.suggest("attack", "target")
    assert await saved(club) == before


async def test_a_player_who_loses_the_channel_loses_open_panels_and_forms_too(club):
    await club.gm("foe add", name="Ogre", hp=900)
    await club.gm("fight start", rolled="20 1")
    panel, form = await club.ana.press("Aim"), await club.ana("char edit")
    await show(club, club.party, club.ana, sees=False)
    before, (menu, options) = await saved(club), next(iter(panel.menus.items()))
    assert "cannot see" in await club.ana.choose(menu, options[0], on=panel)
    assert "cannot see" in await club.ana.submit(form, hp="5")
    assert await saved(club) == before
    await show(club, club.party, club.ana)
    assert (await club.ana("attack", target="Imp")).public


async def test_a_gm_needs_no_sight_and_a_manager_can_only_unlink(club):
    staff = club.guild.create_role("Staff", permissions=discord.Permissions(manage_guild=True))
    manager = club.person("Mo", roles=[staff])
    await open_up(club)
    await show(club, club.party, club.gm, sees=False)
    assert await (await club.gm("log")).files()
    assert "cannot see" in await manager("game gm", who=manager)
    assert "no longer linked" in await manager("game unlink")


async def test_a_channel_that_the_bot_cannot_view_lets_in_only_gms(club):
    club.env.backend.get_channel(club.party.id).overwrites.clear()
    await show(club, club.party, club.guild.id, sees=False)  # all that Discord tells of such a channel
    assert "View Channel" in (await club.ana("log")).private
    assert await (await club.gm("log")).files()


async def test_once_the_games_channel_is_gone_only_its_players_go_on(club):
    await open_up(club)
    club.env.backend.delete_channel(club.party.id)
    await club.env.settle()
    assert await (await club.ana("log")).files()
    assert not await (await club.dov("log")).files()
    await club.gm("char set", name="Dov", player=club.dov)
    assert await (await club.dov("log")).files()


async def test_a_game_in_a_thread_is_for_those_who_see_its_channel(club):
    thread, hall = await thread_in(club, club.party), club.guild.create_text_channel("hall")
    await club.gm("game start", thread)
    assert "now plays" in await link(club, hall, thread)
    assert (await club.ana("char set", hall, hp=5)).public
    assert "cannot see" in await club.dov("char set", hall, hp=5)


async def test_the_board_pings_and_reminders_leave_a_channel_that_is_opened(club):
    await club.gm("game settings", name="turn_reminder", value="1h")
    await club.gm("fight start", rolled="20 1")
    assert any(map(is_board, club.channel.history())) and not any(map(is_board, club.party.history()))
    await open_up(club)
    known = {message.id for message in club.channel.history() if not is_board(message)}
    assert "Still waiting for Ana" in await club.wait(hours=2)
    assert f"<@{club.bryn.actor.id}>" in (await club.ana("attack", club.party)).public
    assert {message.id for message in club.channel.history()} <= known
    assert "Bryn's turn" in text_of(next(filter(is_board, club.party.history())))


async def test_a_fight_begun_in_an_open_channel_has_its_board_in_the_games_own(club):
    await open_up(club)
    assert "<@" not in (await club.gm("fight start", rolled="20 1")).public
    assert any(map(is_board, club.party.history())) and not any(map(is_board, club.channel.history()))
    assert any(f"<@{club.ana.actor.id}>" in text_of(message) for message in club.party.history())


async def test_a_card_in_an_open_channel_does_not_follow_play_elsewhere(club):
    await club.gm("game start", system="skill")
    await club.gm("fight start")
    await open_up(club)
    assert "I climb" in (await club.ana("declare", club.party, text="I climb", skill="athletics")).public
    assert "I climb" not in "".join(map(text_of, club.channel.history()))


async def test_the_gm_brings_the_board_to_the_games_own_channel(club):
    await club.gm("fight start", rolled="20 1")
    assert "copy" in await club.ana("board", club.party)
    await club.gm("board", club.party)
    assert (await club.store.board(SceneKey(club.party.id, club.party.id)))[0] == club.party.id
    assert not any(map(is_board, club.channel.history()))
