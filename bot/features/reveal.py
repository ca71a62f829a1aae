"""Showing a secret roll to the table."""

from dataclasses import dataclass

from bot.render.reply import Line, Message, Reply, public
from bot.service.audience import from_journal
from bot.service.context import RequestContext, ServiceRequest
from bot.store.records import JournalRow
from rules.core.game import Caller
from rules.errors import RuleError


def may_peek(caller: Caller, row: JournalRow) -> bool:
    """A secret /roll is its roller's alone; the rest are the GM's."""
    return caller.id == row.entry.caller.id if row.entry.kind == "roll" else caller.gm


@dataclass(frozen=True, kw_only=True)
class Reveal(ServiceRequest):
    tag = "reveal"
    command = "Reveal"
    writes = True

    revision: int

    async def serve(self, context: RequestContext) -> Reply:
        row = await context.store.row(context.stored.id, self.revision)
        if row is None or not may_peek(context.caller, row):
            raise RuleError("That roll is not yours to reveal.")
        if row.undone or not row.sealed:
            raise RuleError(f"That is over: the roll was already {'undone' if row.undone else 'revealed'}.")
        await context.commit(context.note(self, Message()), revealed=row.revision)
        return public(
            *from_journal(row.entry.sealed),
            Line(f"Rolled in secret, and revealed by {context.invocation.name}.", "hint"),
        )
