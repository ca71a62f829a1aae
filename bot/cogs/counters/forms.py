"""The forms for counters: one on a sheet, and the GM's for awarding XP or treasure."""

from dataclasses import dataclass

from bot.cogs.gm.panel import redraw
from bot.cogs.sheets.panel import COUNTER, FromSheet, owner_of
from bot.commands.forms import OpenForm, SaveForm, Unchanged, options, show_form, whole_number
from bot.commands.menus import page_of
from bot.replies.reply import Field, Form, MenuOption, Reply
from bot.service.context import RequestContext
from rules.actions.counters import EACH, PARTY, RESETS, Count
from rules.core.action import Ref, Request, Right
from rules.core.counters import Owner, counters_of
from rules.core.game import Combatant, Counter, Game
from rules.errors import RuleError

_REFILLS = dict(zip(RESETS, ("Any rest", "An extended rest", "Nothing"), strict=True))
_WHOLE = {EACH: "Each character", PARTY: "The party, to share"}


def counters_on(game: Game, one: Combatant) -> dict[str, tuple[Owner, Counter]]:
    """A character's own counters and then the party's, by their value in a menu."""
    owners: tuple[Owner, ...] = () if one.foe else (one, None)
    return {
        f"{owner_ref(owner)} {counter.name}": (owner, counter)
        for owner in owners
        for counter in counters_of(game, owner)
    }


def owner_ref(owner: Owner) -> Ref:
    return owner.id if owner else PARTY


@dataclass(frozen=True, kw_only=True)
class CounterForm(OpenForm):
    """A new counter, or with `edit` the one that the sheet's menu shows."""

    tag = "counter.form"
    command = "that form"

    who: int
    edit: bool = False

    async def serve(self, context: RequestContext) -> Reply:
        one, owner, counter = owner_of(context, self.who), None, Counter("")
        if self.edit and not self.draft:
            if not (found := counters_on(context.game, one).get(context.invocation.typed(COUNTER) or "")):
                raise RuleError("That counter has been removed.")
            owner, counter = found
        whose = {"own": one.name, PARTY: _WHOLE[PARTY]}
        shown = options(whose, [PARTY if self.edit and not owner else "own"], whose.__getitem__)
        fields = (
            Field("name", "Name", counter.name, "arrows", required=True),
            Field("change", *(("Change", "", "+50, -1, =3 or +2d6") if self.edit else ("How many", "", "20"))),
            Field("max", "The most it holds", str(counter.maximum or ""), "No limit"),
            Field("reset", "Refilled by", options=options(RESETS, [counter.reset], _REFILLS.__getitem__)),
            Field("whose", "Whose", options=shown, required=True),
        )
        form = Form("Change a counter" if self.edit else "Add a counter", fields, SaveCounter(who=self.who))
        return await show_form(form, self, context, edits=self.edit)


@dataclass(frozen=True, kw_only=True)
class SaveCounter(FromSheet, SaveForm):
    tag = "counter.save"

    def opener(self) -> OpenForm:
        return CounterForm(who=self.who, edit=self.is_edit)

    def request(self, context: RequestContext) -> Request:
        edits, typed = self.edits(context), context.invocation.typed
        if self.is_edit and not edits:
            return Unchanged()
        if self.is_edit and ("name" in edits or "whose" in edits):
            raise RuleError("A counter keeps its name and its owner. Put them back, or add another counter.")
        maximum = (whole_number(typed("max"), "The most it holds") or 0) if "max" in edits else None
        change, reset = typed("change"), (typed("reset") or "never") if "reset" in edits else None
        if not self.is_edit:  # one that exists already keeps whatever was left as it opened
            change, reset = change or (None if maximum else "+0"), None if reset == "never" else reset
        who = PARTY if typed("whose") == PARTY else self.who
        return Count(name=typed("name"), change=change, who=who, maximum=maximum, reset=reset)


@dataclass(frozen=True, kw_only=True)
class AwardForm(OpenForm):
    tag = "award.form"
    command = "Award XP"
    right = Right.GM

    async def serve(self, context: RequestContext) -> Reply:
        some = [MenuOption(label, value) for value, label in _WHOLE.items()]
        to = page_of([*some, *(MenuOption(one.name, str(one.id)) for one in context.game.party)], [EACH])
        fields = (
            Field("amount", "How much", example="250, or 3d6", required=True),
            Field("name", "Of what: XP, gold or anything else", "XP", required=True),
            Field("to", "To", options=to, most=len(to), required=True),
        )
        return await show_form(Form("Award XP or treasure", fields, SaveAward()), self, context)


@dataclass(frozen=True, kw_only=True)
class SaveAward(SaveForm):
    tag = "award.save"
    command = AwardForm.command
    right = Right.GM

    def opener(self) -> OpenForm:
        return AwardForm()

    def request(self, context: RequestContext) -> Request:
        typed, to = context.invocation.typed, context.invocation.inputs.get("to", ())
        named = tuple(int(value) for value in to if value not in _WHOLE)
        if not to or (to[1:] and len(named) < len(to)):
            raise RuleError(f"In To, choose just one of these: {', '.join(_WHOLE.values())}, or some by name.")
        name, amount = typed("name") or "", (typed("amount") or "").lower()
        amount = amount.removesuffix("each").strip().removesuffix(name.lower()).strip()  # as in 250 XP each
        change = amount if amount.startswith(("+", "-", "−", "=")) else f"+{amount}"
        return Count(name=name, change=change, who=named or to[0])

    async def redraw(self, context: RequestContext, reply: Reply) -> None:
        await redraw(context, reply, "table")
