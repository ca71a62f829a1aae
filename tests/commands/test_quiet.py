"""One set of live buttons, and a board that stays near."""

import discord
import pytest

from tests.table import STALE, is_board, labels, text_of


@pytest.fixture(params=["cards", "plain"])
async def fight(table, request):
    """Ana and Bryn against an ogre, with Ana to act."""
    await table.gm("game start")
    await table.gm("game settings", name="look", value=request.param)
    for player in (table.ana, table.bryn):
        await player("char set", hp=100)
    await table.gm("foe add", name="Ogre", hp=777)
    await table.gm("fight start", rolled="20 1")
    return table


def offering(table, label):
    return [message.id for message in table.channel.history() if label in labels(message) and not is_board(message)]


def now(table, seen):
    return next(message for message in table.channel.history() if message.id == seen.messages[-1].id)


def boards(table):
    return [message.id for message in table.channel.history() if is_board(message)]


async def finish_the_round(table):
    number = (await table.game()).round
    while (await table.game()).round == number:
        await table.gm("next")


async def test_an_older_reply_loses_its_buttons_and_keeps_its_result(fight):
    first = await fight.ana("attack")
    assert "Attack" in first.buttons
    second = await fight.bryn("attack")
    assert labels(now(fight, first)) == []
    assert "Ana attacks Ogre" in text_of(now(fight, first))
    assert now(fight, first).flags.components_v2 == first.messages[-1].flags.components_v2
    assert offering(fight, "Attack") == offering(fight, "Undo") == [second.messages[-1].id]


async def test_a_reply_in_the_same_turn_takes_the_buttons_over(fight):
    hurt = await fight.ana("hp", change="-1")
    assert offering(fight, "Attack") == [hurt.messages[-1].id]
    await fight.bryn("roll", expression="d20")
    assert offering(fight, "Attack") == [hurt.messages[-1].id]


async def test_an_open_combo_keeps_its_buttons(fight):
    await fight.ana("combo")
    await fight.bryn("hp", change="-1")
    assert len(offering(fight, "Leave")) == 1


async def test_a_surge_stays_on_offer_until_it_is_spent(fight):
    for player in (fight.ana, fight.bryn):
        await player("char set", stats="surges=5")
        await player("hp", change="-50")
    await fight.gm("fight end")
    rest = await fight.gm("fight rest", kind="short")
    await fight.ana.press("Surge: Ana")
    assert "Surge: Ana" not in labels(now(fight, rest))
    assert len(offering(fight, "Surge: Bryn")) == 1
    await fight.bryn.press("Surge: Bryn")
    assert labels(now(fight, rest)) == []


async def test_after_a_restart_an_old_button_stays_and_refuses(fight):
    first = await fight.ana("attack")
    await fight.restart()
    second = await fight.bryn("attack")
    await fight.gm("next")
    assert labels(now(fight, second)) == []
    assert (await fight.bryn.press("Attack", on=now(fight, first))).refused(STALE)


async def test_the_board_comes_down_when_a_round_begins_and_not_before(fight):
    (first,) = boards(fight)
    for _ in range(4):
        await fight.ana("hp", change="-1")
    assert boards(fight) == [first]
    await finish_the_round(fight)
    assert boards(fight) == [fight.channel.history()[-1].id]
    assert "Round 2" in fight.board
    assert fight.board_message.pinned
    assert all(message.type is not discord.MessageType.pins_add for message in fight.channel.history())


async def test_a_board_that_is_in_sight_stays(fight):
    await fight.ana("next")
    await fight.bryn("next")
    await fight.ana("board")
    near = boards(fight)
    await finish_the_round(fight)
    assert boards(fight) == near
    assert "Round 2" in fight.board


async def test_the_board_follows_a_change_of_look(fight):
    for look in ("plain", "cards", "plain"):
        await fight.gm("game settings", name="look", value=look)
        assert len(boards(fight)) == 1
        assert fight.board_message.flags.components_v2 == (look == "cards")


async def test_the_quietest_tables_are_forgotten_once_too_many_replies_are_held(table, monkeypatch):
    monkeypatch.setattr("bot.discord.tidying.MOST_HELD", 2)
    channels = [table.guild.create_text_channel(f"table-{number}") for number in range(3)]
    for channel in channels:
        await table.ana("attack", channel)
    assert [channel for _, channel in table.env.bot._tidying._replies] == [channel.id for channel in channels[1:]]
