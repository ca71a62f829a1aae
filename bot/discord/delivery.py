"""Sending one reply to Discord within its 3 seconds, with another way to try when a send fails."""

import asyncio
import logging
import math
from contextlib import suppress
from typing import Literal

import aiohttp
import discord

from bot.discord.messages import Payload, payloads
from bot.render.reply import Line, Message, Reply

log = logging.getLogger(__name__)

DISCORD_ERRORS = (discord.HTTPException, aiohttp.ClientError, OSError)
DEFER_AFTER = 1.5  # of Discord's 3 seconds; the other half is for the network
_DRIFT = 0.001  # seconds a second: more than any clock gains
_ALREADY_ANSWERED = 40060
_SLOW_UPLOAD = 500_000  # bytes: Discord's 3 seconds run on while a file uploads
_DONE = Message([Line("Done.", "hint")])
_REFUSED = Message([Line("Discord would not take the bot's reply. Before you try again, /log shows what was saved.")])


class Deadline:
    """Works out how long an interaction can wait before it must be deferred.

    The host's clock may be wrong, so an interaction's age is measured against the quickest recent arrival.
    """

    def __init__(self) -> None:
        self._least_lag = math.inf
        self._last = 0.0

    def seconds_left(self, created: float, now: float) -> float:
        """Seconds for which to wait for a result before deferring. Both times are Unix times."""
        lag = now - created
        self._least_lag = min(lag, self._least_lag + _DRIFT * abs(now - self._last))
        self._last = now
        return max(0.0, DEFER_AFTER - (lag - self._least_lag))


