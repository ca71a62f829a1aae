"""One channel of the loopback Discord, with its own game and people, so that tests can share a process."""

import itertools
import re
import sqlite3
from contextlib import closing, contextmanager
from copy import deepcopy

from tests.loopback import EPHEMERAL, GUILD_ID, Actor, buttons, content
from tests.table import shown, without_times

PATIENCE = 30  # seconds: only a failing test waits this long
_ids = itertools.count(1000)


@contextmanager
def locked(bot):
    with closing(sqlite3.connect(bot.database, timeout=PATIENCE, isolation_level=None)) as connection:
        connection.execute("BEGIN IMMEDIATE")
        yield


def faces(text):
    """The dice of the one roll in this text, as far as they have arrived."""
    return [int(face) for face in re.findall(r"\d+", text.partition("[")[2].partition("]")[0])]


def text_of(messages):
    return without_times("\n".join(shown(content(message)) for message in messages))


def whispers(reply):
    """The private messages that answered an interaction."""
    first = [reply.message] if reply.type in (4, 5) else []
    return [message for message in first + reply.followups if message["flags"] & EPHEMERAL]


async def told(reply, text):
    """Wait until the caller is told this in private, and return the message."""
    try:
        await reply.until(lambda reply: text in text_of(whispers(reply)), PATIENCE)
    except TimeoutError:
        raise AssertionError(f"never told {text!r}, only:\n{text_of(whispers(reply))}") from None
    return next(message for message in whispers(reply) if text in shown(content(message)))


class Room:
    """On a busy machine any command may defer, so tests wait for what people see and not for how it is sent."""

    def __init__(self, fake, guild_id=GUILD_ID, first_id=None, **place):
        ids = itertools.count(first_id) if first_id else _ids
        self.fake, self.id = fake, next(ids)
        self.gm, self.ana, self.bryn, self.elvae = (
            Actor(next(ids), name, guild_id, self.id, **place) for name in ("Gwen", "Ana", "Bryn", "Elvae")
        )

    async def do(self, actor, command, /, **options):
        options = {name.removesuffix("_"): value for name, value in options.items()}
        return await (await self.fake.slash(actor, command, **options)).finished(PATIENCE)

    async def send(self, actor, command, /, **options):
        """Without waiting for an answer."""
        return await self.fake.deliver(self.fake.prepare(actor, command, **options))

    async def press(self, actor, message, label):
        return await (await self.fake.press(actor, message, label)).finished(PATIENCE)

    async def fight(self):
        """Ana, Bryn and Elvae against an ogre, with Ana to act. Returns the opening message as it was posted."""
        for player in (self.ana, self.bryn, self.elvae):
            await self.do(player, "char set", hp=100)
        await self.do(self.gm, "foe add", name="Ogre", hp=777)
        await self.do(self.gm, "fight start", rolled="20 1")
        return deepcopy(await self.shows("Ana is next"))

    def fail(self, route, status=None, **how):
        return self.fake.faults.add(route, status, channel=self.id, **how)

    def requests(self, route, method="POST"):
        return [r for r in self.fake.requests if (r.channel, r.route, r.method) == (self.id, route, method)]

    @property
    def messages(self):
        return self.fake.messages.in_channel(self.id)

    @property
    def boards(self):
        return [message for message in self.messages if "GM" in buttons(message)]

    def saying(self, text):
        return [m for m in self.messages if text in shown(content(m)) and "GM" not in buttons(m)]

    async def until(self, done):
        try:
            await self.fake.until(done, PATIENCE)
        except TimeoutError:
            raise AssertionError(f"it never happened; the channel holds:\n{text_of(self.messages)}") from None
        return done()

    async def shows(self, text):
        return (await self.until(lambda: self.saying(text)))[-1]

    async def board(self, text, pinned=True):
        def found():
            return [board for board in self.boards if text in shown(content(board)) and board["pinned"] == pinned]

        return (await self.until(found))[-1]

    def file(self, message):
        return self.fake.messages.files[message["attachments"][0]["id"]].decode()

    async def log(self, actor):
        return self.file(await told(await self.do(actor, "log"), "entr"))
