"""The board on request, and the GM's own view of it."""

from dataclasses import dataclass

from bot.render.board import board, fight_buttons
from bot.render.reply import Button, Line, Message, Reply, describe
from bot.service.context import RequestContext, ServiceRequest
from bot.service.reveal import Reveal, owns_secret
from bot.store.codec import is_large
from bot.store.offload import offload
from rules.actions.fight import EndFight
from rules.core.action import Right
from rules.core.game import Game
from rules.core.view import View, lurking
from rules.encounter.morale import MoraleDue

_MOST_SEALED = 5
_SEALED_WITHIN = 500  # revisions


def table_board(game: Game) -> Message:
    """The board as players see it, with its buttons."""
    players = View(game, gm=False)
    return Message.of([*board(players), *fight_buttons(players), Button("GM", GmScreen())])


@dataclass(frozen=True, kw_only=True)
class ShowBoard(ServiceRequest):
    """Post the board. In a fight, the new message is the one that is kept up to date."""

    tag = "board"
    command = "/board"

    async def serve(self, context: RequestContext) -> Reply:
        message = await offload(lambda: table_board(context.game), is_large(context.game))
        return Reply(message, board="this" if context.game.fight else "")


@dataclass(frozen=True, kw_only=True)
class GmScreen(ServiceRequest):
    """Show the GM the foes' numbers, the checks that are due and the rolls not yet revealed."""

    tag = "gm"
    command = "the GM button"
    right = Right.GM

    async def serve(self, context: RequestContext) -> Reply:
        stored, fight = context.stored, context.game.fight
        screen = await offload(lambda: Message.of(board(context.view)), is_large(context.game))
        if fight and (reminder := lurking(context.game)):
            screen.add(describe(reminder, context.view))
        if fight and fight.morale.due:
            screen.add(describe(MoraleDue(fight.morale.due), context.view))
        sealed = await context.store.unrevealed(stored.id, stored.revision - _SEALED_WITHIN, most=5 * _MOST_SEALED)
        for number, row in enumerate([row for row in sealed if owns_secret(context.caller, row)][:_MOST_SEALED], 1):
            label = "Reveal" if number == 1 else f"Reveal {number}"
            line = Line(f"{label}: {row.entry.titles.revealed}", keep=True)
            screen.add([line, Button(label, Reveal(revision=row.revision))])
        if fight:
            screen.add([Button("End fight", EndFight(), "danger")])
        return Reply(private=screen)
