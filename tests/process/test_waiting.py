"""Nobody waits unknowingly: pings, reminders and time-outs, through faults and kills. The tests move the clock."""

import math
import sqlite3
import time
from contextlib import closing
from dataclasses import replace

import pytest
import pytest_asyncio

from bot.store.timers import decoded
from tests.loopback import GUILD_ID, BotProcess, FakeDiscord, buttons, content
from tests.loopback.actors import Channel
from tests.loopback.hurried import HURRIED, ahead, move_clock
from tests.loopback.payloads import APP_ID
from tests.process.room import PATIENCE, Room, locked, text_of, told

pytestmark = [pytest.mark.slow, pytest.mark.asyncio(loop_scope="session")]

HOUR = 3600
LISTED = 77  # a channel that the gateway announces at each start


@pytest_asyncio.fixture(scope="module", loop_scope="session")
async def running():
    async with FakeDiscord({GUILD_ID: [LISTED]}, deadline=PATIENCE) as fake, BotProcess(fake, HURRIED) as bot:
        yield fake, bot


class Post(Room):
    """A room that plays by post."""

    def __init__(self, fake, bot, **place):
        super().__init__(fake, **place)
        self.bot, self.game = bot, self.id

    def moved_to(self, channel, **place):
        """The same people and game, in another channel."""
        there = Post(self.fake, self.bot)
        there.id, there.game = channel or there.id, self.game
        for name in ("gm", "ana", "bryn", "elvae"):
            setattr(there, name, replace(getattr(self, name), channel_id=there.id, **place))
        return there

    def thread(self, private=False):
        return self.moved_to(None, parent_id=self.id, private=private)

    async def scene(self, private=False):
        await self.do(self.gm, "game start")
        thread = self.thread(private)
        await thread.do(thread.gm, "scene start")
        return thread

    async def fight(self, **settings):
        for player in (self.ana, self.bryn):
            await self.do(player, "char set", hp=100)
        await self.do(self.gm, "foe add", name="Ogre", hp=777)
        for name, value in settings.items():
            await self.do(self.gm, "game settings", name=name, value=value)
        await self.do(self.gm, "fight start", rolled="20 1")
        await self.board("Ana's turn")
        await self.running()

    def sql(self, statement, *values):
        with closing(sqlite3.connect(self.bot.database, timeout=PATIENCE, isolation_level=None)) as connection:
            return connection.execute(statement, values).fetchall()

    @property
    def timer(self):
        ((text,),) = self.sql("SELECT timer FROM timers WHERE game = ?", self.game)
        return decoded(text)

    @property
    def now(self):
        return time.time() + ahead(self.bot.folder)

    def wait(self, seconds):
        move_clock(self.bot.folder, seconds)

    def until_due(self):
        self.wait(self.timer.due - self.now)

    async def running(self):
        await self.until(lambda: self.timer.untold is None)

    def notified(self, actor):
        """What this member's phone showed for each ping in this channel. A card shows nothing."""
        sent = [one for one in self.fake.requests if one.channel == self.id and one.status == 200 and one.body]
        bodies = [one.body.get("data") or one.body for one in sent if one.method == "POST"]
        return [
            (body.get("content") or "").replace(f"<@{actor.user_id}>", "@").replace("\\", "")
            for body in bodies
            if str(actor.user_id) in map(str, body.get("allowed_mentions", {}).get("users", ()))
        ]

    async def pinged(self, actor, text):
        await self.until(lambda: any(text in one for one in self.notified(actor)))

    async def pings_from(self, actor, work):
        """The notifications that one command leads to."""
        before = len(self.notified(actor))
        await work
        await self.until(lambda: self.notified(actor)[before:])
        await self.running()
        return self.notified(actor)[before:]


@pytest.fixture
def room(fake, bot):
    yield (room := Post(fake, bot))
    room.sql("DELETE FROM timers")  # or they would fire in later tests


async def test_the_foes_turn_pings_and_reminds_the_gm_but_never_times_out(room):
    await room.fight(turn_reminder="1h", turn_timeout="2h")
    await room.do(room.ana, "next")
    room.wait(601)
    assert await room.pings_from(room.gm, room.do(room.bryn, "next")) == ["It is the GM's move. @"]
    room.until_due()
    await room.pinged(room.gm, "Still waiting for the GM.")
    await room.running()
    assert (room.timer.due, len(room.notified(room.gm))) == (None, 2)


