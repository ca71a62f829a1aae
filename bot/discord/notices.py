"""Warnings that wait for someone's next command, since a bot cannot send a private message unprompted."""

from collections import OrderedDict
from typing import TypeVar

from bot.render.reply import Line, Reply

PIN = "Pin Messages here, so the board is not pinned"
POST = "Send Messages here (in a thread: Send Messages in Threads), so the board appears only with /board"
ATTACH = "Attach Files here, so logs, charts and exports cannot be sent"

_MOST_LINES, _LONGEST_LINE = 20, 200


K = TypeVar("K")
V = TypeVar("V")


class BoundedDict(OrderedDict[K, V]):
    """A dict that drops its oldest entry once it is over its limit, so that memory stays flat."""

    def __init__(self, limit: int) -> None:
        super().__init__()
        self._limit = limit

    def __setitem__(self, key: K, value: V) -> None:
        super().__setitem__(key, value)
        if len(self) > self._limit:
            self.popitem(last=False)


class Notices:
    """The waiting warnings: permissions that the bot lacks, and replies that Discord did not take."""

    def __init__(self) -> None:
        self._told: BoundedDict[int, dict[str, bool]] = BoundedDict(10_000)
        self._unshown: BoundedDict[tuple[int, int], list[Line]] = BoundedDict(1000)

    def lacks(self, game: int, permission: str) -> None:
        """Note a missing permission, to tell the GM once."""
        if game not in self._told:
            self._told[game] = {}
        self._told[game].setdefault(permission, False)

    def lost(self, member: int, reply: Reply) -> None:
        """Keep the start of a reply that Discord did not take, to show the member next time."""
        lines = [*reply.public.lines, *reply.private.lines][:_MOST_LINES]
        self._unshown[reply.game, member] = [Line(line.text[:_LONGEST_LINE], line.style) for line in lines]

    def add_to(self, reply: Reply, member: int) -> None:
        """Add the warnings that wait for this member to the private part of the reply."""
        if not reply.game:  # a refusal
            return
        if unshown := self._unshown.pop((reply.game, member), None):
            reply.private.add([Line("Discord did not take an earlier reply to you. It stands:", "warning"), *unshown])
        told = self._told.get(reply.game, {}) if reply.to_gm else {}
        for permission in [permission for permission, done in told.items() if not done]:
            told[permission] = True
            reply.private.add([Line(f"The bot lacks {permission}. Play goes on; an admin can grant it.", "warning")])
