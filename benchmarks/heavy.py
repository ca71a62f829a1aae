"""One table does the heaviest things that the limits allow, on the real process, while another keeps attacking.

python -m benchmarks.heavy
"""

import asyncio
import json
import sqlite3
import sys
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing, suppress
from pathlib import Path
from random import Random
from statistics import median

from benchmarks.rig import HIT_POINTS, Meter, Rig, Table, running, verdict
from bot.files import MAX_BYTES
from bot.store import codec
from bot.store.records import JournalEntry
from rules.core.game import Caller
from rules.core.library import KINDS, Foe
from rules.core.limits import MAX_COMBATANTS, MAX_GAME_BYTES, MAX_POWERS
from rules.dice import Die
from tests.loopback import CHANNEL_ID, USER_ID, Actor, Reply, Upload

TARGET_MS, TARGET_MB = 250, 300
MB = 1 << 20
PAUSE = 0.01  # seconds between the other table's attacks
PATIENCE = 300  # seconds for one of the heavy table's commands
LARGE_GAMES = 10
OLD_ROWS = 100  # of 2 MB each
ROWS = 100_000  # of a long campaign, which is more than an export holds
_ADD_ROW = "INSERT INTO journal (game, revision, interaction, fight, sealed, undone, entry) VALUES"


