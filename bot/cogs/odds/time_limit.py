"""The limit on the work for one /odds or /forecast."""

from contextlib import AbstractContextManager
from time import thread_time

from rules.dice.deadline import deadline

SECONDS = 5


def time_limit(refusal: str) -> AbstractContextManager[None]:
    """Counts this thread's own time, so that a busy machine refuses no more than an idle one."""
    end = thread_time() + SECONDS
    return deadline(lambda: thread_time() > end, refusal)
