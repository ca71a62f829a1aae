"""What a front end knows about one interaction."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Invocation:
    """Who used a command or a button, and where."""

    interaction: int
    channel: int
    member: int
    name: str
    parent: int | None = None  # when the channel is a thread
    roles: frozenset[int] = frozenset()
    manager: bool = False  # has Manage Server


@dataclass(frozen=True)
class Upload:
    """A file that has not been fetched yet. `read` raises OSError if it cannot be."""

    name: str
    size: int
    read: Callable[[], Awaitable[bytes]]