def export(size: int) -> Upload:
    """A game with all the combatants that it may have, and as many powers as fit in this many bytes."""
    each = size * 0.95 // MAX_COMBATANTS
    count = int(min(MAX_POWERS, each // 112))
    spare = max(0, int(each // count) - 112)
    padding, label = "x" * min(55, spare), "é" * max(0, min(190, (spare - 55) // 2))
    damage = {"parts": [{"dice": "2d8+3"}], "label": label}
    powers = [
        {"name": f"Power {n}{padding}", "damage": damage, "traits": {"ranged": 0, "fire": 0}, "bonus": 2}
        for n in range(count)
    ]
    foe = {"side": "foes", "group": "Imp", "sheet": {"hp": HIT_POINTS, "powers": powers}}
    foes = {
        key: {"id": key, "name": f"Imp {key}", "health": {"maximum": HIT_POINTS}, **foe}
        for key in range(1, MAX_COMBATANTS + 1)
    }
    document = {"format": codec.FORMAT, "export": {"game": {"combatants": foes, "last_id": MAX_COMBATANTS}}}
    return Upload("game.json", json.dumps(document, separators=(",", ":"), ensure_ascii=False).encode())


def bestiary() -> Upload:
    """A roster of as many foes as a game remembers, which come to some 3 MB."""
    powers = "Bite +7 vs AC, 1d6+2; Claw +7 vs AC, 1d8+2"
    rows = (f'Beast {n},{1 + n % 30},{10 + n},16,"{powers}"' for n in range(KINDS[Foe].most))
    return Upload("bestiary.csv", "\n".join(("Name,Level,HP,AC,Powers", *rows)).encode())


def add_old_rows(database: Path, game: int) -> None:
    """Fill a journal with what release 0.1.0 allowed: combos of 20 x 1000d6."""
    dice = tuple(Die(6, face, "damage 1", player=USER_ID) for face in Random(1).choices(range(1, 7), k=50_000))
    lines = tuple((str([die.face for die in dice[at : at + 1000]]), "step") for at in range(0, len(dice), 1000))
    entry = codec.encode("entry", JournalEntry, JournalEntry(0, Caller(1, "GM"), "roll", "", lines, dice=dice))
    with closing(sqlite3.connect(database)) as connection:
        for number in range(1, OLD_ROWS + 1):
            with connection:
                connection.execute(f"{_ADD_ROW} (?, ?, ?, 1, 0, 0, ?)", (game, -number, number, entry))
        connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")


def add_campaign(database: Path, game: int) -> None:
    """Give a journal a long past: copies of its newest entry."""
    with closing(sqlite3.connect(database)) as connection:
        query = "SELECT entry FROM journal WHERE game = ? ORDER BY revision DESC"
        (entry,) = connection.execute(query, [game]).fetchone()
        with connection:
            rows = ((game, -number, OLD_ROWS + number, entry) for number in range(1, ROWS + 1))
            connection.executemany(f"{_ADD_ROW} (?, ?, ?, 0, 0, 0, ?)", rows)
        connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")


class Gm:
    """The GM of a heavy table."""

    def __init__(self, rig: Rig, number: int) -> None:
        self._fake = rig.fake
        self.actor = Actor(USER_ID - number, "GM", channel_id=CHANNEL_ID + number)

    async def __call__(self, command: str, *expected: str, **options: object) -> Reply:
        """Run a command, whose answer must hold one of the expected texts."""
        reply = await (await self._fake.slash(self.actor, command, **options)).finished(PATIENCE)
        if not any(text in reply.content for text in (*expected, "Done.")):
            raise RuntimeError(f"/{command} was answered with: {reply.content[:300]}")
        return reply

    async def press(self, label: str, on: Reply) -> None:
        await (await self._fake.press(self.actor, on.message, label)).finished(PATIENCE)

    async def export(self) -> Upload:
        (file,) = (await self("game export", "Exported")).message["attachments"]
        return Upload(file["filename"], self._fake.messages.files[file["id"]])

    async def delete(self) -> None:
        await self.press("Delete", on=await self("game delete", "Delete"))
        await self("game start", "GM")  # it waits until the old game is gone


class Watch:
    """The other table's attacks, and the process's memory and files, during each thing that the heavy table does."""

    def __init__(self, rig: Rig, table: Table) -> None:
        self._rig, self._table = rig, table
        self.slowest = self.memory = 0.0
        self.disk: list[float] = []
        print(f"{'While one table does this':<44}{'s':>6}{'attacks':>9}{'median ms':>11}{'slowest':>9}{'MB':>6}")

    def _disk(self) -> float:
        database = self._rig.bot.database
        return sum(file.stat().st_size for file in database.parent.glob(f"{database.name}*")) / MB

    @asynccontextmanager
    async def during(self, what: str) -> AsyncIterator[None]:
        latencies, start, done = [], time.perf_counter(), asyncio.Event()
        self.disk = [self._disk()]

        async def attack() -> None:
            while not done.is_set():
                latencies.append((await self._table.attack()).latency * 1000)
                self.disk.append(self._disk())
                with suppress(TimeoutError):
                    await asyncio.wait_for(done.wait(), PAUSE)

        attacking = asyncio.create_task(attack())
        try:
            yield
        finally:
            done.set()
            await attacking
        self.slowest, self.memory = max(self.slowest, *latencies), self._rig.peak_memory() / MB
        print(
            f"  {what:<42}{time.perf_counter() - start:>6.1f}{len(latencies):>9}{median(latencies):>11.1f}"
            f"{max(latencies):>9.0f}{self.memory:>6.0f}",
            flush=True,
        )


async def many_dice(rig: Rig, watch: Watch) -> None:
    gm = Gm(rig, 1)
    await gm("foe add", "Imp", name="Imp", count=20, hp=HIT_POINTS, damage="1000d6")
    await gm("char set", "Ana", name="Ana")
    await asyncio.to_thread(add_old_rows, rig.bot.database, gm.actor.channel_id)
    async with watch.during("combos at and past the limit on dice"):
        for _ in range(5):
            await gm("combo", "at most", target="Ana", rolled="9 " * 20, **{"with": "Imp"})
            partners = ", ".join(f"Imp {number}" for number in range(1, 6))
            await gm("combo", "Ana", target="Ana", rolled="9 " * 5, **{"with": partners})
    async with watch.during("/fix"):
        await gm("fix", "Correction", "Ana", damage="1000d8")
    async with watch.during(f"/log of a {2 * OLD_ROWS} MB journal"):
        await gm("log", "entries")
    async with watch.during("/luck"):
        await gm("luck", "dice")
    async with watch.during("/odds"):
        await gm("odds", "damage", damage="100d6", target="Ana", **{"as": "Imp 1"})
    async with watch.during("/game delete"):
        await gm.delete()
    print(f"    On disk: {watch.disk[0]:.0f} MB before, {max(watch.disk):.0f} at most, {watch.disk[-1]:.0f} after")


async def large_game(gm: Gm, watch: Watch, size: int) -> None:
    file = export(size)
    async with watch.during(f"/game import of {len(file.data) / 1e6:.1f} MB"):
        await gm("game import", "Imported", file=file)
    async with watch.during("its /attack, /undo and /board"):
        await gm("fight start", "begins", "first")
        for _ in range(4):
            await gm("attack", "attacks", **{"as": "Imp 1"})
            await gm("undo", "Undone")
            await gm("board", "Round")
    async with watch.during("its /foe show and /game export"):
        await gm("foe show", "Imp")
        await gm("game export", "Exported")


async def full_library(rig: Rig, watch: Watch) -> None:
    gm, file = Gm(rig, 3), bestiary()
    async with watch.during(f"/game import of {KINDS[Foe].most:,} foes"):
        await gm("game import", "Imported", file=file)
    async with watch.during("browsing, searching and bringing them in"):
        await gm("foe show", "remembered")
        await gm("foe show", "Beast 4321", search="beast 4321")
        await gm("foe add", "Beast 77", name="Beast 77")
        await gm("foe add", "Beast", name="Baest 4321")
        for typed in ("b", "beast", "t 99"):
            await rig.fake.autocomplete(gm.actor, "foe add", "name", name=typed)
    async with watch.during("their /game export, and its import"):
        await Gm(rig, 4)("game import", "Imported", file=await gm.export())


async def long_campaign(rig: Rig, watch: Watch) -> None:
    gm = Gm(rig, 5)
    await gm("foe add", "Imp", name="Imp", hp=HIT_POINTS)
    await gm("attack", "attacks", **{"as": "Imp"})
    await asyncio.to_thread(add_campaign, rig.bot.database, gm.actor.channel_id)
    async with watch.during(f"/game export of {ROWS:,} log entries"):
        file = await gm.export()
    async with watch.during("its /game import"):
        await Gm(rig, 6)("game import", "Imported", file=file)


async def main() -> bool:
    async with running(8 + LARGE_GAMES) as rig:
        table = Table(rig)
        await table.start_fight()
        await Meter(rig).run([table.attack], 60)
        watch = Watch(rig, table)
        async with watch.during("nothing"):
            await asyncio.sleep(2)
        await many_dice(rig, watch)
        await large_game(Gm(rig, 2), watch, MAX_GAME_BYTES)
        file = export(MAX_GAME_BYTES)
        async with watch.during(f"{LARGE_GAMES} more full games, one by one"):
            for number in range(LARGE_GAMES):
                await Gm(rig, 8 + number)("game import", "Imported", file=file)
        await full_library(rig, watch)
        await long_campaign(rig, watch)
        slowest = watch.slowest
        print("Past the limit on a game's size")
        await large_game(Gm(rig, 7), watch, MAX_BYTES)
    quick = verdict(f"Slowest within the limits: {slowest:.0f} ms", f"at most {TARGET_MS}", slowest <= TARGET_MS)
    return verdict(f"Peak memory: {watch.memory:.0f} MB", f"under {TARGET_MB}", watch.memory < TARGET_MB) and quick


if __name__ == "__main__":
    sys.exit(not asyncio.run(main()))
