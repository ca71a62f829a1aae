"""Who may read what of a journal entry, and showing a secret roll to the table."""

from dataclasses import dataclass
from typing import cast

from bot.render.reply import Line, Message, Reply, Style, public
from bot.service.context import RequestContext, ServiceRequest
from bot.store.records import JournalRow, Lines
from rules.core.game import Caller
from rules.errors import RuleError


def owns_secret(caller: Caller, row: JournalRow) -> bool:
    """Whether this member may read and reveal the row's secret roll. A /roll is its roller's; others are the GM's."""
    return caller.id == row.entry.caller.id if row.entry.kind == "roll" else caller.gm


def readable(row: JournalRow, caller: Caller) -> Lines:
    """As much of an entry as this member may read."""
    entry = row.entry
    if caller.gm and entry.full:
        return entry.full
    return entry.sealed + entry.public if not row.sealed or owns_secret(caller, row) else entry.public


def from_journal(lines: Lines) -> list[Line]:
    """Turn stored lines back into a message's lines."""
    return [Line(text, cast(Style, style)) for text, style in lines]


@dataclass(frozen=True, kw_only=True)
class Reveal(ServiceRequest):
    """Show the table the secret roll that was saved at this revision."""

    tag = "reveal"
    needs_game = False
    command = "Reveal"
    writes = True

    revision: int

    async def serve(self, context: RequestContext) -> Reply:
        row = await context.store.row(context.stored.id, self.revision)
        if row is None or not owns_secret(context.caller, row):
            raise RuleError("That roll is not yours to reveal.")
        if row.undone or not row.sealed:
            raise RuleError(f"That is over: the roll was already {'undone' if row.undone else 'revealed'}.")
        await context.commit(context.journal_entry(self, Message()), revealed=row.revision)
        return public(
            *from_journal(row.entry.sealed),
            Line(f"Rolled in secret, and revealed by {context.invocation.name}.", "hint"),
        )
