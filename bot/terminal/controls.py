"""The buttons, menus and forms that each speaker has before them."""

from collections.abc import Iterator
from typing import NamedTuple

from bot.replies.reply import Button, Form, Menu, Message, Reply
from bot.terminal.inputs import squeezed
from rules.actions.characters import Member
from rules.core.names import fold


class Shown(NamedTuple):
    """A button or a menu, and the message that has it."""

    control: Button | Menu
    message: Message


class Controls:
    """Remembers the newest button and menu with each label, for the table and for each member alone."""

    def __init__(self) -> None:
        self.forms: dict[int, Form] = {}  # the one that each member has open
        self._shown: dict[tuple[int | None, type, str], Shown] = {}  # by viewer, kind and label, the newest last

    def add(self, reply: Reply, speaker: Member) -> None:
        for message in (reply.public, *reply.cards):
            self._add(message, None)
        self._add(reply.private, speaker.id)
        if reply.form:
            self.forms[speaker.id] = reply.form

    def _add(self, message: Message, viewer: int | None) -> None:
        controls: list[Button | Menu] = [*message.buttons, *message.menus]
        for control in reversed(controls):
            key = (viewer, type(control), fold(control.label))
            self._shown.pop(key, None)
            self._shown[key] = Shown(control, message)

    def close(self, panel: Message) -> None:
        """Forget a message's buttons and menus, so that they hide no others."""
        self._shown = {key: shown for key, shown in self._shown.items() if shown.message is not panel}

    def _seen_by(self, member: Member) -> Iterator[Shown]:
        return (shown for (viewer, _, _), shown in reversed(self._shown.items()) if viewer in (None, member.id))

    def buttons(self, member: Member) -> dict[str, tuple[Button, Message]]:
        """The newest button with each label that this member can see, newest first."""
        seen: dict[str, tuple[Button, Message]] = {}
        for control, message in self._seen_by(member):
            if isinstance(control, Button):
                seen.setdefault(fold(control.label), (control, message))
        return seen

    def menus(self, member: Member) -> dict[str, tuple[Menu, Message]]:
        """The same for menus."""
        seen: dict[str, tuple[Menu, Message]] = {}
        for control, message in self._seen_by(member):
            if isinstance(control, Menu):
                seen.setdefault(squeezed(control.label), (control, message))
        return seen
