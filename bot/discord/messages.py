"""A message as discord.py takes it, within Discord's limits."""

from bisect import bisect_left, bisect_right
from collections.abc import Awaitable, Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from io import BytesIO
from itertools import accumulate
from typing import Any, TypeVar

import discord
from discord import ui

from bot.discord.controls import Row, five_rows
from bot.discord.layout import card
from bot.replies import markdown
from bot.replies.reply import File, Line, Message

LONGEST_ALT = 1024
MOST_KEPT = 8  # lines marked `keep`, in a message that is cut short
MOST_PAGES = 3  # before a file serves better
MOST_PAGES_WITHOUT_FILES = 5  # an interaction's follow-ups are not unlimited
_NOT_THE_MESSAGE = (40060, 50083)  # answered already, and an archived thread

Payload = dict[str, Any]

T = TypeVar("T")


@dataclass
class OneMessage(Message):
    """A message that is cut short instead of split into pages. `rest` says where to find the remainder."""

    rest: str = ""


def menus_in(components: Iterable[discord.Component]) -> Iterator[discord.SelectMenu]:
    """The menus of a message that Discord shows, at any depth."""
    for component in components:
        if isinstance(component, discord.SelectMenu):
            yield component
        elif isinstance(component, discord.Container | discord.ActionRow):
            yield from menus_in(component.children)


def is_card(payload: Payload) -> bool:
    return isinstance(payload.get("view"), ui.LayoutView)


def malformed(error: Exception) -> bool:
    """Whether Discord found fault with the message itself."""
    return isinstance(error, discord.HTTPException) and error.status == 400 and error.code not in _NOT_THE_MESSAGE


def _card(message: Message) -> ui.LayoutView | None:
    return card(message) if message.look == "cards" else None


def _beneath_text(message: Message) -> ui.View:
    view = ui.View(timeout=None)
    view.stop()  # or discord.py would hold on to every view that was ever sent
    for number, row in enumerate(five_rows(message)):
        for item in row:
            item.row = number
            view.add_item(item)
    return view


def _bare(text: str, rows: Iterable[Row]) -> ui.LayoutView:
    """Text and its controls in the form of a card, but with no frame."""
    view = ui.LayoutView(timeout=None)
    view.stop()
    for item in (ui.TextDisplay[ui.LayoutView](text), *(ui.ActionRow[ui.LayoutView](*row) for row in rows)):
        view.add_item(item)
    return view


def mentions(lines: Sequence[Line]) -> discord.AllowedMentions:
    """Allow pings of only the members whom these lines mean to ping."""
    users = [discord.Object(line.ping) for line in lines if line.ping]
    return discord.AllowedMentions(everyone=False, roles=False, replied_user=False, users=users or False)


def _few_kept(lines: Sequence[Line]) -> list[Line]:
    """If too many lines are marked `keep`, keep the last, which say whose turn it is."""
    excess = set([place for place, line in enumerate(lines) if line.keep][:-MOST_KEPT])
    return [line._replace(keep=False) if place in excess else line for place, line in enumerate(lines)]


def _shortened(lines: Sequence[Line], rest: str) -> str:
    return markdown.shortened(_few_kept(lines), rest)


def _shortened_card(message: Message, rest: str) -> ui.LayoutView | None:
    """A card of as many of the first lines as fit, with those marked `keep`."""
    lines = _few_kept(message.written)

    def first(count: int) -> ui.LayoutView | None:
        kept = [line for line in lines[count:] if line.keep]
        return _card(replace(message, written=[*lines[:count], Line(f"… {rest}", "hint"), *kept]))

    count = bisect_left(range(1, _worth_trying(lines[:-1]) + 1), True, key=lambda count: first(count) is None)
    return first(count) if count else None


def _worth_trying(lines: Sequence[Line]) -> int:
    """How many of the first lines may ever be sent. Laying out the rest would only hold up other tables."""
    return bisect_right([*accumulate(len(line.text) for line in lines)], MOST_PAGES_WITHOUT_FILES * markdown.LIMIT)


def one_payload(message: Message, rest: str, was_card: bool = False) -> Payload:
    """The arguments to send or edit a message that must stay on one page, such as the board.

    Discord never lets a card become text again. So in a game with cards this is always one, if only of bare text,
    as it is for a message that `was_card`.
    """
    message = replace(message, files=[])
    payload: Payload = {"content": None, "allowed_mentions": mentions([])}
    if view := _card(message) or _shortened_card(message, rest):
        return payload | {"view": view}
    text = _shortened(message.lines, rest)
    if was_card or message.look == "cards":
        return payload | {"view": _bare(text, five_rows(message))}
    return payload | {"content": text, "view": _beneath_text(message)}


async def write_one(write: Callable[..., Awaitable[T]], message: Message, rest: str) -> T:
    """Call a message's `edit` or a channel's `send` with `one_payload`, and again with bare text if that is refused.

    Discord may find fault with a card, and takes no content for a message that was a card before the look changed.
    """
    try:
        return await write(**one_payload(message, rest))
    except discord.HTTPException as error:
        if not malformed(error):
            raise
    return await write(**one_payload(replace(message, look="plain"), rest, was_card=True))


def without_controls(message: discord.Message) -> Payload:
    """The arguments to take the buttons and menus off a message that Discord shows, and leave the rest."""
    if not message.flags.components_v2:
        return {"view": None}
    view = ui.LayoutView.from_message(message, timeout=None)
    view.stop()
    for item in list(view.walk_children()):
        if isinstance(item, ui.ActionRow):
            (item.parent if isinstance(item.parent, ui.Container) else view).remove_item(item)
    return {"view": view, "allowed_mentions": mentions([])}


def payloads(message: Message, file_limit: int, pings: bool = True) -> list[Payload]:
    """The arguments to send each page of a message.

    A very long message is cut short, with the whole attached as a file. A `file_limit` of 0 allows no files.
    """
    if isinstance(message, OneMessage):
        return [one_payload(message, message.rest)]
    lines = [line if pings else line._replace(ping=None) for line in message.written]
    files = [file for file in message.files if len(file.data) <= file_limit]
    for file in message.files:
        if file not in files:
            cause = (
                "it is too large for this server" if file_limit else "the bot lacks the Attach Files permission here"
            )
            lines = [*lines, Line(f"{file.name} could not be sent: {cause}.", "warning", keep=True)]
    message = replace(message, written=lines, files=files)
    huge = _worth_trying(lines) < len(lines)
    if not huge and (view := _card(message)):
        return [{"view": view, "allowed_mentions": mentions(lines), **_uploads(files)}]
    lines = message.lines
    pages = [] if huge else markdown.pages(lines)
    if (huge or len(pages) > MOST_PAGES) and file_limit:
        files.append(File("reply.txt", markdown.plain(lines).encode()))
        pages = [_shortened(lines, "All of it is in the attached file.")]
    elif huge or len(pages) > MOST_PAGES_WITHOUT_FILES:
        pages = [_shortened(lines, "The rest needs the Attach Files permission.")]
    sent: list[Payload] = [{"content": page, "allowed_mentions": mentions(lines)} for page in pages]
    if message.buttons or message.menus:
        sent[-1]["view"] = _beneath_text(message)
    sent[-1] |= _uploads(files)
    return sent


def _uploads(files: Sequence[File]) -> Payload:
    uploads = [discord.File(BytesIO(f.data), f.name, description=f.alt[:LONGEST_ALT] or None) for f in files]
    return {"files": uploads} if uploads else {}
