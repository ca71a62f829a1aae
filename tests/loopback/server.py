"""The fake as a test sees it: start it, act as a user, look at what the bot did."""

import asyncio
import socket
import time
from collections.abc import Callable, Mapping, Sequence
from typing import Self

from aiohttp import web

from . import payloads
from .actors import CHANNEL_ID, GUILD_ID, Actor
from .commands import Commands
from .components import LABEL, button, fields, filled, menus, values
from .endpoints import Endpoints
from .gateway import Gateway
from .messages import Messages
from .payloads import Json
from .rates import Rates
from .reply import ACK_DEADLINE, Reply
from .rest import Rest

COMMAND, COMPONENT, AUTOCOMPLETE, MODAL = 2, 3, 4, 5


class FakeDiscord:
    """`guilds` maps each guild id to its text channel ids.

    `record=False` neither keeps nor checks requests, for load runs. A longer `deadline` for the first callback keeps
    a busy machine from failing a test. Only with `rates` are there rate limits.
    """

    def __init__(
        self,
        guilds: Mapping[int, Sequence[int]] | None = None,
        *,
        shard_count: int = 1,
        record: bool = True,
        deadline: float = ACK_DEADLINE,
        rates: Rates | None = None,
    ) -> None:
        self._deadline = deadline
        guilds = guilds or {GUILD_ID: [CHANNEL_ID]}
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{self._listener.getsockname()[1]}"
        self.gateway = Gateway(self.url, guilds, shard_count)
        self.commands = Commands()
        self.messages = Messages(self.url)
        self._endpoints = Endpoints(self.gateway, self.commands, self.messages)
        self._endpoints.places = {c: Actor(guild_id=g, channel_id=c) for g in guilds for c in guilds[g]}
        self._rest = Rest(self._endpoints, record=record, rates=rates)
        self.faults = self._rest.faults
        self.requests = self._rest.requests
        self.calls = self._rest.calls  # requests per route, recorded or not
        self.unhandled = self._rest.unhandled  # requests that the fake has no route for
        self.breaches = self._rest.breaches  # Discord's limits that a request broke

    async def __aenter__(self) -> Self:
        app = web.Application(client_max_size=25 << 20)
        app.add_routes([web.get("/gateway", self.gateway.serve), *self._rest.routes()])
        self._runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
        await self._runner.setup()
        await web.SockSite(self._runner, self._listener).start()
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.gateway.close()
        await self._runner.cleanup()

    async def until(self, done: Callable[[], object], timeout: float = 10) -> None:
        """Wait for something that belongs to no one reply, such as a board edit or a reconnection."""
        async with asyncio.timeout(timeout):
            while not done():
                await asyncio.sleep(0.01)

    async def add_channel(self, channel_id: int, channel_type: int, *, announced: bool = True) -> None:
        """Make a channel. Unless it is `announced`, the bot has to fetch it."""
        place = self._endpoints.places[channel_id] = Actor(channel_id=channel_id, channel_type=channel_type)
        if announced:
            await self.gateway.dispatch(place.guild_id, "CHANNEL_CREATE", payloads.channel(place))

    # Acting as a user. Each call returns at the first callback, or raises TimeoutError at the deadline.

    async def slash(self, actor: Actor, command: str, /, **options: object) -> Reply:
        """Run e.g. "char show". A user option takes an Actor, a role a Role, an attachment an Upload."""
        return await self._ask(self.prepare(actor, command, **options))

    async def autocomplete(self, actor: Actor, command: str, focused: str, /, **options: object) -> Reply:
        """Type `options[focused]`; the suggestions are in `reply.data["choices"]`."""
        data = self.commands.invocation(command, {focused: "", **options}, self.messages, focused)
        return await self._ask(self._interaction(actor, AUTOCOMPLETE, data))

    async def press(self, actor: Actor, message: Json, label: str) -> Reply:
        """Press the button that has this label now."""
        return await self.component(actor, message, button(message, label))

    async def component(self, actor: Actor, message: Json, custom_id: str) -> Reply:
        """Press a button by its id, even one that the message has lost, as on a screen that is out of date."""
        return await self._ask(
            self._interaction(actor, COMPONENT, {"custom_id": custom_id, "component_type": 2}, message)
        )

    async def select(self, actor: Actor, message: Json, placeholder: str, *labels: str) -> Reply:
        """Choose the options with these labels from a menu."""
        menu = menus(message)[placeholder]
        data = {"custom_id": menu["custom_id"], "component_type": 3, "values": values(menu, list(labels))}
        return await self._ask(self._interaction(actor, COMPONENT, data, message))

    async def submit(self, shown: Reply, answers: Mapping[str, str | list[str]]) -> Reply:
        """Submit the modal in `shown`. `answers` gives text, or the labels of options, by the label of their field."""
        inputs = fields(shown.data)
        if not inputs.keys() >= answers.keys():
            raise LookupError(f"cannot fill in {list(answers)}, only {list(inputs)}")
        sent = [{"type": LABEL, "component": filled(field, answers.get(label))} for label, field in inputs.items()]
        data = {"custom_id": shown.data["custom_id"], "components": sent}
        return await self._ask(self._interaction(shown.actor, MODAL, data, shown.message))

    # The same in steps, for an interaction that arrives twice or may never be answered.

    def prepare(self, actor: Actor, command: str, /, **options: object) -> Reply:
        """A slash command that has not been delivered yet."""
        return self._interaction(actor, COMMAND, self.commands.invocation(command, options, self.messages))

    def prepare_press(self, actor: Actor, message: Json, label: str) -> Reply:
        """A button press that has not been delivered yet."""
        return self._interaction(actor, COMPONENT, {"custom_id": button(message, label), "component_type": 2}, message)

    async def deliver(self, reply: Reply, times: int = 1) -> Reply:
        """Send any interaction, new or old, under its own id, without waiting for an answer."""
        reply.sent_at = time.perf_counter()
        for _ in range(times):
            await self.gateway.dispatch(reply.actor.guild_id, "INTERACTION_CREATE", reply.interaction)
        return reply

    async def _ask(self, reply: Reply) -> Reply:
        await self.deliver(reply)
        return await reply.acknowledged()

    def _interaction(self, actor: Actor, kind: int, data: Json, message: Json | None = None) -> Reply:
        reply = Reply(actor, payloads.interaction(actor, kind, data, message), message or {}, self._deadline)
        self._endpoints.replies[reply.interaction["token"]] = reply
        self._endpoints.places[actor.channel_id] = actor
        return reply
