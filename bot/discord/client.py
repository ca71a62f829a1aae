"""The Discord client: interactions in, replies out."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from typing import Any

import discord
from cachetools import LRUCache
from discord import app_commands

from bot.commands.suggest import Suggest, Typing, suggestions
from bot.discord import notices
from bot.discord.avatars import Avatars
from bot.discord.boards import Boards, fit_board
from bot.discord.cards import Cards
from bot.discord.channels import Channels
from bot.discord.delivery import DISCORD_ERRORS, Delivery
from bot.discord.invocations import Invocations
from bot.discord.lag import Lag
from bot.discord.pings import keep_away, set_apart
from bot.discord.posts import Posts
from bot.discord.reach import Reach
from bot.discord.redrawing import redraw_boards
from bot.discord.tidying import Tidying
from bot.discord.timers import Timers
from bot.discord.tree import Tree
from bot.replies.reply import Line, Reply, private
from bot.service.context import ServiceRequest
from bot.service.invocation import Invocation
from bot.service.service import Service, fault, key_of
from bot.store.errors import StoreError
from bot.store.records import RETRY
from rules.core.action import Request
from rules.errors import RuleError

log = logging.getLogger(__name__)

PERMISSIONS = discord.Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    create_public_threads=True,
    attach_files=True,
    read_message_history=True,  # pinning needs it
    pin_messages=True,
)
BOARD_PAUSE = 2.0
_FINISH_WITHIN = 5  # seconds for commands under way to finish, at a stop
_EXPLAIN_WITHIN = 2  # seconds more, to answer those that did not
_SUGGEST_WITHIN = 2  # seconds; suggestions cannot be deferred
_STOPPING = "The bot is stopping, so this was not played. Send it again once the bot is back."

Serve = Callable[[Invocation], Awaitable[Reply]]


class Strikechain(discord.AutoShardedClient):
    """The bot: it passes each command and button press to the service, and delivers the reply."""

    def __init__(
        self,
        service: Service,
        guild_id: int | None = None,
        shard_count: int | None = None,
        shard_ids: Sequence[int] | None = None,
        board_pause: float = BOARD_PAUSE,
    ) -> None:
        shards: dict[str, Any] = {"shard_count": shard_count, "shard_ids": list(shard_ids) if shard_ids else None}
        mentions = discord.AllowedMentions.none()
        super().__init__(intents=discord.Intents(guilds=True), allowed_mentions=mentions, max_messages=None, **shards)
        self.service, self._guild_id = service, guild_id
        self.tree = Tree(self, self._run, self._refuse, self._complete)
        self._channels = channels = Channels(self)
        self._invocations = Invocations(self, service.store, channels)
        self._resuming: set[int] = set()  # shards that were cut off, whose missed events Discord replays
        self._notices = notices.Notices()
        self._boards = Boards(self, service, channels, self._notices, board_pause)
        self._tidying = Tidying(self, service, board_pause)
        self._seen: LRUCache[int, None] = LRUCache(1000)
        self._cards = Cards(self, self._boards)
        self._avatars = Avatars()
        self._posts = Posts(self, service, self._boards, self._cards, self._tidying, self._avatars)
        reach = Reach(self, service.store, channels, self._boards, self._posts)
        self.timers = Timers(self, service, self._posts, reach, board_pause / 2, self._connected)
        self._busy: dict[asyncio.Task[Any], Delivery] = {}
        self._starting: list[asyncio.Task[None]] = []
        self._stopping = False

    async def setup_hook(self) -> None:
        """Log the invite link, and register the commands in the background, as Discord may make that wait."""
        self._lag = Lag(guess=time.monotonic() - discord.utils.utcnow().timestamp())
        invite = discord.utils.oauth_url(self.application_id or 0, permissions=PERMISSIONS)
        log.info("Invite the bot to a server with this link: %s", invite)
        self.timers.start()
        self._starting.append(asyncio.create_task(redraw_boards(self, self.service.store, self._boards)))
        if not self.shard_ids or 0 in self.shard_ids:  # only the process with shard 0 registers the commands
            self._starting.append(asyncio.create_task(self._sync()))

    def _connected(self) -> bool:
        return self.is_ready() and not self._resuming

    async def _sync(self) -> None:
        guild = discord.Object(self._guild_id) if self._guild_id else None
        if guild:
            self.tree.copy_global_to(guild=guild)
        try:
            await self.tree.sync(guild=guild)
        except discord.Forbidden:
            log.error(
                "The bot is not in the server that GUILD_ID names. Invite it with the link above, then restart it."
            )
        except DISCORD_ERRORS as error:
            log.error("Discord did not take the list of commands, so it shows the old one until a restart: %s", error)

    async def close(self) -> None:
        """Let running commands and board updates finish, answer the commands that take too long, then disconnect."""
        self._stopping = True
        for task in self._starting:
            task.cancel()
        await self.timers.close()
        with suppress(TimeoutError):
            async with asyncio.timeout(_FINISH_WITHIN):
                while self._busy:
                    await asyncio.wait(self._busy)
        await asyncio.gather(self._cut_short(), self._boards.close(), self._tidying.close())
        await super().close()

    async def _cut_short(self) -> None:
        unfinished = dict(self._busy)
        for task in unfinished:
            task.cancel()
        with suppress(TimeoutError):
            await asyncio.wait_for(asyncio.gather(*(one.abandon() for one in unfinished.values())), _EXPLAIN_WITHIN)

    def dispatch(self, event: str, /, *args: Any, **kwargs: Any) -> None:
        """Note which shards are resuming. It is done here so that a subclass may have its own `on_shard_` handlers."""
        if event == "shard_disconnect":
            self._resuming.add(args[0])
            self.timers.cut_off(args[0])
        elif event in ("shard_resumed", "shard_connect"):
            self.timers.back(args[0])
            self.loop.call_soon(self._resuming.discard, args[0])  # once the replayed interactions' tasks have begun
        elif event == "raw_thread_delete":
            self._channels.forget(args[0].thread_id)
        super().dispatch(event, *args, **kwargs)

    async def on_interaction(self, interaction: discord.Interaction) -> None:
        """Handle a button, a menu or a form. Its id holds the whole request, so old ones work after a restart."""
        if interaction.type in (discord.InteractionType.component, discord.InteractionType.modal_submit):
            data: Any = interaction.data
            self._cards.pressed(interaction)
            await self._handle(interaction, lambda invocation: self.service.press(invocation, data["custom_id"]))

    async def _run(self, interaction: discord.Interaction, request: Request) -> None:
        slow = isinstance(request, ServiceRequest) and request.slow
        await self._handle(interaction, lambda invocation: self.service.serve(invocation, request), slow)

    async def _refuse(self, interaction: discord.Interaction, text: str) -> None:
        async def refusal(invocation: Invocation) -> Reply:
            return private(Line(text))

        await self._handle(interaction, refusal)

    async def _complete(self, interaction: discord.Interaction, suggest: Suggest | None, text: str) -> None:
        """Answer an autocomplete request, with no suggestions if finding them fails."""
        found: list[str] = []
        try:
            async with asyncio.timeout(_SUGGEST_WITHIN):
                if suggest:
                    context = await self.service.look(await self._invocations.read(interaction))
                    found = await suggestions(suggest, Typing(context, text, dict(iter(interaction.namespace))))
        except RuleError:  # the command itself will say why
            pass
        except (StoreError, TimeoutError) as error:
            log.warning("Interaction %d got no suggestions: %r", interaction.id, error)
        except Exception:
            log.exception("Interaction %d got no suggestions", interaction.id)
        with suppress(*DISCORD_ERRORS):  # the next keystroke asks again
            await interaction.response.autocomplete([app_commands.Choice(name=one, value=one) for one in found])

    async def _handle(self, interaction: discord.Interaction, serve: Serve, slow: bool = False) -> None:
        """Get the reply from `serve` and deliver it, once for each interaction. A `slow` one is deferred at once."""
        if interaction.id in self._seen:  # Discord may deliver an event twice
            return
        self._seen[interaction.id] = None
        task = asyncio.current_task()
        assert task
        created, arrived = interaction.created_at.timestamp(), time.monotonic()
        replayed = (interaction.guild.shard_id if interaction.guild else 0) in self._resuming
        patience = 0 if replayed else self._lag.seconds_left(created, arrived)
        delivery = self._busy[task] = Delivery(interaction, 0 if slow else patience)
        try:
            if self._stopping:
                await delivery.send(private(Line(_STOPPING)))
            elif patience or await self._in_time(interaction, delivery, arrived):
                invocation = await self._invocations.read(interaction)
                await self._deliver(interaction, invocation, delivery, await serve(invocation))
        except Exception:
            log.exception("Interaction %d in channel %s could not be shown", interaction.id, interaction.channel_id)
            await delivery.send(fault(interaction.id))
        finally:
            del self._busy[task]
            self.timers.played()
            log.debug("Interaction %d in channel %s is finished", interaction.id, interaction.channel_id)

    async def _in_time(self, interaction: discord.Interaction, delivery: Delivery, arrived: float) -> bool:
        """Ask Discord whether it still waits for an answer. If not, the sender saw it fail, and may send it again."""
        if await delivery.acknowledge():
            if not delivery.repeat:
                self._lag.accepted(interaction.created_at.timestamp(), arrived)
            return True
        log.warning("Interaction %d came too late, and was not played", interaction.id)
        command = interaction.command
        pressed = "a form" if interaction.type is discord.InteractionType.modal_submit else "a button press"
        self._notices.too_late(interaction.user.id, f"/{command.qualified_name}" if command else pressed)
        return False

    async def _deliver(
        self, interaction: discord.Interaction, invocation: Invocation, delivery: Delivery, reply: Reply
    ) -> None:
        """Send the reply with any waiting warnings, then bring the board up to date."""
        self._avatars.see(interaction)
        self._avatars.fill(reply, interaction.guild_id)
        if reply.board == "this":
            fit_board(reply)
        scene, home = key_of(reply), await self._boards.home(reply, invocation)
        at_home = home == invocation.channel
        pings = set_apart(reply.public, reply.watching) if at_home else keep_away(reply)
        if reply.public and interaction.message and not delivery.unquotable:
            delivery.unquotable = await self._boards.is_board(scene, interaction.message.id)
        if not reply.form:  # which has no room for them
            self._notices.add_to(reply, invocation.member)
        if reply.public.card:
            posted = await self._cards.send(interaction, delivery, reply, reply.public.card)
        elif reply.cards:
            posted = await self._cards.send_and_restore(invocation.channel, delivery, reply)
        else:
            posted = await delivery.send(reply)
        if delivery.forbidden:
            self._notices.refused(reply.scene_channel, delivery.forbidden, notices.POST)
        if not delivery.file_limit:
            self._notices.lacks(reply.scene_channel, notices.ATTACH)
        if delivery.lost:
            self._notices.lost(invocation.member, reply)
        if posted and at_home:
            self._boards.replied(scene)
        if posted:
            self._tidying.posted(reply, (invocation.channel, posted), delivery.file_limit)
        if reply.board == "this" and posted:
            self._boards.moved(scene, (invocation.channel, posted))
        elif reply.board:
            self._boards.changed(scene, home)
        told = bool(posted and not delivery.lost)
        if pings:
            told &= bool(await delivery.post(pings)) if at_home else await self._posts.say(scene, home, pings) == "sent"
        self._boards.budget.spend(delivery.posts)
        if told:
            await self.service.told(reply)
        if reply.tells is not None:
            self.timers.played(RETRY)
        if reply.elsewhere:
            await self._posts.elsewhere(reply.elsewhere)
        for board in reply.dead_boards:
            await self._boards.take_down(board)
