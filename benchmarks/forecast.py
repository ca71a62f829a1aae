"""A forecast of 5 against 8 in each system, on the real process, while another table keeps attacking.

    python -m benchmarks.forecast

The budget is in real time, so run it on a machine that is otherwise idle.
"""

import asyncio
import os
import re
import sys
import time

from benchmarks.rig import Meter, Rig, Table, running, show, verdict
from bot.features.forecast import BUDGET
from rules.analysis.forecast import FIGHTS
from rules.systems import SYSTEMS
from tests.loopback import CHANNEL_ID, USER_ID, Actor

TARGET_SLOWDOWN = 2
PARTY = {"Ana": "defender", "Bryn": "striker", "Cy": "leader", "Dov": "controller", "Elvae": "striker"}
ARMOUR = {"boxes": 21}  # what makes it a close fight
PAUSE = 0.02  # seconds between attacks


async def set_up(rig: Rig, gm: Actor, system: str) -> None:
    """A fight that either side may win, since those last longest."""

    async def run(command: str, /, **options: object) -> None:
        await (await rig.fake.slash(gm, command, **options)).finished()

    await run("game start", system=system)
    for name, role in PARTY.items():
        await run(
            "char set", name=name, role=role, hp=45, damage="d8+3", stats=f"ac {ARMOUR.get(system, 17)}, attack +7"
        )
    await run("foe add", name="Imp", count=8, role="lurker", hp=25, damage="d6+1")


async def attacks(meter: Meter, table: Table) -> None:
    await meter.run([table.attack], 1)
    await asyncio.sleep(PAUSE)


async def main() -> bool:
    met = []
    async with running(1 + len(SYSTEMS)) as rig:
        table, idle, busy = Table(rig), Meter(rig), Meter(rig)
        await table.start_fight()
        await Meter(rig).run([table.attack], 60)
        for number, system in enumerate(SYSTEMS, 1):
            gm = Actor(USER_ID - number, "GM", channel_id=CHANNEL_ID + number)
            await set_up(rig, gm, system)
            for _ in range(100):
                await attacks(idle, table)
            reply = await rig.fake.slash(gm, "forecast")
            while reply.thinking:
                await attacks(busy, table)
            seconds = time.perf_counter() - reply.sent_at
            played = re.search(r"played ([\d,]+)", reply.content)
            if not played:
                raise RuntimeError(f"/forecast was answered with: {reply.content}")
            headline = reply.content.splitlines()[0].strip("*")
            print(f"\n{system}: shown as working after {reply.latency * 1000:.0f} ms. {headline}")
            whole = played[1] == f"{FIGHTS:,}" and seconds <= BUDGET
            met.append(verdict(f"{played[1]} fights in {seconds:.1f} s", f"{FIGHTS:,} in {BUDGET:g} s", whole))
    show(f"/attack, on {os.cpu_count()} cores", {"with no forecast": idle, "during a forecast": busy})
    ratio = busy.median / idle.median
    met.append(verdict(f"Median: {ratio:.2f} times as long", f"at most {TARGET_SLOWDOWN}", ratio <= TARGET_SLOWDOWN))
    return all(met)


if __name__ == "__main__":
    sys.exit(not asyncio.run(main()))