async def test_a_notification_says_whose_turn_it_is(room):
    await room.fight(turn_reminder="1h")
    assert await room.pings_from(room.bryn, room.do(room.ana, "next")) == [""]  # he is at the table
    await room.do(room.gm, "undo")
    room.wait(601)
    assert await room.pings_from(room.bryn, room.do(room.ana, "next")) == ["Bryn is next. @"]


async def test_a_combo_pings_and_waits_for_those_named_and_rolls_at_the_last_join(room):
    await room.fight(turn_timeout="1h")
    room.wait(601)
    opening = room.do(room.ana, "combo", with_="Bryn", target="Ogre")
    assert await room.pings_from(room.bryn, opening) == ["Bryn, are you in? @"]
    card = await room.shows("who is in?")
    room.until_due()
    await room.shows("Time is up for Bryn")
    await room.until(lambda: not buttons(card))
    await room.pinged(room.ana, "It is Ana's turn again.")
    await room.do(room.ana, "combo", with_="Bryn", target="Ogre")
    await room.until(lambda: len(room.saying("who is in?")) == 2)
    await room.press(room.bryn, room.saying("who is in?")[-1], "Join")
    assert "Ogre is next" in text_of([await room.shows("Combo on Ogre")])


async def has_grace(room):
    await room.pinged(room.ana, "Still waiting for Ana.")
    await room.running()
    assert not room.saying("Time is up for")
    assert room.timer.deadline > room.now + HOUR - 2 * PATIENCE


async def test_a_gateway_outage_gives_grace(room, fake, bot):
    await room.fight(turn_timeout="2h")
    room.wait(2 * HOUR - 300)
    fake.gateway.accepting, logged = False, len(bot.output)
    await fake.gateway.drop()
    await room.until(lambda: "Disconnected from Discord" in bot.output[logged:])
    room.until_due()
    fake.gateway.accepting = True
    await has_grace(room)


@pytest.mark.parametrize("met_by", ["a command", "the timer"])
async def test_a_locked_database_gives_grace(room, bot, met_by):
    await room.fight(turn_timeout="2h")
    room.wait(2 * HOUR - 300)
    with locked(bot):
        if met_by == "a command":
            await told(await room.do(room.ana, "next"), "This was not saved")
        else:
            room.until_due()
            await room.until(lambda: "time-outs have to wait" in bot.output)
    if met_by == "a command":
        room.until_due()
    await has_grace(room)


async def test_a_time_out_that_meets_a_503_is_retried_ever_later_and_no_clock_runs(room):
    await room.fight(turn_timeout="1h")
    fault, waits = room.fail("post", 503, times=3, about="Time is up for Ana"), []
    for hits in (1, 2, 3):
        room.until_due()
        await room.until(lambda hits=hits: fault.hits == hits)
        waits.append(room.timer.due - room.timer.untold)
    assert waits == [60, 120, 240]
    room.wait(5 * HOUR)
    await room.pinged(room.bryn, "Time is up for Ana")
    await room.running()
    assert room.timer.deadline > room.now + HOUR - PATIENCE
    assert len(room.saying("Time is up for")) == 1


async def test_a_reminder_that_meets_a_long_429_is_retried_and_holds_up_no_other_game(room, fake, bot):
    other = Post(fake, bot)
    await room.fight(turn_reminder="1h")
    await other.fight(turn_reminder="1h")
    room.fail("post", 429, retry_after=600, about="Still waiting")
    logged = len(bot.output)
    other.until_due()
    await other.pinged(other.ana, "Still waiting for Ana.")
    assert "was not posted" not in bot.output[logged:]
    await room.until(lambda: "was not posted" in bot.output[logged:])
    room.until_due()
    await room.pinged(room.ana, "Still waiting for Ana.")
    assert len(room.saying("Still waiting")) == 1


async def test_no_clock_runs_after_a_lost_reply(room):
    await room.fight(turn_timeout="1h")
    room.fail("callback", 404, code=10062, times=math.inf)
    fault = room.fail("post", 503, about="Bryn is next")
    await room.send(room.ana, "next")
    await room.until(lambda: fault.hits)
    room.wait(HOUR + 5)
    await room.pinged(room.bryn, "Still waiting for Bryn.")
    await room.running()
    assert room.timer.deadline > room.now + HOUR - PATIENCE
    assert not room.saying("Time is up for")


