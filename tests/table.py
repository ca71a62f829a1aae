"""A table in simcord: the real client, commands and database, with Discord simulated in memory."""

import re
import time
from contextlib import asynccontextmanager
from copy import copy
from dataclasses import dataclass
from datetime import timedelta
from random import Random

import discord
import simcord

from bot.discord import redrawing
from bot.discord.client import Strikechain
from bot.service.service import Service
from bot.store.records import Stored
from bot.store.store import Store
from bot.store.timers import next_due
from rules.core.scenes import scene_at
from rules.systems import SYSTEMS
from tests.simulator import History, send_press

# Causes for `Seen.refused` that many commands share.
GM_ONLY = "Only the GM"
NOT_YOURS = "not your character"
STALE = "That is over"


def shown(content):
    """A message as Discord displays it: markup applied, escapes gone. A figure under its words is read with them."""
    text = re.sub(r"(?m)^(?:-#|#{1,3}) |(?<!\\)\*\*", "", content.replace("\n# ", " "))
    text = re.sub(r"(?m)^(.*:)\n([🟩🟧🟥⬛🔸■◧□]+) ", r"\2 \1 ", text)
    return re.sub(r"\\(.)", r"\1", text).replace("\u200b", "")


def without_times(text):
    """A timestamp's digits can match any secret number by chance."""
    return re.sub(r"<t:\d+:R>", "<time>", text)


def parts(message, kind):
    """The components of this class in a message, at any depth."""

    def within(components):
        for one in filter(None, components):
            yield one
            yield from within([*getattr(one, "children", ()), getattr(one, "accessory", None)])

    return [one for one in within(message.components) if isinstance(one, kind)]


def markup_of(message):
    """A message's markdown as it was sent, as text or as a card. A card's `content` is empty."""
    return message.content or "\n".join(text.content for text in parts(message, discord.TextDisplay))


def text_of(message):
    """What a message says, as text or as a card."""
    return shown(markup_of(message))


def fits(message):
    """Whether the text is within Discord's limit, which is higher for a card."""
    return len(markup_of(message)) <= (2000 if message.content else 4000)


def labels(message):
    return [button.label for button in parts(message, discord.Button)]


def menus(message):
    return {menu.placeholder: menu for menu in parts(message, discord.SelectMenu)}


def _said(message):
    return text_of(message), [menu.to_dict() for menu in menus(message).values()]


def _is_news(before, after):
    """Whether a message is new or says something else. Losing dead buttons, and the words about them, is no news."""
    if before is None or before is after:
        return before is None
    tidied = set(labels(after)) < set(labels(before)) and set(text_of(after).split()) <= set(text_of(before).split())
    return not tidied and _said(before) != _said(after)


def _fields(modal):
    return {label["component"]["custom_id"]: label["component"] for label in modal["components"]}


def _values(options, wanted):
    values = {option["label"]: option["value"] for option in options}
    assert set(wanted) <= set(values), f"{wanted} is not among {list(values)}"
    return [values[label] for label in wanted]


def is_board(message):
    return "GM" in labels(message)


def _acting(game):
    return [one.name for one in SYSTEMS[game.system].acting(game)]


def _lost(combatant):
    return combatant.health.lost / 2 if combatant.health.unit == "half boxes" else combatant.health.lost


@dataclass
class Seen:
    """What one command or press led to: its messages, and the table's own game as saved before and after it.

    Assert on what happened, as in `seen.harm == {"Imp": 35}`. Where the words are the point, `"35 damage" in seen`
    searches all the messages.
    """

    result: simcord.InteractionResult
    messages: list
    before: Stored
    after: Stored

    def refused(self, cause):
        """Whether the sender alone was told this cause, and the game, its GMs and its undo steps are as they were."""
        before, after = ((stored.game, stored.gms, stored.steps) for stored in (self.before, self.after))
        return cause in self.private and not self.public and after == before

    @property
    def acting(self):
        """The names of those whose turn it then is."""
        return _acting(self.after.here)

    @property
    def round(self):
        return self.after.here.round

    @property
    def leader(self):
        """Who is then first in the party's order."""
        return self.after.here.party[0].name

    @property
    def gms(self):
        return [gm.name for gm in self.after.gms]

    def _changes(self):
        before, after = self.before.here.combatants, self.after.here.combatants
        return [(before.get(key), one) for key, one in after.items()]

    @property
    def acted(self):
        """The names of those who attacked or used a power."""
        return [new.name for old, new in self._changes() if new.actions > (old.actions if old else 0)]

    @property
    def harm(self):
        """The hit points, hits or boxes lost, by the name of each whose health changed. Healing is negative."""
        harm = {new.name: _lost(new) - (_lost(old) if old else 0) for old, new in self._changes()}
        return {name: points for name, points in harm.items() if points}

    def health(self, name):
        return next(one.health for one in self.after.here.combatants.values() if one.name == name)

    def _text(self, private):
        return "\n".join(text_of(m) for m in self.messages if m.flags.ephemeral == private)

    @property
    def public(self):
        return self._text(False)

    @property
    def private(self):
        return self._text(True)

    @property
    def buttons(self):
        return [label for message in self.messages for label in labels(message)]

    @property
    def menus(self):
        """The labels of each menu's options, by its placeholder."""
        return {name: [o.label for o in menu.options] for m in self.messages for name, menu in menus(m).items()}

    @property
    def chosen(self):
        """The same, for the options that show as chosen."""
        found = {name: menu for message in self.messages for name, menu in menus(message).items()}
        return {name: [o.label for o in menu.options if o.default] for name, menu in found.items()}

    @property
    def form(self):
        """The form that opened, if any: by each field's key, the text in it or the labels of its options."""
        return self.result.modal and {
            key: [option["label"] for option in field["options"]] if "options" in field else field.get("value", "")
            for key, field in _fields(self.result.modal).items()
        }

    async def files(self):
        return {file.filename: await file.read() for message in self.messages for file in message.attachments}

    def __contains__(self, text):
        return text in self.public or text in self.private

    def __repr__(self):
        return f"public:\n{self.public}\nprivate:\n{self.private}\nbuttons: {self.buttons}\nmenus: {self.menus}"


