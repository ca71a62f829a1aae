"""All that the bot sends in an evening, and its commands, against Discord's limits."""

import pytest

from tests.process.evening import EVENINGS, Evening
from tests.process.room import text_of, told, whispers

pytestmark = [pytest.mark.slow, pytest.mark.asyncio(loop_scope="session")]


@pytest.mark.parametrize("script", EVENINGS, ids=lambda script: script.stem)
async def test_an_evening_is_within_the_limits(fake, room, bot, script):
    evening = Evening(room, bot)
    await evening.play(script.read_text(encoding="utf-8") + "\ngm: /log")
    sent = [request for request in fake.requests if request.channel == room.id]
    assert fake.breaches == []
    assert any(request.files for request in sent)
    heard = text_of(message for reply in evening.replies for message in whispers(reply))
    for mishap in ("That is over", "That command has changed", "hit a fault", "would not take"):
        assert mishap not in heard


async def test_every_help_topic_is_within_the_limits(fake, room):
    topics = (await fake.autocomplete(room.ana, "help", "topic")).data["choices"]
    assert topics
    for topic in topics:
        await told(await room.do(room.ana, "help", topic=topic["value"]), "/")
    assert fake.breaches == []


async def test_the_commands_are_within_the_limits(fake):
    synced = [request for request in fake.requests if request.route == "commands"]
    assert "attack" in [command["name"] for command in synced[0].body]
    assert all(command["integration_types"] == [0] for command in synced[0].body)  # server installs only
    assert synced[0].status == 200
