"""Play by post: the board's time, reminders and time-outs."""

import asyncio

import pytest
from sqlalchemy import event, select, text

from bot.discord.timers import LONGEST_SLEEP
from bot.service.service import Service
from bot.store.store import Store
from bot.store.tables import timers
from bot.store.timers import NEXT, Shards, next_due
from rules.core.settings import TURN_TIMEOUT
from rules.errors import RuleError
from tests.table import text_of

HOUR = 3600


async def fight(table, system="strikes", foes=True, **settings):
    await table.gm("game start", system=system)
    for player in (table.ana, table.bryn):
        await player("char set", hp=30, stats="initiative 40" if system == "boxes" else "ac 15")
    if foes:
        await table.gm("foe add", name="Ogre", hp=90)
    for name, value in settings.items():
        await table.gm("game settings", name=name, value=value)
    await table.gm("fight start", **({"party_bonus": 20} if system == "strikes" else {}))


@pytest.mark.parametrize(
    ("typed", "kept"),
    [
        ("12h", "12h"),
        ("2 Days", "2d"),
        ("90 min", "1h 30m"),
        ("1.5d", "1d 12h"),
        ("a week", "7d"),
        ("1h30m", "1h 30m"),
        ("1 day and 2 hrs", "1d 2h"),
        ("OFF", "off"),
    ],
)
def test_a_time_is_read_as_people_type_it(typed, kept):
    assert TURN_TIMEOUT.write(TURN_TIMEOUT.read(typed)) == kept
    assert TURN_TIMEOUT.read(kept) == TURN_TIMEOUT.read(typed)


@pytest.mark.parametrize("typed", ["12", "on", "-2h", "4 min", "31d", "2 months", "1,5h", ""])
def test_any_other_time_is_refused(typed):
    with pytest.raises(RuleError, match="turn timeout is"):
        TURN_TIMEOUT.read(typed)


async def test_the_board_says_since_when_the_turn_has_waited(table):
    await fight(table)
    began = table.now
    assert not (await table.wait(days=40)).messages
    await table.gm("hp", who="Ogre", change="-1")
    await table.gm("game settings", name="turn_timeout", value="1h")
    assert f"Waiting since <t:{began}:R>" in table.board
    assert not (await table.wait(minutes=59)).messages
    await table.ana("next")
    assert f"Waiting since <t:{table.now}:R>" in table.board
    await table.gm("fight end")
    assert not await table.store.database.read(select(timers))


@pytest.mark.parametrize("pings", ["on", "off"])
async def test_one_reminder_comes_even_after_a_restart(table, pings):
    await fight(table, turn_reminder="12h", turn_pings=pings)
    assert not (await table.wait(hours=11)).messages
    await table.restart()
    seen = await table.wait(days=9)
    assert len(seen.messages) == 1
    assert "Still waiting for Ana." in seen
    assert (f"<@{table.ana.actor.id}>" in seen) == (pings == "on")


async def test_the_sleeping_bot_wakes_by_itself_for_a_new_timer(table):
    await table.env.advance_time(60)  # it has found no timers, and gone to sleep
    await fight(table, turn_reminder="5 min")
    table.now += 300
    await table.env.advance_time(301)
    assert "Still waiting for Ana." in text_of(table.channel.history()[-1])


async def test_a_reminder_pings_the_borrower_too(table):
    await fight(table, turn_reminder="1h")
    await table.ana("char lend", to=table.dov)
    seen = await table.wait(hours=1)
    assert f"<@{table.ana.actor.id}>" in seen
    assert f"<@{table.dov.actor.id}>" in seen
    assert f"Waiting since <t:{table.now - HOUR}:R>" in table.board


