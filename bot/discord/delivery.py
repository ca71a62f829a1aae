"""Sending one reply to Discord within its 3 seconds, with another way to try when a send fails."""

import asyncio
import logging
from contextlib import suppress
from dataclasses import replace
from typing import Literal

import aiohttp
import discord

from bot.discord.controls import modal
from bot.discord.messages import Payload, is_card, malformed, menus_in, one_payload, payloads
from bot.discord.notices import NO_ACCESS
from bot.replies.reply import Form, Line, Message, Reply

log = logging.getLogger(__name__)

DISCORD_ERRORS = (discord.HTTPException, aiohttp.ClientError, OSError)
_ALREADY_ANSWERED = 40060
_SLOW_UPLOAD = 500_000  # bytes: Discord's 3 seconds run on while a file uploads
_DONE = Message([Line("Done.", "hint")])
_BELOW = Message([Line("The answer is below.", "hint")])
_REFUSED = Message([Line("Discord would not take the bot's reply. Before you try again, /log shows what was saved.")])
_STOPPED = Message([Line("The bot was stopped before it could answer. Once it is back, /log shows what was saved.")])


def may_pass(error: Exception) -> bool:
    """Whether the same request may work later."""
    return not isinstance(error, discord.HTTPException) or error.status >= 500 or error.status == 429


