"""Running a forecast in a process of its own, so that no other command waits for it."""

import asyncio
import os
import pickle
import sys
import time
from asyncio.subprocess import PIPE
from contextlib import suppress
from dataclasses import dataclass
from zlib import crc32

from bot.features.prepared import staged
from bot.render.forecast import forecast_reply
from bot.render.reply import Reply, private
from bot.service.context import RequestContext, ServiceRequest
from bot.service.queues import Queues
from rules.analysis.forecast import Forecast, lined_up
from rules.core.action import Right
from rules.core.game import Game
from rules.errors import RuleError

BUDGET = 10.0  # seconds, the worker's start included
WORKERS = 1 if (os.cpu_count() or 1) <= 2 else 2  # a core stays free for the bot
MOST_WAITING = 5
WORKER = (sys.executable, "-P", "-m", "bot.features.forecaster")
_WINDING_UP = 0.5  # seconds of the budget kept for handing the answer over
_GRACE = 5  # seconds past the budget, after which a worker has hung

_workers = Queues(at_once=WORKERS)
_asking: set[int] = set()  # members


async def _run_worker(game: Game, seed: int) -> Forecast:
    """Run one forecast in a new process, and kill the process if it hangs."""
    job = pickle.dumps((game, seed, time.time() + BUDGET - _WINDING_UP))
    # The worker imports what the bot imported, whatever lies in the current folder. Ctrl-C is for the bot alone.
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
    worker = await asyncio.create_subprocess_exec(
        *WORKER, stdin=PIPE, stdout=PIPE, env=environment, start_new_session=True
    )
    assert worker.stdin and worker.stdout
    output = b""
    try:
        with suppress(TimeoutError):
            async with asyncio.timeout(BUDGET + _GRACE):
                worker.stdin.write(job)
                output = await worker.stdout.read()
                await worker.wait()
    finally:
        if worker.returncode is None:
            worker.kill()
            await worker.wait()
    if worker.returncode:
        raise RuleError("The forecast stopped before it had an answer. Try again, or tell the bot's host.")
    answer: Forecast | str = pickle.loads(output)
    if isinstance(answer, str):
        raise RuleError(f"The fight could not be played out. {answer}")
    return answer


@dataclass(frozen=True, kw_only=True)
class ShowForecast(ServiceRequest):
    """Play the fight out many times, and tell the GM how it tends to go."""

    tag = "forecast"
    command = "/forecast"
    right = Right.GM
    slow = True

    encounter: str | None = None

    async def serve(self, context: RequestContext) -> Reply:
        game = context.game if self.encounter is None else await staged(context, self.encounter)
        member = context.invocation.member
        lined_up(game)  # a refusal needs no worker
        if member in _asking:
            raise RuleError("Your last forecast is still being worked out. Wait for it, then ask again.")
        if _workers.length(0) >= WORKERS + MOST_WAITING:
            raise RuleError(f"{MOST_WAITING} forecasts are already waiting their turn. Ask again in a minute.")
        _asking.add(member)
        try:
            async with _workers.turn(0):
                # Seeded by the game, so as to take nothing from the table's own dice.
                found = await _run_worker(game, crc32(context.stored.document.encode()))
        finally:
            _asking.remove(member)
        if not found.fights:
            raise RuleError(f"Not one fight was over within {BUDGET:g} seconds. Try with fewer combatants.")
        return private(*forecast_reply(found, game, BUDGET))
