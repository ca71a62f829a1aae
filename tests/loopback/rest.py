"""The way of every REST request: read it, record it, check the token, apply a fault, call the endpoint."""

import asyncio
import json
from collections import Counter
from functools import partial
from typing import Any

from aiohttp import web

from . import limits, schema
from .actors import Upload
from .endpoints import Endpoints, Request
from .faults import Faults
from .rates import Rates
from .responses import error, rate_limited

TOKEN = "loopback-token"

_API = "/api/v10"
ROUTES = {
    "callback": [_API + "/interactions/{id}/{token}/callback"],
    "followup": [_API + "/webhooks/{app}/{token}"],
    "response": [_API + "/webhooks/{app}/{token}/messages/{message}"],  # a message, through the interaction's token
    "post": [_API + "/channels/{channel}/messages"],
    "history": [_API + "/channels/{channel}/messages"],
    "message": [_API + r"/channels/{channel}/messages/{message:\d+}"],  # a message, through its channel
    "pin": [_API + "/channels/{channel}/messages/pins/{message}"],
    "channel": [_API + "/channels/{channel}"],
    "commands": [_API + "/applications/{app}/commands", _API + "/applications/{app}/guilds/{guild}/commands"],
    "me": [_API + "/users/@me"],
    "application": [_API + "/oauth2/applications/@me"],
    "gateway": [_API + "/gateway/bot"],
    "download": ["/cdn/attachments/{id}"],
}
_METHODS = {"post": "POST", "history": "GET"}
_NEED_NO_TOKEN = {"callback", "followup", "response", "download"}


class Rest:
    def __init__(self, endpoints: Endpoints, *, record: bool, rates: Rates | None) -> None:
        self.faults = Faults(ROUTES)
        self.requests: list[Request] = []
        self.calls: Counter[str] = Counter()
        self.unhandled: list[str] = []
        self.breaches: list[str] = []
        self._endpoints, self._record, self._rates = endpoints, record, rates

    def routes(self) -> list[web.RouteDef]:
        known = [
            web.route(_METHODS.get(name, "*"), path, partial(self._serve, name))
            for name, paths in ROUTES.items()
            for path in paths
        ]
        return [*known, web.route("*", "/{anything:.*}", self._unknown)]

    async def _serve(self, route: str, http: web.Request) -> web.Response:
        try:
            body, files = await _read(http)
        except ConnectionError:  # the bot was killed in mid-request
            return error(400)
        channel = self._endpoints.channel_of(http.match_info)
        request = Request(http.method, route, http.path, http.match_info, http.query, body, files, channel)
        self.calls[route] += 1
        breaches: list[str] = []
        if self._record:
            self.requests.append(request)
            breaches += limits.in_request(route, body, files, self._endpoints.edited_by(request))
            breaches += schema.in_request(http.method, route, body)
        if breaches:
            self.breaches += breaches
            response = error(400, 50035, "Invalid Form Body")
        elif self._rates and not self._rates.allows(http.method, route, channel):
            response = rate_limited(1)
        elif route in _NEED_NO_TOKEN or http.headers.get("Authorization") == f"Bot {TOKEN}":
            response = await self._answer(request)
        else:
            response = error(401)
        request.status = response.status
        return response

    async def _answer(self, request: Request) -> web.Response:
        failure = None
        if fault := self.faults.take(request):
            await asyncio.sleep(fault.delay)
            failure = fault.response()
            if failure is not None and not fault.applied:
                return failure
        response: web.Response = getattr(self._endpoints, request.route)(request)
        return response if failure is None else failure

    async def _unknown(self, http: web.Request) -> web.Response:
        self.unhandled.append(f"{http.method} {http.path}")
        return error(404, 0, "not implemented by FakeDiscord")


async def _read(http: web.Request) -> tuple[Any, list[Upload]]:
    if not http.body_exists:
        return None, []
    if http.content_type == "application/json":
        return json.loads(await http.read()), []
    form = await http.post()
    files = [Upload(part.filename, part.file.read()) for part in form.values() if isinstance(part, web.FileField)]
    return json.loads(str(form["payload_json"])), files
