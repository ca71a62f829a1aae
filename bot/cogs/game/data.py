"""A table's own data: taking it away, bringing it in, and deleting it."""

import asyncio
from base64 import b64decode, b64encode
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import partial

from bot.cogs.game.gms import check_trial
from bot.cogs.game.roster import AskForNames, ImportRoster
from bot.commands.uploads import read_upload
from bot.files.export import GZIP, MAX_UNPACKED, Contents, LogRow, encode_row, write_export
from bot.files.grid import WhichColumn
from bot.files.reading import read_file
from bot.replies.board import where_it_stands
from bot.replies.reply import File, Line, Message, Reply, private
from bot.service.button_ids import OVER, Stale
from bot.service.context import RequestContext, ServiceRequest
from bot.service.invocation import Invocation, Upload
from bot.service.reveal import reads_secret
from bot.store.errors import StoreError
from bot.store.links import game_in, linked_channels
from bot.store.offload import offload
from bot.store.records import JournalEntry, Link
from rules.actions.roster import Enrol
from rules.core.action import Choice, Question, Request, Right
from rules.core.game import HOME, Game
from rules.core.library import KINDS, Entry, Library
from rules.core.limits import MAX_COMBATANTS
from rules.core.names import counted, listed
from rules.core.scenes import in_scene, scene_at, with_scene
from rules.core.view import View
from rules.dice.limits import MAX_DICE
from rules.errors import RuleError
from rules.powers.system import System
from rules.systems import SYSTEMS


def _contents(game: Game, kept: Mapping[type[Entry], int]) -> str:
    """What a game holds, in a phrase. It counts hidden foes, so it is for the GM alone."""
    counts = (len(game.party), "character"), (len(game.foes), "foe"), *((kept[one], KINDS[one].noun) for one in KINDS)
    held = [counted(*count) for count in counts if count[0]]
    if game.fight:
        held.append(f"a fight in round {game.round}")
    if game.scenes:
        held.append(counted(len(game.scenes), "other scene"))
    return f"{SYSTEMS[game.system].title}, with {listed(held) or 'nobody in it'}"


def _counts(library: Library) -> dict[type[Entry], int]:
    return {kind: len(library.shelf(kind)) for kind in KINDS}


async def _kept(context: RequestContext) -> dict[type[Entry], int]:
    return {kind: (await context.store.library.size(context.stored.id, kind))[0] for kind in KINDS}


async def _held(context: RequestContext) -> str:
    return "damaged" if context.stored.damaged else _contents(context.stored.game, await _kept(context))


async def _this_game(context: RequestContext) -> str:
    if context.stored.scene:
        return "this scene's whole game"
    if linked := await linked_channels(context.store, context.stored.id):
        return f"this game for all its {len(linked) + 1} channels"
    return "this game" if context.stored.id == context.invocation.channel else "the game of this thread's whole channel"


@dataclass(frozen=True, kw_only=True)
class ExportGame(ServiceRequest):
    """Send the GM the whole game as a file: its state, its library and its log."""

    tag = "game.export"
    command = "/game export"
    right = Right.GM
    slow = True
    writes = True  # it saves nothing, but its parts must be read under one lock
    reaches_forum = True

    async def serve(self, context: RequestContext) -> Reply:
        shelves, game, library, damaged = context.store.library, context.stored.id, Library(), []
        for kind in KINDS:
            library.shelf(kind).update(await shelves.get(game, kind))
            sound = {entry.name for entry in library.shelf(kind).values()}
            damaged += [name for name in await shelves.names(game, kind) if name not in sound]
        log, whole = await _log(context)
        data, left_out = await asyncio.to_thread(write_export, context.stored.game, library, log)

        reply = private(
            Line("Exported", "headline"),
            Line(f"{_contents(context.stored.game, _counts(library))}."),
            Line("It holds the log and the foes' secrets. /game import reads it, in any channel or on another host."),
            File(f"strikechain-{datetime.now(UTC):%Y-%m-%d}.json{'.gz' * data.startswith(GZIP)}", data),
        )
        if damaged:
            reply.private.add([Line(f"Damaged, and left out: {listed(damaged)}. Save each anew.", "warning")])
        if left_out or not whole:
            cut = f"The log is too long for one file, so this has only its newest {len(log) - left_out:,} entries."
            rest = "The bot's host can keep all of it with strikechain backup, or move it with strikechain copy."
            reply.private.add([Line(f"{cut} {rest}", "warning", keep=True)])
        return reply


