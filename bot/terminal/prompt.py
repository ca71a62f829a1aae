"""Playing at a prompt, with completion and history."""

import asyncio
import os
import sys
from contextlib import suppress
from pathlib import Path

from prompt_toolkit import PromptSession
from prompt_toolkit.history import FileHistory, History, InMemoryHistory

from bot.terminal.completion import LineCompleter
from bot.terminal.screen import Screen
from bot.terminal.table import Table, open_table
from rules.core.names import fold
from rules.errors import RuleError

_WELCOME = (
    "Type a slash command, such as /attack damage:d6, or /help. Tab completes.",
    "“bryn: /attack” speaks as bryn, [Join] presses a button, [Power: Sweep] chooses from a menu, and Ctrl-D leaves.",
)
_LEAVING = ("exit", "quit", "/exit", "/quit")


def _history() -> History:
    """The prompt's history: in a file if one can be written, and otherwise in memory."""
    try:
        file = Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local/state", "strikechain", "history")
        file.parent.mkdir(parents=True, exist_ok=True)
        file.open("ab").close()
    except (OSError, RuntimeError):
        return InMemoryHistory()
    return FileHistory(file)


async def _read_and_play(table: Table, screen: Screen) -> None:
    session: PromptSession[str] = PromptSession(history=_history(), completer=LineCompleter(table))
    table.on_slow = lambda: screen.note("Working…")
    while True:
        try:
            entered = await session.prompt_async([("bold ansigreen", f"{table.speakers.current.name}> ")])
        except KeyboardInterrupt:
            if not session.default_buffer.text:
                return
            continue
        for line in entered.splitlines():  # a paste may hold several
            if fold(line) in _LEAVING:
                return
            try:
                screen.show(await table.say(line), table.speakers.current.name)
            except RuleError as error:
                screen.refuse(str(error))


def play_at_prompt(database: str, seed: int | None) -> None:
    """Play lines typed at a prompt until the user leaves."""

    async def play() -> None:
        screen = Screen(sys.stdout)
        async with open_table(database, seed) as table:
            screen.note("Strikechain", "bold")
            for line in _WELCOME:
                screen.note(line)
            with suppress(EOFError):
                await _read_and_play(table, screen)

    asyncio.run(play())
