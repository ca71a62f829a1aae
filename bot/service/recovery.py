"""What a table is offered when its stored game is damaged."""

import asyncio
from dataclasses import dataclass

from bot.replies.board import fight_buttons, heading
from bot.replies.reply import Button, Line, Message, Reply, private, turn_line
from bot.service.context import RequestContext, ServiceRequest
from bot.store import codec
from bot.store.records import UNDO_DEPTH, JournalRow, Stored
from rules.core.action import Right
from rules.core.game import Game
from rules.core.names import counted, listed, quoted
from rules.core.view import View
from rules.errors import RuleError
from rules.validation import check_game

_DAMAGED = "This game's saved data is damaged, so that was not done."
_OTHERWISE = "/game import loads an export, /game delete starts afresh, and the bot's host may have a backup."


def _sound(document: str) -> Game | None:
    try:
        check_game(game := codec.decode_game(document))
    except (codec.Damaged, RuleError):
        return None
    return game


async def is_damaged(stored: Stored) -> bool:
    """A thorough check, for when a command has failed: a game may be readable and still make no sense."""
    return stored.damaged or await asyncio.to_thread(_sound, stored.document) is None


async def _newest_good(context: RequestContext) -> tuple[Game, list[JournalRow]] | None:
    """The newest sound snapshot, and the steps since it."""
    steps = await context.store.journal.steps(context.stored.id, most=UNDO_DEPTH, dice=False)
    for count, step in enumerate(steps, 1):
        snapshot = await context.store.snapshot(context.stored.id, step.revision)
        if snapshot and (game := await asyncio.to_thread(_sound, snapshot.document)):
            return game, steps[:count]
    return None


async def offer_recovery(context: RequestContext) -> Reply:
    """The reply to a command that a damaged game cannot take."""
    if not (context.caller.gm or context.caller.no_gm):
        return private(Line(f"{_DAMAGED} Ask the GM to use /board, which offers to restore it. /roll still works."))
    if (found := await _newest_good(context)) is None:
        return private(Line(f"{_DAMAGED} No earlier state of it can be read either. {_OTHERWISE}"))
    steps = found[1]
    lost = listed((quoted(step.entry.titles.gm) for step in steps), most=5)
    return private(
        Line(_DAMAGED, "warning"),
        Line(f"Restore takes it back {counted(len(steps), 'action')}, to before {lost}."),
        Line(f"Otherwise, {_OTHERWISE}", "hint"),
        Button("Restore", Restore(), "main"),
    )


@dataclass(frozen=True, kw_only=True)
class Restore(ServiceRequest):
    """Take a damaged game back to its newest sound snapshot."""

    tag = "restore"
    command = "Restore"
    right = Right.HOST
    writes = True
    needs_game = False

    async def serve(self, context: RequestContext) -> Reply:
        if not await is_damaged(context.stored):
            raise RuleError("That is over: the game has been restored already.")
        if (found := await _newest_good(context)) is None:
            return await offer_recovery(context)
        game, steps = found
        public, players = Message([Line("The game is restored from damage", "headline")]), View(game, gm=False)
        if seen := [quoted(step.entry.titles.table) for step in steps if step.entry.titles.table]:
            public.add([Line(f"Undone: {listed(seen, most=5)}")])
        if game.fight:
            public.add([turn_line(f"{heading(players).text}."), *fight_buttons(players)])
        undone = tuple(step.revision for step in steps)
        await context.commit(context.journal_entry(self, public), game, undone=undone)
        return Reply(public, board="changed")