async def _log(context: RequestContext) -> tuple[list[bytes], bool]:
    """The log, oldest first, and whether that is all of it. Other members' secret rolls stay their own."""
    rows: list[bytes] = []
    size = 0
    async for row in context.store.journal.history(context.stored.id):
        if size > MAX_UNPACKED:
            return rows[::-1], False
        entry = row.entry
        if not (seen := reads_secret(context.caller, row)):
            entry = JournalEntry(
                entry.at, entry.caller, "note", "", entry.public, thread=entry.thread, private=entry.private
            )
        if seen or entry.public:
            kept = LogRow(row.fight, entry, row.sealed and seen, row.undone, row.scene)
            rows.append(await offload(partial(encode_row, kept), len(entry.dice) > MAX_DICE))
            size += len(rows[-1])
    return rows[::-1], True


@dataclass(frozen=True, kw_only=True)
class ImportFile(ServiceRequest):
    """Read an upload, and turn into the request that it holds. It is never stored, so it has no tag."""

    command = "/game import"
    right = Right.FOUNDER
    slow = True
    heavy = True

    file: Upload

    async def prepared(self, invocation: Invocation) -> Request:
        return await read_upload(self.file, lambda data: _request_for(data, self.file.name, invocation.name))


def _request_for(data: bytes, name: str, gm: str) -> Request:
    try:
        found = read_file(data, name, gm=gm)
    except WhichColumn as doubt:
        return AskForNames.about(name, data, doubt)
    if isinstance(found, Enrol):
        return ImportRoster(roster=found)
    return _ReadExport(request=ReplaceGame(file=b64encode(data).decode()), contents=found)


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
    steps: int = 0  # of the other scenes, when the caller was asked; a stamp knows only its own

    def confirm(self, context: RequestContext, question: str, label: str) -> None:
        """Stop and ask, unless the caller has already agreed."""
        stored = context.stored
        steps = stored.depth + sum(stored.depths.values()) - stored.steps
        if self.agreed and steps != self.steps:
            raise Stale(OVER)
        if not self.agreed:
            choices = [Choice(label, replace(self, agreed=True, steps=steps)), Choice("Keep it", KeepGame())]
            raise Question(f"{question} This cannot be undone; /game export makes a copy first.", choices)

    def consumes(self, game: Game, system: System) -> object:
        return game.last_id, system.turn_key(game)


@dataclass(frozen=True, kw_only=True)
class ReplaceGame(_Irreversible):
    """Replace the game with an export."""

    tag = "game.import"
    command = "/game import"
    right = Right.FOUNDER

    file: str = ""  # in base 64

    async def serve(self, context: RequestContext) -> Reply:
        upload = Upload("The export", 0, lambda: asyncio.to_thread(b64decode, self.file))
        contents = await read_upload(upload, read_file)
        assert isinstance(contents, Contents)
        return await self.replace_with(contents, context)

    async def replace_with(self, contents: Contents, context: RequestContext) -> Reply:
        """Serve the request, given its file as it has been read."""
        if context.stored.scene:
            raise RuleError("An export replaces the whole game, so import it in the game's own channel.")
        old, game = context.game, in_scene(contents.game, HOME)
        incoming = _contents(contents.game, _counts(contents.library))
        if await _would_lose(context, contents):
            await check_trial(context, "replace it")
            log = " The log is replaced too." if contents.log else ""
            log = log or " The logs of its scenes go too." * bool(context.stored.game.scenes)
            held = await _held(context)
            self.confirm(
                context, f"Replace {await _this_game(context)} ({held}) with the file's ({incoming})?{log}", "Replace"
            )

        players, importer = View(game, gm=False), context.invocation.name
        public = Message([Line(f"{importer} imports a game of {SYSTEMS[game.system].title}", "headline")])
        if context.gms != context.stored.gms:
            public.add([Line(f"{importer} is now this game's GM.")])
        if game.characters:
            public.add([Line(f"The party: {listed(one.name for one in game.characters)}")])
        public.add(where_it_stands(players))
        first = await context.store.board(context.stored.key)
        boards = [board for board in await context.store.boards(context.stored.id) if board != first]
        contents = await _placed(context, contents)
        await _save_import(
            context, contents, replace(context.journal_entry(ReplaceGame(), public), imported=not contents.log)
        )
        told = Message.of(
            [Line("Imported", "headline"), Line(f"{incoming}."), Line("Undo starts afresh from here.", "hint")]
        )
        if contents.game.scenes:
            told.add([Line("/scene list shows its scenes, and offers a place to any that has lost its own.", "hint")])
        # The options are hidden, or anyone could open the file from the response.
        return Reply(
            public, told, hide_options=True, board="changed" if game.fight or old.fight else "", dead_boards=boards
        )


