"""The GM's panel, and its menu of pages. Each feature adds its own page."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple, get_args

from bot.commands.panels import Chosen, Panel, Press, one_of
from bot.replies.board import HUBS
from bot.replies.reply import Button, Menu, MenuOption, Message, Reply
from bot.service.context import RequestContext, Submit
from rules.core.action import Right

PageName = Literal["table", "encounters", "scenes", "rules", "tables", "more"]  # in the menu's order
Draw = Callable[[RequestContext, Chosen, int], Awaitable[Message]]  # the number is the page of its long menus
_GO = "go"


class _Page(NamedTuple):
    title: str
    about: str
    draw: Draw


_PAGES: dict[str, _Page] = {}


def gm_page(name: PageName, title: str, about: str) -> Callable[[Draw], Draw]:
    """Put a page in the panel's menu."""

    def register(draw: Draw) -> Draw:
        _PAGES[name] = _Page(title, about, draw)
        return draw

    return register


@dataclass(frozen=True, kw_only=True)
class GmScreen(Panel):
    """The GM's panel, at the page that its menu shows. `top` leaves whatever is chosen on that page."""

    tag = "gm"
    command = "the GM's panel"
    right = Right.GM

    top: bool = False

    async def draw(self, context: RequestContext, chosen: Chosen) -> Message:
        first, *others = get_args(PageName)
        shown = name if (name := one_of(chosen, _GO)) in others else first
        panel = await _PAGES[shown].draw(context, {} if self.top else chosen, self.page or 0)
        options = tuple(
            MenuOption(_PAGES[name].title, name, _PAGES[name].about, name == shown != first)
            for name in (others if shown == first else (first, *others))
        )
        panel.add([Menu(_GO, "Go to", options, GmScreen(page=0, top=True))])
        return panel

    def press(self, pressed: str) -> Press:
        return OnPanel(pressed=pressed)


HUBS["gm"] = GM_PANEL = Button("GM's panel", GmScreen())
BACK = Button("Back", GmScreen(page=0, top=True), aside=True)


async def redraw(context: RequestContext, reply: Reply, name: PageName, **chosen: str) -> None:
    """Draw the panel again at this page, after a form that it opened."""
    shown = {_GO: (name,), **{key: (value,) for key, value in chosen.items()}}
    await GmScreen().redraw(context, reply, shown)


@dataclass(frozen=True, kw_only=True)
class FromPanel(Submit):
    """Something done from the panel, which is then drawn again with the result on top."""

    command = GmScreen.command
    right = Right.GM

    async def redraw(self, context: RequestContext, reply: Reply) -> None:
        await GmScreen().redraw(context, reply)


@dataclass(frozen=True, kw_only=True)
class OnPanel(FromPanel, Press):
    tag = "gm.press"
