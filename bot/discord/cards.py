"""Cards: messages that stay in place and change as people press their buttons."""

from contextlib import suppress
from dataclasses import replace

import discord
from cachetools import LRUCache

from bot.discord.boards import Boards, MessageAddress, message_at
from bot.discord.delivery import DISCORD_ERRORS, Delivery
from bot.discord.messages import without_controls, write_one
from bot.replies.reply import CardMark, Message, Reply
from bot.service.queues import Queues
from bot.service.service import key_of
from bot.store.records import SceneKey

_REST = "and more."


class Cards:
    """Posts and edits cards. A card that cannot be found or edited is posted again."""

    def __init__(self, client: discord.Client, boards: Boards) -> None:
        self._client, self._boards = client, boards
        self._places: LRUCache[tuple[SceneKey, int], MessageAddress] = LRUCache(1000)
        self._shown: LRUCache[MessageAddress, Message] = LRUCache(1000)
        self._sources: LRUCache[int, int] = LRUCache(1000)  # a press, and the public message that it goes back to
        self._scenes = Queues(at_once=1)

    def pressed(self, interaction: discord.Interaction) -> None:
        """Note which public message a press came from, even through private menus, to find its card after a restart."""
        if (message := interaction.message) is None:
            return
        if not message.flags.ephemeral:
            self._sources[interaction.id] = message.id
        elif (menu := message.interaction_metadata) and (
            source := self._sources.get(menu.id, menu.interacted_message_id)
        ):
            self._sources[interaction.id] = source

    async def send(
        self, interaction: discord.Interaction, delivery: Delivery, reply: Reply, card: CardMark
    ) -> int | None:
        """Send a reply that opens, changes or closes a card. Return the id of the public message."""
        # One at a time for each scene, or a slow edit could overwrite a newer one.
        async with self._scenes.turn(reply.scene_channel):
            key, channel = (key_of(reply), card.id), interaction.channel_id or 0
            source = self._sources.get(interaction.id)
            place = await self._take(key, channel) or ((channel, source) if source else None)
            if card.state == "closed":  # the result is news, so it goes to the foot of the channel
                posted = await delivery.send(reply)
                await self._close(place)
                return posted
            if card.state == "changed" and place and await self._change(interaction, delivery, reply, place):
                self._keep(key, place, reply.public)
                return place[1]
            if posted := await delivery.send(reply):
                self._keep(key, (channel, posted), reply.public)
            return posted

    async def send_and_restore(self, channel: int, delivery: Delivery, reply: Reply) -> int | None:
        """Send an undo's reply, then put its cards back as they were."""
        async with self._scenes.turn(reply.scene_channel):
            posted = await delivery.send(reply)
            for message in reply.cards:
                assert message.card
                key = key_of(reply), message.card.id
                place = await self._take(key, channel)
                if message.card.state == "closed":
                    await self._close(place)
                elif place and await self._edit(place, message):
                    self._keep(key, place, message)
                elif again := await delivery.post(message):
                    self._keep(key, (channel, again), message)
            return posted

    async def succeed(self, reply: Reply, channel: int, posted: int | None) -> None:
        """Close the card that a time-out is about. If that stays open, the `posted` message takes its place."""
        if card := reply.public.card:
            async with self._scenes.turn(reply.scene_channel):
                key = key_of(reply), card.id
                if posted or card.state == "closed":
                    await self._close(await self._take(key, channel))
                if posted and card.state != "closed":
                    self._keep(key, (channel, posted), reply.public)

    async def _take(self, key: tuple[SceneKey, int], channel: int) -> MessageAddress | None:
        """Where a card is. One in a linked channel is closed, if it would show outsiders what is played elsewhere."""
        place = self._places.pop(key, None)
        if place and place[0] != channel and await self._boards.allowed(key[0], place[0]) != place[0]:
            await self._close(place)
            return None
        return place

    def _keep(self, key: tuple[SceneKey, int], place: MessageAddress, message: Message) -> None:
        self._places[key], self._shown[place] = place, message

    async def _change(
        self, interaction: discord.Interaction, delivery: Delivery, reply: Reply, place: MessageAddress
    ) -> bool:
        pressed = interaction.message
        if pressed and not pressed.flags.ephemeral and await delivery.replace(reply.public, _REST, reply.private):
            return True
        if not await self._edit(place, reply.public):
            return False
        await delivery.send(replace(reply, public=Message()))
        return True

    async def _edit(self, place: MessageAddress, message: Message) -> bool:
        with suppress(*DISCORD_ERRORS):
            await write_one(message_at(self._client, place).edit, message, _REST)
            return True
        return False

    async def _close(self, place: MessageAddress | None) -> None:
        """Take off the card's buttons. Its text is among the same components, so after a restart it is fetched."""
        if place and (message := self._shown.pop(place, None)):
            said = [line for line in message.written if line.style != "hint"]  # which tell what to press
            await self._edit(place, replace(message, written=said, buttons=[], menus=[]))
        elif place:
            with suppress(*DISCORD_ERRORS):
                shown = await message_at(self._client, place).fetch()
                await shown.edit(**without_controls(shown))
