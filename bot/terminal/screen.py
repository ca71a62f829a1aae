"""Replies in a terminal."""

from itertools import count
from pathlib import Path
from typing import TextIO

from rich.console import Console
from rich.text import Text

from bot.replies.reply import File, Line, Message, Reply
from bot.terminal.drawing import ACCENTS, button_row, card_rows, form_rows, menu_row, plain_rows
from rules.core.names import tidy

_PRIVATE = "magenta"


def _save(file: File, folder: Path) -> Path:
    """Save the file as log.txt, then log-2.txt, and so on, never overwriting another."""
    name = Path(Path(file.name).name)
    numbers = count(2)
    path = folder / name
    while True:
        try:
            with path.open("xb") as new:
                new.write(file.data)
        except FileExistsError:
            path = folder / f"{name.stem}-{next(numbers)}{name.suffix}"
        else:
            return path


class Screen:
    """Prints replies, and saves their files in `folder`. Cards and colour need a terminal, and not `plain`."""

    def __init__(self, out: TextIO, folder: Path = Path(), plain: bool = False) -> None:
        self._console = Console(file=out, soft_wrap=True, color_system=None if plain else "auto")
        self._folder = folder
        self._draws_cards = self._console.is_terminal and not plain

    def note(self, text: str, style: str = "dim") -> None:
        """Print a line that is not part of the game."""
        self._console.print(Text(tidy(text), style))

    def echo(self, speaker: str, text: str) -> None:
        """Print a script's line as if its speaker had typed it."""
        self._console.print(Text.assemble((f"{tidy(speaker)}: ", "bold green"), (tidy(text), "green")))

    def refuse(self, text: str) -> None:
        """Print why a line could not be played."""
        self._print(Text("  "), Text(tidy(text), "red"))

    def show(self, reply: Reply, speaker: str) -> None:
        """Print a reply: the public part, and then what only the speaker sees."""
        for message in (reply.public, *reply.cards):
            self._message(
                message, Text.assemble("  ", ("▌ " if self._is_card(message) else "", ACCENTS[message.accent]))
            )
        margin = Text.assemble(("  │ ", _PRIVATE))
        if reply.private or reply.form:
            self._print(Text("  "), Text(f"Only {tidy(speaker)} sees:", _PRIVATE))
        if not (reply.form and reply.private.written == [Line(reply.form.title)]):  # that would only open the form
            self._message(reply.private, margin)
        for row in form_rows(reply.form) if reply.form else ():
            self._print(margin, row)

    def _is_card(self, message: Message) -> bool:
        return self._draws_cards and message.look == "cards"

    def _message(self, message: Message, margin: Text) -> None:
        card = self._is_card(message)
        for row in card_rows(message) if card else plain_rows(message):
            self._print(margin, row)
        for file in message.files:
            try:
                told = Text(tidy(f"Saved as {_save(file, self._folder)}"), "dim")
            except OSError as error:
                told = Text(
                    tidy(f"⚠ {file.name} was not saved ({error.strerror}). Play from another folder."), "yellow"
                )
            self._print(margin, told)
        for menu in message.menus:
            self._print(margin, menu_row(menu))
        if message.buttons:
            self._print(margin, button_row(message.buttons, card))

    def _print(self, margin: Text, text: Text) -> None:
        """Print after a margin. Lines wrap in a terminal, and stay whole in a file so that it can be searched."""
        console = self._console
        for row in text.wrap(console, max(console.width - len(margin), 20)) if console.is_terminal else [text]:
            row = margin + row
            row.rstrip()
            console.print(row)
