"""The preview of a roll table on the real process, beside /forecast of the same fight and another table's attacks.

    python -m benchmarks.preview

Replies are timed by the clock, so run it on a machine that is otherwise idle.
"""

import asyncio
import os
import sys
import time
from statistics import median

from benchmarks.forecast import IMPS, PAUSE, TARGET_SECONDS, TARGET_SLOWDOWN, Step, party
from benchmarks.rig import Meter, Table, running, show, verdict
from tests.loopback import CHANNEL_ID, USER_ID, Actor

TABLES = {
    "a d12": "1 = critical fail; 2 = miss; 3-6 = 1 strike; 7-10 = 3 strikes; 11-12 = critical hit / 4 strikes",
    "a d100 of 100 rows": "; ".join(f"{face} = {'crit / ' * (face > 90)}{1 + face % 8}" for face in range(1, 101)),
}
RUNS = 5


async def main() -> bool:
    async with running(2) as rig:
        table, idle, busy = Table(rig), Meter(rig), Meter(rig)
        await table.start_fight()
        await Meter(rig).run([table.attack], 60)
        gm = Actor(USER_ID - 1, "GM", channel_id=CHANNEL_ID + 1)
        steps: list[Step] = [("game start", {}), *party("strikes", powers=True), ("foe add", {"name": "Imp", **IMPS})]
        for command, options in steps:
            await (await rig.fake.slash(gm, command, **options)).finished()

        async def ask(command: str, **options: object) -> float:
            reply = await (await rig.fake.slash(gm, command, **options)).finished(60)
            if " wins" not in reply.content:
                raise RuntimeError(f"/{command} was answered with: {reply.content}")
            return time.perf_counter() - reply.sent_at

        print(f"The first, which loads numpy and Pillow: {await ask('rules table', rows=TABLES['a d12']):.2f} s")
        met = []
        for name, rows in TABLES.items():
            pairs = [(await ask("rules table", rows=rows), await ask("forecast")) for _ in range(RUNS)]
            preview, peer = map(median, zip(*pairs, strict=True))
            figure = f"{name}: {preview:.2f} s, {preview / peer:.2f} times the {peer:.2f} s of /forecast"
            met.append(verdict(figure, f"at most {TARGET_SECONDS} s", preview <= TARGET_SECONDS))
            for _ in range(50):
                await idle.run([table.attack], 1)
                await asyncio.sleep(PAUSE)
            for _ in range(RUNS):
                previewing = asyncio.create_task(ask("rules table", rows=rows))
                while not previewing.done():
                    await busy.run([table.attack], 1)
                    await asyncio.sleep(PAUSE)
                await previewing
    show(f"Another table, on {os.cpu_count()} cores", {"with no preview": idle, "during a preview": busy})
    ratio = busy.median / idle.median
    return verdict(
        f"Median: {ratio:.2f} times as long", f"at most {TARGET_SLOWDOWN}", ratio <= TARGET_SLOWDOWN
    ) and all(met)


if __name__ == "__main__":
    sys.exit(not asyncio.run(main()))
