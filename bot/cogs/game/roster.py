"""Importing a roster: asking what the file leaves open, saying what it brought, and preparing its encounters."""

import asyncio
from base64 import b64decode, b64encode
from collections.abc import Sequence
from dataclasses import dataclass, replace

from bot.cogs.encounters.replies import encounter_list
from bot.cogs.encounters.requests import encounters_of
from bot.commands.uploads import read_upload
from bot.files.grid import WhichColumn
from bot.files.reading import read_file
from bot.replies.phrases import foe_line, scores
from bot.replies.reply import Button, File, Line, Message, Pieces, Reply, describe, private
from bot.service.button_ids import decode_request
from bot.service.context import RequestContext, ServiceRequest
from bot.service.invocation import Upload
from bot.service.library import prepare
from bot.service.playing import play
from bot.service.questions import Answer, ask
from rules.actions.roster import Enrol, Enrolled, Flaws, Sheets
from rules.core.action import Choice, Question, Right
from rules.core.library import Foe, Library
from rules.core.names import counted, fold, listed
from rules.core.view import View
from rules.errors import RuleError

_MOST_SHOWN = 8
_SHOWN_OF_MANY = 3
_MOST_LISTED = 1200  # characters


@dataclass(frozen=True, kw_only=True)
class _RosterRequest(ServiceRequest):
    command = "/game import"
    right = Right.FOUNDER
    writes = True


@dataclass(frozen=True, kw_only=True)
class ImportRoster(_RosterRequest):
    """Enrol a roster. Its flaws are listed first, and its encounters are offered afterwards."""

    tag = "roster.import"

    roster: Enrol

    async def serve(self, context: RequestContext) -> Reply:
        try:
            reply = await play(context, self.roster)
        except Question as question:
            answers = ((label, roster) for label, roster in question.choices if isinstance(roster, Enrol))
            choices = [Choice(label, replace(self, roster=roster)) for label, roster in answers]
            reply = await ask(context, Question(question.text, choices)) if choices else private(Line(question.text))
            if isinstance(question, Flaws):
                reply.private.add(flaws(question.found))
            return reply
        if encounters := self.roster.encounters:
            label = f"Prepare {counted(len(encounters), 'encounter')}"
            reply.private.add([Button(label, PrepareRoster(revision=context.stored.revision), "main")])
        return reply


@dataclass(frozen=True, kw_only=True)
class AskForNames(_RosterRequest):
    """Ask which column holds the names. The file waits as the question's one answer, so it is stored only once."""

    tag = "roster.ask"

    name: str
    data: str  # in base 64
    row: int
    columns: dict[int, str]

    @classmethod
    def about(cls, name: str, data: bytes, doubt: WhichColumn) -> "AskForNames":
        return cls(name=name, data=b64encode(data).decode(), row=doubt.row, columns=doubt.columns)

    async def serve(self, context: RequestContext) -> Reply:
        text = f"Which column holds the names? None of the headings in row {self.row} is Name, Monster or the like."
        await ask(context, Question(text, [Choice(self.name, self)]))
        asked = context.stored.revision
        buttons = (Button(label, NamesIn(question=asked, column=at), "main") for at, label in self.columns.items())
        hint = Line(f"If row {self.row} is not the headings, add a row of them and import the file again.", "hint")
        return private(Line(text), hint, *buttons)


@dataclass(frozen=True, kw_only=True)
class NamesIn(_RosterRequest):
    """The answer to `AskForNames`."""

    tag = "roster.names"
    slow = True

    question: int
    column: int

    async def serve(self, context: RequestContext) -> Reply:
        asked, _ = await Answer(question=self.question, choice=0).chosen(context)
        assert isinstance(asked, AskForNames)
        file = Upload(asked.name, 0, lambda: asyncio.to_thread(b64decode, asked.data))
        roster = await read_upload(file, lambda data: read_file(data, asked.name, self.column, context.invocation.name))
        assert isinstance(roster, Enrol)
        return await ImportRoster(roster=roster).serve(context)


@dataclass(frozen=True, kw_only=True)
class PrepareRoster(_RosterRequest):
    """Save the encounters of the roster imported at this revision."""

    tag = "roster.prepare"
    right = Right.GM

    revision: int

    async def serve(self, context: RequestContext) -> Reply:
        store, game = context.store, context.stored.id
        row = await store.journal.row(game, self.revision)
        roster = await asyncio.to_thread(decode_request, row.entry.request) if row else None
        encounters = roster.encounters if isinstance(roster, Enrol) else ()
        foes = await store.library.get(game, Foe, {fold(band.name) for one in encounters for band in one.foes})
        if not foes:
            raise RuleError("That is over: the import was taken back. Import the file again.")
        hidden = {key for key, foe in foes.items() if "hidden" in foe.sheet.tags}
        new = {
            fold(one.name): replace(one, foes=tuple(replace(b, hidden=fold(b.name) in hidden) for b in one.foes))
            for one in encounters
        }
        old = await encounters_of(context)
        told = Message.of(encounter_list(list(new.values()), foes))
        if replaced := [one.name for key, one in old.items() if new.get(key, one) != one]:
            told.add([Line(f"This replaces what was prepared as {listed(replaced)}.", "warning")])
        told.add([Line("/encounter start brings one in.", "hint")])
        return await prepare(context, Library.of(new.values()), told)


def flaws(found: Sequence[str]) -> Pieces:
    """All of a roster's flaws, or if they do not fit, the first and a file of them all."""
    if sum(map(len, found)) <= _MOST_LISTED:
        yield from (Line(flaw, keep=True) for flaw in found)
    else:
        yield Line(found[0][:_MOST_LISTED], keep=True)
        yield Line(f"left-out.txt lists all {len(found)}.", "hint", keep=True)
        yield File("left-out.txt", "\n".join((*found, "")).encode())


def _sheets(view: View, sheets: Sheets, hint: str) -> Pieces:
    shown = len(sheets) if len(sheets) <= _MOST_SHOWN else _SHOWN_OF_MANY
    yield from (foe_line(view, name, sheet) for name, sheet in sheets[:shown])
    if rest := sheets[shown:]:
        yield Line(f"Also {listed((name for name, _ in rest), most=_MOST_SHOWN)}")
    if sheets:
        yield Line(hint, "hint")


@describe.register
def _enrolled(event: Enrolled, view: View) -> Pieces:
    counts = (counted(len(some), noun) for some, noun in ((event.foes, "foe"), (event.party, "character")) if some)
    skipped = f", and left out {event.left_out}" if event.left_out else ""
    yield Line(f"Imported {listed(counts)}{skipped}", "headline")
    yield from _sheets(view, event.foes, "Foes are remembered, not in play. /foe add brings one in by name.")
    yield from _sheets(view, event.party, "/char set with name and player hands a character to their player.")
    if not (event.party or event.encounters):
        yield Line(
            "If some are characters: tap Take back, and add a column Side that says party in their rows.", "hint"
        )
    yield from (Line(note, keep=True) for note in event.notes)
    yield from (Line(warning, "warning", keep=True) for warning in event.warnings)
    yield from scores(view, event.unconverted)
    if event.encounters:
        sizes = (f"{one.name} ({counted(one.total, 'foe')})" for one in event.encounters)
        yield Line(f"Tap Prepare to save {listed(sizes, most=_MOST_SHOWN)} for /encounter start.", keep=True)
