"""Latency in a game with 100,000 journal rows against a new one's, and with 120 combatants against 12.

    python -m benchmarks.scaling

Each has a bot of its own, and they take short turns, so that a change in the machine's load falls on all alike.
"""

import asyncio
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

from benchmarks.rig import Meter, Table, running, show, verdict
from tests.loopback import ECHO_BOT

ROWS, ROWS_A_FIGHT = 100_000, 100
CROWD = 120
ROUNDS, TIMES = 30, 24
TARGET_AGED = 1.2
TARGET_CROWDED = 10


def age(database: Path) -> None:
    """Give the game a long past: copies of its newest entry, in fights and revisions numbered below its first."""
    with closing(sqlite3.connect(database)) as connection:
        game, entry = connection.execute("SELECT game, entry FROM journal ORDER BY revision DESC").fetchone()
        with connection:
            connection.executemany(
                "INSERT INTO journal (game, revision, interaction, fight, sealed, undone, entry) "
                "VALUES (?, ?, ?, ?, false, false, ?)",
                ((game, row, ROWS + row, row // ROWS_A_FIGHT, entry) for row in range(-ROWS, 0)),
            )
        connection.execute("PRAGMA wal_checkpoint(TRUNCATE)")


async def main() -> bool:
    async with running(1) as new, running(1) as aged, running(1) as crowded, running(1, ECHO_BOT) as peer:
        games = {"new": (new, Table(new)), "aged": (aged, Table(aged))}
        crowd = Table(crowded, combatants=CROWD)
        for rig, table in (*games.values(), (crowded, crowd)):
            await table.start_fight()
            await Meter(rig).run([table.attack], ROWS_A_FIGHT)
        age(aged.bot.database)

        logs, attacks, undos = ({name: Meter(rig) for name, (rig, _) in games.items()} for _ in range(3))
        crowd_attack, echo = Meter(crowded), Meter(peer)
        for _ in range(ROUNDS):  # first, while the fight is of an ordinary length
            for name, (_, table) in games.items():
                await logs[name].run([table.log], TIMES // 4)
        for _ in range(ROUNDS):
            for name, (_, table) in games.items():
                await attacks[name].run([table.attack], 2 * TIMES)
                await undos[name].run([table.undo], TIMES)
            await crowd_attack.run([crowd.attack], TIMES)
            await echo.run([Table(peer).echo], TIMES)

    met = []
    for command, meters in (("/attack", attacks), ("/undo", undos), ("/log", logs)):
        show(command, {"a new database": meters["new"], f"{ROWS:,} journal rows": meters["aged"]})
        ratio = meters["aged"].median / meters["new"].median
        met.append(verdict(f"Median: {ratio:.2f} times a new one's", f"at most {TARGET_AGED}", ratio <= TARGET_AGED))
    show("/attack", {"12 combatants": attacks["new"], f"{CROWD} combatants": crowd_attack, "/echo": echo})
    ratio = crowd_attack.median / attacks["new"].median
    met.append(verdict(f"Median: {ratio:.2f} times that with 12", f"under {TARGET_CROWDED}", ratio < TARGET_CROWDED))
    return all(met)


if __name__ == "__main__":
    sys.exit(not asyncio.run(main()))
