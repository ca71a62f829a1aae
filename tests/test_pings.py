"""Who is pinged, how, and when a clock starts for them."""

import discord
import pytest
from sqlalchemy import event, update

from bot.store.database import Write
from bot.store.links import unlink
from bot.store.tables import timers
from bot.store.timers import next_due, timers_of
from tests.table import markup_of, parts, text_of

HOUR = 3600


async def fight(table, system="strikes", channel=None, **settings):
    """Ana and Bryn against an ogre. Then everyone leaves for a while."""
    await table.gm("game start", system=system)
    for name, value in settings.items():
        await table.gm("game settings", name=name, value=value)
    if channel:
        await table.gm("scene start", channel=channel)
    for player in (table.ana, table.bryn):
        await player("char set", channel=channel, hp=30, stats="initiative 40" if system == "boxes" else "ac 15")
    await table.gm("foe add", channel=channel, name="Ogre", hp=90)
    await table.gm("fight start", channel=channel, **({"rolled": "20 1"} if system == "strikes" else {}))
    await table.wait(minutes=11)


def pings(seen, person):
    """What the person's phone shows for each message that mentions them. A card shows nothing."""
    mention = f"<@{person.actor.id}>"
    return [text_of(m).replace(mention, "@") if m.content else "" for m in seen.messages if mention in markup_of(m)]


async def end_partys_turn(table):
    for _ in range(2):
        player = getattr(table, (await table.acting())[0].lower())
        seen = await player("round ready" if (await table.game()).system == "skill" else "next")
    return seen


@pytest.mark.parametrize("system", ["strikes", "boxes", "skill"])
async def test_the_gm_is_pinged_when_no_player_is_awaited(table, system):
    await fight(table, system)
    assert pings(await end_partys_turn(table), table.gm) == ["It is the GM's move. @"]


@pytest.mark.parametrize("in_secret", [False, True])
async def test_a_gm_who_has_just_played_in_the_open_is_not_pinged(table, in_secret):
    await fight(table)
    await (
        table.gm("foe add", name="Lurker", hp=5, stats="hidden") if in_secret else table.gm("roll", expression="1d6")
    )
    assert bool(pings(await end_partys_turn(table), table.gm)) == in_secret


async def test_a_hidden_foes_place_in_the_order_pings_no_gm(table):
    await fight(table, "boxes")
    await table.gm("fight end")
    await table.ana("char set", stats="initiative 100")
    await table.gm("foe add", name="Lurker", hp=5, stats="hidden, initiative 70")
    await table.gm("fight start")
    await table.wait(minutes=11)
    seen = await table.ana("next")
    assert (pings(seen, table.gm), pings(seen, table.bryn)) == ([], ["Bryn is next. @"])


async def test_a_secret_step_does_not_put_off_the_gms_reminder(table):
    await fight(table, turn_reminder="1h", turn_timeout="2h")
    await end_partys_turn(table)
    await table.wait(minutes=50)
    await table.gm("foe add", name="Lurker", hp=5, stats="hidden")
    assert pings(await table.wait(minutes=10), table.gm) == ["Still waiting for the GM. @"]
    assert not (await table.wait(days=30)).messages


async def test_with_pings_off_the_gm_is_reminded_without_one(table):
    await fight(table, turn_pings="off", turn_reminder="1h")
    assert not pings(await end_partys_turn(table), table.gm)
    seen = await table.wait(hours=1)
    assert "Still waiting for the GM." in seen
    assert not pings(seen, table.gm)


async def test_the_ping_goes_to_another_gm_once_the_fights_own_is_none(table):
    await fight(table)
    await table.gm("game gm", who=table.dov)
    await table.dov("game gm", who=table.gm, remove=True)
    await table.wait(minutes=11)
    seen = await end_partys_turn(table)
    assert (len(pings(seen, table.gm)), len(pings(seen, table.dov))) == (0, 1)


async def test_the_plain_look_needs_no_second_message(table):
    await fight(table, look="plain")
    seen = await table.ana("next")
    assert len(seen.messages) == len(pings(seen, table.bryn)) == 1


