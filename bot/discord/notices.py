"""Warnings that wait for someone's next command, since a bot cannot send a private message unprompted."""

from collections import Counter

import discord
from cachetools import LRUCache

from bot.replies.reply import Line, Reply
from rules.core.names import listed

_LACKS = "The bot lacks {}. Play goes on; an admin can grant it."
PIN = _LACKS.format("Pin Messages here, so the board is not pinned")
POST = _LACKS.format(
    "Send Messages here (in a thread: Send Messages in Threads), so the board appears only with /board"
)
ATTACH = _LACKS.format("Attach Files here, so logs, charts and exports cannot be sent")
_ACCESS = (
    "The bot cannot see this channel, so the board appears only with /board. Play goes on. To let it in, an admin "
    "gives it View Channel under Edit Channel > Permissions. In a private thread, @mention the bot there."
)

NO_ACCESS = 50001
_MOST_LINES, _LONGEST_LINE = 20, 200


class Notices:
    """The waiting warnings: what the bot may not do, replies that Discord did not take, and commands that came late."""

    def __init__(self) -> None:
        self._told: LRUCache[int, dict[str, bool]] = LRUCache(10_000)
        self._unshown: LRUCache[tuple[int, int], list[Line]] = LRUCache(1000)
        self._late: LRUCache[int, Counter[str]] = LRUCache(10_000)

    def lacks(self, scene: int, warning: str) -> None:
        """Note a permission that is missing in a scene's channel, to tell the GM once."""
        if scene not in self._told:
            self._told[scene] = {}
        self._told[scene].setdefault(warning, False)

    def refused(self, scene: int, error: discord.Forbidden, warning: str) -> None:
        """Note a refusal by Discord. Where the bot has no access at all, the permission in `warning` would not help."""
        self.lacks(scene, _ACCESS if error.code == NO_ACCESS else warning)

    def too_late(self, member: int, command: str) -> None:
        """Note a command that was not played, to tell its sender next time."""
        self._late[member] = self._late.get(member, Counter()) + Counter([command])

    def lost(self, member: int, reply: Reply) -> None:
        """Keep the start of a reply that Discord did not take, to show the member next time."""
        lines = [*reply.public.lines, *reply.private.lines][:_MOST_LINES]
        self._unshown[reply.game, member] = [Line(line.text[:_LONGEST_LINE], line.style) for line in lines]

    def add_to(self, reply: Reply, member: int) -> None:
        """Add the warnings that wait for this member to the private part of the reply."""
        if late := self._late.pop(member, None):
            sent = listed((name if times == 1 else f"{name} ({times} times)" for name, times in late.items()), "and")
            verb = "were" if late.total() > 1 else "was"
            reply.private.add([Line(f"Earlier, {sent} reached the bot too late and {verb} not played.", "warning")])
        if not reply.game:  # a refusal
            return
        if unshown := self._unshown.pop((reply.game, member), None):
            reply.private.add([Line("Discord did not take an earlier reply to you. It stands:", "warning"), *unshown])
        told = self._told.get(reply.scene_channel, {}) if reply.to_gm else {}
        for warning in [warning for warning, done in told.items() if not done]:
            told[warning] = True
            reply.private.add([Line(warning, "warning")])
