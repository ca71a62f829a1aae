"""A saved /attack in a 12-combatant fight, at one table and at 50 at once, against two bare discord.py bots.

    python -m benchmarks.latency

One peer commits a row durably through SQLAlchemy and aiosqlite, and then replies. The other only echoes.
A latency runs from the gateway sending the interaction to the answer arriving.
"""

import asyncio
import sys

from benchmarks.rig import Meter, Table, running, show, verdict
from tests.loopback import ECHO_BOT

ROW_BOT = (sys.executable, "-m", "benchmarks.row_bot")
TABLES = 50
TARGET_LATENCY = 2.5  # times that of the bot that commits a row
TARGET_SHARE = 2  # half of its throughput


async def race(title: str, tables: int, rounds: int, times: int) -> list[Meter]:
    """The meters of /attack, of the bot that commits a row, and of the echo. They take short turns."""
    async with running(tables) as bot, running(tables, ROW_BOT) as floor, running(tables, ECHO_BOT) as echo:
        fights = [Table(bot, number) for number in range(tables)]
        await asyncio.gather(*(table.start_fight() for table in fights))
        rivals = {
            "/attack": (Meter(bot), [table.attack for table in fights]),
            "One row": (Meter(floor), [Table(floor, number).save for number in range(tables)]),
            "Echo": (Meter(echo), [Table(echo, number).echo for number in range(tables)]),
        }
        for meter, commands in rivals.values():
            await Meter(meter.rig).run(commands, 60)  # to warm up, and to fill the undo ring
        for _ in range(rounds):
            for meter, commands in rivals.values():
                await meter.run(commands, times)
    meters = {name: meter for name, (meter, _) in rivals.items()}
    show(title, meters)
    return list(meters.values())


async def main() -> bool:
    attack, floor, echo = await race("One table", tables=1, rounds=40, times=60)
    ratio = attack.median / floor.median
    figure = f"Median: {attack.median / echo.median:.2f} times the echo's, and {ratio:.2f} times the one row's"
    quick = verdict(figure, f"at most {TARGET_LATENCY}", ratio <= TARGET_LATENCY)

    attack, floor, echo = await race(f"{TABLES} tables at once", TABLES, rounds=4, times=48)
    share = floor.rate / attack.rate
    figure = f"Throughput: 1/{echo.rate / attack.rate:.2f} of the echo's, and 1/{share:.2f} of the one row's"
    return verdict(figure, f"at least 1/{TARGET_SHARE}", share <= TARGET_SHARE) and quick


if __name__ == "__main__":
    sys.exit(not asyncio.run(main()))
