"""Resident memory over 20,000 commands in 1,000 games, against a bare discord.py echo bot's.

    python -m benchmarks.memory

New games arrive throughout, so anything kept for each game or each command shows as growth in the second half.
"""

import asyncio
import sys

from benchmarks.rig import Meter, Table, running, verdict
from tests.loopback import ECHO_BOT

GAMES, AT_ONCE = 1000, 50
COMMANDS, SET_UP = 20, 6  # in each game, and how many of those start its fight
TARGET_RATIO = 2.3
TARGET_GROWTH = 0.02
MB = 1 << 20


async def main() -> bool:
    samples = {}
    async with running(GAMES) as bot, running(GAMES, ECHO_BOT) as peer:
        await bot.bot.terminate()  # only the start that makes or upgrades the tables loads Alembic
        await bot.bot.start()
        print(f"{'games':>6}{'commands':>10}{'Strikechain MB':>16}{'echo MB':>9}")
        for games in range(AT_ONCE, GAMES + 1, AT_ONCE):
            numbers = range(games - AT_ONCE, games)
            tables = [Table(bot, number) for number in numbers]
            await asyncio.gather(*(table.start_fight() for table in tables))
            await Meter(bot).run([table.attack for table in tables], COMMANDS - SET_UP)
            await Meter(peer).run([Table(peer, number).echo for number in numbers], COMMANDS)
            ours, theirs = samples[games] = bot.bot.rss(), peer.bot.rss()
            if games % (GAMES // 10) == 0:
                print(f"{games:>6,}{games * COMMANDS:>10,}{ours / MB:>16.1f}{theirs / MB:>9.1f}")
        each = [rig.cpu() / (GAMES * COMMANDS) * 1000 for rig in (bot, peer)]
    print(f"CPU ms a command, start-up included: {each[0]:.2f} against {each[1]:.2f}")
    ratio, growth = ours / theirs, ours / samples[GAMES // 2][0] - 1
    small = verdict(f"Memory: {ratio:.2f} times the echo bot's", f"at most {TARGET_RATIO}", ratio <= TARGET_RATIO)
    flat = verdict(f"Growth in the second half: {growth:.1%}", f"at most {TARGET_GROWTH:.0%}", growth <= TARGET_GROWTH)
    return small and flat


if __name__ == "__main__":
    sys.exit(not asyncio.run(main()))
