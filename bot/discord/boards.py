"""Keeping each fight's board up to date, in the background."""

import asyncio
import logging
from contextlib import suppress
from functools import partial

import discord
from cachetools import LRUCache

from bot.cogs.fight.board import live_board
from bot.discord import notices
from bot.discord.budget import Budget
from bot.discord.channels import Channels
from bot.discord.delivery import DISCORD_ERRORS, may_pass
from bot.discord.layout import card
from bot.discord.messages import OneMessage, Payload, one_payload, write_one
from bot.discord.notices import Notices
from bot.replies import markdown
from bot.replies.reply import Message, Reply
from bot.service.invocation import Invocation
from bot.service.service import Service, key_of
from bot.store.errors import StoreError
from bot.store.links import linked_board
from bot.store.records import SceneKey

log = logging.getLogger(__name__)

_REST = "/board shows everyone."
_TOO_OLD, _ARCHIVED, _INVALID = 30046, 50083, 50035
REQUESTS_A_PAUSE = 60  # for all boards and posted replies: 30 a second, of the 50 that Discord allows
OUT_OF_SIGHT = 3  # replies, which fill a phone's screen
_NOTICE_WITHIN = 20  # messages after the board
_MOST_RETRIES = 12  # each after twice as long as the last: some hours in all
_DRAW_WITHIN = 2  # seconds, at a stop

MessageAddress = tuple[int, int]  # a channel and a message


def message_at(client: discord.Client, place: MessageAddress) -> discord.PartialMessage:
    """A handle to edit, pin or delete a message without fetching it."""
    return client.get_partial_messageable(place[0]).get_partial_message(place[1])


def fit_board(reply: Reply) -> None:
    """Cut the board to one message. If anything is cut, whoever asked also gets the whole board privately."""
    board = reply.public
    if len(markdown.pages(board.lines)) > 1 and not (board.look == "cards" and card(board)):
        reply.private.add(board.lines)
        reply.public = OneMessage(**vars(board), rest=_REST)