async def test_a_board_edit_that_meets_a_503_is_retried(room):
    await room.fight()
    fault = room.fail("message", 503, method="PATCH", about="Bryn's turn")
    await room.do(room.ana, "next")
    await room.board("Bryn's turn")
    assert (fault.hits, len(room.boards)) == (1, 1)


async def test_a_kill_between_the_commit_and_the_send_loses_no_time_out_and_no_board_edit(room, fake, bot):
    live, archived = room.moved_to(LISTED), Post(fake, bot, parent_id=LISTED + 1)
    live.game = LISTED
    await archived.do(archived.gm, "game start")
    await room.fight(turn_timeout="1h")
    for table in (live, archived):
        await table.fight()
        held = table.fail("message", 503, method="PATCH", delay=PATIENCE, about="Bryn's turn")
        await table.do(table.ana, "next")
        await table.until(lambda held=held: held.hits)
    held = room.fail("post", 503, delay=PATIENCE, about="Time is up for Ana")
    room.until_due()
    await room.until(lambda: held.hits)
    await bot.kill()
    room.wait(3 * HOUR)
    sent = len(fake.requests)
    await bot.start()
    await room.pinged(room.bryn, "Time is up for Ana")
    await live.board("Bryn's turn")
    await room.running()
    assert room.timer.deadline > room.now + HOUR - PATIENCE
    assert [one.method for one in fake.requests[sent:] if one.channel in (live.id, archived.id)] == ["PATCH"]


@pytest.mark.parametrize("first", [True, False])
async def test_the_board_and_the_pings_stay_when_the_gm_acts_from_a_private_thread(room, first):
    scene = room
    if not first:  # a thread has no threads
        await room.do(room.gm, "game start")
        await room.fake.add_channel(room.id, 0)
        scene = room.moved_to(None, roles=(APP_ID,))  # a role that sees the game's own channel
        await room.fake.add_channel(scene.id, 0)
        await scene.do(scene.gm, "scene start", of=Channel(room.id))
    await scene.fight(turn_reminder="1h")
    aside = scene.thread(private=True)
    question = await told(await aside.do(aside.gm, "next"), "fight")
    await aside.press(aside.gm, question, next(iter(buttons(question))))
    await scene.pinged(scene.bryn, "Bryn is next.")
    await scene.board("Bryn's turn")
    await scene.running()
    scene.until_due()
    await scene.pinged(scene.bryn, "Still waiting for Bryn.")
    assert (aside.boards, aside.notified(aside.bryn), len(scene.boards)) == ([], [], 1)


async def test_a_deleted_scene_stops_its_clocks_and_the_gm_is_told_once(room):
    scene = await room.scene(private=True)
    await scene.fight(turn_timeout="1h")
    scene.fail("*", 404, code=10003, times=math.inf)
    fault = room.fail("post", 503)
    scene.until_due()
    await room.until(lambda: fault.hits)
    scene.until_due()
    await room.until(lambda: scene.timer.stopped)
    (notice,) = room.notified(room.gm)
    assert "time-outs have stopped" in notice
    assert not any(secret in notice for secret in ("table", "Ana", "Ogre", str(scene.id)))
    assert scene.timer.due is None
    assert not room.sql("SELECT 1 FROM journal WHERE game = ? AND interaction < 0", room.id)

    new = room.thread()
    listing = await told(await new.do(new.gm, "scene list"), "scene")
    await new.press(new.gm, listing, next(label for label in buttons(listing) if "Carry" in label))
    await new.shows("carries on here")
    new.until_due()
    await new.pinged(new.ana, "Still waiting for Ana.")
    await new.running()
    new.until_due()
    assert "Bryn is next" in content(await new.shows("Time is up for Ana"))


async def test_where_the_bot_may_not_post_the_gm_is_told_in_a_scene_and_only_once(room):
    scene = await room.scene()
    await room.fight(turn_reminder="1h", turn_timeout="2h")
    room.fail("post", 403, times=math.inf)
    room.until_due()
    await room.until(lambda: room.timer.stopped)
    await room.do(room.ana, "next")
    room.until_due()
    await room.until(lambda: room.timer.due is None)
    assert len(scene.notified(scene.gm)) == 1
