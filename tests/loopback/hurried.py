"""The real bot, but with a clock that a test can move, and with short sleeps so that it soon notices.

python -m tests.loopback.hurried run

The file `ahead` in its folder says by how many seconds the service's clock is fast.
"""

import sys
import time
from functools import partial
from pathlib import Path

HURRIED = (sys.executable, "-m", "tests.loopback.hurried", "run")


def ahead(folder: Path) -> float:
    file = folder / "ahead"
    return float(file.read_text()) if file.exists() else 0


def move_clock(folder: Path, seconds: float) -> None:
    (new := folder / "ahead.new").write_text(str(ahead(folder) + seconds))
    new.replace(folder / "ahead")


if __name__ == "__main__":
    from bot.cli import app
    from bot.discord import posts, redrawing, timers
    from bot.hosting import running
    from bot.service.service import Service

    timers.LONGEST_SLEEP = timers.LOOK_AGAIN = redrawing.START_AFTER = 0.1
    posts.POST_WITHIN = 5
    running.Service = partial(Service, clock=lambda: time.time() + ahead(Path()))
    app(prog_name="strikechain")