class Person:
    """`await ana("char set", hp=30)` runs a command; write `as_` and `with_` for `as` and `with`."""

    def __init__(self, table, name, **member):
        self.table, self._channel = table, None
        self.actor = table.guild.add_member(table.env.create_user(name), **member)

    @property
    def channel(self):
        return self._channel or self.table.channel

    def at(self, channel):
        """The same person, typing and tapping in another channel."""
        there = copy(self)
        there._channel = channel
        return there

    async def __call__(self, command, /, channel=None, **options):
        channel = channel or self.channel
        options = {name.removesuffix("_"): getattr(value, "actor", value) for name, value in options.items()}
        return await self._watching(channel, self.actor.slash(channel, command, **options))

    async def press(self, label, on=None):
        """The newest button with this label that this person can see, or the one in `on` (a Seen or a message)."""
        messages = self.history() if on is None else getattr(on, "messages", [on])
        found = [message for message in messages if label in labels(message)]
        assert found, f"no {label} button in {on or 'the channel'}"
        replies = [message for message in found if not is_board(message)]
        return await self._watching(self.channel, self.actor.click((replies or found)[-1], label=label))

    async def press_late(self, label, on):
        """Press as a slow phone would, which still shows `on` (a Seen or a message) as it was first sent."""
        found = [message for message in getattr(on, "messages", [on]) if label in labels(message)]
        assert found, f"no {label} button in {on}"
        (button,) = [button for button in parts(found[-1], discord.Button) if button.label == label]
        return await self._watching(self.channel, send_press(self.actor, self.table.sent(found[-1]), button))

    async def choose(self, placeholder, *options, on=None):
        """Choose these options, by label, in the newest menu with this placeholder, or the one in `on`."""
        messages = self.history() if on is None else getattr(on, "messages", [on])
        found = [message for message in messages if placeholder in menus(message)]
        assert found, f"no {placeholder} menu in {on or 'the channel'}"
        menu = menus(found[-1])[placeholder].to_dict()
        choice = self.actor.select(found[-1], _values(menu["options"], options), custom_id=menu["custom_id"])
        return await self._watching(self.channel, choice)

    async def submit(self, seen, /, **typed):
        """Send the form that `seen` opened. Give options by label. The other fields stay as they were filled in."""
        assert seen.form, f"no form in {seen}"
        assert set(typed) <= set(seen.form), f"the form has {list(seen.form)}"
        values = {}
        for key, field in _fields(seen.result.modal).items():
            if "options" in field:
                wanted = typed.get(key, [option["label"] for option in field["options"] if option.get("default")])
                values[key] = _values(field["options"], [wanted] if isinstance(wanted, str) else wanted)
            else:
                values[key] = typed.get(key, field.get("value", ""))
        return await self._watching(self.channel, self.actor.submit_modal(seen.result, values))

    async def suggest(self, command, option, text="", **options):
        options = {name.removesuffix("_"): value for name, value in options.items()}
        choices = await self.actor.autocomplete(self.channel, command, option, text, **options)
        return [choice["name"] for choice in choices]

    def history(self, channel=None):
        return self.table.history(channel or self.channel, self.actor)

    async def _watching(self, channel, interaction):
        before = {message.id: message for message in self.history(channel)}
        stored = await self.table.stored()
        result = await interaction
        answer = result.response.id if result.response and not result.deferred else None
        messages = [
            message
            for message in self.history(channel)
            if _is_news(before.get(message.id), message)
            and (message.id == answer or not is_board(message))
            and message.type is not discord.MessageType.pins_add
        ]
        after = await self.table.stored(channel)
        seen = Seen(result, messages, stored.at(after.scene), after)
        assert result.acknowledged
        assert "hit a fault" not in seen, seen
        return seen


