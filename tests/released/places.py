"""A terminal table that can also play in the channels and threads of a server."""

from dataclasses import replace
from random import Random

from bot.cogs.game.links import Channel
from bot.service.service import Service
from bot.terminal.lines import find_command, read_options, split_speaker
from bot.terminal.speakers import CHANNEL, call_by

SERVER = 5
# Frozen databases hold these ids.
PLACES = {
    "table": {"channel": CHANNEL},
    "prep": {"channel": 11},
    "tavern": {"channel": 12},
    "crypt": {"channel": 13, "parent": CHANNEL},
    "ford": {"channel": 14, "parent": CHANNEL},
    "vault": {"channel": 15, "parent": CHANNEL, "private": True},
}


class InPlace(Service):
    """Takes every call as made in one place of the server."""

    def __init__(self, store, name):
        super().__init__(store, Random(1))
        self._where = {"server": SERVER, "title": name, **PLACES[name]}

    async def serve(self, invocation, *request):
        return await super().serve(replace(invocation, **self._where), *request)


async def say(table, line):
    """Play a line as the terminal does, except that `@crypt` goes there and an option may name a channel."""
    if line.startswith("@"):
        table.service = InPlace(table.service.store, line[1:])
        return None
    speaker, text = split_speaker(line)
    if text.startswith("/"):
        command, rest = find_command(text)
        typed = read_options(command, rest)
        if any(command.options[option].kind is Channel for option in typed):
            await table.say(f"{speaker}:" if speaker else "")
            channels = {option: Channel(PLACES[name]["channel"], name) for option, name in typed.items()}
            return await table.service.serve(call_by(table.speakers.current), command.request(channels))
    return await table.say(line)


def place_of(channel):
    return next(name for name, place in PLACES.items() if place["channel"] == channel)
