"""An /attack in a scene of five, in a game of 200 characters and 40 live scenes, against one in a game of five.

    python -m benchmarks.scenes

Each game has a bot process and a database of its own, and they take short turns. Only Linux tells CPU and bytes.
"""

import asyncio
import sys
from collections.abc import Iterator
from itertools import cycle
from pathlib import Path

from benchmarks.rig import HIT_POINTS, Meter, Rig, running, show, verdict
from tests.loopback import CHANNEL_ID, USER_ID, Actor, Reply

SCENES, PARTY, FOES = 40, 5, 3
TARGET = 1.5
GM = Actor(USER_ID, "GM")


class Scene:
    """Five players against three imps, in the game's own channel or in a thread of it."""

    def __init__(self, rig: Rig, number: int, thread: bool) -> None:
        self._fake = rig.fake
        seats = range(number * PARTY + 1, (number + 1) * PARTY + 1)
        people = [GM, *(Actor(USER_ID + seat, f"Player {seat}") for seat in seats)]
        self._gm, *self._players = [one.in_thread(CHANNEL_ID + 1 + number) if thread else one for one in people]
        self._turns = self._each_turn()

    def _each_turn(self) -> Iterator[tuple[Actor, dict[str, str]]]:
        foes = [f"Imp {seat + 1}" for seat in range(FOES)]
        turns = [(player, {"target": foe}) for player, foe in zip(self._players, cycle(foes))]
        return cycle(
            turns + [(self._gm, {"as": foe, "target": one.name}) for foe, one in zip(foes, self._players, strict=False)]
        )

    async def _run(self, actor: Actor, command: str, expected: str, /, **options: object) -> Reply:
        reply = await (await self._fake.slash(actor, command, **options)).finished(60)
        if expected not in reply.content and "Done." not in reply.content:  # a refusal must not pass for speed
            raise RuntimeError(f"/{command} was answered with: {reply.content}")
        return reply

    async def start(self) -> None:
        await self._run(self._gm, "foe add", "Imp", name="Imp", count=FOES, hp=HIT_POINTS, damage="d6+2")
        for player in self._players:
            await self._run(player, "char set", player.name, hp=HIT_POINTS, damage="d8+3", stats="str +2, will 14")
            await self._run(player, "power set", "Cleave", name="Cleave", damage="2d6+3", traits="encounter")
        await self._run(self._gm, "fight start", "begins", party_bonus=100)

    async def attack(self) -> Reply:
        actor, options = next(self._turns)
        return await self._run(actor, "attack", " attacks ", **options)

    async def count(self) -> Reply:
        return await self._run(self._players[0], "counter", "gold", name="gold", change="+1")


def written(rig: Rig) -> int:
    """The bytes that the bot has sent to the disk."""
    return int(Path(f"/proc/{rig.bot.process.pid}/io").read_text().partition("\nwrite_bytes:")[2].split()[0])


async def main() -> bool:
    async with running(1) as small, running(1) as large:
        alone, crowd = Scene(small, 0, thread=False), [Scene(large, number, thread=True) for number in range(SCENES)]
        for scene in (alone, *crowd):
            await scene.start()
        met = True
        for title, commands in (
            ("/attack", (alone.attack, crowd[0].attack)),
            ("/counter +1", (alone.count, crowd[0].count)),
        ):
            meters = Meter(small), Meter(large)
            for meter, command in zip(meters, commands, strict=True):
                await Meter(meter.rig).run([command], 64)  # to warm up, and to fill the undo ring
            before = written(small), written(large)
            for _ in range(25):
                for meter, command in zip(meters, commands, strict=True):
                    await meter.run([command], 40)
            show(title, {"5 characters": meters[0], f"{SCENES * PARTY} characters, {SCENES} scenes": meters[1]})
            few, many = ((written(one.rig) - was) / len(one.latencies) for one, was in zip(meters, before, strict=True))
            cpu = meters[1].cpu / meters[0].cpu
            met &= verdict(f"CPU: {cpu:.2f} times", f"at most {TARGET}", cpu <= TARGET)
            figure = f"Written: {many / few:.2f} times ({many / 1000:.1f} kB against {few / 1000:.1f})"
            met &= verdict(figure, f"at most {TARGET}", many / few <= TARGET)
    return met


if __name__ == "__main__":
    sys.exit(not asyncio.run(main()))
