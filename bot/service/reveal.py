"""Who may read what of a journal entry, and showing a secret roll to the table."""

from dataclasses import dataclass
from typing import cast

from bot.replies.reply import Button, Line, Message, Reply, Style, private, public
from bot.service.context import RequestContext, ServiceRequest
from bot.store.records import JournalRow, Lines
from rules.core.game import Caller
from rules.errors import RuleError


def owns_secret(caller: Caller, row: JournalRow) -> bool:
    """Whether this member may read and reveal the row's secret roll. It is the GM's, unless rolled for oneself."""
    entry = row.entry
    return caller.id == entry.caller.id if entry.kind == "roll" and not entry.for_gm else caller.gm


def reads_secret(caller: Caller, row: JournalRow) -> bool:
    """Whether this member may read the row's secret roll, if it has one."""
    shared = row.entry.for_gm == "shared" and caller.id == row.entry.caller.id
    return not row.sealed or shared or owns_secret(caller, row)


def readable(row: JournalRow, caller: Caller) -> Lines:
    """As much of an entry as this member may read."""
    entry = row.entry
    if caller.gm and entry.full:
        return entry.full
    if not reads_secret(caller, row):
        return entry.public
    return entry.public + entry.sealed if entry.for_gm else entry.sealed + entry.public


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
        row = await context.store.journal.row(context.stored.id, self.revision)
        if row is None or not owns_secret(context.caller, row):
            raise RuleError("That roll is not yours to reveal.")
        if row.undone or not row.sealed:
            raise RuleError(f"That is over: the roll was already {'undone' if row.undone else 'revealed'}.")
        await context.commit(context.journal_entry(self, Message()), revealed=row.revision)
        return public(
            *from_journal(row.entry.sealed),
            Line(f"Rolled in secret, and revealed by {context.invocation.name}.", "hint"),
        )


@dataclass(frozen=True, kw_only=True)
class OpenRoll(ServiceRequest):
    """Show the GM, privately, the roll that was made for them at this revision."""

    tag = "roll.open"
    needs_game = False
    command = "Open"

    revision: int

    async def serve(self, context: RequestContext) -> Reply:
        row = await context.store.journal.row(context.stored.id, self.revision)
        if row is None or not reads_secret(context.caller, row):
            raise RuleError("Only the GM can open that roll.")
        if row.undone:
            raise RuleError("That is over: the roll was undone.")
        reply = private(*from_journal(row.entry.sealed))
        if row.sealed and owns_secret(context.caller, row):
            reply.private.add([Button("Reveal", Reveal(revision=row.revision), "main")])
        return reply
