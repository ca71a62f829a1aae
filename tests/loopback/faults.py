"""Failures and delays that a test orders for the bot's next requests."""

from collections.abc import Collection
from dataclasses import dataclass

from aiohttp import web

from . import responses
from .endpoints import Request

USUAL_CODES = {403: 50013, 404: 10008}  # Missing Permissions, Unknown Message


@dataclass(eq=False)
class Fault:
    route: str
    method: str
    channel: int | None
    status: int | None
    code: int | None
    times: float
    delay: float
    retry_after: float
    applied: bool
    uploads: bool
    about: str
    hits: int = 0

    def matches(self, request: Request) -> bool:
        return (
            self.route in ("*", request.route)
            and self.method in ("*", request.method)
            and self.channel in (None, request.channel)
            and (bool(request.files) or not self.uploads)
            and self.about in f"{request.path} {request.body}"
        )

    def response(self) -> web.Response | None:
        if self.status is None:
            return None
        if self.status == 429:
            return responses.rate_limited(self.retry_after)
        return responses.error(self.status, USUAL_CODES.get(self.status, 0) if self.code is None else self.code)


class Faults:
    def __init__(self, routes: Collection[str]) -> None:
        self._routes = routes
        self._pending: list[Fault] = []

    def add(
        self,
        route: str,
        status: int | None = None,
        *,
        method: str = "*",
        channel: int | None = None,
        code: int | None = None,
        times: float = 1,
        delay: float = 0,
        retry_after: float = 0.05,
        applied: bool = False,
        uploads: bool = False,
        about: str = "",
    ) -> Fault:
        """Hold the next `times` requests (math.inf for all) for `delay` seconds, then answer `status`, if given.

        `route` is a name from `rest.ROUTES`, or "*". `code` is Discord's JSON error code. With `applied`, the
        request takes effect before it fails, as when a response is lost on its way back. `channel` spares all others,
        `uploads` every request without a file, and `about` those that lack this in their path or body.
        """
        if route != "*" and route not in self._routes:
            raise ValueError(f"no route {route!r}, only {sorted(self._routes)}")
        if status is None and code is not None:
            status = 400
        fault = Fault(route, method, channel, status, code, times, delay, retry_after, applied, uploads, about)
        self._pending.append(fault)
        return fault

    def clear(self) -> None:
        self._pending.clear()

    def take(self, request: Request) -> Fault | None:
        """Spend one use of the oldest fault that matches."""
        for fault in self._pending:
            if fault.hits < fault.times and fault.matches(request):
                fault.hits += 1
                return fault
        return None
