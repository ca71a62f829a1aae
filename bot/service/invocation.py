"""Who used a command or a button, where, and with what."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from typing import Literal

from bot.store.records import Gm
from rules.errors import RuleError

Access = Literal["seen", "unseen", "unknown", "gone"]  # a channel, by a member


async def _always(channel: int) -> bool:
    return True


async def _no_parent(channel: int) -> int | None:
    return None


async def _seen(channel: int) -> Access:
    return "seen"


async def _no_threads(name: str) -> int:
    raise RuleError("There are no threads here.")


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
    moderator: bool = False  # has that, or Manage Channels or Manage Threads here
    server: int | None = None
    in_forum: bool = False  # the thread is a post, and `parent` a forum or a media channel
    private: bool = False  # the thread is one that only those who were added can open
    title: str = ""  # the channel's name
    direct: bool = False  # in a direct message, where no game is played
    # By key: the choices in each menu of the message that was pressed, or the fields of a submitted form.
    inputs: Mapping[str, tuple[str, ...]] = field(default_factory=dict, hash=False)
    exists: Callable[[int], Awaitable[bool]] = field(default=_always, compare=False)  # whether a channel is still there
    access: Callable[[int], Awaitable[Access]] = field(default=_seen, compare=False)  # whether the member sees one
    opens: Callable[[int], Awaitable[Access]] = field(default=_seen, compare=False)  # the same, for private threads too
    parent_of: Callable[[int], Awaitable[int | None]] = field(default=_no_parent, compare=False)  # a thread's channel
    open_thread: Callable[[str], Awaitable[int]] = field(default=_no_threads, compare=False)  # a new one, by name

    def matches(self, gm: Gm) -> bool:
        """Whether the member is this GM, or has this role."""
        return gm.id in self.roles if gm.role else gm.id == self.member

    def typed(self, key: str) -> str | None:
        """The text of a field or a menu's one choice, or None if it is empty."""
        return next((text.strip() for text in self.inputs.get(key, ()) if text.strip()), None)


@dataclass(frozen=True)
class Upload:
    """A file that has not been fetched yet. `read` raises OSError if it cannot be."""

    name: str
    size: int
    read: Callable[[], Awaitable[bytes]]


@dataclass(frozen=True)
class Place:
    """Where a command is played."""

    game: int
    channel: int | None = None  # the scene's; None for the game's first scene
    linked: bool = False  # the store knows that channel as the game's
    undecided: bool = False  # this is a thread of it, which has yet to say whether it is a scene of its own
