"""Five against eight in each system: a fight's cost against 0.1.0's forecast, and the whole reply on the real process.

    python -m benchmarks.forecast

0.1.0 is taken from the git history, and runs this file again with `--old`. The reply is timed by the clock, so run it
on a machine that is otherwise idle.
"""

import asyncio
import importlib
import io
import json
import os
import subprocess
import sys
import tarfile
import tempfile
import time
from collections.abc import Iterator
from random import Random
from statistics import median

from bot.cogs import commands
from rules import Caller, Game, apply

FIRST_RELEASE = "998aec8"
OLD_FIGHTS = 300
TARGET_RATIO = 100
TARGET_SECONDS = 1.5  # "about a second"
TARGET_SLOWDOWN = 2
SYSTEMS = ("strikes", "boxes", "skill")
PARTY = {"Ana": "defender", "Bryn": "striker", "Cy": "leader", "Dov": "controller", "Elvae": "striker"}
ARMOUR = {"boxes": 21}  # what makes it a close fight
IMPS: dict[str, object] = {"count": 8, "role": "lurker", "hp": 25, "damage": "d6+1"}
POWERS = {"Hit": ("d8+3", "at-will"), "Smash": ("2d8+3", "encounter"), "Storm": ("3d8+3", "daily, area, ongoing 5")}
PAUSE = 0.02  # seconds between the other table's attacks

Step = tuple[str, dict[str, object]]


def party(system: str, powers: bool = False) -> Iterator[Step]:
    stats = f"ac {ARMOUR.get(system, 17)}, attack +7"
    for name, role in PARTY.items():
        yield "char set", {"name": name, "role": role, "hp": 45, "damage": "d8+3", "stats": stats}
        for power, (damage, traits) in POWERS.items() if powers else ():
            yield "power set", {"name": power, "damage": damage, "traits": traits, "as": name}
    if powers:
        yield "power set", {"name": "Word", "damage": "d6", "traits": "heal, surge, minor, uses 2", "as": "Cy"}


def game_of(system: str) -> Game:
    game = Game(system=system)
    for command, options in [*party(system), ("foe add", {"name": "Imp", **IMPS})]:
        request = commands()[command].request(options)
        game = apply(game, request, Caller(1, "GM", gm=True), Random(1)).game  # type: ignore[arg-type]
    return game


def old_cost(system: str) -> float:
    """CPU seconds a fight."""
    forecast, game = importlib.import_module("rules.outlook.forecast").forecast, game_of(system)
    start = time.process_time()
    forecast(game, Random(1), OLD_FIGHTS)
    return (time.process_time() - start) / OLD_FIGHTS


def new_cost(system: str) -> float:
    """CPU seconds a fight, the tables of odds included."""
    from rules.analysis.forecast.forecaster import Forecaster

    game, start = game_of(system), time.process_time()
    found = Forecaster(game, 1).forecast()
    return (time.process_time() - start) / sum(fights.count for fights in found.tactics)


def against_the_first_release() -> list[bool]:
    from benchmarks.rig import verdict

    met = []
    with tempfile.TemporaryDirectory() as folder:
        with tarfile.open(fileobj=io.BytesIO(subprocess.check_output(["git", "archive", FIRST_RELEASE]))) as files:
            files.extractall(folder, filter="data")
        for system in SYSTEMS:
            command, environment = (
                [sys.executable, "-P", __file__, "--old", system],
                {**os.environ, "PYTHONPATH": folder},
            )
            pairs = [
                (json.loads(subprocess.check_output(command, env=environment)), new_cost(system)) for _ in range(3)
            ]
            old, new = map(median, zip(*pairs, strict=True))
            figure = f"{system}: {new * 1e6:.1f} µs a fight against {old * 1e6:,.0f}, {old / new:.0f} times as fast"
            met.append(verdict(figure, f"at least {TARGET_RATIO}", old / new >= TARGET_RATIO))
    return met


async def whole_replies() -> list[bool]:
    from benchmarks.rig import Meter, Table, running, show, verdict
    from tests.loopback import CHANNEL_ID, USER_ID, Actor

    met, cases = [], [(system, powers) for powers in (False, True) for system in SYSTEMS]
    async with running(1 + len(cases)) as rig:
        table, idle, busy = Table(rig), Meter(rig), Meter(rig)
        await table.start_fight()
        await Meter(rig).run([table.attack], 60)

        async def ask(gm: Actor, meter: Meter | None = None) -> float:
            reply = await rig.fake.slash(gm, "forecast", encounter="Den")
            while meter and reply.thinking:
                await meter.run([table.attack], 1)
                await asyncio.sleep(PAUSE)
            await reply.finished(60)
            if "How many" not in reply.content:
                raise RuntimeError(f"/forecast was answered with: {reply.content}")
            return time.perf_counter() - reply.sent_at

        for number, (system, powers) in enumerate(cases, 1):
            gm = Actor(USER_ID - number, "GM", channel_id=CHANNEL_ID + number)
            den: Step = "encounter add", {"name": "Den", "foe": "Imp", **IMPS}
            for command, options in [("game start", dict[str, object](system=system)), *party(system, powers), den]:
                await (await rig.fake.slash(gm, command, **options)).finished()
            seconds = median([await ask(gm) for _ in range(3)])
            figure = f"{system}, {'with' if powers else 'no'} powers: the whole reply in {seconds:.2f} s"
            met.append(verdict(figure, f"at most {TARGET_SECONDS}", seconds <= TARGET_SECONDS))
            for _ in range(50):
                await idle.run([table.attack], 1)
                await asyncio.sleep(PAUSE)
            await ask(gm, busy)
    show(f"Another table, on {os.cpu_count()} cores", {"with no forecast": idle, "during a forecast": busy})
    ratio = busy.median / idle.median
    return [*met, verdict(f"Median: {ratio:.2f} times as long", f"at most {TARGET_SLOWDOWN}", ratio <= TARGET_SLOWDOWN)]


if __name__ == "__main__":
    if "--old" in sys.argv:
        print(old_cost(sys.argv[-1]))
    else:
        sys.exit(not all([*against_the_first_release(), *asyncio.run(whole_replies())]))
