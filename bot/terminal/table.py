"""One game, played a line at a time."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from random import Random

from bot.render.reply import Button, Reply
from bot.service.context import ServiceRequest
from bot.service.service import Service
from bot.store.errors import StoreError
from bot.store.store import Store
from bot.terminal.lines import LONGEST_LINE, LineError, find_command, read_label, read_options, split_speaker
from bot.terminal.speakers import Speakers, call_by
from bot.terminal.values import read_value
from rules.actions.characters import Member
from rules.core.names import fold, listed, quoted

_MOST_NAMED = 6


class Table:
    """Turns typed lines into commands and button presses, and remembers the buttons on show."""

    def __init__(self, service: Service) -> None:
        self.service = service
        self.speakers = Speakers()
        self.on_slow: Callable[[], None] = lambda: None
        self._buttons: dict[tuple[int | None, str], Button] = {}  # by who sees it and its label, the newest last

    def buttons(self, member: Member) -> dict[str, Button]:
        """The newest button with each label that this member can see, newest first."""
        seen: dict[str, Button] = {}
        for (viewer, label), button in reversed(self._buttons.items()):
            if viewer in (None, member.id):
                seen.setdefault(label, button)
        return seen

    async def say(self, line: str) -> Reply:
        """Play one line. Raises RuleError if it is no command or press; the game's own refusals come as replies."""
        if line.lstrip().startswith("#"):
            return Reply()
        if len(line) > LONGEST_LINE:
            raise LineError(f"A line holds at most {LONGEST_LINE:,} characters.")
        # A byte that was no character arrives as a lone surrogate, which cannot be saved.
        name, text = split_speaker(line.encode(errors="replace").decode().strip())
        if name:
            self.speakers.current = self.speakers.named(name)
        if not text:
            return Reply()
        speaker = self.speakers.current
        reply = await (self._press(speaker, text) if text.startswith("[") else self._command(speaker, text))
        for viewer, message in (
            (None, reply.public),
            *((None, card) for card in reply.cards),
            (speaker.id, reply.private),
        ):
            for button in reversed(message.buttons + message.shortcuts):
                self._buttons.pop((viewer, fold(button.label)), None)
                self._buttons[viewer, fold(button.label)] = button
        return reply

    async def _command(self, speaker: Member, text: str) -> Reply:
        command, rest = find_command(text)
        typed = read_options(command, rest)
        values = {name: read_value(command.options[name], value, self.speakers) for name, value in typed.items()}
        request = command.request(values)
        if isinstance(request, ServiceRequest) and request.slow:
            self.on_slow()
        return await self.service.serve(call_by(speaker), request)

    async def _press(self, speaker: Member, text: str) -> Reply:
        label, seen = read_label(text), self.buttons(speaker)
        if fold(label) not in seen:
            newest = [f"[{button.label}]" for button in seen.values()][:_MOST_NAMED]
            cure = f"The newest: {listed(newest)}." if newest else "In a fight, /board shows some."
            raise LineError(f"{speaker.name} sees no button {quoted(label)}. {cure}")
        return await self.service.press(call_by(speaker), seen[fold(label)].id)


@asynccontextmanager
async def open_table(database: str, seed: int | None) -> AsyncIterator[Table]:
    """Open the database and give a table that plays in it. A `seed` makes the dice repeatable."""
    store = Store(database)
    try:
        await store.open()
        yield Table(Service(store, None if seed is None else Random(seed)))
    except StoreError as error:  # the terminal does not read the bot's setting
        raise StoreError(str(error).replace("DATABASE_URL", "--database")) from None
    finally:
        await store.close()
