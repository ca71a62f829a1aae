"""The preview's command line."""

import argparse
import asyncio
from contextlib import suppress

from preview.game import set_up
from preview.simulation import simulate
from rules.systems import SYSTEMS

WELCOME = """\
Open this in a browser on this computer:

    {url}

The bot is the real one, but a simulator (simcord) draws it, so Discord will look a little different.
Choose who you are under "Viewing as": Gwen is the GM. Type / for the commands.
Nothing is saved. Ctrl-C ends it."""


async def serve(system: str | None) -> None:
    """Serve a channel until the page ends the session. It holds a small game, or nothing if there is no `system`."""
    async with simulate() as simulation:
        if system:
            await set_up(simulation, system)
        await simulation.serve(lambda url: print(WELCOME.format(url=url), flush=True))


def main() -> None:
    parser = argparse.ArgumentParser("make preview", usage="%(prog)s [ARGS=SYSTEM | ARGS=--empty]")
    start = parser.add_mutually_exclusive_group()
    start.add_argument("system", nargs="?", choices=SYSTEMS, help="the small game's system; strikes by default")
    start.add_argument("--empty", action="store_true", help="start with an empty channel")
    arguments = parser.parse_args()
    with suppress(KeyboardInterrupt):
        asyncio.run(serve(None if arguments.empty else arguments.system or "strikes"))
    print("\nThe preview has ended.")


if __name__ == "__main__":
    main()