class Boards:
    """Edits each scene's pinned board. Changes within `pause` seconds of an edit are merged into the next one.

    When a round begins, a board that has scrolled away is posted anew.
    """

    def __init__(
        self, client: discord.Client, service: Service, channels: Channels, warnings: Notices, pause: float
    ) -> None:
        self._client, self._service, self._notices, self._pause = client, service, warnings, pause
        self._viewers = channels
        self.budget = Budget(pause / REQUESTS_A_PAUSE)
        self._changed: dict[SceneKey, int] = {}  # a scene, and the channel where it was last played
        self._posted: dict[SceneKey, list[MessageAddress]] = {}  # new boards that are not in the store yet
        self._updaters: dict[SceneKey, asyncio.Task[None]] = {}
        self._starter: asyncio.Task[None] | None = None
        self._drawing: dict[SceneKey, int] = {}  # the same as `_changed`, while the board is drawn
        self._channels: LRUCache[SceneKey, int] = LRUCache(10_000)  # where each saved board is, if that is known
        self._rounds: LRUCache[SceneKey, int] = LRUCache(10_000)  # the round that each board last showed
        self._below: LRUCache[SceneKey, int] = LRUCache(10_000)  # how many replies have come after it
        self._retries: dict[SceneKey, tuple[int, asyncio.TimerHandle]] = {}  # how many so far, and the next
        self._edit_only: set[SceneKey] = set()

    async def home(self, reply: Reply, invocation: Invocation) -> int:
        """Where a reply's board and pings belong: in a scene's own channel, and for the first where its fight began.

        If that was in a private thread, they go to its channel. A GM's /board in the game's own brings them there.
        """
        scene, channel, fetched = key_of(reply), invocation.channel, reply.board == "this" and reply.to_gm
        if not reply.board or (scene.channel == channel and (fetched or self._channels.get(scene) == channel)):
            return channel
        return await self.place(scene, invocation.parent if invocation.private and invocation.parent else channel)

    async def place(self, scene: SceneKey, first: int) -> int:
        """The channel of a scene's board, or `first` if it has none yet."""
        if scene.channel != scene.game:
            return scene.channel
        coming = self._drawing.get(scene) or self._changed.get(scene)  # for a board that is not saved yet
        try:
            linked, saved = await linked_board(self._service.store, scene.game)
        except StoreError:  # the action is saved, so its reply must go out
            return first
        home = saved or coming or first
        if home != first and not await self._viewers.exists(home):
            home = first
        return home if not linked or await self._viewers.may_show(scene.game, home) else scene.game

    async def allowed(self, scene: SceneKey, channel: int) -> int:
        """This channel, or the game's own if what the bot posts here could reach someone who cannot see that."""
        game = scene.game
        try:
            if channel == game or scene.channel != game or not (await linked_board(self._service.store, game))[0]:
                return channel
        except StoreError:
            return game
        return channel if await self._viewers.may_show(game, channel) else game

    async def is_board(self, scene: SceneKey, message: int) -> bool:
        """Whether a message is the board, and so will be deleted when that is posted anew."""
        places = list(self._posted.get(scene, ()))
        with suppress(StoreError):
            places += filter(None, [await self._service.store.board(scene)])
        return any(place[1] == message for place in places)

    def replied(self, scene: SceneKey) -> None:
        """Count a public reply. The bot cannot see people's chat, so these tell how far the board has scrolled."""
        self._below[scene] = self._below.pop(scene, 0) + 1

    def changed(self, scene: SceneKey, channel: int) -> None:
        """Schedule an update of the scene's board."""
        self._changed[scene] = channel
        self._edit_only.discard(scene)
        if scene not in self._updaters:
            self._wake()

    def touch_up(self, scene: SceneKey, channel: int) -> None:
        """Schedule an edit of a board that may be out of date. If that cannot be edited, none is posted."""
        if scene not in self._changed and scene not in self._updaters:
            self.changed(scene, channel)
            self._edit_only.add(scene)

    def moved(self, scene: SceneKey, place: MessageAddress) -> None:
        """Make this message the scene's board from now on."""
        self._note_posted(scene, place)
        self.changed(scene, place[0])

    async def take_down(self, place: MessageAddress) -> None:
        """Delete a board's message, if Discord allows it."""
        with suppress(*DISCORD_ERRORS):
            await message_at(self._client, place).delete()

    async def close(self) -> None:
        """Finish the waiting updates, so that no board is left out of date."""
        self._pause = 0
        for _, retry in self._retries.values():
            retry.cancel()
        for scene in self._updaters.keys() - self._drawing.keys():
            self._updaters.pop(scene).cancel()
        self._wake()
        with suppress(TimeoutError):
            async with asyncio.timeout(_DRAW_WITHIN):
                while tasks := [task for task in (self._starter, *self._updaters.values()) if task]:
                    await asyncio.gather(*tasks)

    def _wake(self) -> None:
        self._starter = self._starter or asyncio.create_task(self._start_updates())

    async def _start_updates(self) -> None:
        """Start one for each turn of the budget. However many boards wait, those that are begun soon finish."""
        while (scene := next((one for one in self._changed if one not in self._updaters), None)) is not None:
            await self.budget.wait()
            self._updaters[scene] = asyncio.create_task(self._update(scene))
        self._starter = None

    async def _update(self, scene: SceneKey) -> None:
        """Redraw the board, and hold back its next update for the pause."""
        channel = self._drawing[scene] = self._changed.pop(scene)
        tries, retry = self._retries.pop(scene, (0, None))
        if retry:
            retry.cancel()
        try:
            await self._draw(scene, channel)
        except (*DISCORD_ERRORS, StoreError) as error:
            log.warning("The board in channel %d was not updated: %s", scene.channel, error)
            if self._pause and tries < _MOST_RETRIES and may_pass(error):
                again = self.touch_up if scene in self._edit_only else self.changed
                retry = asyncio.get_running_loop().call_later(self._pause * 2 ** (tries + 1), again, scene, channel)
                self._retries[scene] = tries + 1, retry
        except Exception:
            log.exception("The board in channel %d could not be drawn", scene.channel)
        del self._drawing[scene]
        self._edit_only.discard(scene)
        await asyncio.sleep(self._pause)
        del self._updaters[scene]
        if scene in self._changed:
            self._wake()

    async def _draw(self, scene: SceneKey, channel: int) -> None:
        """Bring the board up to date, and leave only one."""
        saved = await self._service.store.board(scene)
        self._note_saved(scene, saved)
        place = await self._keep_newest_board(scene, saved)
        if place and await self.allowed(scene, place[0]) != place[0]:  # its channel has been opened to others
            await self._forget(scene)
            await self.take_down(place)
            place = None
        if await self._write(scene, await self.allowed(scene, channel), place):
            await self._keep_newest_board(scene, place)

    async def _write(self, scene: SceneKey, channel: int, place: MessageAddress | None) -> bool:
        """Edit the board, and unpin it once the fight is over. If it is gone or far away, post one and return True."""
        board, fighting = await live_board(self._service.store, scene)
        if await self._left_behind(scene):
            if await self._try_post(scene, channel, board):
                return True
            await self.budget.wait()
        if not place:
            return fighting and await self._try_post(scene, channel, board)
        edited = await self._try_edit(place, one_payload(board, _REST))
        if not fighting:
            await self._forget(scene)
            await self.budget.wait()
            with suppress(discord.HTTPException):
                await message_at(self._client, place).unpin()
        elif not edited:
            await self.budget.wait()
            return await self._try_post(scene, channel, board)
        return False

    async def _left_behind(self, scene: SceneKey) -> bool:
        """Note the round, and return whether it has just begun with the board out of sight."""
        now = (await self._service.store.scene(scene, cached=True)).here.round
        before = self._rounds.pop(scene, 0)
        self._rounds[scene] = now
        return now > before > 0 and self._below.get(scene, 0) >= OUT_OF_SIGHT

    async def _try_post(self, scene: SceneKey, channel: int, board: Message) -> bool:
        """Post a board, with no notification. Return False if the bot may not."""
        if scene in self._edit_only:
            return False
        try:
            posted = await write_one(
                partial(self._client.get_partial_messageable(channel).send, silent=True), board, _REST
            )
        except discord.Forbidden as error:
            self._notices.refused(scene.channel, error, notices.POST)
            return False
        self._note_posted(scene, (channel, posted.id))
        return True

    async def _forget(self, scene: SceneKey) -> None:
        await self._service.store.set_board(scene, None)
        self._note_saved(scene, None)

    def _note_saved(self, scene: SceneKey, place: MessageAddress | None) -> None:
        self._channels.pop(scene, None)
        if place:
            self._channels[scene] = place[0]

    def _note_posted(self, scene: SceneKey, place: MessageAddress) -> None:
        self._posted.setdefault(scene, []).append(place)
        self._below.pop(scene, None)

    async def _try_edit(self, place: MessageAddress, payload: Payload) -> bool:
        """Return False if the message is gone or can no longer be edited, as a card cannot into text."""
        try:
            await message_at(self._client, place).edit(**payload)
        except discord.HTTPException as error:
            if error.status in (403, 404) or error.code in (_TOO_OLD, _ARCHIVED, _INVALID):
                return False
            raise
        return True

    async def _keep_newest_board(self, scene: SceneKey, old: MessageAddress | None) -> MessageAddress | None:
        """Make the newest posted board the only one, and return where the board now is."""
        posted = list(self._posted.get(scene, ()))
        if not posted:
            return old
        place = posted[-1]
        await self._service.store.set_board(scene, place)
        self._note_saved(scene, place)
        if later := self._posted.pop(scene)[len(posted) :]:
            self._posted[scene] = later
        for stale in [old, *posted]:
            if stale and stale != place:
                await self.budget.wait()
                await self.take_down(stale)
        await self.budget.wait()
        try:
            await message_at(self._client, place).pin()
        except discord.Forbidden as error:
            self._notices.refused(scene.channel, error, notices.PIN)
        except DISCORD_ERRORS as error:  # such as a channel with no room for more pins
            log.warning("The board in channel %d was not pinned: %s", scene.channel, error)
        else:
            await self._remove_pin_notice(place)
        return place

    async def _remove_pin_notice(self, place: MessageAddress) -> None:
        """Discord announces each pin in the bot's name, which would add a line to every round."""
        channel = self._client.get_partial_messageable(place[0])
        await self.budget.wait()
        with suppress(*DISCORD_ERRORS):
            async for later in channel.history(limit=_NOTICE_WITHIN, after=discord.Object(place[1])):
                pinned = later.reference and later.reference.message_id
                if later.type is discord.MessageType.pins_add and pinned == place[1]:
                    await self.budget.wait()
                    await later.delete()
