"""Playing a script: each line is echoed, and then its reply."""

import asyncio
import sys
from collections.abc import Iterable
from io import StringIO, TextIOWrapper
from pathlib import Path

from bot.errors import HostError
from bot.files.text import text_of
from bot.render.panels import Aim
from bot.render.reply import Message
from bot.terminal.lines import split_speaker
from bot.terminal.screen import Screen
from bot.terminal.table import open_table
from rules.core.names import listed
from rules.errors import RuleError


def _aims_at_nothing(panel: Message) -> bool:
    """Whether this is a named combatant's turn panel with one power and one target, and so nothing to choose."""
    return bool(panel.menus) and all(
        isinstance(menu.request, Aim) and menu.request.actor is not None and not menu.options[1:]
        for menu in panel.menus
    )


def _chooses(lines: Iterable[str]) -> bool:
    """Whether the first of these lines that is played has the form `[Power: Bite]`."""
    texts = (split_speaker(line)[1] for line in lines)
    text = next((text for text in texts if text and not text.startswith("#")), "")
    return text.startswith("[") and ":" in text


async def play_lines(script: str, screen: Screen, database: str, seed: int | None) -> list[int]:
    """Play a script, and return the numbers of the lines that could not be played."""
    unplayed, lines = [], list(StringIO(script, newline=None))
    async with open_table(database, seed) as table:
        for number, line in enumerate(lines, 1):
            name, text = split_speaker(line)
            if name or (text and not text.startswith("#")):
                screen.echo(name or table.speakers.current.name, text)
            else:
                screen.note(line)
            try:
                reply = await table.say(line)
                # With nothing to choose, [Aim] in a script attacks at once, as scripts written for 0.1.0 expect.
                if not reply.panel and _aims_at_nothing(reply.private) and not _chooses(lines[number:]):
                    reply = await table.say(f"[{reply.private.buttons[0].label}]")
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
