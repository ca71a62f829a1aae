"""Discord or the database fails: play goes on, or the user is told the truth."""

import asyncio
import math
import resource

import pytest

from tests.loopback import content
from tests.process.room import PATIENCE, Room, faces, locked, text_of, told, whispers

pytestmark = [pytest.mark.slow, pytest.mark.asyncio(loop_scope="session")]

EXPIRED, BLOCKED = 10062, 200000


async def rolled_once(room):
    """The total of the only roll in the log."""
    _, roll = (await room.log(room.ana)).split("Ana rolls ")
    return roll.split()[0]


@pytest.mark.parametrize(
    "failure",
    [{"status": 429, "times": 2}, {"status": 403}, {"status": 404, "code": EXPIRED, "times": math.inf}],
    ids=["429", "403", "404"],
)
async def test_a_roll_is_announced_once_though_the_answer_fails(room, failure):
    fault = room.fail("callback", **failure)
    await room.send(room.ana, "roll", expression="1d1000000")
    message = await room.shows("Ana rolls")
    fault.times = 0
    assert f"Ana rolls {await rolled_once(room)}" in content(message)
    assert room.messages == [message]


async def test_server_errors_lose_and_double_nothing(fake):
    async def play(route, applied):
        room = Room(fake)
        await room.do(room.ana, "char set", hp=100)
        await room.do(room.gm, "foe add", name="Ogre", hp=777)
        await room.shows("Ogre")
        fault = room.fail(route, 500, applied=applied)
        if route == "post":
            await told(await room.do(room.gm, "hp", who="Ogre", change="-77"), "700/777")
            await room.until(lambda: [request.status for request in room.requests("post")[-2:]] == [500, 200])
            assert len(room.saying("Ogre is hurt")) == 1
        else:
            await room.do(room.ana, "roll", expression="500d1000")  # several messages
            await room.until(lambda: len(faces(text_of(room.messages))) == 500)
            assert len(room.saying(f"Ana rolls {await rolled_once(room)}")) == 1
        assert fault.hits == 1

    await asyncio.gather(*(play(route, applied) for route in ("callback", "post") for applied in (False, True)))


async def test_a_roll_that_reached_nobody_is_shown_at_the_next_command(room, bot):
    room.fail("callback", 404, code=EXPIRED)
    room.fail("post", 403)
    lost = await room.send(room.ana, "roll", expression="1d1000000")
    await room.until(lambda: f"Interaction {lost.interaction['id']} could not be announced" in bot.output)
    assert room.messages == []
    assert "earlier reply" not in text_of(whispers(await room.do(room.bryn, "help")))
    reminder = await told(await room.do(room.ana, "log"), "did not take an earlier reply")
    assert f"Ana rolls {await rolled_once(room)}" in content(reminder)
    assert "earlier reply" not in text_of(whispers(await room.do(room.ana, "log")))


async def test_a_secret_roll_that_cannot_be_answered_stays_secret(room, bot):
    room.fail("callback", 404, code=EXPIRED)
    lost = await room.send(room.ana, "roll", expression="d20", secret=True, rolled="17")
    await room.until(lambda: f"Interaction {lost.interaction['id']} could not be answered" in bot.output)
    await told(await room.do(room.ana, "log"), "Ana rolls 17")
    assert room.messages == []


async def test_a_reply_that_discord_blocks_is_explained(room):
    for route in ("callback", "post", "followup"):
        room.fail(route, code=BLOCKED, about="rolls", times=math.inf)
    await told(await room.do(room.ana, "roll", expression="d20"), "/log shows what was saved")
    room.fake.faults.clear()
    assert await rolled_once(room)


