"""Whoever makes themselves GM of what others were playing cannot at once delete or replace it."""

import discord
import pytest

from rules.core.library import SavedRoll


@pytest.fixture
async def played(table):
    """Ana plays with no GM. `file` is another game's export, and `mo` has Manage Server."""
    other = table.guild.create_text_channel("other")
    staff = table.guild.create_role("Staff", permissions=discord.Permissions(manage_guild=True))
    table.mo = table.person("Mo", roles=[staff])
    await table.dov("foe add", other, name="Ogre")
    (table.file,) = (await (await table.dov("game export", other)).files()).items()
    await table.ana("char set", hp=30)
    return table


async def allowed(table, person):
    """Whether they get as far as the question, which is the same for a deletion and an import."""
    deletes = "Delete" in (await person("game delete")).buttons
    assert deletes == ("Replace" in (await person("game import", file=table.file)).buttons)
    return deletes


async def test_a_stranger_waits_a_day_even_over_a_restart(played):
    await played.dov("foe add", name="Imp")
    assert "24 hours" in await played.dov("game delete")
    await played.restart(hours=23)
    assert not await allowed(played, played.dov)
    await played.wait(hours=1)
    await played.dov("game delete")
    await played.dov.press("Delete")
    assert not (await played.game()).party


async def test_an_import_is_no_way_round(played):
    assert "a day as GM" in await played.dov("game import", file=played.file)
    stored = await played.store.load(played.channel.id)
    assert [one.name for one in stored.game.party] == ["Ana"] and not stored.gms


async def test_nor_is_a_question_from_before_others_played(played):
    played.channel = played.guild.create_text_channel("fresh")
    await played.dov("char set", hp=5)
    asked = await played.dov("game import", file=played.file)
    await played.ana("roll", expression="d20", save="Sword")
    assert "a day as GM" in await played.dov.press("Replace", on=asked)
    assert await played.store.library.get(played.channel.id, SavedRoll)


async def test_nor_is_a_friend_a_role_or_stepping_down(played):
    await played.dov("game start")
    await played.dov("game gm", who=played.bryn)
    await played.bryn("game gm", who=played.dov, remove=True)
    await played.bryn("game gm", who=played.guild.default_role)
    for person in (played.dov, played.bryn):
        assert not await allowed(played, person)


async def test_a_manager_need_not_wait_and_can_hand_the_game_back(played):
    await played.dov("game start")
    await played.mo("game gm", who=played.ana)
    assert "a day as GM" in await played.dov("game gm", who=played.ana, remove=True)
    assert await allowed(played, played.ana)
    await played.dov("game gm", who=played.mo)
    assert await allowed(played, played.mo)
    assert "no longer a GM" in await played.ana("game gm", who=played.dov, remove=True)


async def test_a_founder_and_their_friends_meet_no_obstacle(played):
    await played.ana("game start")
    await played.bryn("char set", hp=30)
    await played.ana("game gm", who=played.bryn)
    assert await allowed(played, played.ana) and await allowed(played, played.bryn)