class Delivery:
    """Sends the reply to one interaction, and defers it if the reply takes over `defer_after` seconds.

    A defer is always private, since the command's options may be secret. After sending, `lost` says that some of
    the reply reached nobody, and `forbidden` that the bot may not post in this channel.
    """

    def __init__(self, interaction: discord.Interaction, defer_after: float) -> None:
        self._interaction = interaction
        self._state: Literal["waiting", "answered", "expired"] = "waiting"
        self._announced: int | None = None  # a public first response that arrived, though it seemed to fail
        self._deferring: asyncio.Task[None] | None = None
        self._timer = asyncio.get_running_loop().call_later(defer_after, self._start_deferring)
        may_attach = interaction.guild_id is None or interaction.app_permissions.attach_files
        self.file_limit = interaction.filesize_limit if may_attach else 0
        self.lost = self.forbidden = False

    async def send(self, reply: Reply) -> int | None:
        """Send the public and private parts of the reply. Return the id of the public message."""
        if sum(len(file.data) for file in reply.public.files + reply.private.files) > _SLOW_UPLOAD:
            self._start_deferring()
        await self._stop_defer_timer()
        pages, posted = payloads(reply.public, self.file_limit) if reply.public else [], None
        options_show = self._interaction.type is discord.InteractionType.application_command
        if pages and self._state == "waiting" and not (options_show and reply.hide_options):
            posted = await self._answer_publicly(pages[0])
        if posted:
            posted = await self._follow_up(pages[1:], ephemeral=False) or posted
            self.lost |= bool(reply.private) and not await self._send_privately(reply.private)
        else:
            self.lost |= not await self._send_privately(reply.private or _DONE) and bool(reply.private)
            if pages and self._announced:  # only the private send found that out
                posted = await self._follow_up(pages[1:], ephemeral=False) or self._announced
            else:
                posted = await self.post(reply.public)
        if self.lost:
            await self._send_privately(_REFUSED)
        return posted

    async def replace(self, payload: Payload, private: Message) -> bool:
        """Answer by changing the message whose button was pressed, if that can still be done."""
        await self._stop_defer_timer()
        if self._state != "waiting":
            return False
        try:
            await self._interaction.response.edit_message(**payload)
        except DISCORD_ERRORS as error:
            self._failed(error)
            return False
        self._state = "answered"
        self.lost = bool(private) and not await self._send_privately(private)
        return True

    # The first response, of which there can be only one

    def _start_deferring(self) -> None:
        if self._state == "waiting" and not self._deferring:
            self._deferring = asyncio.create_task(self._defer())

    async def _defer(self) -> None:
        try:
            await self._interaction.response.defer(ephemeral=True, thinking=True)
            self._state = "answered"
        except DISCORD_ERRORS as error:
            self._failed(error)

    async def _stop_defer_timer(self) -> None:
        self._timer.cancel()
        if self._deferring:
            await self._deferring

    def _failed(self, error: Exception) -> None:
        """Work out from a failed first response whether the interaction is answered, expired or still waiting."""
        if getattr(error, "code", None) == _ALREADY_ANSWERED:  # by a try that seemed to fail, or before a restart
            self._state = "answered"
            return
        log.warning("Interaction %d could not be answered: %s", self._interaction.id, error)
        if isinstance(error, discord.NotFound | discord.DiscordServerError):  # the retries outlast the 3 seconds
            self._state = "expired"

    async def _earlier_answer(self, error: Exception) -> discord.InteractionMessage | None:
        """Fetch the first response, which may have arrived in spite of this error."""
        self._failed(error)
        if self._state == "answered" or not isinstance(error, discord.HTTPException):
            with suppress(*DISCORD_ERRORS):
                earlier = await self._interaction.original_response()
                self._state, self._announced = "answered", None if earlier.flags.ephemeral else earlier.id
                return earlier
        return None

    async def _answer_publicly(self, page: Payload) -> int | None:
        try:
            response = await self._interaction.response.send_message(**page)
        except DISCORD_ERRORS as error:
            await self._earlier_answer(error)
            return self._announced
        self._state = "answered"
        return response.message_id

    # The rest

    async def _send_privately(self, message: Message) -> bool:
        """Send a message that only this member sees. Return whether all of it arrived."""
        pages = payloads(message, self.file_limit, pings=False)
        for _ in range(2):  # a broken connection leaves the interaction open, so try once more
            if self._state != "waiting":
                break
            try:
                await self._interaction.response.send_message(**pages[0], ephemeral=True)
                self._state, pages = "answered", pages[1:]
            except DISCORD_ERRORS as error:
                earlier = await self._earlier_answer(error)
                # Built afresh, since a failed send has used up the files.
                pages = payloads(message, self.file_limit, pings=False)
                if earlier and earlier.flags.ephemeral and not earlier.flags.loading:
                    pages = pages[1:]
        return self._state == "answered" and (not pages or await self._follow_up(pages, ephemeral=True) is not None)

    async def _follow_up(self, pages: list[Payload], ephemeral: bool) -> int | None:
        """Send pages after the first response. Return the id of the last, if all arrived."""
        posted = None
        try:
            for page in pages:
                posted = (await self._interaction.followup.send(**page, ephemeral=ephemeral, wait=True)).id
        except DISCORD_ERRORS as error:
            log.warning("Interaction %d lost a follow-up: %s", self._interaction.id, error)
            self.lost |= not ephemeral
            return None
        return posted

    async def post(self, message: Message) -> int | None:
        """Post in the channel, apart from the command. If that fails, send a follow-up, which needs no permission."""
        if not message:
            return None
        channel = self._interaction.client.get_partial_messageable(self._interaction.channel_id or 0)
        posted, sent = None, 0
        try:
            for page in payloads(message, self.file_limit):
                posted, sent = (await channel.send(**page)).id, sent + 1
        except DISCORD_ERRORS as error:
            self.forbidden = isinstance(error, discord.Forbidden)
            if self._state == "answered":
                return await self._follow_up(payloads(message, self.file_limit)[sent:], ephemeral=False)
            log.warning("Interaction %d could not be announced: %s", self._interaction.id, error)
            self.lost = True
        return posted
