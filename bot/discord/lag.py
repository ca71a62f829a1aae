"""Telling an interaction that may be too late to answer from one that is on time."""

import math

DEADLINE = 3.0  # seconds after which Discord shows a command as failed
DEFER_AFTER = 1.5  # the other half is for the network
_DOUBTFUL = 1.0  # seconds off the usual lag
_DRIFT = 0.0002  # seconds a second: more than a working clock gains


class Lag:
    """Measures an interaction's age against the quickest arrival so far.

    `created` is Discord's time and `now` the monotonic clock, so their difference means nothing by itself, and setting
    the host's clock changes nothing. `guess` is the difference to expect until one has been seen.
    """

    def __init__(self, guess: float) -> None:
        self._usual, self._measured = guess, -math.inf

    def seconds_left(self, created: float, now: float) -> float:
        """Seconds to wait for a result before deferring, or 0 if only Discord can say whether it is too late."""
        age = now - created - self._usual
        if abs(age) > _DOUBTFUL:  # an early one means that the clock stood still, as it does while a host sleeps
            return 0
        if age <= 0 or self._measured == -math.inf:
            self._usual, self._measured = now - created, now
        return DEFER_AFTER - max(age, 0)

    def accepted(self, created: float, now: float) -> None:
        """Learn from a doubtful interaction that Discord still let the bot answer."""
        lag = now - created
        if lag - self._usual > DEADLINE:  # it cannot have been that old
            self._usual = lag
        else:
            self._usual = min(lag, self._usual + _DRIFT * abs(now - self._measured))
        self._measured = now
