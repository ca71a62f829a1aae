"""What Tab offers: speakers, buttons, menus, fields, commands, options, and the suggestions that Discord would show."""

import re
from collections.abc import AsyncGenerator, Iterable, Iterator, Mapping

from prompt_toolkit.completion import CompleteEvent, Completer, Completion, PathCompleter
from prompt_toolkit.document import Document

from bot.cogs import commands
from bot.commands.slash import Command, Option
from bot.commands.suggest import Typing, suggestions
from bot.replies.reply import Field, Form, Menu
from bot.service.invocation import Upload
from bot.store.errors import StoreError
from bot.store.records import Gm
from bot.terminal.inputs import fields_of, present, squeezed
from bot.terminal.lines import SUBMIT, find_command, leading_option, split_options, split_speaker
from bot.terminal.speakers import call_by
from bot.terminal.table import Table
from rules.actions.characters import Member
from rules.core.names import fold
from rules.errors import RuleError


def _starting(typed: str, offers: Mapping[str, str]) -> Iterator[Completion]:
    """The offers that start with what was typed. `offers` maps each to the note shown beside it."""
    for text, about in offers.items():
        if fold(text).startswith(fold(typed)):
            yield Completion(text, -len(typed), display_meta=about)


def _as_typed(command: Command, value: str) -> str:
    """The value, in quotes if it would otherwise be misread."""
    return value if [one[:2] for one in split_options(command.options, value)] == [("", value)] else f'"{value}"'


def _in_menu(menu: Menu | Field, typed: str, end: str = "") -> list[Completion]:
    """The options that may finish the last name in a list. `end` follows the option if the menu takes only one."""
    *before, last = typed.split(",") if menu.most > 1 else [typed]
    taken, end = {squeezed(label) for label in before}, end if menu.most == 1 else ""
    offers = {option.label + end: option.about for option in menu.options if squeezed(option.label) not in taken}
    return list(_starting(last.lstrip(), offers))


def _in_form(form: Form, text: str) -> list[Completion]:
    """The options or the present value of the field being typed, and the keys of the others."""
    fields = fields_of(form)
    typed, word = list(split_options(fields, text)), re.split(r"\s", text)[-1]
    unused = {f"{key}:": field.label for key, field in fields.items() if all(one.name != key for one in typed)}
    values: list[Completion] = []
    if typed and (field := fields.get(typed[-1].name)):
        value = text[typed[-1].start :].lstrip()
        if field.options:
            values = _in_menu(field, value)
        elif field.value:
            values = list(_starting(value, {present(field): field.label}))
        if value == word or not value or value.rstrip().endswith(","):
            return values
        values = [found for found in values if found.text != value.strip()]
    return [*values, *_starting(word, unused)]


class LineCompleter(Completer):
    """Completes a half-typed line at the prompt."""

    def __init__(self, table: Table) -> None:
        self._table = table

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterable[Completion]:
        """Suggestions need the database, so the prompt uses the method below."""
        return ()

    async def get_completions_async(
        self, document: Document, complete_event: CompleteEvent
    ) -> AsyncGenerator[Completion, None]:
        """The completions at the cursor."""
        for completion in await self.offers(document.text_before_cursor):
            yield completion

    async def offers(self, line: str) -> list[Completion]:
        """Every completion of the line so far."""
        speakers = self._table.speakers
        name, text = split_speaker(line)
        try:
            speaker = speakers.find(name) if name else speakers.current
            if text.startswith("/"):
                return await self._in_command(speaker, text)
        except (RuleError, StoreError):
            return []
        controls = self._table.controls
        form, menus = controls.forms.get(speaker.id), controls.menus(speaker)
        if form and (submit := SUBMIT.match(text)):
            return _in_form(form, text[submit.end() :]) if submit[0][-1].isspace() else []
        label, colon, choices = text[1:].partition(":")
        if text.startswith("[") and colon and squeezed(label) in menus:
            return _in_menu(menus[squeezed(label)][0], choices, "]")
        offers = {"[Submit] ": form.title} if form else {}
        offers |= {f"[{menu.label}: ": "menu" for menu, _ in menus.values()}
        offers |= {f"[{button.label}]": button.about for button, _ in controls.buttons(speaker).values()}
        if not name:
            offers |= {f"{member.name}: ": "speaker" for member in speakers}
        return [*_starting(text, offers), *self._commands(text, f"/{text}")]

    def _commands(self, typed: str, meant: str) -> Iterator[Completion]:
        for name, command in commands().items():
            if f"/{name}".startswith(fold(meant)):
                yield Completion(f"/{name} ", -len(typed), display_meta=command.about)

    async def _in_command(self, speaker: Member, text: str) -> list[Completion]:
        try:
            command, rest = find_command(text)
        except RuleError:
            return list(self._commands(text, text))
        if not rest:
            return list(self._commands(text, text))
        typed = list(split_options(command.options, rest))
        named = [one.name for one in typed]
        leading = leading_option(command, named)
        filled = {one.name or leading or "": one.value for one in typed}
        name, start = (typed[-1].name, typed[-1].start) if typed else ("", 0)
        value, word = rest[start:].lstrip(), re.split(r"\s", rest)[-1]
        values: list[Completion] = []
        if option := command.options.get(name or leading or ""):
            values = await self._values(speaker, command, option, value, filled)
        if name and (value == word or not value or value.rstrip().endswith(",")):
            return values
        if not name and value == word:  # what looked like a leading value may be the start of an option
            filled = {}
        unused = {f"{o.name}:": o.about for o in command.options.values() if o.name not in filled}
        # A value that is already whole needs no completing.
        return [*(found for found in values if found.text != value.strip()), *_starting(word, unused)]

    async def _values(
        self, speaker: Member, command: Command, option: Option, typed: str, filled: Mapping[str, str]
    ) -> list[Completion]:
        if option.kind is Upload:
            try:
                return list(PathCompleter(expanduser=True).get_completions(Document(typed), CompleteEvent()))
            except ValueError:  # a character that no path can hold
                return []
        if option.suggest:
            typing = Typing(await self._table.service.look(call_by(speaker)), typed.lstrip('"'), filled)
            found = await suggestions(option.suggest, typing)
            return [Completion(_as_typed(command, text), -len(typed), display=text) for text in found]
        known = list(option.choices)
        if option.kind is bool:
            known = ["true", "false"]
        elif option.kind in (Member, Gm):
            known = [member.name for member in self._table.speakers]
        return list(_starting(typed, dict.fromkeys(known, "")))
