"""/table: random tables. Their names are everyone's, and their rows the GM's."""

import asyncio
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Annotated

from bot.cogs.gm.panel import redraw
from bot.cogs.roll import Roll
from bot.commands import options, suggest
from bot.commands.forms import OpenForm, SaveForm, Unchanged, refuse_text, show_form
from bot.commands.slash import Option, slash
from bot.commands.uploads import read_upload
from bot.files.random_table import Reading, read_table, read_table_file, written
from bot.replies.phrases import worked_out
from bot.replies.reply import MOST_IN_FIELD, Button, Field, File, Form, Line, Message, Pieces, Reply, describe, private
from bot.service.button_ids import number_of
from bot.service.context import RequestContext, ServiceRequest
from bot.service.invocation import Invocation, Upload
from bot.service.library import prepare
from rules.actions.tables import RollOnTable, TableRolled
from rules.core import names
from rules.core.action import Ref, Request, Right
from rules.core.library import Library
from rules.core.names import counted, fold, listed
from rules.core.random_table import RandomTable
from rules.core.table_rolls import Drawn, TableFollowed
from rules.core.view import View
from rules.dice.limits import MAX_ROLLS
from rules.errors import RuleError
from rules.systems import system_of

_PREVIEW, _PREVIEW_WIDTH = 10, 100  # rows after a save, and characters of each
_NONE_YET = "This game has no random tables yet. The GM makes one with /table set."
_EXAMPLE = "1-3 = Nothing\n4-5 = [2d6] gold\n6 = [Gems]"


async def table_names(context: RequestContext) -> list[str]:
    return await context.store.library.names(context.stored.id, RandomTable)


async def _meant(context: RequestContext, typed: str) -> str:
    if not (known := await table_names(context)):
        raise RuleError(_NONE_YET)
    return names.pick(typed, [names.Name(name) for name in known], "table").name


async def table_called(context: RequestContext, name: str) -> RandomTable | None:
    """The table of just this name, unless it is damaged."""
    found = await context.store.library.get(context.stored.id, RandomTable, [fold(name)])
    return next((table for table in found.values() if table.rows), None)


def summary(table: RandomTable) -> str:
    return f"{table.name}: {counted(len(table.rows), 'row')}" + f" on {table.dice}" * (table.dice != "d1")


def first_rows(table: RandomTable) -> list[Line]:
    rows = (str(row.written) for row in table.rows[:_PREVIEW])
    lines = [Line(row[:_PREVIEW_WIDTH] + "…" * (len(row) > _PREVIEW_WIDTH)) for row in rows]
    more = table.rows[_PREVIEW:]
    return [*lines, Line(f"… and {len(more)} more, which /table show lists.")] if more else lines


async def _links(context: RequestContext, table: RandomTable) -> list[Line]:
    """Say which brackets name no table, and whether the rules roll this one."""
    lines, known, system = [], {table.key, *map(fold, await table_names(context))}, system_of(context.game)
    if missing := [names.quoted(name) for key, name in table.named.items() if key not in known]:
        cure = "Until /table set makes one, that stays as text. Dice go in brackets alone: [2d6] goblins."
        lines.append(Line(f"No table is called {listed(missing, 'or')}. {cure}", "warning", keep=True))
    for rolled in (one.name for one in system.recalls if one.kind is RandomTable and one.name):
        if fold(rolled) == table.key:
            lines.append(Line(f"The bot rolls it on every {table.name}.", "hint"))
        elif fold(rolled) not in known and re.search("crit|fumble", table.key):
            lines.append(Line(f"Only a table called {rolled} is rolled by itself.", "hint"))
    return lines


@dataclass(frozen=True, kw_only=True)
class _SaveTable(ServiceRequest):
    """Save a table that has been read, or else read it from `rows`."""

    command = "/table set"
    right = Right.FOUNDER
    writes = True

    name: str
    rows: str | Reading
    shown: str | None = None  # the rows that its form opened with

    async def serve(self, context: RequestContext) -> Reply:
        read = await asyncio.to_thread(read_table, self.name, self.rows) if isinstance(self.rows, str) else self.rows
        table, old = read.table, await table_called(context, read.table.name)
        if old and self.shown is not None and (await asyncio.to_thread(written, old)).split() != self.shown.split():
            raise RuleError(
                f"{old.name} has been changed since this form opened, so nothing was saved. /table show has it as it "
                "is now. Send the form again to replace that."
            )
        told = Message([Line(f"Saved {summary(table)}", "headline"), *first_rows(table)])
        if old and old != table:
            told.add([Line(f"It replaces the one of {counted(len(old.rows), 'row')}.", "status")])
        told.add([*(Line(note, "status") for note in read.notes), *await _links(context, table)])
        told.add([Line(f"Anyone can roll it, with /table roll name:{table.name}. Only a GM reads it.", "hint")])
        told.add([Button("Edit", TableForm(name=number_of(table.name)))])
        return await prepare(context, Library.of([table]), told)


