"""Taking dead buttons off older replies in the background, so that a channel has one live set.

Nothing here is stored. After a restart older replies keep their buttons, which refuse as stale.
"""

import asyncio
import logging
from dataclasses import dataclass, replace

import discord
from discord import ui

from bot.discord.boards import MessageAddress, message_at
from bot.discord.budget import Budget
from bot.discord.delivery import DISCORD_ERRORS
from bot.discord.messages import mentions, payloads
from bot.replies.reply import Button, Message, Reply
from bot.service.button_ids import button_id
from bot.service.service import Service, key_of
from bot.service.undo import Undo
from bot.store.errors import StoreError
from bot.store.records import SceneKey, Stored

log = logging.getLogger(__name__)

# Discord allows about 5 edits in 5 seconds in a channel, and 50 requests a second in all. The boards need most of each.
CHANNEL_PAUSES = 1.5  # board pauses between edits in one channel: 3 seconds
EDITS_A_PAUSE = 20  # in all channels together: 10 a second
MOST_REPLIES, MOST_HELD = 20, 400  # for a table, and in all: each costs about 5 kB
_EDIT_WITHIN = 5  # seconds; discord.py would wait out a refusal to edit an old message, which comes as a rate limit

Table = tuple[SceneKey, int]  # a scene, and a channel in which it is played
Layout = ui.View | ui.LayoutView


@dataclass(eq=False)
class _Posted:
    """A reply as it was sent, and the buttons that it still has."""

    id: int
    message: Message
    file_limit: int
    buttons: list[Button]


class Tidying:
    """Leaves an older reply only the buttons that still work and that no newer reply offers.

    Call `posted` after each delivery, and `close` at a stop. `pause` is that of the boards, and sets the pace.
    """

    def __init__(self, client: discord.Client, service: Service, pause: float) -> None:
        self._client, self._store, self._pause = client, service.store, pause
        self._replies: dict[Table, list[_Posted]] = {}  # a table's newest first, and the quietest table first
        self._sweepers: dict[Table, asyncio.Task[None]] = {}
        self._budget = Budget(pause / EDITS_A_PAUSE)

    def posted(self, reply: Reply, place: MessageAddress, file_limit: int) -> None:
        """Note where the last page of a public reply went, with its delivery's `file_limit`. It never waits.

        Any reply may be passed. The board and open cards are left to those who edit them.
        """
        message, table = reply.public, (key_of(reply), place[0])
        if not message.in_reach or reply.board == "this" or (message.card and message.card.state != "closed"):
            return
        replies = [_Posted(place[1], message, file_limit, message.in_reach), *self._replies.pop(table, ())]
        self._replies[table] = sorted(replies, key=lambda one: -one.id)[:MOST_REPLIES]
        while sum(map(len, self._replies.values())) > MOST_HELD:
            self._forget(next(iter(self._replies)))
        if len(replies) > 1 and table not in self._sweepers:
            self._sweepers[table] = asyncio.create_task(self._sweep(table))

    async def close(self) -> None:
        """Drop the waiting edits."""
        sweepers = list(self._sweepers.values())
        self._replies.clear()
        for sweeper in sweepers:
            sweeper.cancel()
        await asyncio.gather(*sweepers, return_exceptions=True)

    def _forget(self, table: Table) -> None:
        """Its sweeper goes too, or it would use up a turn of the budget to find nothing left."""
        del self._replies[table]
        if sweeper := self._sweepers.pop(table, None):
            sweeper.cancel()

    async def _sweep(self, table: Table) -> None:
        """Edit one reply at a time, as the game then stands, until none is untidy."""
        try:
            while await self._untidy(table):
                await self._budget.wait()
                if untidy := await self._untidy(table):
                    await self._edit(table, *untidy)
                    await asyncio.sleep(self._pause * CHANNEL_PAUSES)
        except StoreError as error:  # the next reply tries again
            log.warning("The replies of game %d were not tidied: %s", table[0].game, error)
        except Exception:
            log.exception("The replies of game %d could not be tidied", table[0].game)
        del self._sweepers[table]

    async def _untidy(self, table: Table) -> tuple[_Posted, list[Button]] | None:
        """The newest reply that has buttons to lose, and those that it keeps."""
        stored = await self._store.scene(table[0], cached=True)
        newer: list[Button] = []
        for reply in self._replies.get(table, ()):
            kept = [button for button in reply.buttons if not newer or _matters(button, newer, stored)]
            if kept != reply.buttons:
                return reply, kept
            newer += kept
        return None

    async def _edit(self, table: Table, reply: _Posted, kept: list[Button]) -> None:
        """Each edit is tried once. The message may be deleted, too old to edit, or out of the bot's reach."""
        reply.buttons = kept
        if not kept:
            self._replies[table].remove(reply)
        try:
            async with asyncio.timeout(_EDIT_WITHIN):
                message = message_at(self._client, (table[1], reply.id))
                await message.edit(view=_redrawn(reply), allowed_mentions=mentions([]))
        except DISCORD_ERRORS as error:
            log.debug("Message %d keeps its old buttons: %r", reply.id, error)
            if reply in (replies := self._replies.get(table, [])):
                replies.remove(reply)


def _matters(button: Button, newer: list[Button], stored: Stored) -> bool:
    """Whether a button is still of use on an older reply. An Undo has no stamp to go stale: only the newest works."""
    if isinstance(button.request, Undo):
        return not any(isinstance(other.request, Undo) for other in newer)
    return all(button.id != other.id for other in newer) and button.id == button_id(button.request, stored)


def _redrawn(reply: _Posted) -> Layout:
    """The reply's components, without the buttons that it has lost. Text stays text, and a card stays a card."""
    sent: Layout = payloads(reply.message, reply.file_limit)[-1]["view"]
    if isinstance(sent, ui.LayoutView):
        # Drawn again, it also loses what it says about those buttons. But with none left it might be drawn as text.
        again = payloads(replace(reply.message, buttons=reply.buttons), reply.file_limit)[-1].get("view")
        if isinstance(again, ui.LayoutView):
            return again
    kept = {button.id for button in reply.buttons}
    for item in list(sent.walk_children()):
        if isinstance(item, ui.Button) and item.custom_id not in kept:
            _remove(sent, item)
    return sent


def _remove(view: Layout, item: ui.Item[Layout]) -> None:
    """Remove an item, and its row if that is then empty."""
    parent = item.parent
    (parent if isinstance(parent, ui.ActionRow | ui.Container) else view).remove_item(item)
    if isinstance(parent, ui.ActionRow) and not parent.children:
        _remove(view, parent)
