"""A message as discord.py takes it, within Discord's limits."""

import logging
from collections.abc import Sequence
from dataclasses import dataclass
from io import BytesIO
from typing import Any

import discord
from discord import ButtonStyle, ui

from bot.render import markdown
from bot.render.reply import Button, File, Line, Message
from rules.core.names import tidy

log = logging.getLogger(__name__)

MOST_BUTTONS, LONGEST_LABEL, LONGEST_ID, LONGEST_ALT = 25, 80, 100, 1024
MOST_KEPT = 8  # lines marked `keep`, in a message that is cut short
MOST_PAGES = 3  # before a file serves better
MOST_PAGES_WITHOUT_FILES = 5  # an interaction's follow-ups are not unlimited
_STYLES = {"main": ButtonStyle.primary, "plain": ButtonStyle.secondary, "danger": ButtonStyle.danger}

Payload = dict[str, Any]


@dataclass
class OneMessage(Message):
    """A message that is cut short instead of split into pages. `rest` says where to find the remainder."""

    rest: str = ""


def button_view(buttons: Sequence[Button]) -> ui.View:
    """Lay out the buttons. They have no callbacks: a button's id holds its request, and the client reads that."""
    view = ui.View(timeout=None)
    view.stop()  # or discord.py would hold on to every view that was ever sent
    for button in buttons[:MOST_BUTTONS]:
        if len(button.id) > LONGEST_ID:  # Discord would refuse the whole message, and the roll with it
            log.error("The %s button of %s was left out: its id is too long", button.label, button.request.command)
            continue
        view.add_item(ui.Button(label=button.label[:LONGEST_LABEL], style=_STYLES[button.tone], custom_id=button.id))
    return view


def mentions(lines: Sequence[Line]) -> discord.AllowedMentions:
    """Allow pings of only the members whom these lines mean to ping."""
    users = [discord.Object(line.ping) for line in lines if line.ping]
    return discord.AllowedMentions(everyone=False, roles=False, replied_user=False, users=users or False)


def _shortened(lines: Sequence[Line], rest: str) -> str:
    """Cut the lines to one page. If too many are marked `keep`, keep the last, which say whose turn it is."""
    excess = set([place for place, line in enumerate(lines) if line.keep][:-MOST_KEPT])
    kept = [line._replace(keep=False) if place in excess else line for place, line in enumerate(lines)]
    return markdown.shortened(kept, rest)


def _opening(lines: Sequence[Line]) -> Sequence[Line]:
    """The first lines, up to more than will ever be sent as pages. Paging the rest would only hold up other tables."""
    room = 2 * MOST_PAGES_WITHOUT_FILES * markdown.LIMIT
    for count, line in enumerate(lines, 1):
        if (room := room - len(tidy(line.text))) < 0:
            return lines[:count]
    return lines


def one_payload(message: Message, rest: str) -> Payload:
    """The arguments to send or edit a message that must stay on one page, such as the board."""
    content = _shortened(message.lines, rest)
    return {"content": content, "view": button_view(message.buttons), "allowed_mentions": mentions([])}


def payloads(message: Message, file_limit: int, pings: bool = True) -> list[Payload]:
    """The arguments to send each page of a message.

    A very long message is cut short, with the whole attached as a file. A `file_limit` of 0 allows no files.
    """
    if isinstance(message, OneMessage):
        return [one_payload(message, message.rest)]
    lines = message.lines if pings else [line._replace(ping=None) for line in message.lines]
    files = [file for file in message.files if len(file.data) <= file_limit]
    for file in message.files:
        if file not in files:
            cause = (
                "it is too large for this server" if file_limit else "the bot lacks the Attach Files permission here"
            )
            lines = [*lines, Line(f"{file.name} could not be sent: {cause}.", "warning", keep=True)]
    pages = markdown.pages(_opening(lines))
    if len(pages) > MOST_PAGES and file_limit:
        files.append(File("reply.txt", markdown.plain(lines).encode()))
        pages = [_shortened(lines, "All of it is in the attached file.")]
    elif len(pages) > MOST_PAGES_WITHOUT_FILES:
        pages = [_shortened(lines, "The rest needs the Attach Files permission.")]
    sent: list[Payload] = [{"content": page, "allowed_mentions": mentions(lines)} for page in pages]
    if message.buttons:
        sent[-1]["view"] = button_view(message.buttons)
    if files:
        sent[-1]["files"] = [
            discord.File(BytesIO(f.data), f.name, description=f.alt[:LONGEST_ALT] or None) for f in files
        ]
    return sent
