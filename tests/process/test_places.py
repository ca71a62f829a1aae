"""Threads, DMs, roles and pings."""

from dataclasses import replace

import pytest

from tests.loopback import GUILD_ID, Role, content
from tests.process.room import Room, faces, text_of, told

pytestmark = [pytest.mark.slow, pytest.mark.asyncio(loop_scope="session")]


def pinged(room):
    """Whom Discord would notify: those who are both named in a message and allowed by it."""
    found = []
    for request in room.fake.requests:
        body = request.body.get("data", request.body) if request.channel == room.id and request.body else {}
        if "content" in body:
            assert not body["allowed_mentions"].get("parse")
            found += [int(user) for user in body["allowed_mentions"].get("users", []) if f"<@{user}>" in content(body)]
    return found


async def test_a_turn_pings_its_player_once_and_nobody_else(room):
    await room.fight()
    await room.do(room.ana, "attack", rolled="5")
    await room.shows("Bryn is next")
    await room.do(room.ana, "roll", expression="d6", label=f"@everyone <@{room.bryn.user_id}>")
    await room.do(room.gm, "hp", who="Ogre", change="-1")
    await room.do(room.gm, "next")
    await room.shows("Elvae is next")
    await room.do(room.gm, "game settings", name="turn_pings", value="off")
    await room.do(room.elvae, "next")
    await room.do(room.gm, "next")
    assert "<@" not in content(await room.shows("Round 2"))
    assert pinged(room) == [room.ana.user_id, room.bryn.user_id, room.elvae.user_id]


async def test_a_thread_plays_its_parents_game_until_it_starts_its_own(fake, room):
    thread = Room(fake)
    ana = room.ana.in_thread(thread.id)
    await room.do(room.ana, "char set", hp=100)
    await room.do(ana, "hp", change="-1")
    await thread.shows("99/100")
    await room.do(room.gm.in_thread(thread.id), "game start")
    await room.do(ana, "char set", hp=20)
    await told(await room.do(ana, "char show"), "20/20")
    await told(await room.do(room.ana, "char show"), "99/100")


async def test_roll_and_help_work_in_a_dm(fake, room):
    ana = replace(room.ana.in_dm(), channel_id=room.id, app_permissions=0)
    assert {name for name, command in fake.commands.items() if 1 in command["contexts"]} >= {"roll", "help"}
    assert fake.commands["attack"]["contexts"] == fake.commands["foe"]["contexts"] == [0]
    await told(await room.do(ana, "help"), "/attack")
    secret = await told(await room.do(ana, "roll", expression="d20", secret=True, rolled="17"), "Ana rolls 17")
    assert room.messages == []
    await room.press(ana, secret, "Reveal")
    await room.shows("Ana rolls 17")
    await room.do(ana, "roll", expression="1000d1000000")
    assert len(faces(room.file(await room.shows("attached")))) == 1000


@pytest.mark.parametrize("role", [Role(77, "Referees"), Role(GUILD_ID, "@everyone")], ids=lambda role: role.name)
async def test_a_role_makes_its_members_gms(room, role):
    member = replace(room.bryn, roles=(77,))
    await room.do(room.gm, "foe add", name="Ogre", hp=777)
    await told(await room.do(member, "foe show"), "GM")
    await room.do(room.gm, "game gm", who=role)
    await told(await room.do(member, "foe show"), "777")
    if role.id != GUILD_ID:
        assert "777" not in (await room.do(room.bryn, "foe show")).content
    assert "777" not in text_of(room.messages)