class Delivery:
    """Sends the reply to one interaction, and defers it if the reply takes over `defer_after` seconds.

    A defer is always private, since the command's options may be secret, and a panel's shows nothing. After sending,
    `lost` says that some of the reply reached nobody, `forbidden` why the bot may not post in this channel, and a
    `file_limit` of 0 that Discord refused an upload.
    """

    def __init__(self, interaction: discord.Interaction, defer_after: float) -> None:
        self._interaction = interaction
        self._state: Literal["waiting", "thinking", "updating", "answered", "expired"] = "waiting"
        pressed = interaction.message
        self._panel = pressed if pressed and pressed.flags.ephemeral else None
        # Discord heads an answer to a press with the pressed message, which others must be able to load.
        self.unquotable = self._panel is not None
        self._cards_refused = False
        self._announced: int | None = None  # a public first response that arrived, though it seemed to fail
        self._whole = False  # the public message is one page, so nothing follows that response
        self._deferring: asyncio.Task[None] | None = None
        self._timer = asyncio.get_running_loop().call_later(defer_after, self._start_deferring)
        self.file_limit = interaction.filesize_limit
        self.forbidden: discord.Forbidden | None = None
        self.lost = False
        self.posts = 0  # made in the channel, which count toward Discord's rate limit as answers do not
        self.repeat = False  # Discord says that it was answered before

    async def acknowledge(self) -> bool:
        """Defer now. Return False if Discord did not accept that, and so shows the command as failed."""
        self._start_deferring()
        await self._stop_defer_timer()
        return self._state in ("thinking", "updating", "answered")

    async def abandon(self) -> None:
        """Tell the member that the bot has stopped, unless they have had an answer."""
        await self._stop_defer_timer()
        if self._state in ("waiting", "thinking", "updating"):
            await self._send_privately(_STOPPED)

    async def send(self, reply: Reply) -> int | None:
        """Send the public and private parts of the reply. Return the id of the public message."""
        if sum(len(file.data) for file in reply.public.files + reply.private.files) > _SLOW_UPLOAD:
            self._start_deferring()
        await self._stop_defer_timer()
        if (reply.form and await self._open(reply.form)) or (reply.panel and await self._redraw(reply)):
            posted = await self.post(reply.public)
            if reply.panel == "closed" and not (reply.form or reply.private or self.lost):
                with suppress(*DISCORD_ERRORS):
                    await self._interaction.delete_original_response()
        else:
            posted = await self._answer(reply)
        if self.lost:
            await self._send_privately(_REFUSED)
        return posted

    async def _answer(self, reply: Reply) -> int | None:
        posted = None
        options_show = self._interaction.type is discord.InteractionType.application_command
        if reply.public and self._state == "waiting" and not (options_show and reply.hide_options):
            if not (self.unquotable and self._may_post()):
                posted = await self._answer_publicly(reply.public)
            elif not reply.private and await self._answer_with_nothing():
                return await self.post(reply.public)
        if posted:
            if not self._whole:
                posted = await self._follow_up(reply.public, 1, ephemeral=False) or posted
            self.lost |= bool(reply.private) and not await self._send_privately(reply.private)
        else:
            self.lost |= not await self._send_privately(reply.private or _DONE) and bool(reply.private)
            if reply.public and self._announced:  # only the private send found that out
                posted = await self._follow_up(reply.public, 1, ephemeral=False) or self._announced
            else:
                posted = await self.post(reply.public)
        return posted

    def _may_post(self) -> bool:
        allowed, in_thread = self._interaction.app_permissions, isinstance(self._interaction.channel, discord.Thread)
        return allowed.view_channel and (allowed.send_messages_in_threads if in_thread else allowed.send_messages)

    async def _open(self, form: Form) -> bool:
        """Show a form. Discord takes one only as the first response, and never in answer to another."""
        if self._state != "waiting" or self._interaction.type is discord.InteractionType.modal_submit:
            return False
        try:
            await self._interaction.response.send_modal(modal(form))
        except DISCORD_ERRORS as error:
            self._failed(error)
            return False
        self._state = "answered"
        return True

    async def _redraw(self, reply: Reply) -> bool:
        """Put the private message in the place of the pressed panel. One too large for that leaves a line there."""
        if not self._panel or (reply.panel == "redrawn" and not reply.private):
            return False
        if not reply.private:
            return await self.replace(_DONE, "", reply.private)
        if reply.private.files or len(self._pages(reply.private)) > 1:
            return await self.replace(_BELOW, "", reply.private)
        return await self.replace(reply.private, "", Message())

    async def replace(self, message: Message, rest: str, private: Message) -> bool:
        """Answer by changing the message that was pressed, if that can still be done. Then send `private`."""
        await self._stop_defer_timer()
        pressed = self._interaction.message
        if not pressed or self._state not in ("waiting", "updating"):
            return False
        payload = one_payload(self._drawn(message), rest, was_card=pressed.flags.components_v2)
        try:
            if self._state == "waiting":
                await self._interaction.response.edit_message(**payload)
            else:
                await self._interaction.edit_original_response(**payload)
        except DISCORD_ERRORS as error:
            if self._card_refused(error, payload):
                return await self.replace(message, rest, private)
            if self._state == "waiting":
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
        in_place = self._panel is not None and any(menus_in(self._panel.components))
        for _ in range(2):  # a broken connection leaves the interaction open, so try once more
            if self._state != "waiting":
                break
            try:
                await self._interaction.response.defer(ephemeral=True, thinking=not in_place)
                self._state = "updating" if in_place else "thinking"
            except DISCORD_ERRORS as error:
                await self._earlier_answer(error)

    async def _answer_with_nothing(self) -> bool:
        """Accept a press, and leave its message as it is."""
        try:
            await self._interaction.response.defer()
        except DISCORD_ERRORS as error:
            self._failed(error)
            return False
        self._state = "answered"
        return True

    async def _stop_defer_timer(self) -> None:
        self._timer.cancel()
        if self._deferring:
            await asyncio.shield(self._deferring)

    def _failed(self, error: Exception) -> None:
        """Work out from a failed first response whether the interaction is answered, expired or still waiting."""
        if getattr(error, "code", None) == _ALREADY_ANSWERED:  # by a try that seemed to fail, or before a restart
            self._state, self.repeat = "answered", True
            return
        log.warning("Interaction %d could not be answered: %s", self._interaction.id, error)
        if isinstance(error, discord.NotFound | discord.DiscordServerError):  # the retries outlast the 3 seconds
            self._state = "expired"

    async def _earlier_answer(self, error: Exception) -> discord.InteractionMessage | None:
        """Fetch the first response, which may have arrived in spite of this error."""
        self._failed(error)
        if self._state == "answered" or not isinstance(error, discord.HTTPException) or error.status >= 500:
            with suppress(*DISCORD_ERRORS):
                earlier = await self._interaction.original_response()
                if (pressed := self._interaction.message) and earlier.id == pressed.id:  # it made no new message
                    self._state = "answered"
                    return None
                self._state = "thinking" if earlier.flags.loading else "answered"
                self._announced = None if earlier.flags.ephemeral else earlier.id
                return earlier
        return None

    async def _answer_publicly(self, message: Message) -> int | None:
        page, *rest = self._pages(message)
        self._whole = not rest
        try:
            response = await self._interaction.response.send_message(**page)
        except DISCORD_ERRORS as error:
            if self._card_refused(error, page):
                return await self._answer_publicly(message)
            await self._earlier_answer(error)
            return self._announced
        self._state = "answered"
        return response.message_id

    # The rest

    def _drawn(self, message: Message) -> Message:
        return replace(message, look="plain") if self._cards_refused else message

    def _pages(self, message: Message, pings: bool = True) -> list[Payload]:
        return payloads(self._drawn(message), self.file_limit, pings)

    def _card_refused(self, error: Exception, page: Payload) -> bool:
        """Whether Discord has just found fault with a card. If so, the rest of the reply is sent as text."""
        if self._cards_refused or not is_card(page) or not malformed(error):
            return False
        log.error("Interaction %d is answered in text, as Discord refused its card: %s", self._interaction.id, error)
        self._cards_refused = True
        return True

    def _upload_refused(self, error: Exception, page: Payload) -> bool:
        """Whether the page failed for want of Attach Files. Discord often takes a reply's files without it."""
        denied = isinstance(error, discord.Forbidden) and error.code != NO_ACCESS
        return denied and "files" in page and self.file_limit > 0 and not self._interaction.app_permissions.attach_files

    async def _send_privately(self, message: Message) -> bool:
        """Send a message that only this member sees. Return whether all of it arrived."""
        pages, sent = self._pages(message, pings=False), 0
        if self._state == "updating":  # there is no placeholder to fill
            self._state = "answered"
        for _ in range(3):  # a broken connection or a refused upload leaves the interaction open
            if self._state not in ("waiting", "thinking"):
                break
            try:
                await self._answer_privately(pages[0])
                self._state, sent = "answered", 1
            except DISCORD_ERRORS as error:
                if self._upload_refused(error, pages[0]):
                    self.file_limit = 0
                elif self._card_refused(error, pages[0]):
                    pass
                elif self._state == "waiting":
                    earlier = await self._earlier_answer(error)
                    sent = int(earlier is not None and earlier.flags.ephemeral and not earlier.flags.loading)
                else:
                    log.warning("Interaction %d could not be filled in: %s", self._interaction.id, error)
                    if isinstance(error, discord.NotFound):  # the placeholder is gone, but a follow-up may arrive
                        self._state = "answered"
                pages = self._pages(message, pings=False)  # a failed send has used up the files
        if self._state != "answered":
            return False
        return sent == len(pages) or await self._follow_up(message, sent, ephemeral=True) is not None

    async def _answer_privately(self, page: Payload) -> None:
        if self._state == "thinking":
            edit = {"attachments" if key == "files" else key: value for key, value in page.items()}
            await self._interaction.edit_original_response(**edit)
        else:
            await self._interaction.response.send_message(**page, ephemeral=True)

    async def _follow_up(self, message: Message, sent: int, ephemeral: bool) -> int | None:
        """Send the pages after the first `sent`. Return the id of the last, if all arrived."""
        posted = None
        for number, page in enumerate(self._pages(message, pings=not ephemeral)[sent:], sent):
            try:
                posted = (await self._interaction.followup.send(**page, ephemeral=ephemeral, wait=True)).id
            except DISCORD_ERRORS as error:
                if self._upload_refused(error, page):
                    self.file_limit = 0
                    return await self._follow_up(message, number, ephemeral)
                if self._card_refused(error, page):
                    return await self._follow_up(message, number, ephemeral)
                log.warning("Interaction %d lost a follow-up: %s", self._interaction.id, error)
                self.lost |= not ephemeral
                return None
        return posted

    async def post(self, message: Message) -> int | None:
        """Post in the channel, apart from the command. If that fails, send a follow-up, which needs no permission."""
        if not message:
            return None
        channel = self._interaction.client.get_partial_messageable(self._interaction.channel_id or 0)
        pages, posted, sent = self._pages(message), None, 0
        try:
            for page in pages:
                self.posts += 1
                posted, sent = (await channel.send(**page)).id, sent + 1
        except DISCORD_ERRORS as error:
            if self._card_refused(error, pages[sent]):
                return await self.post(message)
            if isinstance(error, discord.Forbidden) and not self._upload_refused(error, pages[sent]):
                self.forbidden = error
            if self._state == "answered":
                return await self._follow_up(message, sent, ephemeral=False)
            log.warning("Interaction %d could not be announced: %s", self._interaction.id, error)
            self.lost = True
        return posted
