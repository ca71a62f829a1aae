"""What each REST endpoint does. `rest.ROUTES` names these methods."""

import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from aiohttp import web

from . import payloads
from .actors import Actor, Upload
from .commands import Commands
from .gateway import Gateway
from .messages import EPHEMERAL, LOADING, PIN_NOTICE, Messages
from .payloads import APP_ID, Json
from .reply import Reply
from .responses import error, ok


@dataclass(slots=True)
class Request:
    """One request from the bot."""

    method: str
    route: str
    path: str
    params: Mapping[str, str]  # the variable parts of the path
    query: Mapping[str, str]
    body: Any  # the JSON, or None
    files: Sequence[Upload]
    channel: int | None  # the one in the path, or the interaction's
    status: int = 0  # what the fake answered


class Endpoints:
    def __init__(self, gateway: Gateway, commands: Commands, messages: Messages) -> None:
        self.replies: dict[str, Reply] = {}  # by interaction token
        self.places: dict[int, Actor] = {}  # by channel id: someone who was there
        self._by_nonce: dict[str, Json] = {}
        self._gateway, self._commands, self._messages = gateway, commands, messages

    def channel_of(self, params: Mapping[str, str]) -> int | None:
        if reply := self.replies.get(params.get("token", "")):
            return reply.actor.channel_id
        return int(params["channel"]) if "channel" in params else None

    def edited_by(self, request: Request) -> Json | None:
        """The message that a request would change, as it now stands."""
        reply = self.replies.get(request.params.get("token", ""))
        if request.method == "PATCH":
            message_id = request.params["message"]
            return reply.message if reply and message_id == "@original" else self._messages.get(message_id)
        return reply.message if reply and request.route == "callback" and request.body["type"] == 7 else None

    def me(self, _: Request) -> web.Response:
        return ok(payloads.user(APP_ID))

    def application(self, _: Request) -> web.Response:
        return ok(payloads.application())

    def gateway(self, _: Request) -> web.Response:
        limit = {"total": 1000, "remaining": 1000, "reset_after": 0, "max_concurrency": 1}
        return ok({"url": self._gateway.url, "shards": self._gateway.shard_count, "session_start_limit": limit})

    def commands(self, request: Request) -> web.Response:
        guild_id = request.params.get("guild")
        if request.method == "PUT":
            self._commands.sync(guild_id, request.body)
        return ok(self._commands.synced_to(guild_id))

    def callback(self, request: Request) -> web.Response:
        reply = self.replies[request.params["token"]]
        reply.changed.set()
        latency = time.perf_counter() - reply.sent_at
        if reply.type or latency > reply.deadline:
            reply.refused += 1
            if reply.type:
                return error(400, 40060, "Interaction has already been acknowledged")
            return error(404, 10062, "Unknown interaction")
        no_message = request.body["type"] in (6, 7) and not reply.message
        if no_message or (request.body["type"], reply.interaction["type"]) == (9, 5):  # a modal in answer to a modal
            return error(400, 50035, "Invalid Form Body")
        reply.type, reply.data, reply.latency = request.body["type"], request.body.get("data") or {}, latency
        result: Json = {"interaction": {"id": request.params["id"]}}
        if reply.type in (4, 5):
            reply.message = self._messages.create(reply.actor.channel_id, reply.data, request.files)
            reply.message["interaction_metadata"] = payloads.interaction_metadata(reply.interaction)
        if reply.type == 5:
            reply.message["flags"] |= LOADING
        if reply.type == 7:
            self._messages.edit(reply.message, reply.data, request.files)
        if reply.type in (4, 5, 7):
            result["interaction"]["response_message_id"] = reply.message["id"]
            result["resource"] = {"type": reply.type, "message": reply.message}
        return ok(result)

    def followup(self, request: Request) -> web.Response:
        reply = self.replies[request.params["token"]]
        if not reply.type:
            return error(404, 10015, "Unknown webhook")
        reply.changed.set()
        if reply.thinking and reply.message["id"] in self._messages:  # deprecated: it fills in the deferred response
            return ok(self._messages.edit(reply.message, request.body, request.files))
        reply.followups.append(self._messages.create(reply.actor.channel_id, request.body, request.files))
        reply.followups[-1]["interaction_metadata"] = payloads.interaction_metadata(reply.interaction)
        return ok(reply.followups[-1])

    def response(self, request: Request) -> web.Response:
        reply = self.replies[request.params["token"]]
        if not reply.type:
            return error(404, 10015, "Unknown webhook")
        reply.changed.set()
        message_id = request.params["message"]
        if message_id == "@original":
            message_id = reply.message.get("id", "")
        return self._act_on(self._messages.get(message_id), request)

    def channel(self, request: Request) -> web.Response:
        actor = self.places.get(int(request.params["channel"]))
        return ok(payloads.channel(actor)) if actor else error(404, 10003, "Unknown channel")

    def post(self, request: Request) -> web.Response:
        nonce = request.body.get("nonce") if request.body.get("enforce_nonce") else None
        if nonce in self._by_nonce:  # a retry
            return ok(self._by_nonce[nonce])
        message = self._messages.create(int(request.params["channel"]), request.body, request.files)
        if nonce:
            self._by_nonce[nonce] = message
        return ok(message)

    def history(self, request: Request) -> web.Response:
        """The messages just `after` one, newest first."""
        after, limit = int(request.query["after"]), int(request.query["limit"])
        later = [one for one in self._messages.in_channel(int(request.params["channel"])) if int(one["id"]) > after]
        return ok(later[:limit][::-1])

    def message(self, request: Request) -> web.Response:
        return self._act_on(self._in_channel(request), request)

    def pin(self, request: Request) -> web.Response:
        message = self._in_channel(request)
        if message is None:
            return error(404, 10008, "Unknown message")
        if request.method == "PUT" and not message["pinned"]:
            notice = self._messages.create(int(message["channel_id"]), {}, ())
            reference = {"message_id": message["id"], "channel_id": message["channel_id"]}
            notice.update(type=PIN_NOTICE, message_reference=reference)
        message["pinned"] = request.method == "PUT"
        return web.Response(status=204)

    def download(self, request: Request) -> web.Response:
        return web.Response(body=self._messages.files[request.params["id"]])

    def _in_channel(self, request: Request) -> Json | None:
        message = self._messages.get(request.params["message"])
        if message and message["channel_id"] == request.params["channel"] and not message["flags"] & EPHEMERAL:
            return message
        return None

    def _act_on(self, message: Json | None, request: Request) -> web.Response:
        if message is None:
            return error(404, 10008, "Unknown message")
        if request.method == "DELETE":
            del self._messages[message["id"]]
            return web.Response(status=204)
        if request.method == "PATCH":
            self._messages.edit(message, request.body, request.files)
        return ok(message)
