"""A fight's journal as a file to read."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial

from bot.render.reply import File, Line, Reply, private
from bot.service.context import RequestContext, ServiceRequest
from bot.service.reveal import owns_secret, readable
from bot.store.offload import LARGE, offload
from bot.store.records import JournalRow, Lines
from rules.core.game import Caller
from rules.core.names import counted, tidy
from rules.errors import RuleError

MAX_BYTES = 4_000_000


def _paragraph(row: JournalRow, lines: Lines, caller: Caller) -> Iterator[str]:
    marks = " [UNDONE]" if row.undone else ""
    if row.sealed and ((caller.gm and row.entry.full) or owns_secret(caller, row)):
        marks += " [not revealed]"
    yield f"{datetime.fromtimestamp(row.entry.at, UTC):%Y-%m-%d %H:%M} UTC, {tidy(row.entry.caller.name)}{marks}"
    yield from (f"    {tidy(text)}" for text, _ in lines)
    yield ""


@dataclass(frozen=True, kw_only=True)
class ShowLog(ServiceRequest):
    """Send the log of one fight and of what led up to it. By default: the newest fight, and everything since."""

    tag = "log"
    command = "/log"
    heavy = True

    fight: int | None = None

    async def serve(self, context: RequestContext) -> Reply:
        newest = context.game.fights
        if self.fight is not None and not 1 <= self.fight <= newest:
            raise RuleError(f"This game has had {counted(newest, 'fight')}. Leave out fight to get the newest log.")
        number = self.fight or newest
        paragraphs, size, cut = [], 0, ""
        current = context.game.fight
        title = current.title if current and current.number == number else ""
        async for row in context.store.history(
            context.stored.id, [number] if self.fight else range(number, number + 3), dice=False
        ):
            if row.entry.ended and row.fight == number and not row.undone:
                title = title or row.entry.ended.title
            if lines := readable(row, context.caller):
                join = partial("\n".join, _paragraph(row, lines, context.caller))
                paragraphs.append(await offload(join, sum(len(text) for text, _ in lines) > LARGE))
                size += len(paragraphs[-1].encode())
            if size > MAX_BYTES:
                cut = " It holds only the newest 4 MB."
                break
        if not paragraphs:
            raise RuleError("Nothing has been logged here yet. /attack or /roll makes a start.")
        title = title or (f"Fight {number}" if number else "This game so far")
        text = "\n".join([f"{title}\n", *reversed(paragraphs)])
        copy = " This is the GM's copy, secrets included." if context.caller.gm else ""
        name = f"fight-{number}.txt" if number else "log.txt"
        return private(
            Line(f"{title}: {counted(len(paragraphs), 'entry', 'entries')}.{cut}{copy}"), File(name, text.encode())
        )