@dataclass(frozen=True, kw_only=True)
class SetTable(ServiceRequest):
    """Save the rows that were typed into the command. A refusal hands them back."""

    command = _SaveTable.command
    right = _SaveTable.right
    writes = True

    name: str
    rows: str
    file: Upload | None = None

    async def serve(self, context: RequestContext) -> Reply:
        try:
            if self.file:
                raise RuleError("A table comes from rows or from a file, and this has both. Leave one out.")
            return await _SaveTable(name=self.name, rows=self.rows).serve(context)
        except RuleError as error:
            draft = ("name", (self.name[: names.MAX_NAME],)), ("rows", (self.rows,))
            return await refuse_text(context, error, TableForm(draft=draft))


@dataclass(frozen=True, kw_only=True)
class ImportTable(ServiceRequest):
    """Read an upload, and turn into the request that saves it."""

    command = _SaveTable.command
    right = _SaveTable.right
    slow = True
    heavy = True

    name: str
    file: Upload

    async def prepared(self, invocation: Invocation) -> Request:
        read = await read_upload(self.file, lambda data: read_table_file(self.name, data, self.file.name))
        return _SaveTable(name=self.name, rows=read)


@dataclass(frozen=True, kw_only=True)
class TableForm(OpenForm):
    tag = "table.form"
    command = _SaveTable.command
    right = Right.HOST

    name: Ref = ""
    panel: bool = False  # the GM's panel opened it

    async def serve(self, context: RequestContext) -> Reply:
        name = self.name
        if isinstance(name, int):
            name = next((one for one in await table_names(context) if number_of(one) == name), "")
        name = "".join(dict(self.draft).get("name", name))
        table = await table_called(context, name) if name and context.caller.gm else None
        text = await asyncio.to_thread(written, table) if table else ""
        if table and len(text) > MOST_IN_FIELD and not self.draft:
            cure = "Edit this file, and attach it to /table set."
            return private(Line(f"{table.name} is too long for a form. {cure}"), _as_file(table, text))
        fields = (
            Field("name", "Name", table.name if table else name[: names.MAX_NAME], required=True),
            Field("rows", "Rows, one to a line", text, _EXAMPLE, required=True, long=True),
        )
        reply = await show_form(
            Form("Random table", fields, SubmitTable(panel=self.panel)), self, context, edits=bool(table)
        )
        if not reply.private:  # this request's own name may not fit a button
            reply.private.add([Line("Random table"), Button("Open the form", TableForm(name=number_of(name)), "main")])
        return reply


@dataclass(frozen=True, kw_only=True)
class SubmitTable(SaveForm):
    tag = "table.submit"
    command = _SaveTable.command
    right = Right.HOST

    panel: bool = False

    def opener(self) -> OpenForm:
        return TableForm(panel=self.panel)

    def request(self, context: RequestContext) -> Request:
        name, rows = (context.invocation.typed(key) or "" for key in ("name", "rows"))
        edits = self.edits(context)  # which overlooks a line break, though here that makes a row
        if self.is_edit and "name" not in edits and rows.splitlines() == edits.before("rows").splitlines():
            return Unchanged()
        return _SaveTable(
            name=name, rows=rows, shown=edits.before("rows") if self.is_edit and "name" not in edits else None
        )

    def refused(self, context: RequestContext, error: RuleError) -> RuleError:
        """It comes back as an edit of the table as it is by then."""
        return SaveForm.refused(replace(self, shown=()), context, error)

    async def redraw(self, context: RequestContext, reply: Reply) -> None:
        if self.panel:
            await redraw(context, reply, "tables", table=names.tidy(context.invocation.typed("name") or ""))


def _as_file(table: RandomTable, text: str) -> File:
    return File("table.txt", text.encode(), f"The rows of {table.name}")


