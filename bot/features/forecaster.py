"""The forecast's worker process: one job in on standard input, and one answer out."""

import os
import pickle
import sys
import threading
import time
from random import Random

from rules.analysis.forecast import Forecast, forecast
from rules.errors import RuleError


def _end_with_the_bot() -> None:
    """The bot holds the pipe open, so it closes however the bot ends."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


def main() -> None:
    """Read one job, and write back its forecast or the reason for refusing it."""
    game, seed, deadline = pickle.load(sys.stdin.buffer)
    threading.Thread(target=_end_with_the_bot, daemon=True).start()
    answer: Forecast | str
    try:
        answer = forecast(game, Random(seed), out_of_time=lambda: time.time() > deadline)
    except RuleError as refusal:
        answer = str(refusal)
    pickle.dump(answer, sys.stdout.buffer)


if __name__ == "__main__":
    main()
