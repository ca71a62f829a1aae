"""A table's own data: taking it away, bringing it in, and deleting it."""

import asyncio
from dataclasses import dataclass, replace
from datetime import UTC, datetime

from bot.features.gms import check_trial
from bot.features.roster import AskForNames, ImportRoster
from bot.features.uploads import read_upload
from bot.files import MAX_BYTES, MAX_MEGABYTES
from bot.files.export import Export, decode_export, encode_export, write_export
from bot.files.reading import read_file
from bot.files.roster import WhichColumn
from bot.render.board import fight_buttons, heading
from bot.render.reply import File, Line, Message, Reply, private, turn_line
from bot.service.context import RequestContext, ServiceRequest, Upload
from bot.store.encounters import encounters_of
from bot.store.links import linked_channels
from rules.core.action import Choice, Question, Request, Right
from rules.core.game import Game
from rules.core.names import counted, fold, listed
from rules.core.view import View
from rules.powers.system import System
from rules.systems import SYSTEMS


def _contents(game: Game, remembered: int, encounters: int) -> str:
    """What a game holds, in a phrase. It counts hidden foes, so it is for the GM alone."""
    counts = (len(game.party), "character"), (len(game.foes), "foe"), (remembered, "remembered foe")
    held = [counted(*count) for count in (*counts, (encounters, "encounter")) if count[0]]
    if game.fight:
        held.append(f"a fight in round {game.round}")
    return f"{SYSTEMS[game.system].title}, with {listed(held) or 'nobody in it'}"


def _held(context: RequestContext, remembered: int, encounters: int) -> str:
    return "damaged" if context.stored.damaged else _contents(context.game, remembered, encounters)


async def _this_game(context: RequestContext) -> str:
    if linked := await linked_channels(context.store, context.stored.id):
        return f"this game for all its {len(linked) + 1} channels"
    return "this game" if context.stored.id == context.invocation.channel else "the game of this thread's whole channel"


@dataclass(frozen=True, kw_only=True)
class ExportGame(ServiceRequest):
    """Send the GM the game, its remembered foes and its encounters as a file."""

    tag = "game.export"
    command = "/game export"
    right = Right.GM
    writes = True  # it saves nothing, but the game and its remembered foes must be read under one lock
    reaches_forum = True

    async def serve(self, context: RequestContext) -> Reply:
        remembered = dict(filter(None, (await context.store.remembered(context.stored.id)).values()))
        prepared = (await encounters_of(context.store, context.stored.id)).values()
        encounters = tuple(one for one in prepared if one.foes)
        data = await asyncio.to_thread(write_export, Export(context.game, remembered, encounters))
        reply = private(
            Line(f"Exported: {_contents(context.game, len(remembered), len(encounters))}", "headline"),
            Line("It holds the foes' secrets, and no log. /game import reads it, in any channel or on another host."),
            File(f"strikechain-{datetime.now(UTC):%Y-%m-%d}.json", data),
        )
        if lost := [name for name in await context.store.remembered_names(context.stored.id) if name not in remembered]:
            reply.private.add([Line(f"Damaged, and left out: {listed(lost)}. /foe add remembers one anew.", "warning")])
        if lost := [one.name for one in prepared if not one.foes]:
            reply.private.add([Line(f"Damaged encounters, left out: {listed(lost)}.", "warning")])
        if len(data) > MAX_BYTES:
            cure = "/foe remove forgets foes, and /power remove drops powers"
            reply.private.add([Line(f"It is over the {MAX_MEGABYTES} MB that an import takes. {cure}.", "warning")])
        return reply


@dataclass(frozen=True, kw_only=True)
class ImportFile(ServiceRequest):
    """Read an upload, and turn into the request that it holds. It is never stored, so it has no tag."""

    command = "/game import"
    right = Right.FOUNDER
    slow = True
    heavy = True

    file: Upload

    async def prepared(self) -> Request:
        return await read_upload(self.file, lambda data: _request_for(data, self.file.name))


