"""The people at a terminal table, who stand in for Discord's members."""

import secrets
from collections.abc import Iterator, Mapping
from hashlib import blake2b

from bot.service.invocation import Invocation
from bot.terminal.lines import LineError
from rules.actions.characters import Member
from rules.core.names import fold, tidy

FIRST = "gm"
CHANNEL = 1  # far below any of Discord's ids, so the table can share the bot's database
LONGEST_NAME = 32  # as in Discord


def _member_id(name: str) -> int:
    """An id made from the name, so that a saved game recognises its players in a later run."""
    return int.from_bytes(blake2b(fold(name).encode(), digest_size=7).digest())


class Speakers:
    """Everyone who has spoken or been named, and who is speaking now."""

    def __init__(self) -> None:
        self._known: dict[int, Member] = {}
        self.current = self.named(FIRST)

    def __iter__(self) -> Iterator[Member]:
        return iter(self._known.values())

    def find(self, name: str) -> Member:
        """The known member with this name, or else a new one, who is not remembered."""
        name = tidy(name).removeprefix("@")
        if not fold(name) or len(name) > LONGEST_NAME:
            raise LineError(f"A speaker's name has 1 to {LONGEST_NAME} characters.")
        return self._known.get(_member_id(name), Member(_member_id(name), name))

    def named(self, name: str) -> Member:
        """The member with this name, who is remembered from now on."""
        member = self.find(name)
        return self._known.setdefault(member.id, member)


def call_by(member: Member, inputs: Mapping[str, tuple[str, ...]] | None = None) -> Invocation:
    """A new interaction by this member."""
    # The journal refuses an id that it has seen, in whichever run, so ids cannot be counted or follow the seed.
    manager = fold(member.name) == FIRST
    return Invocation(secrets.randbits(62), CHANNEL, member.id, member.name, manager=manager, inputs=inputs or {})
