"""Playing a script: each line is echoed, and then its reply."""

import asyncio
import sys
from io import StringIO, TextIOWrapper
from pathlib import Path

from bot.errors import HostError
from bot.files.text import text_of
from bot.terminal.lines import split_speaker
from bot.terminal.screen import Screen
from bot.terminal.table import open_table
from rules.core.names import listed
from rules.errors import RuleError


async def play_lines(script: str, screen: Screen, database: str, seed: int | None) -> list[int]:
    """Play a script, and return the numbers of the lines that could not be played."""
    unplayed = []
    async with open_table(database, seed) as table:
        for number, line in enumerate(StringIO(script, newline=None), 1):
            name, text = split_speaker(line)
            if name or (text and not text.startswith("#")):
                screen.echo(name or table.speakers.current.name, text)
            else:
                screen.note(line)
            try:
                reply = await table.say(line)
                screen.show(reply, table.speakers.current.name)
            except RuleError as error:
                screen.refuse(f"Line {number}: {error}")
                unplayed.append(number)
    return unplayed


def play_file(path: Path | None, database: str, seed: int | None) -> None:
    """Play a script from a file, or from standard input if the path is missing or `-`."""
    try:
        data = sys.stdin.buffer.read() if path in (None, Path("-")) else Path(str(path)).read_bytes()
    except OSError as error:
        raise HostError(f"The script {path} cannot be read ({error.strerror}); check its path.") from None
    script = text_of(data)
    if script is None:
        raise HostError("The script is not plain text; save it as UTF-8.")
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # not every console can show every name
    if unplayed := asyncio.run(play_lines(script, Screen(sys.stdout), database, seed)):
        lines = f"Line{'s' if len(unplayed) > 1 else ''} {listed(map(str, unplayed))}"
        raise HostError(f"{lines} of the script could not be played; the reason is under each such line.")
