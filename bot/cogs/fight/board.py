"""The table's board, and posting it on request."""

from collections.abc import Iterator
from dataclasses import dataclass

from bot.cogs.gm.panel import GmScreen
from bot.replies.board import JOIN_SCENE, board, fight_buttons
from bot.replies.reply import Button, Line, Message, Reply
from bot.service.context import RequestContext, ServiceRequest
from bot.service.service import assign_ids
from bot.store.codec import is_large
from bot.store.errors import StoreError
from bot.store.offload import offload
from bot.store.records import SceneKey, Stored
from bot.store.store import Store
from bot.store.timers import timer_of
from rules.actions.fighters import JoinFight, LeaveFight
from rules.core.game import Game
from rules.core.view import View


def _own_buttons(game: Game) -> Iterator[Button]:
    """A table whose whole party fights in one channel has nobody to join, and /char away to leave with."""
    if game.fight and (game.elsewhere.others or game.elsewhere.characters):
        yield from (Button("Join the fight", JoinFight()), Button("Leave the fight", LeaveFight(), aside=True))
    elif game.elsewhere.scene:
        yield JOIN_SCENE
    yield Button("GM", GmScreen())


async def table_board(store: Store, stored: Stored) -> Message:
    """The board as players see it, with its buttons."""
    game, players = stored.here, View(stored.here, gm=False)
    timer = await timer_of(store, stored.id, stored.scene) if game.fight else None
    waiting = [Line("Waiting since", "hint", keep=True, when=timer.since)] if timer else []
    return await offload(
        lambda: Message.of([*board(players), *waiting, *fight_buttons(players), *_own_buttons(game)]),
        is_large(game),
    )


async def live_board(store: Store, key: SceneKey) -> tuple[Message, bool]:
    """The board as it now stands, ready to be sent, and whether a fight is on."""
    stored = await store.scene(key)
    if stored.damaged:
        raise StoreError("The game is damaged.")
    message = await table_board(store, stored)
    assign_ids(message, stored)
    return message, stored.here.fight is not None


@dataclass(frozen=True, kw_only=True)
class ShowBoard(ServiceRequest):
    """Post the board. In a fight, the new message is the one that is kept up to date."""

    tag = "board"
    command = "/board"

    async def serve(self, context: RequestContext) -> Reply:
        message = await table_board(context.store, context.stored)
        return Reply(message, board="this" if context.game.fight else "")
