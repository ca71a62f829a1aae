"""The small forms on a sheet: damage and healing, a portrait, and a check."""

from dataclasses import dataclass

from bot.cogs.foes.editing import edit_of_kind
from bot.cogs.sheets.health import HealthChange, amount_field, health_change
from bot.cogs.sheets.panel import FromSheet, owner_of
from bot.commands.forms import FormAbout, OpenForm, SaveForm, Unchanged, options, show_form, whole_number
from bot.replies.phrases import glossary
from bot.replies.reply import Field, Form, Reply
from bot.service.context import RequestContext
from rules.actions.characters import SetCharacter
from rules.actions.checks import Check
from rules.actions.sheets import SheetEdit
from rules.core.action import Request
from rules.core.game import Game
from rules.dnd4e.skills import CHECKS, checks_of
from rules.dnd4e.stats import title
from rules.errors import RuleError
from rules.powers.system import System


@dataclass(frozen=True, kw_only=True)
class HealthForm(FormAbout):
    tag = "health.form"
    command = "that form"

    who: int
    change: HealthChange

    async def show(self, context: RequestContext) -> Reply:
        one = owner_of(context, self.who)
        amount = amount_field(context.view, self.change, [one.health.unit])
        form = Form(f"{self.change.title()} {one.name}", (amount,), SaveHealth(who=self.who, change=self.change))
        return await show_form(form, self, context)


@dataclass(frozen=True, kw_only=True)
class SaveHealth(FromSheet, SaveForm):
    tag = "health.save"

    change: HealthChange

    def opener(self) -> OpenForm:
        return HealthForm(who=self.who, change=self.change)

    def consumes(self, game: Game, system: System) -> object:
        """An amount is in the unit that the form named, which the start or the end of a fight may change."""
        return (one := game.find(self.who)) and one.health.unit

    def request(self, context: RequestContext) -> Request:
        return health_change(context, self.change, self.who)


@dataclass(frozen=True, kw_only=True)
class PortraitForm(FormAbout):
    tag = "portrait.form"
    command = "that form"

    who: int

    async def show(self, context: RequestContext) -> Reply:
        one = owner_of(context, self.who)
        link = Field("link", "A link to the picture. Blank for none", one.sheet.portrait or "", "https://…")
        form = Form(f"A portrait of {one.name}", (link,), SavePortrait(who=self.who))
        return await show_form(form, self, context, edits=True)


@dataclass(frozen=True, kw_only=True)
class SavePortrait(FromSheet, SaveForm):
    tag = "portrait.save"

    def opener(self) -> OpenForm:
        return PortraitForm(who=self.who)

    def request(self, context: RequestContext) -> Request:
        if "link" not in self.edits(context):
            return Unchanged()
        one, edit = owner_of(context, self.who), SheetEdit(portrait=context.invocation.typed("link") or "none")
        if one.foe:
            return edit_of_kind(context.view, one, edit)
        return SetCharacter(who=one.id, edit=edit)


@dataclass(frozen=True, kw_only=True)
class CheckForm(FormAbout):
    """A check by one, or with no `who` by the whole party."""

    tag = "check.form"
    command = "/check"

    who: int | None = None

    async def show(self, context: RequestContext) -> Reply:
        rollers = context.game.party if self.who is None else [owner_of(context, self.who)]
        own = [name for name in checks_of(rollers) if name not in glossary(context.view).stats.words]
        fields = (
            Field("skill", "Skill or ability", required=not own, options=options(CHECKS, (), title)),
            *([Field("own", "Or one of your table's own", example=", ".join(own))] if own else []),
            Field("dc", "The total that succeeds, if you know it", example="15"),
        )
        whose = "the party" if self.who is None else rollers[0].name
        return await show_form(Form(f"A check for {whose}", fields, RollCheck(who=self.who)), self, context)


@dataclass(frozen=True, kw_only=True)
class RollCheck(SaveForm):
    tag = "check.send"

    who: int | None = None

    def opener(self) -> OpenForm:
        return CheckForm(who=self.who)

    def request(self, context: RequestContext) -> Request:
        typed = context.invocation.typed
        if len(skills := [skill for key in ("skill", "own") if (skill := typed(key))]) != 1:
            raise RuleError("Choose a skill, or else type one of your table's own.")
        return Check(skill=skills[0], dc=whole_number(typed("dc"), "The total"), actor=self.who or "party")
