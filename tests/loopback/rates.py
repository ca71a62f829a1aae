"""Discord's rate limits on what is no answer to an interaction."""

from collections import defaultdict, deque
from time import monotonic

_THROUGH_CHANNELS = {"post", "message", "pin", "channel", "history"}
A_SECOND = 50
IN_A_CHANNEL, CHANNEL_SECONDS = 5, 5  # for each kind of request. Discord publishes no figure; this is the usual one


class Rates:
    """Unlike Discord it sends no headers that warn of a limit, so a bot passes only by pacing itself."""

    def __init__(self) -> None:
        self.refused = 0
        self.busiest = 0  # the most requests in any second
        self._recent: defaultdict[object, deque[float]] = defaultdict(deque)

    def allows(self, method: str, route: str, channel: int | None) -> bool:
        if route not in _THROUGH_CHANNELS:
            return True
        in_all, here = self._count(None, 1), self._count((method, route, channel), CHANNEL_SECONDS)
        allowed = in_all <= A_SECOND and here <= IN_A_CHANNEL
        self.busiest = max(self.busiest, in_all)
        self.refused += not allowed
        return allowed

    def _count(self, bucket: object, seconds: float) -> int:
        times, now = self._recent[bucket], monotonic()
        times.append(now)
        while times[0] <= now - seconds:
            times.popleft()
        return len(times)
