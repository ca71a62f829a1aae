"""50 tables fight on a Discord with rate limits, while the bot moves their boards and tidies their old replies.

    python -m benchmarks.tidying

The peer is the same bot with tidying taken out, playing the same fights at the same time.
"""

import asyncio
import sys
from contextlib import suppress

from benchmarks.rig import Meter, Rig, Table, running, show, verdict
from tests.loopback import CHANNEL_ID, buttons
from tests.loopback.rates import A_SECOND, Rates

TABLES, TURNS = 50, 7
TURN = 4  # seconds, which is quicker than people play and than the bot tidies
TARGET_LATENCY = 1.25
_UNTIDY = """
import runpy
from bot.discord.tidying import Tidying
Tidying.posted = lambda *_: None
runpy.run_module("bot", run_name="__main__")
"""


async def play(meter: Meter, number: int, start: float) -> None:
    table = Table(meter.rig, number, combatants=3)
    await asyncio.sleep(start)
    await table.start_fight()
    for _ in range(TURNS):
        await asyncio.sleep(TURN)
        meter.latencies.append((await table.attack()).latency)


def live(rig: Rig) -> int:
    """How many messages, boards included, offer an attack."""
    channels = range(CHANNEL_ID, CHANNEL_ID + TABLES)
    return sum("Attack" in buttons(one) for channel in channels for one in rig.fake.messages.in_channel(channel))


async def main() -> bool:
    rates = Rates()
    async with (
        running(TABLES, rates=rates) as bot,
        running(TABLES, argv=(sys.executable, "-c", _UNTIDY, "run")) as peer,
    ):
        tidy, untidy = meters = Meter(bot), Meter(peer)
        cpu = [meter.rig.cpu() for meter in meters]
        seats = [(meter, number) for number in range(TABLES) for meter in meters]
        await asyncio.gather(*(play(*seat, TURN * place / len(seats)) for place, seat in enumerate(seats)))
        with suppress(TimeoutError):
            await bot.fake.until(lambda: live(bot) == 2 * TABLES, 60)
        for meter, before in zip(meters, cpu, strict=True):
            meter.cpu, meter.seconds = meter.rig.cpu() - before, TURN * TURNS
        left, untidied = live(bot), live(peer)
    show(f"{TABLES} tables", {"/attack": tidy, "/attack, with no tidying": untidy})
    ratio = tidy.median / untidy.median
    return all(
        [
            verdict(f"Median: {ratio:.2f} times the peer's", f"at most {TARGET_LATENCY}", ratio <= TARGET_LATENCY),
            verdict(f"Rate limited: {rates.refused}", "0", not rates.refused),
            verdict(f"Busiest second: {rates.busiest} requests", f"under {A_SECOND}", rates.busiest < A_SECOND),
            verdict(f"Live messages: {left}, against {untidied}", "a reply and a board each", left == 2 * TABLES),
        ]
    )


if __name__ == "__main__":
    sys.exit(not asyncio.run(main()))
