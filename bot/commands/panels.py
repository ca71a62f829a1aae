"""Panels: private messages that are edited in place. A panel keeps no state but what its menus show as chosen."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from bot.commands.forms import OpenForm
from bot.replies.reply import Button, Message, Reply
from bot.service.button_ids import decode_request, encode_request
from bot.service.context import RequestContext, ServiceRequest, Submit
from bot.service.questions import Choose
from rules.core.action import Request
from rules.core.game import Game
from rules.errors import RuleError
from rules.powers.system import System

Chosen = Mapping[str, tuple[str, ...]]  # by the key of each menu


def one_of(chosen: Chosen, key: str) -> str:
    """The choice in a menu that takes one, or nothing."""
    return "".join(chosen.get(key, ())[:1])


@dataclass(frozen=True, kw_only=True)
class Panel(ServiceRequest):
    """Opens a panel, or draws it again after a choice in one of its menus."""

    page: int | None = None  # of long menus; None as the panel first opens

    async def draw(self, context: RequestContext, chosen: Chosen) -> Message:
        """The panel, with these choices in its menus."""
        raise NotImplementedError

    def press(self, pressed: str) -> "Press":
        """The request that stands for another on this panel."""
        raise NotImplementedError

    async def serve(self, context: RequestContext) -> Reply:
        panel = await self.draw(context, {} if self.page is None else context.invocation.inputs)
        panel.buttons = self._own(panel.buttons)
        return Reply(private=panel, panel="" if self.page is None else "redrawn")

    async def redraw(self, context: RequestContext, reply: Reply, chosen: Chosen | None = None) -> None:
        """Put the panel under whatever the reply tells the caller, in place of the old panel.

        A question has the place to itself until it is answered or cancelled. Another panel takes the place for good.
        """
        if reply.form:
            return
        try:
            context.authorize(self)
            panel = await self.draw(context, context.invocation.inputs if chosen is None else chosen)
        except RuleError:  # what it showed is gone, or is no longer the caller's to see
            reply.panel = "redrawn" if context.committed else ""
            return
        told, reply.panel = reply.private, "redrawn"
        if told.menus:
            return
        if any(isinstance(button.request, Choose) for button in told.buttons):
            told.add([Button("Cancel", replace(self, page=0))])
        else:
            if news := [line._replace(keep=True) for line in told.written if line not in panel.written]:
                title, *rest = panel.written
                panel.written = [*news, title._replace(style="heading"), *rest]
            labels = {button.label for button in panel.buttons}
            panel.add(button for button in told.buttons if button.label not in labels)
            reply.private = panel
        reply.private.buttons = self._own(reply.private.buttons)

    def _own(self, buttons: Sequence[Button]) -> list[Button]:
        """These buttons, with each that changes the game made to redraw the panel."""
        return [
            button._replace(request=self.press(encode_request(button.request))) if _changes(button.request) else button
            for button in buttons
        ]


def _changes(request: Request) -> bool:
    """Whether a request may change what a panel shows, and does not see to the panel itself."""
    if isinstance(request, Submit | OpenForm):
        return isinstance(request, Choose)
    return request.writes and not request.slow if isinstance(request, ServiceRequest) else True


@dataclass(frozen=True, kw_only=True)
class Press(Submit):
    """Any other request's button, such as Undo, when it is on a panel."""

    pressed: str  # as `encode_request` writes it

    def consumes(self, game: Game, system: System) -> object:
        return decode_request(self.pressed).consumes(game, system)

    def request(self, context: RequestContext) -> Request:
        return decode_request(self.pressed)
