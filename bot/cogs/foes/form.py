"""The form for foes."""

import re
from dataclasses import dataclass

from bot.cogs.fight.replies import START_FIGHT
from bot.cogs.gm.panel import redraw
from bot.cogs.powers import form as power_form
from bot.cogs.sheets.fields import basic_fields, basic_keys, sheet_edit, stats_field
from bot.commands.forms import OpenForm, SaveForm, options, show_form, whole_number
from bot.replies.presenter import presenter
from bot.replies.reply import Button, Field, Form, Reply
from bot.service.context import RequestContext
from rules.actions.foes import AddFoe
from rules.core.action import Request, Right
from rules.core.sheet import Sheet
from rules.core.view import View
from rules.dnd4e.stats import FOE_ROLES, RANKS
from rules.errors import RuleError

_IN_STATS = {"damage": "damage d8+2", "level": "level 3", "role": "brute, elite"}


@dataclass(frozen=True, kw_only=True)
class FoeForm(OpenForm):
    """Foes to bring in. `panel` says that the GM's panel opened it."""

    tag = "foe.form"
    command = "Add foes"
    right = Right.FOUNDER

    panel: bool = False

    async def serve(self, context: RequestContext) -> Reply:
        form = Form("Add foes", foe_fields(context.view, self), SaveFoes(panel=self.panel))
        return await show_form(form, self, context)


ADD_FOES = Button("Add foes", FoeForm(), "main")


@dataclass(frozen=True, kw_only=True)
class SaveFoes(SaveForm):
    """The form for foes."""

    tag = "foe.submit"
    command = FoeForm.command
    right = Right.FOUNDER

    panel: bool = False

    def opener(self) -> OpenForm:
        return FoeForm(panel=self.panel)

    def request(self, context: RequestContext) -> Request:
        edit = sheet_edit(context, self.edits(context), Sheet())
        return AddFoe(name=context.invocation.typed("name"), count=how_many(context), edit=edit)

    async def finish(self, context: RequestContext, reply: Reply) -> None:
        newest = max(one.id for one in context.game.foes)
        power = Button(power_form.ADD_POWER.label, power_form.PowerForm(owner=newest))
        if self.panel:
            reply.private.add([power])
        else:
            reply.private.add([Button("Add more", FoeForm()), power])
            reply.private.add([] if context.game.fight else [START_FIGHT._replace(tone="main")])

    async def redraw(self, context: RequestContext, reply: Reply) -> None:
        if self.panel:
            await redraw(context, reply, "table")


def how_many(context: RequestContext) -> int | None:
    typed = context.invocation.typed
    if typed("count") is None and (numbered := re.match(r"([0-9]+)x? ", typed("name") or "")):
        raise RuleError(f"Are there {numbered[1]} of them? Put the number in How many, and one's name in Name.")
    return whole_number(typed("count"), "How many")


def foe_fields(view: View, request: OpenForm, basics: int = 2) -> tuple[Field, ...]:
    """A name, a number, so many of the basics, and the stats, which take the other basics too."""
    usual = presenter(view).foe_fields
    keys = basic_keys(request, usual[:basics])
    kinds = Field("role", "Role and rank", options=options((*FOE_ROLES, *RANKS), (), str.capitalize), most=2)
    others = [example for key, example in _IN_STATS.items() if key not in keys and key in (*usual, "level")]
    return (
        Field("name", "Name", example="Goblin. A name used before brings back its sheet", required=True),
        Field("count", "How many", example="1"),
        *(kinds if field.key == "role" else field for field in basic_fields(keys, None, FOE_ROLES)),
        stats_field(view, Sheet(), ", ".join((*others, "leader, hidden"))),
    )