def _request_for(data: bytes, name: str) -> Request:
    try:
        found = read_file(data, name)
    except WhichColumn as doubt:
        return AskForNames.about(name, data, doubt)
    return ReplaceGame(document=encode_export(found)) if isinstance(found, Export) else ImportRoster(roster=found)


@dataclass(frozen=True, kw_only=True)
class KeepGame(ServiceRequest):
    """The "Keep it" answer to an import or a deletion. It only closes the question."""

    tag = "game.keep"
    needs_game = False
    command = "that button"
    writes = True

    async def serve(self, context: RequestContext) -> Reply:
        await context.commit(None)
        return private(Line("The game is kept as it is."))


@dataclass(frozen=True, kw_only=True)
class _Irreversible(ServiceRequest):
    """A request that cannot be undone. It asks first, and its button goes stale once play moves on."""

    writes = True
    needs_game = False

    agreed: bool = False

    def confirm(self, question: str, label: str) -> None:
        """Stop and ask, unless the caller has already agreed."""
        if not self.agreed:
            choices = [Choice(label, replace(self, agreed=True)), Choice("Keep it", KeepGame())]
            raise Question(f"{question} This cannot be undone; /game export makes a copy first.", choices)

    def consumes(self, game: Game, system: System) -> object:
        return game.last_id, system.turn_key(game)


@dataclass(frozen=True, kw_only=True)
class ReplaceGame(_Irreversible):
    """Replace the game with an export."""

    tag = "game.import"
    command = "/game import"
    right = Right.FOUNDER

    document: str = ""  # an export that has been checked

    async def serve(self, context: RequestContext) -> Reply:
        old, export = context.game, await asyncio.to_thread(decode_export, self.document)
        game, contents = export.game, _contents(export.game, len(export.remembered), len(export.encounters))
        known = len(await context.store.remembered_names(context.stored.id))
        prepared = len(await encounters_of(context.store, context.stored.id))
        if known or prepared or context.stored.damaged or old != Game(old.system):
            await check_trial(context, "replace it")
            question = (
                f"Replace {await _this_game(context)} ({_held(context, known, prepared)}) with the file's ({contents})?"
            )
            self.confirm(question, "Replace")
        players, importer = View(game, gm=False), context.invocation.name
        public = Message([Line(f"{importer} imports a game of {SYSTEMS[game.system].title}", "headline")])
        if context.gms != context.stored.gms:
            public.add([Line(f"{importer} is now this game's GM.")])
        if game.party:
            public.add([Line(f"The party: {listed(one.name for one in game.party)}")])
        if game.fight:
            public.add([turn_line(f"{heading(players).text}."), *fight_buttons(players)])
        told = Message.of([Line(f"Imported: {contents}", "headline"), Line("Undo starts afresh from here.", "hint")])
        remembered = {fold(name): (name, sheet) for name, sheet in export.remembered.items()}
        entry = replace(context.journal_entry(ReplaceGame(), public), imported=True)
        encounters = {fold(one.name): one for one in export.encounters}
        await context.commit(entry, game, encounters=encounters, remembered=remembered)
        # The options are hidden, or anyone could open the file from the response.
        return Reply(public, told, hide_options=True, board="changed" if game.fight or old.fight else "")


@dataclass(frozen=True, kw_only=True)
class DeleteGame(_Irreversible):
    """Delete the game, with its log, settings and GMs."""

    tag = "game.delete"
    command = "/game delete"
    right = Right.GM

    async def serve(self, context: RequestContext) -> Reply:
        await check_trial(context, "delete it")
        store, game = context.store, context.stored.id
        contents = _held(context, len(await store.remembered_names(game)), len(await encounters_of(store, game)))
        self.confirm(f"Delete {await _this_game(context)} ({contents}), with its log, settings and GMs?", "Delete")
        board = await store.board(game)
        await store.delete(context.stored)
        context.committed = True
        lines = [
            Line(f"{context.invocation.name} deletes the game", "headline"),
            Line("The bot has forgotten all of it. /attack or /game start begins a new one."),
        ]
        return Reply(Message(lines), dead_board=board)
