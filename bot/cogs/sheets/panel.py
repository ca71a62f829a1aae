"""A sheet as a panel, from which all that concerns its owner is a tap. Powers and counters add their own pages."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Final, Literal

from bot.commands.forms import dry_play
from bot.commands.panels import Chosen, Panel, Press, one_of
from bot.replies.reply import Button, Message, Pieces, Reply
from bot.service.context import RequestContext, Submit
from rules.core import targeting
from rules.core.game import Combatant

PageName = Literal["sheet", "more", "power", "counter"]
POWER: Final = "power"  # the keys of the menus that lead to those pages
COUNTER: Final = "counter"
Draw = Callable[[RequestContext, Combatant, str, int], Pieces]  # with what is chosen, and the page of its long menus
_PAGES: dict[str, Draw] = {}


def sheet_page(name: PageName) -> Callable[[Draw], Draw]:
    """Add a page. One that draws nothing, as for a power that is gone, gives way to the first."""

    def register(draw: Draw) -> Draw:
        _PAGES[name] = draw
        return draw

    return register


def owner_of(context: RequestContext, who: int) -> Combatant:
    """Whose sheet it is, if the caller may read it."""
    return targeting.find(dry_play(context), who, [one for one in context.view.everyone if context.view.knows(one)])


@dataclass(frozen=True, kw_only=True)
class ShowSheet(Panel):
    """Someone's sheet: at the page `at`, or else at that of what is chosen."""

    tag = "sheet"
    command = "/char show"

    who: int
    at: PageName | None = None

    async def draw(self, context: RequestContext, chosen: Chosen) -> Message:
        one, page = owner_of(context, self.who), self.page or 0
        name = self.at or next((key for key in (POWER, COUNTER) if one_of(chosen, key)), "sheet")
        drawn = Message.of(_PAGES[name](context, one, one_of(chosen, name), page))
        return drawn or Message.of(_PAGES["sheet"](context, one, "", page))

    def press(self, pressed: str) -> Press:
        return OnSheet(pressed=pressed, who=self.who)


def back_to(one: Combatant) -> Button:
    return Button("Back", ShowSheet(who=one.id, page=0, at="sheet"), aside=True)


async def redraw(context: RequestContext, reply: Reply, who: int) -> None:
    """Draw the sheet's first page again, after a form that it opened."""
    await ShowSheet(who=who, at="sheet").redraw(context, reply)


@dataclass(frozen=True, kw_only=True)
class FromSheet(Submit):
    """Something done from a sheet, which is then drawn again with the result on top."""

    command = "that button"

    who: int

    async def redraw(self, context: RequestContext, reply: Reply) -> None:
        await ShowSheet(who=self.who).redraw(context, reply)


@dataclass(frozen=True, kw_only=True)
class OnSheet(FromSheet, Press):
    tag = "sheet.press"
