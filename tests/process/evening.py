"""Playing a terminal script in a channel of the loopback Discord."""

from dataclasses import replace
from pathlib import Path

import discord

from bot.service.invocation import Upload as Unfetched
from bot.store.records import Gm
from bot.terminal.lines import find_command, read_label, read_options, split_speaker
from bot.terminal.speakers import Speakers, call_by
from bot.terminal.values import read_value
from rules.actions.characters import Member
from rules.core.names import fold
from tests.loopback import Upload, buttons
from tests.process.room import whispers

EVENINGS = sorted(Path(__file__).parents[2].glob("docs/examples/*.txt"))


class Evening:
    """Every option is autocompleted before it is sent, and the board is called up after every line."""

    def __init__(self, room, bot):
        self._room, self._bot, self._speakers = room, bot, Speakers()
        self.replies = []

    async def play(self, script):
        for line in script.splitlines():
            name, text = split_speaker(line.strip())
            if name:
                self._speakers.current = self._speakers.named(name)
            if text and not text.startswith("#"):
                actor = self._actor(self._speakers.current)
                await self._settle(await (self._press if text.startswith("[") else self._command)(actor, text))
                await self._settle(await self._room.send(actor, "board"))

    def _actor(self, member):
        permissions = discord.Permissions(manage_guild=call_by(member).manager).value
        return replace(self._room.gm, user_id=member.id, name=member.name, permissions=permissions)

    async def _settle(self, reply):
        """Until the last message of the answer, since it may hold the next button."""
        finished = f"Interaction {reply.interaction['id']} in channel {self._room.id} is finished"
        await self._room.until(lambda: finished in self._bot.output)
        self.replies.append(reply)

    async def _command(self, actor, text):
        command, rest = find_command(text)
        values = {}
        for name, typed in read_options(command, rest).items():
            if command.options[name].suggest:
                await self._room.fake.autocomplete(actor, command.name, name, **values)
            values[name] = value = read_value(command.options[name], typed, self._speakers)
            if isinstance(value, Member | Gm):
                values[name] = self._actor(value)
            elif isinstance(value, Unfetched):
                values[name] = Upload(value.name, await value.read())
        return await self._room.send(actor, command.name, **values)

    async def _press(self, actor, text):
        own = [message for reply in self.replies if reply.actor == actor for message in whispers(reply)]
        for message in sorted(self._room.messages + own, key=lambda message: -int(message["id"])):
            for label in buttons(message):
                if fold(label) == fold(read_label(text)):
                    return await self._room.fake.press(actor, message, label)
        raise AssertionError(f"{actor.name} sees no {text}")
