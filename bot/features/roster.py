"""Importing a roster: asking what the file leaves open, and preparing its encounters."""

import asyncio
from base64 import b64decode, b64encode
from dataclasses import dataclass, replace

from bot.features.uploads import read_upload
from bot.files.reading import read_file
from bot.files.roster import WhichColumn
from bot.render.prepared import encounter_list
from bot.render.reply import Button, Line, Message, Reply, private
from bot.render.roster import flaws
from bot.service.button_ids import decode_request
from bot.service.context import RequestContext, ServiceRequest, Upload
from bot.service.playing import play
from bot.service.preparing import Preparation, prepare
from bot.service.questions import Answer, ask
from bot.store.encounters import encounters_of
from rules.actions.encounters import MAX_ENCOUNTERS
from rules.actions.roster import Enrol, Flaws
from rules.core.action import Choice, Question, Right
from rules.core.names import counted, fold, listed
from rules.errors import RuleError


@dataclass(frozen=True, kw_only=True)
class _RosterRequest(ServiceRequest):
    command = "/game import"
    right = Right.FOUNDER
    writes = True


@dataclass(frozen=True, kw_only=True)
class ImportRoster(_RosterRequest):
    """Enrol a roster, as one step. Its flaws are listed first, and its encounters are offered afterwards."""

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
        roster = await read_upload(file, lambda data: read_file(data, asked.name, self.column))
        assert isinstance(roster, Enrol)
        return await ImportRoster(roster=roster).serve(context)


@dataclass(frozen=True, kw_only=True)
class PrepareRoster(_RosterRequest):
    """Save the encounters of the roster imported at this revision. Like all preparation, they outlive /undo."""

    tag = "roster.prepare"
    right = Right.GM

    revision: int

    async def serve(self, context: RequestContext) -> Reply:
        store, game = context.store, context.stored.id
        row = await store.row(game, self.revision)
        roster = await asyncio.to_thread(decode_request, row.entry.request) if row and not row.undone else None
        if not isinstance(roster, Enrol):
            raise RuleError("That is over: the import was undone. Import the file again.")
        keys = {fold(band.name) for one in roster.encounters for band in one.foes}
        foes = await store.remembered(game, sorted(keys))
        hidden = {key for key, foe in foes.items() if foe and "hidden" in foe[1].tags}
        new = {
            fold(one.name): replace(one, foes=tuple(replace(b, hidden=fold(b.name) in hidden) for b in one.foes))
            for one in roster.encounters
        }
        old = await encounters_of(store, game)
        if len(old | new) > MAX_ENCOUNTERS:
            raise RuleError(f"A game holds at most {MAX_ENCOUNTERS} encounters. /encounter remove makes room.")
        told = Message.of(encounter_list(list(new.values())))
        if replaced := [one.name for key, one in old.items() if new.get(key, one) != one]:
            told.add([Line(f"This replaces what was prepared as {listed(replaced)}.", "warning")])
        told.add([Line("/encounter start brings one in, and the players see its name as the fight's.", "hint")])
        return await prepare(context, Preparation(foes, new), told)
