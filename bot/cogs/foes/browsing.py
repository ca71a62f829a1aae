"""Browsing and searching the remembered foes."""

from dataclasses import dataclass

from bot.replies.phrases import foe_line
from bot.replies.reply import Button, Line, Reply
from bot.service.context import RequestContext, ServiceRequest
from bot.service.library import MANY
from bot.service.playing import play
from bot.store.offload import offload
from rules.actions.foes import ShowFoe
from rules.core.action import Right
from rules.core.library import Foe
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
        if self.search:
            reply.private.add(await _search(context, self.search))
            return reply
        shelves, game, end = context.store.library, context.stored.id, self.start + PAGE
        names = await shelves.names(game, Foe)
        page = await shelves.get(game, Foe, [fold(name) for name in names[self.start : end]])
        if names or self.start:
            reply.private.add([Line(counted(len(names), "remembered foe"), "headline")])
        reply.private.add(foe_line(context.view, foe.name, foe.sheet) for foe in page.values())
        reply.private.add([Button("More", BrowseFoes(start=end))] if names[end:] else [])
        return reply


async def _search(context: RequestContext, search: str) -> list[Line]:
    known = (await context.store.library.get(context.stored.id, Foe)).values()
    found = await offload(lambda: [foe for foe in known if _matches(search, foe.name, foe.sheet)], len(known) > MANY)
    if not found:
        raise RuleError(f"No remembered foe matches {quoted(search)}. /foe show lists them all.")
    lines = [Line(counted(len(found), "remembered foe"), "headline")]
    lines += (foe_line(context.view, foe.name, foe.sheet) for foe in found[:PAGE])
    if rest := found[PAGE:]:
        lines.append(Line(f"Also {listed(foe.name for foe in rest)}. Another word narrows it."))
    return lines