async def test_slow_commands_defer_and_each_result_keeps_its_audience(fake, room, bot):
    await room.fight()
    await room.do(room.ana, "combo")
    card = await room.shows("who is in?")
    room.fail("callback", 500, applied=True)  # one defer only seems to fail
    with locked(bot):
        slow = secret, public, foe, _ = await asyncio.gather(
            fake.slash(room.ana, "roll", expression="d20", secret=True, rolled="17"),
            fake.slash(room.elvae, "roll", expression="d20", rolled="4"),
            fake.slash(room.gm, "hp", who="Ogre", change="-77"),
            fake.press(room.bryn, card, "Join"),
        )
        assert all(reply.thinking and reply.private for reply in slow)
    await asyncio.gather(*(reply.finished(PATIENCE) for reply in slow))
    await told(secret, "Ana rolls 17")
    await told(foe, "700/777")
    await room.shows("Elvae rolls 4")
    await room.shows("Ogre is hurt")
    assert await room.shows("✓ Bryn") is card
    assert "rolls" not in public.content
    assert not any(secret in text_of(room.messages) for secret in ("rolls 17", "777"))


async def test_an_interaction_that_arrives_late_defers_at_once(fake, room):
    await room.do(room.ana, "char set")
    late = fake.prepare(room.ana, "roll", expression="d20")
    late.interaction["id"] = str(int(late.interaction["id"]) - (2000 << 22))
    await fake.deliver(late)
    await room.shows("Ana rolls")
    assert late.type == 5


async def test_a_locked_database_refuses_changes_and_still_answers_reads(fake, room, bot):
    await room.do(room.ana, "char set", hp=100)
    with locked(bot):
        refused = await room.send(room.ana, "hp", change="-1")
        await told(await room.do(room.ana, "char show"), "100/100")
        assert (await fake.autocomplete(room.ana, "hp", "who")).data["choices"] == [{"name": "Ana", "value": "Ana"}]
        assert "locked" in content(await told(refused, "not saved"))
    assert f"Interaction {refused.interaction['id']} (/hp)" in bot.output
    await room.do(room.ana, "hp", change="-10")
    await room.shows("90/100")


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="needs Linux")
async def test_a_full_disk_refuses_changes_until_there_is_room(room, bot):
    await room.do(room.ana, "char set", hp=100)
    usual = resource.prlimit(bot.process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(bot.process.pid, resource.RLIMIT_FSIZE, (0, usual[1]))  # every write fails, the log's too
    try:
        await told(await room.do(room.ana, "hp", change="-1"), "not saved")
        await told(await room.do(room.ana, "char show"), "100/100")
    finally:
        resource.prlimit(bot.process.pid, resource.RLIMIT_FSIZE, usual)
    await room.do(room.ana, "hp", change="-10")
    await room.shows("90/100")
    assert not room.saying("takes 1 damage")


def outdate(data, how):
    if how == "command":
        data["name"] = "gone"
    elif how == "subcommand":
        data["options"][0]["name"] = "gone"
    elif how == "option":
        data["options"][0]["options"][-1]["name"] = "gone"
    elif how == "type":
        data["options"][0]["options"][-1].update(type=4, value=6)
    else:
        del data["options"][0]["options"][0]


@pytest.mark.parametrize("how", ["command", "subcommand", "option", "type", "required"])
async def test_an_outdated_command_is_refused_with_the_cure(fake, room, how):
    reply = fake.prepare(room.gm, "foe add", name="Imp", damage="d6")
    outdate(reply.interaction["data"], how)
    await told(await fake.deliver(reply), "That command has changed")
    await told(await room.do(room.gm, "log"), "Nothing has been logged")


@pytest.mark.parametrize("how", ["command", "subcommand", "option", "type"])
async def test_outdated_autocomplete_offers_nothing(fake, room, how):
    reply = fake.prepare(room.gm, "foe add", name="Imp", stats="")
    reply.interaction["type"] = 4
    reply.interaction["data"]["options"][0]["options"][-1]["focused"] = True
    outdate(reply.interaction["data"], how)
    await (await fake.deliver(reply)).acknowledged()
    assert reply.data == {"choices": []}


async def test_suggestions_that_come_too_late_are_dropped_quietly(fake, room):
    room.fail("callback", 404, code=EXPIRED)
    reply = fake.prepare(room.ana, "help", topic="")
    reply.interaction["type"] = 4
    reply.interaction["data"]["options"][0]["focused"] = True
    await fake.deliver(reply)
    await room.until(lambda: room.requests("callback"))
    assert (await fake.autocomplete(room.ana, "help", "topic")).data["choices"]
