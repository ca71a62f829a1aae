"""Stopping odds and forecasts that take too long. The rules have no clock, so the caller brings one."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from rules.errors import RuleError

_DEADLINE: ContextVar[tuple[Callable[[], bool], str] | None] = ContextVar("deadline", default=None)


class OutOfTime(RuleError):
    """The work has passed its deadline."""


@contextmanager
def deadline(passed: Callable[[], bool], refusal: str) -> Iterator[None]:
    """Within this block, `check_time` raises `OutOfTime` once `passed` says so."""
    token = _DEADLINE.set((passed, refusal))
    try:
        yield
    finally:
        _DEADLINE.reset(token)


def check_time() -> None:
    """Call it between any two short steps of long work."""
    if (limit := _DEADLINE.get()) and limit[0]():
        raise OutOfTime(limit[1])