@pytest.mark.parametrize("system", ["strikes", "boxes", "skill"])
async def test_a_time_out_is_a_step_that_the_gm_can_undo(table, system):
    await fight(table, system, turn_timeout="12h")
    before = await table.game()
    seen = await table.wait(hours=13)
    assert "Time is up for" in seen
    assert await table.game() != before
    assert "Ask the GM" in await table.ana("undo")
    assert "Undone: Time is up" in await table.gm.press("Undo", on=seen)
    assert not (await table.wait(hours=11)).messages
    assert await table.game() == before
    assert (await table.wait(days=30)).public.count("Time is up") == (1 if system == "skill" else 2)
    assert (await table.game()).round == 1  # the foes wait for the GM


async def test_a_table_where_nobody_answers_goes_quiet_until_someone_does(table):
    await fight(table, "boxes", foes=False, turn_timeout="1d")
    seen = await table.wait(days=30)
    assert seen.public.count("Time is up for") == 2
    assert "Nobody has answered for a round" in seen
    await table.gm("next")
    assert "Time is up for" in await table.wait(days=1)


async def test_after_downtime_the_player_gets_an_hour(table):
    await fight(table, turn_reminder="12h", turn_timeout="1d")
    await table.restart(days=3)
    seen = await table.wait(minutes=59)
    assert len(seen.messages) == 1
    assert f"Time runs out <t:{table.now + 60}:R>" in seen
    await table.store.set_board((await table.stored()).key, None)
    assert "Time is up for Ana" in await table.wait(minutes=1)


@pytest.mark.parametrize("setting", ["turn_reminder", "turn_timeout"])
async def test_two_processes_fire_a_timer_once(table, setting):
    await fight(table, **{setting: "2h"})
    other, row = Store(table.url), await next_due(table.store)
    await other.open()
    services = [Service(store, clock=lambda: row.due) for store in (table.store, other)]
    replies = await asyncio.gather(*(service.fire(row, 0) for service in services))
    replies.append(await services[1].fire(row, 0))
    await other.close()
    assert len([reply for reply in replies if reply]) == 1
    mine = (table.guild.id >> 22) % 2
    assert await next_due(table.store, Shards([mine], 2)) == await next_due(table.store)
    assert await next_due(table.store, Shards([1 - mine], 2)) is None


async def test_an_import_carries_the_settings_and_starts_the_clock_afresh(table):
    await fight(table, turn_timeout="12h")
    ((name, data),) = [one for one in (await (await table.gm("game export")).files()).items() if "json" in one[0]]
    await table.wait(hours=11)
    await table.gm.press("Replace", on=await table.gm("game import", file=(name, data)))
    assert (await next_due(table.store)).due == table.now + 12 * HOUR


async def test_ten_thousand_waiting_games_cost_one_indexed_query(table):
    await fight(table, turn_timeout="2d")
    engine, asked = table.store.database.engine, []
    many = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 10000)"
    async with engine.begin() as connection:
        await connection.execute(text(f"{many} INSERT INTO timers SELECT i, scene, due + i, timer FROM n, timers"))
        columns = "epoch, revision, depth, document, gms, server"
        await connection.execute(text(f"{many} INSERT INTO games (game, {columns}) SELECT i, {columns} FROM n, games"))
    event.listen(engine.sync_engine, "before_cursor_execute", lambda *call: asked.append(call[2]))
    assert await table.env.bot.timers.step() == LONGEST_SLEEP
    assert len([query for query in asked if "SELECT" in query]) == 1
    if engine.name == "sqlite":
        query = NEXT.compile(engine, compile_kwargs={"literal_binds": True})
        plan = " ".join(row[-1] for row in await table.store.database.read(text(f"EXPLAIN QUERY PLAN {query}")))
        assert "timers_by_due" in plan
        assert "SCAN" not in plan and "TEMP" not in plan


async def test_a_reminder_that_would_be_too_late_comes_halfway(table):
    await fight(table, turn_reminder="1d", turn_timeout="12h")
    assert not (await table.wait(hours=5)).messages
    assert "Still waiting" in await table.wait(hours=1)
