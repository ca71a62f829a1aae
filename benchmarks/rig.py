"""What the benchmarks share: a real bot process on a loopback Discord, and tables that play on it.

Databases go in the temporary folder. Where that is in memory, point TMPDIR at a disk, or an fsync costs nothing.
"""

import asyncio
import math
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Mapping, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from itertools import cycle
from pathlib import Path
from statistics import median

from tests.loopback import CHANNEL_ID, GUILD_ID, USER_ID, Actor, BotProcess, FakeDiscord, Reply
from tests.loopback.process import STRIKECHAIN
from tests.loopback.rates import Rates

HIT_POINTS = 1_000_000  # nobody drops, however long the run
_MEMBER_IDS = 1000  # set aside for each table
_PATIENCE = 60  # seconds

Command = Callable[[], Awaitable[Reply]]


@dataclass
class Rig:
    fake: FakeDiscord
    bot: BotProcess

    def cpu(self) -> float:
        """The seconds that the bot's threads have run. Only Linux tells."""
        threads = Path(f"/proc/{self.bot.process.pid}/task").glob("*/schedstat")
        return sum(int(thread.read_text().split()[0]) for thread in threads) / 1e9 or math.nan

    def peak_memory(self) -> int:
        """The most bytes that the bot has ever had resident. Only Linux tells."""
        status = Path(f"/proc/{self.bot.process.pid}/status").read_text()
        return int(status.partition("VmHWM:")[2].split()[0]) * 1024


@asynccontextmanager
async def running(tables: int, argv: Sequence[str] = STRIKECHAIN, rates: Rates | None = None) -> AsyncIterator[Rig]:
    """Strikechain with its default settings and a new database, or the bot that `argv` starts."""
    fake = FakeDiscord(
        {GUILD_ID: range(CHANNEL_ID, CHANNEL_ID + tables)}, record=False, deadline=_PATIENCE, rates=rates
    )
    async with fake, BotProcess(fake, argv) as bot:
        yield Rig(fake, bot)


class Table:
    """A channel with members of its own: a GM, and a player for every third combatant."""

    def __init__(self, rig: Rig, number: int = 0, combatants: int = 12) -> None:
        self._fake = rig.fake
        self._gm, *self._players = (
            Actor(USER_ID + number * _MEMBER_IDS + seat, f"Player {seat}", channel_id=CHANNEL_ID + number)
            for seat in range(1 + combatants // 3)
        )
        self._foes = [f"Imp {seat + 1}" for seat in range(combatants - len(self._players))]
        self._turns = cycle(
            [(player, {"target": foe}) for player, foe in zip(self._players, self._foes, strict=False)]
            + [(self._gm, {"as": foe, "target": player.name}) for foe, player in zip(self._foes, cycle(self._players))]
        )

    async def _run(self, actor: Actor, command: str, expected: str, /, **options: object) -> Reply:
        reply = await self._fake.slash(actor, command, **options)
        if reply.thinking:  # the machine stalled
            await reply.finished(_PATIENCE)
            reply.latency = time.perf_counter() - reply.sent_at
        # A refusal is quick, and must not pass for speed. After a defer, the result is posted apart from "Done."
        if expected not in reply.content and "Done." not in reply.content:
            raise RuntimeError(f"/{command} was answered with: {reply.content}")
        return reply

    async def start_fight(self) -> None:
        await self._run(self._gm, "foe add", "Imp", name="Imp", count=len(self._foes), hp=HIT_POINTS, damage="d6+2")
        for player in self._players:
            await self._run(player, "char set", player.name, hp=HIT_POINTS, damage="d8+3")
        await self._run(self._gm, "fight start", "begins", party_bonus=100)

    async def attack(self) -> Reply:
        """Whoever's turn it is attacks."""
        actor, options = next(self._turns)
        return await self._run(actor, "attack", " attacks ", **options)

    async def undo(self) -> Reply:
        return await self._run(self._gm, "undo", "Undone")

    async def log(self) -> Reply:
        return await self._run(self._gm, "log", "entries")

    async def save(self) -> Reply:
        return await self._run(self._gm, "save", "Hello", text="Hello")

    async def echo(self) -> Reply:
        return await self._run(self._gm, "echo", "Hello", text="Hello")


@dataclass
class Meter:
    """Adds up the short runs of one contestant, between which the others have theirs."""

    rig: Rig
    latencies: list[float] = field(default_factory=list)
    seconds: float = 0
    cpu: float = 0

    async def run(self, commands: Iterable[Command], times: int) -> None:
        """All the commands at once, each sent again as soon as it is answered."""

        async def repeat(command: Command) -> None:
            for _ in range(times):
                self.latencies.append((await command()).latency)

        cpu, start = self.rig.cpu(), time.perf_counter()
        await asyncio.gather(*map(repeat, commands))
        self.seconds += time.perf_counter() - start
        self.cpu += self.rig.cpu() - cpu

    @property
    def median(self) -> float:
        return median(self.latencies)

    @property
    def rate(self) -> float:
        return len(self.latencies) / self.seconds


def show(title: str, meters: Mapping[str, Meter]) -> None:
    print(f"\n{title:<32}{'commands':>9}{'median ms':>11}{'99% ms':>9}{'a second':>10}{'CPU ms each':>13}")
    for name, meter in meters.items():
        count = len(meter.latencies)
        slow = sorted(meter.latencies)[count * 99 // 100]
        print(
            f"  {name:<30}{count:>9,}{meter.median * 1000:>11.2f}{slow * 1000:>9.2f}"
            f"{meter.rate:>10,.0f}{meter.cpu / count * 1000:>13.2f}"
        )


def verdict(figure: str, target: str, met: bool) -> bool:
    print(f"{figure} (target: {target}): {'met' if met else 'MISSED'}")
    return met
