"""Things that happen at once, twice or too late."""

import asyncio
from copy import deepcopy

import pytest

from tests.loopback import buttons
from tests.process.room import PATIENCE, Room, locked, text_of, told, whispers

pytestmark = [pytest.mark.slow, pytest.mark.asyncio(loop_scope="session")]


async def test_fifty_changes_at_once_take_exactly_fifty(room):
    await room.do(room.ana, "char set", hp=100)
    people = [room.ana, room.bryn, room.elvae, room.gm, room.ana]
    await asyncio.gather(*(room.do(person, "hp", change="-1", who="Ana") for person in people * 10))
    for left in range(50, 100):
        await room.shows(f": {left}/100")
    assert len(room.saying("Ana takes 1 damage")) == 50
    assert "50/100" in text_of(whispers(await room.do(room.ana, "char show")))


async def test_two_quick_presses_end_one_turn(room):
    await room.fight()
    board = deepcopy(await room.board("Ana's turn"))
    presses = await asyncio.gather(*(room.press(room.gm, board, "End turn") for _ in range(2)))
    await room.shows("Bryn is next")
    assert sum("That is over" in text_of(whispers(press)) for press in presses) == 1
    assert (await room.log(room.gm)).count("turn ends") == 1


async def test_a_button_from_an_earlier_fight_changes_nothing(room):
    await room.fight()
    board = deepcopy(await room.board("Ana's turn"))
    await room.do(room.gm, "fight end")
    await room.do(room.gm, "fight start", rolled="20 1")
    before = await room.log(room.gm)
    for label in ("Attack", "Combo", "End turn"):
        await told(await room.press(room.ana, board, label), "That is over")
    assert await room.log(room.gm) == before


@pytest.mark.parametrize("custom_id", ["sc:00000000:gone:{}", "from another version"])
async def test_a_button_that_the_bot_no_longer_knows_is_answered(fake, room, custom_id):
    await room.do(room.ana, "roll", expression="d6")
    await told(await fake.component(room.ana, await room.shows("Ana rolls"), custom_id), "That is over")


async def test_an_interaction_delivered_twice_is_applied_and_answered_once(fake, room):
    await room.do(room.ana, "char set", hp=100)
    reply = await fake.deliver(fake.prepare(room.ana, "hp", change="-1"), times=2)
    await reply.finished(PATIENCE)
    await room.do(room.ana, "hp", change="-10")
    await room.shows("89/100")
    assert (reply.refused, len(room.saying("takes 1 damage"))) == (0, 1)


async def test_joins_at_once_all_show_on_the_card_even_if_an_edit_is_slow(room):
    await room.fight()
    await room.do(room.ana, "combo")
    card = await room.shows("who is in?")
    room.fail("callback", delay=0.3)
    await asyncio.gather(*(room.press(player, card, "Join") for player in (room.bryn, room.elvae)))
    assert room.saying("who is in?") == [card]
    assert text_of([card]).count("✓") == 3

    open_card = deepcopy(card)
    await room.press(room.ana, card, "Roll")
    await room.shows("Combo on Ogre")
    await room.until(lambda: not buttons(card))
    await told(await room.press(room.bryn, open_card, "Leave"), "over")


async def test_a_flooding_member_is_slowed_and_other_tables_are_not(fake, room, bot):
    other = Room(fake)
    await room.do(room.ana, "char set", hp=1000)
    with locked(bot):  # until all of it has arrived
        flood = [await room.send(room.ana, "hp", change="-1") for _ in range(120)]
        bystanders = [await other.send(other.ana, "roll", expression="d20"), await room.send(room.bryn, "attack")]
        await other.do(other.gm, "help")
    await asyncio.gather(*(reply.finished(PATIENCE) for reply in flood + bystanders))
    await other.shows("Ana rolls")

    assert sum("Slow down" in reply.content for reply in flood) == 20
    assert "900/1000" in text_of(whispers(await room.do(room.ana, "char show")))
    log = await room.log(room.ana)
    before, _, after = log.partition("Bryn attacks")
    assert before.count("Ana takes") < after.count("Ana takes")
    last = await room.shows("900/1000")
    assert int(other.messages[0]["id"]) < int(last["id"])