async def test_in_a_scene_even_one_who_has_just_played_is_pinged_in_plain_text(table):
    await fight(table, channel=(thread := await table.thread()))
    await table.bryn("roll", channel=thread, expression="1d6")
    assert pings(await table.ana("next", channel=thread), table.bryn) == ["Bryn is next. @"]


async def test_an_undo_tells_the_player_whose_turn_it_is_again(table):
    await fight(table)
    await table.ana("next")
    assert not pings(await table.ana("undo"), table.ana)
    await table.ana("next")
    await table.wait(minutes=11)
    assert pings(await table.gm("undo"), table.ana) == ["Back to Ana. @"]


async def test_a_time_out_notifies_in_plain_text_and_its_combo_has_a_portrait(table):
    await fight(table, turn_timeout="1h")
    await table.ana("char set", portrait="https://example.com/ana.png")
    await table.dov("char set", hp=30)
    await table.ana("combo", with_="Bryn, Dov", target="Ogre")
    await table.bryn.press("Join")
    seen = await table.wait(hours=1)
    assert [one.media.url for one in parts(seen.messages[0], discord.ThumbnailComponent)] == [
        "https://example.com/ana.png"
    ]
    assert pings(seen, table.dov) == ["Dov is next. @"]


async def test_a_new_time_limit_is_told_to_each_other_scene_before_it_runs_there(table):
    await fight(table, channel=await table.thread())
    await table.gm("game settings", name="turn_timeout", value="1h")
    seen = await table.wait(hours=1)
    assert pings(seen, table.ana) == [f"Still waiting for Ana. @\nTime runs out <t:{table.now + 60}:R>"]
    assert "Time is up for Ana" in await table.wait(minutes=1)


async def test_the_sleeping_bot_wakes_for_someone_who_was_not_told(table):
    await fight(table, channel=(thread := await table.thread()))
    await table.env.advance_time(400)
    await table.gm("game settings", name="turn_timeout", value="1h")
    table.now += 60
    await table.env.advance_time(61)
    assert "Still waiting for Ana." in text_of(table.history(thread)[-1])


async def test_nothing_is_posted_to_a_scenes_channel_that_is_not_the_games(table):
    await fight(table, channel=(thread := await table.thread()), turn_timeout="1h")
    await unlink(table.store, thread.id)  # as after an import
    assert not (await table.wait(days=2)).messages
    await table.ana("hp", channel=thread, change="-1")
    assert "Time is up for Ana" in await table.wait(hours=2)


async def test_when_the_boards_linked_channel_is_deleted_the_gm_is_told_in_the_games_own(table):
    await table.gm("game start")
    other = table.guild.create_text_channel("other")
    await table.gm.actor.slash(other, "game link", channel=table.channel)
    await table.gm("game settings", name="turn_timeout", value="1h")
    await table.ana("char set", hp=30)
    await table.gm("foe add", name="Ogre", hp=90)
    await table.gm("fight start", channel=other, rolled="20 1")
    await table.env.bot.get_channel(other.id).delete()
    await table.env.settle()
    seen = await table.wait(days=3)
    assert len(seen.messages) == len(pings(seen, table.gm)) == 1
    assert "time-outs have stopped" in seen
    await table.gm("hp", who="Ana", change="-1")
    assert "Time is up for Ana" in await table.wait(hours=2)


async def test_a_timer_of_release_0_2_0_fires(table):
    await fight(table, turn_timeout="1h")
    old = f'{{"format":3,"timer":{{"since":{table.now},"deadline":{table.now + HOUR}}}}}'
    await table.store.database.write(Write(update(timers).values(due=table.now + HOUR, timer=old)))
    assert "Time is up for Ana" in await table.wait(hours=1)
    assert (await next_due(table.store)).due == table.now + HOUR


async def test_a_live_table_with_no_clocks_pays_nothing(table):
    await fight(table)
    await table.bryn("roll", expression="1d6")
    asked = []
    event.listen(table.store.database.engine.sync_engine, "before_cursor_execute", lambda *call: asked.append(call[2]))
    seen = await table.ana("attack", target="Ogre")
    assert (len(seen.messages), pings(seen, table.bryn)) == (1, [""])
    assert [one.split()[0] for one in asked if "timers" in one] == ["INSERT", "SELECT"]  # the commit, and the board
    assert (await timers_of(table.store, table.channel.id))[0].due is None
