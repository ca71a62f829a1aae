"""Keeping each fight's board up to date, in the background."""

import asyncio
import logging
from contextlib import suppress

import discord

from bot.discord import notices
from bot.discord.delivery import DISCORD_ERRORS
from bot.discord.messages import OneMessage, Payload, one_payload
from bot.discord.notices import Notices
from bot.render import markdown
from bot.render.reply import Reply
from bot.service.service import Service
from bot.store.errors import StoreError

log = logging.getLogger(__name__)

_REST = "/board shows everyone."
_TOO_OLD, _ARCHIVED = 30046, 50083
_DRAW_WITHIN = 2  # seconds, at a stop

MessageAddress = tuple[int, int]  # a channel and a message


def message_at(client: discord.Client, place: MessageAddress) -> discord.PartialMessage:
    """A handle to edit, pin or delete a message without fetching it."""
    return client.get_partial_messageable(place[0]).get_partial_message(place[1])


def fit_board(reply: Reply) -> None:
    """Cut the board to one message. If anything is cut, whoever asked also gets the whole board privately."""
    if len(markdown.pages(reply.public.lines)) > 1:
        reply.private.add(reply.public.lines)
        reply.public = OneMessage(reply.public.lines, reply.public.buttons, rest=_REST)


class Boards:
    """Edits each game's pinned board. Changes within `pause` seconds of an edit are merged into the next one."""

    def __init__(self, client: discord.Client, service: Service, warnings: Notices, pause: float) -> None:
        self._client, self._service, self._notices, self._pause = client, service, warnings, pause
        self._changed: dict[int, int] = {}  # a game, and the channel where it was last played
        self._posted: dict[int, list[MessageAddress]] = {}  # new boards that are not in the store yet
        self._updaters: dict[int, asyncio.Task[None]] = {}
        self._drawing: set[int] = set()

    def changed(self, game: int, channel: int) -> None:
        """Schedule an update of the game's board."""
        self._changed[game] = channel
        if game not in self._updaters:
            self._updaters[game] = asyncio.create_task(self._update(game))

    def moved(self, game: int, place: MessageAddress) -> None:
        """Make this message the game's board from now on."""
        self._posted.setdefault(game, []).append(place)
        self.changed(game, place[0])

    async def take_down(self, place: MessageAddress) -> None:
        """Delete a board's message, if Discord allows it."""
        with suppress(*DISCORD_ERRORS):
            await message_at(self._client, place).delete()

    async def close(self) -> None:
        """Finish the waiting updates, so that no board is left out of date."""
        self._pause = 0
        for game, updater in list(self._updaters.items()):
            if game not in self._drawing:
                updater.cancel()
                self._updaters[game] = asyncio.create_task(self._update(game))
        with suppress(TimeoutError):
            await asyncio.wait_for(asyncio.gather(*self._updaters.values()), _DRAW_WITHIN)

    async def _update(self, game: int) -> None:
        """Redraw the board until no change is waiting."""
        while game in self._changed:
            self._drawing.add(game)
            try:
                await self._draw(game, self._changed.pop(game))
            except (*DISCORD_ERRORS, StoreError) as error:  # the next action tries again
                log.warning("The board of game %d was not updated: %s", game, error)
            except Exception:
                log.exception("The board of game %d could not be drawn", game)
            self._drawing.discard(game)
            await asyncio.sleep(self._pause)
        del self._updaters[game]

    async def _draw(self, game: int, channel: int) -> None:
        """Edit the board, or post a new one if it is gone. Unpin it once the fight is over."""
        place = await self._keep_newest_board(game, await self._service.store.board(game))
        board, fighting = await self._service.board(game)
        payload = one_payload(board, _REST)
        edited = place is not None and await self._try_edit(place, payload)
        if place and not fighting:
            await self._service.store.set_board(game, None)
            with suppress(discord.HTTPException):
                await message_at(self._client, place).unpin()
        if edited or not fighting:
            return
        try:
            posted = await self._client.get_partial_messageable(channel).send(**payload)
        except discord.Forbidden as error:
            self._notices.refused(game, error, notices.POST)
        else:
            self._posted.setdefault(game, []).append((channel, posted.id))
            await self._keep_newest_board(game, place)

    async def _try_edit(self, place: MessageAddress, payload: Payload) -> bool:
        """Return False if the message is gone or can no longer be edited."""
        try:
            await message_at(self._client, place).edit(**payload)
        except discord.HTTPException as error:
            if error.status in (403, 404) or error.code in (_TOO_OLD, _ARCHIVED):
                return False
            raise
        return True

    async def _keep_newest_board(self, game: int, old: MessageAddress | None) -> MessageAddress | None:
        """Make the newest posted board the only one, and return where the board now is."""
        posted = list(self._posted.get(game, ()))
        if not posted:
            return old
        place = posted[-1]
        await self._service.store.set_board(game, place)
        if later := self._posted.pop(game)[len(posted) :]:
            self._posted[game] = later
        for stale in [old, *posted]:
            if stale and stale != place:
                with suppress(*DISCORD_ERRORS):
                    await message_at(self._client, stale).delete()
        try:
            await message_at(self._client, place).pin()
        except discord.Forbidden as error:
            self._notices.refused(game, error, notices.PIN)
        except DISCORD_ERRORS as error:  # such as a channel with no room for more pins
            log.warning("The board of game %d was not pinned: %s", game, error)
        return place
