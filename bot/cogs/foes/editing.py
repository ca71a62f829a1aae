"""Changing and removing a foe who is in play, from its sheet."""

from dataclasses import dataclass

from bot.cogs.gm.panel import redraw
from bot.cogs.sheets.fields import basic_fields, basic_keys, sheet_edit, stats_field
from bot.cogs.sheets.panel import FromSheet, owner_of
from bot.commands.forms import FormAbout, OpenForm, SaveForm, Unchanged, show_form
from bot.commands.menus import kind_of
from bot.replies.presenter import presenter
from bot.replies.reply import Field, Form, Reply
from bot.service.context import RequestContext, Submit
from rules.actions.foes import EditFoe, RemoveFoe
from rules.actions.sheets import SheetEdit
from rules.core.action import Request, Right
from rules.core.game import Combatant
from rules.core.view import View
from rules.dnd4e.stats import FOE_ROLES


def edit_of_kind(view: View, one: Combatant, edit: SheetEdit, rename: str | None = None) -> EditFoe:
    """The edit of a foe and of all its kind."""
    return EditFoe(name=", ".join(foe.name for foe in kind_of(view, one)), edit=edit, rename=rename)


@dataclass(frozen=True, kw_only=True)
class EditFoeForm(FormAbout):
    """The sheet of a foe, and of all its kind. Only one who is alone can be renamed."""

    tag = "foe.edit.form"
    command = "that form"
    right = Right.GM

    who: int

    async def show(self, context: RequestContext) -> Reply:
        view, one = context.view, owner_of(context, self.who)
        alone, keys = not kind_of(view, one)[1:], dict.fromkeys((*presenter(view).foe_fields, "level"))
        fields = (
            *([Field("name", "Name", one.name, required=True)] if alone else []),
            *basic_fields(basic_keys(self, keys), one.sheet, FOE_ROLES),
            stats_field(view, one.sheet, "elite, leader, hidden"),
        )
        form = Form(f"Edit {one.name if alone else f'every {one.group}'}", fields, SaveFoeEdit(who=self.who))
        return await show_form(form, self, context, edits=True)


@dataclass(frozen=True, kw_only=True)
class SaveFoeEdit(FromSheet, SaveForm):
    tag = "foe.edit.save"
    right = Right.GM

    def opener(self) -> OpenForm:
        return EditFoeForm(who=self.who)

    def request(self, context: RequestContext) -> Request:
        one, edits = owner_of(context, self.who), self.edits(context)
        edit = sheet_edit(context, edits, one.sheet)
        rename = context.invocation.typed("name") if "name" in edits else None
        if edit == SheetEdit() and rename is None:
            return Unchanged()
        return edit_of_kind(context.view, one, edit, rename)


@dataclass(frozen=True, kw_only=True)
class RemoveThisFoe(Submit):
    """Its sheet goes with it, so the GM's panel takes that place."""

    tag = "foe.this"
    command = "that button"
    right = Right.GM

    who: int

    def request(self, context: RequestContext) -> Request:
        return RemoveFoe(name=owner_of(context, self.who).name)

    async def redraw(self, context: RequestContext, reply: Reply) -> None:
        await redraw(context, reply, "table")