@dataclass(frozen=True, kw_only=True)
class ShowTable(ServiceRequest):
    command = "/table show"

    name: str | None

    async def serve(self, context: RequestContext) -> Reply:
        if self.name is None:
            if not (known := await table_names(context)):
                return private(Line(_NONE_YET))
            hint = "/table roll rolls one." + " /table show with its name lists its rows." * context.caller.gm
            return private(Line("Random tables", "headline"), *map(Line, known), Line(hint, "hint"))
        if not context.caller.gm:
            raise RuleError("Only the GM reads a table's rows. /table roll rolls it.")
        if not (table := await table_called(context, name := await _meant(context, self.name))):
            raise RuleError(f"{name} is damaged. /table set saves it anew, and /table remove drops it.")
        rows = [Line(str(row.written)) for row in table.rows]
        reply = private(Line(summary(table), "headline"))
        if sum(len(row.text) + 1 for row in rows) > MOST_IN_FIELD:
            reply.private.add([_as_file(table, await asyncio.to_thread(written, table))])
            reply.private.add([Line("Its rows are in this file. To change them, attach it to /table set.", "hint")])
        else:
            reply.private.add([*rows, Button("Edit", TableForm(name=number_of(name)))])
        reply.private.add(await _links(context, table))
        return reply


@dataclass(frozen=True, kw_only=True)
class RemoveTable(ServiceRequest):
    command = "/table remove"
    right = Right.GM
    writes = True

    name: str
    exact: bool = False  # a second tap must not find another table of a like name

    async def serve(self, context: RequestContext) -> Reply:
        if self.exact and self.name not in await table_names(context):
            raise RuleError("That table has been removed.")
        name, tables = await _meant(context, self.name), await context.store.library.get(context.stored.id, RandomTable)
        told = Message([Line(f"Removed {name}", "headline")])
        if naming := await asyncio.to_thread(lambda: [one.name for one in tables.values() if fold(name) in one.named]):
            told.add([Line(f"[{name}] is still in {listed(naming)}, where it now stays as text.", "warning")])
        return await prepare(context, Library(tables={fold(name): None}), told)


@dataclass(frozen=True, kw_only=True)
class RollNamed(ServiceRequest):
    """Find the table that a typed name means, and roll it."""

    command = RollOnTable.command
    needs_game = False
    writes = True

    roll: RollOnTable

    async def serve(self, context: RequestContext) -> Reply:
        return await Roll(dice=replace(self.roll, name=await _meant(context, self.roll.name))).serve(context)


async def _suggested(typing: suggest.Typing) -> list[str]:
    return suggest.narrowed(typing.text, await table_names(typing.context))


Name = Annotated[str, Option("The table", _suggested)]


@slash("table set")
def set_(
    name: Name,
    rows: Annotated[str | None, Option("Such as 1-3 = Rain; 4-6 = [2d6] wolves. Leave it out for a form")] = None,
    file: Annotated[Upload | None, Option("Instead of rows: a spreadsheet (CSV or .xlsx) or a text file")] = None,
) -> Request:
    """GM: make or change a random table"""
    if rows is not None:
        return SetTable(name=name, rows=rows, file=file)
    return ImportTable(name=name, file=file) if file else TableForm(name=name)


@slash("table show")
def show(name: Annotated[str | None, Option("GM only: the table to read", _suggested)] = None) -> ShowTable:
    """List the random tables, or read one"""
    return ShowTable(name=name)


@slash("table remove")
def remove(name: Name) -> RemoveTable:
    """GM: remove a random table"""
    return RemoveTable(name=name)


@slash("table roll")
def roll(
    name: Name,
    count: Annotated[int, Option(f"How many results, up to {MAX_ROLLS}")] = 1,
    show: options.Show = None,
    rolled: options.Rolled = None,
) -> RollNamed:
    """Roll on a random table"""
    return RollNamed(roll=RollOnTable(name=name, count=count, show=show, rolled=rolled))


def _working(drawn: Drawn) -> Pieces:
    """Every die of a result, in the order in which `rolled` takes them."""
    shown = [worked_out(f"{table} ({dice})" if table else dice, roll) for table, dice, roll in drawn.rolls]
    if shown:
        yield Line("; ".join(shown), "dice")


def _unrolled(results: Sequence[Drawn]) -> Pieces:
    if missing := dict.fromkeys(f"[{name}]" for drawn in results for name in drawn.missing):
        yield Line(f"Not rolled: {listed(missing)}. The GM makes or mends a table with /table set.", "hint")


@describe.register
def _table_rolled(event: TableRolled, view: View) -> Pieces:
    times = f" {len(event.results)} times" if event.results[1:] else ""
    yield Line(f"{event.roller} rolls on {event.table}{times}", "headline")
    for drawn in event.results:
        yield Line(drawn.text)
        yield from _working(drawn)
    yield from _unrolled(event.results)


@describe.register
def _table_followed(event: TableFollowed, view: View) -> Pieces:
    yield Line(f"{event.roller.name}'s {event.table}: {event.drawn.text}", keep=True)
    yield from _working(event.drawn)
    yield from _unrolled([event.drawn])
