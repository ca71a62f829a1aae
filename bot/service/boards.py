"""The table's board, and posting it on request."""

from dataclasses import dataclass

from bot.render.board import board, fight_buttons
from bot.render.panels import GmScreen
from bot.render.reply import Button, Message, Reply
from bot.service.context import RequestContext, ServiceRequest
from bot.store.codec import is_large
from bot.store.offload import offload
from rules.core.game import Game
from rules.core.view import View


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
