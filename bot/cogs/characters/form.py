"""The form for a character."""

from dataclasses import dataclass

from bot.cogs.powers.form import ADD_POWER, PowerForm
from bot.cogs.sheets.fields import basic_fields, basic_keys, sheet_edit, stats_field
from bot.cogs.sheets.panel import redraw
from bot.commands.forms import OpenForm, SaveForm, Unchanged, dry_play, show_form
from bot.replies.presenter import presenter
from bot.replies.reply import Button, Field, Form, Reply
from bot.service.context import RequestContext
from rules.actions.characters import SetCharacter
from rules.actions.sheets import SheetEdit
from rules.core import names, targeting
from rules.core.action import Ref, Request
from rules.core.game import Combatant
from rules.core.sheet import Sheet
from rules.dnd4e.stats import CHARACTER_ROLES


@dataclass(frozen=True, kw_only=True)
class CharacterForm(OpenForm):
    """A character's sheet: by default the caller's own, or else a new one."""

    tag = "char.form"
    command = "/char edit"

    who: Ref | None = None
    new: bool = False
    panel: bool = False  # their sheet opened it

    async def serve(self, context: RequestContext) -> Reply:
        if self.who is None:
            mine = [one for one in context.game.characters if one.player == context.caller.id and not self.new]
            usual = targeting.own(dry_play(context))
            one = usual if usual in mine else next(iter(mine), None)
        elif self.draft:  # what was typed comes back even if they have left
            one = next((one for one in context.game.characters if one.id == self.who), None)
        else:
            one = _character(context, self.who)
        form = _character_form(context, self, one)
        return await show_form(form, self, context, edits=form.request != SaveCharacter())


JOIN = Button("Join", CharacterForm(), "main")


@dataclass(frozen=True, kw_only=True)
class SaveCharacter(SaveForm):
    """The character form. With no `who`, it makes one."""

    tag = "char.save"

    who: int | None = None
    panel: bool = False

    @property
    def is_edit(self) -> bool:
        return self.who is not None

    def opener(self) -> OpenForm:
        return CharacterForm(who=self.who, new=self.who is None, panel=self.panel)

    def request(self, context: RequestContext) -> Request:
        edits, name = self.edits(context), context.invocation.typed("name") or ""
        if self.who is None:
            return SetCharacter(name=names.new_name(name), edit=sheet_edit(context, edits, Sheet()), new=True)
        if not edits:
            return Unchanged()
        edit = sheet_edit(context, edits, _character(context, self.who).sheet)
        if "name" in edits:
            return SetCharacter(who=self.who, edit=edit, rename=name)
        return Unchanged() if edit == SheetEdit() else SetCharacter(who=self.who, edit=edit)

    async def finish(self, context: RequestContext, reply: Reply) -> None:
        if context.committed and not self.panel:
            owner = self.who or names.exact(context.invocation.typed("name") or "", context.game.characters)[0].id
            (reply.public or reply.private).buttons.insert(0, Button(ADD_POWER.label, PowerForm(owner=owner), "main"))

    async def redraw(self, context: RequestContext, reply: Reply) -> None:
        if self.panel and self.who:
            await redraw(context, reply, self.who)


def _character(context: RequestContext, ref: Ref) -> Combatant:
    play = dry_play(context)
    return targeting.control(play, targeting.find(play, ref, context.game.characters, "character"))


def _character_form(context: RequestContext, request: CharacterForm, one: Combatant | None) -> Form:
    view = context.view
    name = one.name if one else "" if context.caller.gm else context.caller.name
    fields = (
        Field("name", "Name", name, "Mira", required=True),
        *basic_fields(
            basic_keys(request, presenter(view).character_fields), one.sheet if one else None, CHARACTER_ROLES
        ),
        stats_field(view, one.sheet if one else Sheet(), "stealth +5, resist 5 fire"),
    )
    who = one.id if one else request.who
    if not isinstance(who, int):
        return Form("Join the game", fields, SaveCharacter())
    return Form(f"Edit {one.name if one else 'the character'}", fields, SaveCharacter(who=who, panel=request.panel))
