"""The people, roles and files that a test puts into an interaction."""

from dataclasses import dataclass, replace
from typing import Self

GUILD_ID, CHANNEL_ID, USER_ID = 100000000000000001, 200000000000000001, 300000000000000001
ALL_PERMISSIONS = (1 << 53) - 1


@dataclass(frozen=True)
class Actor:
    """Who sends an interaction, and where. Also the value of a user option."""

    user_id: int = USER_ID
    name: str = ""  # the display name
    guild_id: int | None = GUILD_ID  # None in a DM
    channel_id: int = CHANNEL_ID
    parent_id: int | None = None  # set when the channel is a thread
    private: bool = False  # that thread is
    channel_type: int = 0  # of a channel that is no thread: 15 is a forum, 16 a media channel
    permissions: int = 0
    roles: tuple[int, ...] = ()
    app_permissions: int = ALL_PERMISSIONS  # what the bot is told it may do here

    def in_thread(self, thread_id: int) -> Self:
        return replace(self, channel_id=thread_id, parent_id=self.parent_id or self.channel_id)

    def in_dm(self) -> Self:
        return replace(self, guild_id=None, channel_id=self.user_id, parent_id=None)


@dataclass(frozen=True)
class Role:
    """The value of a role option."""

    id: int
    name: str = "role"


@dataclass(frozen=True)
class Channel:
    """The value of a channel option: a text channel that the sender can see."""

    id: int


@dataclass(frozen=True)
class Upload:
    """The value of an attachment option."""

    filename: str
    data: bytes