class Table:
    """`gm` is an ordinary member until they run /game start or /foe add."""

    def __init__(self, url, seed):
        self.url, self.random = url, Random(seed)
        self.now = int(time.time())  # the timers' clock, which only `wait` and `restart` move

    async def _client(self):
        self.store = Store(self.url)
        await self.store.open()
        return Strikechain(Service(self.store, self.random, lambda: self.now), shard_count=1, board_pause=0)

    def _seat(self, env):
        self.env, self.guild = env, env.create_guild()
        self._history = History(env)
        self.channel = self.guild.create_text_channel("table")
        self.gm, self.ana, self.bryn, self.elvae, self.dov = map(self.person, ("Gwen", "Ana", "Bryn", "Elvae", "Dov"))

    def person(self, name, **member):
        return Person(self, name, **member)

    async def plain(self):
        """The GM chooses the plain look, for a test of how that is written."""
        assert (await self.gm("game settings", name="look", value="plain")).after.game.settings["look"] == "plain"

    async def thread(self, name="Aside", members=None, of=None):
        """A public thread, or with `members` a private one that only they can open."""
        parent = of or self.channel
        kind = discord.ChannelType.public_thread if members is None else discord.ChannelType.private_thread
        made = await self.env.bot.get_channel(parent.id).create_thread(name=name, type=kind)
        for person in members or ():
            await made.add_user(discord.Object(person.actor.id))
        await self.env.settle()
        return next(thread for thread in parent.threads if thread.id == made.id)

    async def post(self, forum, name):
        made = await self.env.bot.get_channel(forum.id).create_thread(name=name, content="Once upon a time")
        await self.env.settle()
        return next(thread for thread in forum.threads if thread.id == made.thread.id)

    async def wait(self, **time):
        """Let time pass, as in `wait(hours=13)`, firing each timer when it is due. Returns what the bot posted."""
        end, before = self.now + int(timedelta(**time).total_seconds()), {m.id for m in self._messages()}
        stored = await self.stored()
        while (row := await next_due(self.store)) and row.due <= end:
            self.now = max(self.now, row.due)
            with self.env._bot_scope():  # so that settle waits for the board
                await self.env.bot.timers.step()
            await self.env.settle()
        self.now = end
        new = [m for m in self._messages() if m.id not in before and m.type is not discord.MessageType.pins_add]
        posted = sorted((message for message in new if not is_board(message)), key=lambda m: m.id)
        return Seen(None, posted, stored, await self.stored())

    def history(self, channel=None, viewer=None):
        return self._history.of(channel or self.channel, viewer)

    def sent(self, message):
        """simcord's own record of a message, even of one that has been deleted."""
        return self._history.stored.get(message.id) or self.env.backend.get_message(message.channel.id, message.id)

    def _messages(self):
        """Those of every channel and thread."""
        places = [place for channel in self.guild.channels.values() for place in (channel, *channel.threads)]
        return list({message.id: message for place in places for message in self.history(place)}.values())

    async def restart(self, **down):
        """Stop the bot and start it again. With `days=3`, it is down for that long."""
        await self.store.close()
        self.now += int(timedelta(**down).total_seconds())
        await self.env.restart_bot(await self._client())
        self._history = History(self.env)

    async def stored(self, channel=None):
        """The saved game, at this channel's scene. It is read around every command, so the cached one will do."""
        stored = self.store.cached(self.channel.id) or await self.store.load(self.channel.id)
        number = channel and scene_at(stored.game, channel.id)
        return stored.at(number) if number and not stored.game.scenes[number].closed else stored

    async def acting(self):
        """The names of those whose turn it is."""
        return _acting(await self.game())

    async def lost(self, *names):
        """The hit points, hits or boxes that each of these has lost."""
        return [_lost(await self.combatant(name)) for name in names]

    async def effects(self, name):
        return [effect.name for effect in (await self.combatant(name)).effects]

    async def game(self):
        return (await self.store.load(self.channel.id)).game

    async def combatant(self, name):
        return next(one for one in (await self.game()).combatants.values() if one.name == name)

    @property
    def board_message(self):
        return [message for message in self.history() if is_board(message)][-1]

    @property
    def board(self):
        return text_of(self.board_message)


@asynccontextmanager
async def open_table(url, seed=1):
    table = Table(url, seed)
    # Not simcord.run: it must end in the context it began in, and a fixture's teardown has another.
    redrawing.START_AFTER = 3600  # once that came within the 20 s below, a long test would wait for it
    env = simcord.Env(await table._client(), settle_timeout=20)  # from 30 s on, it would wait for the timers
    try:
        await env.start()
        table._seat(env)
        await env.settle()
        yield table
    finally:
        await env.shutdown()
        await table.store.close()
    env.raise_errors()
