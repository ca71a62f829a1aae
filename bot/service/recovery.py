"""What a table is offered when its stored game is damaged."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import NamedTuple

from bot.replies.board import where_it_stands
from bot.replies.reply import Button, Line, Message, Reply, private
from bot.service.context import RequestContext, ServiceRequest
from bot.service.undo import game_before, snapshot_of
from bot.store import codec
from bot.store.records import UNDO_DEPTH, JournalRow, Stored
from bot.store.salvage import salvage
from rules.core.action import Right
from rules.core.game import Game
from rules.core.names import counted, listed, quoted
from rules.core.scenes import in_scene
from rules.core.view import View
from rules.errors import RuleError
from rules.validation import check_game

_DAMAGED = "This game's saved data is damaged, so that was not done."
_OTHERWISE = "/game import loads an export, /game delete starts afresh, and the bot's host may have a backup."


class _Mended(NamedTuple):
    game: Game
    undone: list[JournalRow]  # the steps that it goes back over
    news: str  # for the GM, before they agree


def _is_sound(game: Game) -> bool:
    try:
        check_game(game)
    except RuleError:
        return False
    return True


async def is_damaged(stored: Stored) -> bool:
    """A thorough check, for when a command has failed: a game may be readable and still make no sense."""
    return stored.damaged or not await asyncio.to_thread(_is_sound, stored.game)


async def _mended(context: RequestContext) -> _Mended | None:
    """A sound game: with its unreadable parts replaced, or else as it was before this scene's newest steps."""
    store, stored = context.store, context.stored
    if stored.damaged and (salvaged := await salvage(store, stored.id)):
        game, losses = salvaged
        news = f"Restore mends it from the undo history, and loses {listed(losses) or 'nothing'}."
        return _Mended(game, [], news) if await asyncio.to_thread(_is_sound, game) else None
    steps = await store.journal.steps(stored.id, most=UNDO_DEPTH, dice=False, scene=stored.scene)
    for count, step in enumerate(steps, 1):
        with suppress(codec.Damaged, RuleError):
            snapshot = await snapshot_of(context, step)
            if stored.damaged and snapshot.after:  # it holds only a part of the game
                return None
            stored = replace(stored, game=await game_before(stored, snapshot))
            if await asyncio.to_thread(_is_sound, stored.game):
                lost = listed((quoted(step.entry.titles.gm) for step in steps[:count]), most=5)
                news = f"Restore takes it back {counted(count, 'action')}, to before {lost}."
                return _Mended(stored.game, steps[:count], news)
    return None


async def offer_recovery(context: RequestContext) -> Reply:
    """The reply to a command that a damaged game cannot take."""
    if not (context.caller.gm or context.caller.no_gm):
        return private(Line(f"{_DAMAGED} Ask the GM to use /board, which offers to restore it. /roll still works."))
    if (found := await _mended(context)) is None:
        return private(Line(f"{_DAMAGED} No earlier state of it can be read either. {_OTHERWISE}"))
    return private(
        Line(_DAMAGED, "warning"),
        Line(found.news),
        Line(f"Otherwise, {_OTHERWISE}", "hint"),
        Button("Restore", Restore(), "main"),
    )


@dataclass(frozen=True, kw_only=True)
class Restore(ServiceRequest):
    """Take a damaged game back to its newest sound state."""

    tag = "restore"
    command = "Restore"
    right = Right.HOST
    writes = True
    needs_game = False

    async def serve(self, context: RequestContext) -> Reply:
        if not await is_damaged(context.stored):
            raise RuleError("That is over: the game has been restored already.")
        if (found := await _mended(context)) is None:
            return await offer_recovery(context)
        game, steps, _ = found
        public = Message([Line("The game is restored from damage", "headline")])
        players = View(in_scene(game, context.stored.scene), gm=False)
        if seen := [quoted(step.entry.titles.table) for step in steps if step.entry.titles.table]:
            public.add([Line(f"Undone: {listed(seen, most=5)}")])
        if not (context.stored.damaged and context.place and context.place.channel):  # or this would be another's fight
            public.add(where_it_stands(players))
        undone = tuple(step.revision for step in steps)
        await context.commit(context.journal_entry(self, public), game, undone=undone)
        return Reply(public, board="changed")
