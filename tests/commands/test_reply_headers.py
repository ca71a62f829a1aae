"""Discord heads the answer to a press with the pressed message, so that has to be one that everyone can load."""

import discord
import pytest
from simcord.backend.models.channel import Overwrite, OverwriteType

from tests.table import text_of


def headed(seen):
    """What the public messages that answer the interaction itself say."""
    answers = {one.id for one in (seen.result.response, *seen.result.followups) if one}
    return "\n".join(text_of(one) for one in seen.messages if one.id in answers and not one.flags.ephemeral)


def forbid(table, **permissions):
    bot, denied = table.env.bot.user.id, discord.Permissions(**permissions).value
    table.env.backend.set_overwrite(table.channel.id, Overwrite(bot, OverwriteType.MEMBER, deny=denied))


@pytest.fixture
async def fight(table):
    await table.ana("char set", hp=30)
    await table.bryn("char set", hp=30)
    await table.gm("foe add", name="Imp", count=2, hp=900)
    await table.gm("fight start", rolled="20 1")
    return table


async def test_the_answer_to_a_private_question_is_posted_through_the_channel(fight):
    seen = await fight.ana.press("Imp 2", on=await fight.ana("attack"))
    assert "Imp 2" in seen.public and not headed(seen) and not seen.private


async def test_so_is_the_answer_to_the_board_even_after_a_restart(fight):
    await fight.restart()
    seen = await fight.ana.press("End turn", on=fight.board_message)
    assert "Bryn" in seen.public and not headed(seen) and not seen.private


async def test_a_message_that_stays_is_answered_directly(fight):
    await fight.gm("foe remove", name="Imp 2")
    assert "Bryn" in headed(await fight.ana.press("Attack"))


@pytest.mark.parametrize("permission", ["send_messages", "view_channel"])
@pytest.mark.parametrize("foreseen", [True, False])
async def test_where_the_bot_may_not_post_the_answer_still_arrives_once(fight, monkeypatch, permission, foreseen):
    asked = await fight.ana("attack")
    forbid(fight, **{permission: True})
    if not foreseen:
        monkeypatch.setattr("bot.discord.delivery.Delivery._may_post", lambda _: True)
    seen = await fight.ana.press("Imp 2", on=asked)
    assert "Imp 2" in headed(seen) == seen.public
    assert (await fight.combatant("Ana")).actions == 1
