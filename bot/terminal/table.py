"""One game, played a line at a time."""

import re
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from random import Random

from bot.cogs import commands
from bot.replies.reply import Button, Menu, Message, Reply
from bot.service.context import ServiceRequest
from bot.service.service import Service
from bot.store.errors import StoreError
from bot.store.store import Store
from bot.terminal.controls import Controls
from bot.terminal.inputs import choose, fill, inputs_of, squeezed
from bot.terminal.lines import LONGEST_LINE, SUBMIT, LineError, find_command, read_label, read_options, split_speaker
from bot.terminal.speakers import Speakers, call_by
from bot.terminal.values import read_value
from rules.actions.characters import Member
from rules.core.names import fold, listed, quoted

_MOST_NAMED = 6


def _beginning_with(words: str, buttons: dict[str, tuple[Button, Message]]) -> list[tuple[Button, Message]]:
    """The buttons whose labels begin with these whole words, on the newest message that has any."""
    start = re.compile(rf"{re.escape(fold(words))}(?!\w)")
    found = [shown for label, shown in buttons.items() if fold(words) and start.match(label)]
    return [(button, message) for button, message in found if message is found[0][1]]


class Table:
    """Turns typed lines into commands, presses, choices and submitted forms."""

    def __init__(self, service: Service) -> None:
        commands()  # a button may be pressed before any command is typed
        self.service = service
        self.speakers = Speakers()
        self.controls = Controls()
        self.on_slow: Callable[[], None] = lambda: None
        self._form_from: dict[int, Message] = {}  # by member: the message that opened their form

    def buttons(self, member: Member) -> dict[str, Button]:
        """The newest button with each label that this member can see, newest first."""
        return {label: button for label, (button, _) in self.controls.buttons(member).items()}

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
        reply = await (self._bracketed(speaker, text) if text.startswith("[") else self._command(speaker, text))
        self.controls.add(reply, speaker)
        return reply

    async def _command(self, speaker: Member, text: str) -> Reply:
        command, rest = find_command(text)
        typed = read_options(command, rest)
        values = {name: read_value(command.options[name], value, self.speakers) for name, value in typed.items()}
        request = command.request(values)
        if isinstance(request, ServiceRequest) and request.slow:
            self.on_slow()
        return await self.service.serve(call_by(speaker), request)

    async def _bracketed(self, speaker: Member, text: str) -> Reply:
        buttons, menus = self.controls.buttons(speaker), self.controls.menus(speaker)
        submit = SUBMIT.match(text)
        if submit and (speaker.id in self.controls.forms or fold(text[1:-1]) not in buttons):
            return await self._submit(speaker, text[submit.end() :])
        label = read_label(text)
        if fold(label) in buttons:
            return await self._press(speaker, *buttons[fold(label)])
        name, colon, choices = label.partition(":")
        if squeezed(name) in menus:
            menu, message = menus[squeezed(name)]
            if not colon:
                raise LineError(f"{menu.label} is a menu. Choose as in [{menu.label}: {menu.options[0].label}].")
            return await self._press(speaker, menu._replace(options=choose(menu, choices)), message)
        if begun := _beginning_with(label, buttons):
            if begun[1:]:
                full = listed((f"[{button.label}]" for button, _ in begun), "or")
                raise LineError(f"{quoted(label)} could be {full}. Say which.")
            return await self._press(speaker, *begun[0])
        newest = [f"[{menu.label}: …]" for menu, _ in menus.values() if colon]
        newest += [f"[{button.label}]" for button, _ in buttons.values()]
        cure = f"The newest: {listed(newest[:_MOST_NAMED])}." if newest else "In a fight, /board shows some."
        raise LineError(f"{speaker.name} sees no button {'or menu ' if colon else ''}{quoted(label)}. {cure}")

    async def _press(self, speaker: Member, control: Button | Menu, message: Message) -> Reply:
        """Press a button, or send a menu's new choice, with what the message's other menus show."""
        inputs = inputs_of([*message.menus, control] if isinstance(control, Menu) else message.menus)
        reply = await self.service.press(call_by(speaker, inputs), control.id)
        if reply.form:
            self._form_from[speaker.id] = message
        if reply.panel:
            self.controls.close(message)
        return reply

    async def _submit(self, speaker: Member, text: str) -> Reply:
        forms = self.controls.forms
        if speaker.id not in forms:
            raise LineError(f"{speaker.name} has no form open. Press the button that opens one first.")
        forms[speaker.id], faults = fill(forms[speaker.id], text)
        if faults:
            raise LineError(f"{' '.join(faults)} The form is still open and keeps the rest: [Submit] it again.")
        form = forms.pop(speaker.id)
        reply = await self.service.press(call_by(speaker, inputs_of(form.fields)), form.id)
        if (panel := self._form_from.pop(speaker.id, None)) and reply.panel:
            self.controls.close(panel)
        return reply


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
