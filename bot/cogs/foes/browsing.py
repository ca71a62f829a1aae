"""Browsing and searching the remembered foes."""

from dataclasses import dataclass

from bot.cogs.sheets.replies import foe_line
from bot.replies.reply import Button, Line, Reply
from bot.service.context import RequestContext, ServiceRequest
from bot.service.playing import play
from rules.actions.foes import ShowFoe
from rules.core.action import Right
from rules.core.names import counted, fold, listed, quoted
from rules.core.sheet import Sheet
from rules.errors import RuleError

PAGE = 12


def _matches(search: str, name: str, sheet: Sheet) -> bool:
    """Whether each word is the foe's level, or is in its name, role, rank, stats or powers' names."""
    parts = (name, sheet.role or "", sheet.rank, *sheet.tags, *sheet.stats, *(power.name for power in sheet.powers))
    text, level = fold(" ".join(("level", *parts))), str(sheet.level)
    words = fold(search).replace(",", " ").split()
    return all(word == level or word in (fold(name).split() if word.isdigit() else text) for word in words)


@dataclass(frozen=True, kw_only=True)
class BrowseFoes(ServiceRequest):
    """List a page of the remembered foes, after those in play; or else those that match a search."""

    tag = "foe.browse"
    command = "/foe show"
    right = Right.GM

    name: str | None = None
    search: str | None = None
    start: int = 0

    async def serve(self, context: RequestContext) -> Reply:
        if self.name:
            raise RuleError("Give name for one foe, or search to look through the remembered ones, but not both.")
        reply = Reply() if self.search or self.start else await play(context, ShowFoe())
        known = filter(None, (await context.store.remembered(context.stored.id)).values())
        found = [foe for foe in known if _matches(self.search or "", *foe)]
        if self.search and not found:
            raise RuleError(f"No remembered foe matches {quoted(self.search)}. /foe show lists them all.")
        if found or self.start:
            reply.private.add([Line(counted(len(found), "remembered foe"), "headline")])
        end = self.start + PAGE
        reply.private.add(foe_line(context.view, *foe) for foe in found[self.start : end])
        if found[end:] and self.search:
            reply.private.add([Line(f"Also {listed(name for name, _ in found[end:])}. Another word narrows it.")])
        elif found[end:]:
            reply.private.add([Button("More", BrowseFoes(start=end))])
        return reply