@dataclass(frozen=True, kw_only=True)
class _ReadExport(ServiceRequest):
    """An export that has just been read, so that it need not be read again unless the GM is asked."""

    command = ReplaceGame.command
    right = ReplaceGame.right
    needs_game = False
    writes = True

    request: ReplaceGame
    contents: Contents

    async def serve(self, context: RequestContext) -> Reply:
        return await self.request.replace_with(self.contents, context)


async def _placed(context: RequestContext, contents: Contents) -> Contents:
    """Have the commit link just the channels that the file's scenes may keep, since a file can name any.

    Those are the channels that are this game's scenes already, and its own channel's threads that have foes or a fight.
    """
    store, game, whole = context.store, context.stored.id, contents.game
    old, channels = set(await linked_channels(store, game, "scene")), {one.channel for one in whole.scenes.values()}
    live = [one.channel for one in whole.scenes.values() if (one.foes or one.fight) and one.channel not in {0, *old}]
    parents = await asyncio.gather(*map(context.invocation.parent_of, live[:MAX_COMBATANTS]))
    threads = [channel for channel, parent in zip(live, parents, strict=False) if parent == game]
    free = [one for one in threads if await game_in(store, one) in (one, game) and not (await store.load(one)).revision]
    context.links = tuple(Link(game, one, "scene" if one in channels else None) for one in (*old, *free))
    if number := scene_at(whole, game):  # it has been imported into one of its own scenes
        whole = with_scene(whole, number, replace(whole.scenes[number], channel=0))
    return replace(contents, game=whole)


async def _would_lose(context: RequestContext, contents: Contents) -> bool:
    """Whether the game has anything that this import would replace."""
    if (
        context.stored.damaged
        or context.stored.game != Game(context.game.system)
        or any((await _kept(context)).values())
    ):
        return True
    if contents.log:
        async for row in context.store.journal.history(context.stored.id, dice=False):
            if row.entry.kind == "roll":
                return True
    return False


async def _save_import(context: RequestContext, contents: Contents, entry: JournalEntry) -> None:
    """A long log in one transaction would hold up other tables. So it is written first, out of sight."""
    if not contents.log:
        await context.commit(entry, contents.game, library=contents.library, replaced=True)
        return
    journal, game = context.store.journal, context.stored.id
    if not context.stored.revision:  # so that rows left by a kill belong to a game, which can be deleted
        gms, links, context.gms, context.links = context.gms, context.links, (), ()
        await context.commit(None)
        context.gms, context.links = gms, links
    try:
        log = await journal.stage(game, contents.log)
        await context.commit(entry, contents.game, library=contents.library, replaced=True, log=log)
    finally:
        with suppress(StoreError):  # the next import sweeps again
            await journal.sweep(game)


@dataclass(frozen=True, kw_only=True)
class DeleteGame(_Irreversible):
    """Delete the game, with its log, settings and GMs."""

    tag = "game.delete"
    command = "/game delete"
    right = Right.GM

    async def serve(self, context: RequestContext) -> Reply:
        await check_trial(context, "delete it")
        store, game = context.store, context.stored.id
        contents = await _held(context)
        self.confirm(
            context, f"Delete {await _this_game(context)} ({contents}), with its log, settings and GMs?", "Delete"
        )
        boards = await store.boards(game)
        await store.delete(context.stored)
        context.committed = True
        lines = [
            Line(f"{context.invocation.name} deletes the game", "headline"),
            Line("The bot has forgotten all of it. /attack or /game start begins a new one."),
        ]
        return Reply(Message(lines), dead_boards=boards)
