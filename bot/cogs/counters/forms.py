"""The forms for counters: one on a sheet, and the GM's for awarding XP or treasure."""

from dataclasses import dataclass

from bot.cogs.counters.replies import amount, counter_title
from bot.cogs.gm.panel import redraw
from bot.cogs.sheets.panel import FromSheet, owner_of
from bot.commands.forms import FormAbout, OpenForm, SaveForm, Unchanged, options, show_form, whole_number
from bot.replies.reply import Field, Form, MenuOption, Reply
from bot.service.button_ids import number_of
from bot.service.context import RequestContext
from rules.actions.counters import EACH, PARTY, RESETS, Count
from rules.core.action import Ref, Request, Right
from rules.core.counters import Owner, counters_of
from rules.core.game import Combatant, Counter, Game
from rules.errors import RuleError

_REFILLS = dict(zip(RESETS, ("Any rest", "An extended rest", "Nothing"), strict=True))
_SHARED = "The party's common pool"


def counters_on(game: Game, one: Combatant) -> dict[int, tuple[Owner, Counter]]:
    """A character's own counters and then the party's, by the number that names each in a button or a menu."""
    owners: tuple[Owner, ...] = () if one.foe else (one, None)
    held = ((owner, counter) for owner in owners for counter in counters_of(game, owner))
    return {number_of(f"{_ref(owner)} {counter.name}"): (owner, counter) for owner, counter in held}


def _ref(owner: Owner) -> Ref:
    return owner.id if owner else PARTY


def _counter(context: RequestContext, who: int, number: int) -> tuple[Owner, Counter]:
    if found := counters_on(context.game, owner_of(context, who)).get(number):
        return found
    raise RuleError("That counter has been removed.")


@dataclass(frozen=True, kw_only=True)
class ChangeCounter(FromSheet):
    """A button that changes a counter, with no form."""

    tag = "counter.tap"

    counter: int
    change: str

    def request(self, context: RequestContext) -> Request:
        owner, counter = _counter(context, self.who, self.counter)
        return Count(name=counter.name, change=self.change, who=_ref(owner))


@dataclass(frozen=True, kw_only=True)
class CounterForm(FormAbout):
    """A counter on a sheet, or a new one."""

    tag = "counter.form"
    command = "that form"

    who: int
    counter: int | None = None

    async def show(self, context: RequestContext) -> Reply:
        if self.counter is None:
            whose = {"own": owner_of(context, self.who).name, PARTY: _SHARED}
            title, fields = (
                "Add a counter",
                (
                    Field("name", "Name", example="arrows", required=True),
                    Field("change", "How many", example="20"),
                    *_limits(Counter("")),
                    Field("whose", "Whose", options=options(whose, ["own"], whose.__getitem__), required=True),
                ),
            )
        else:
            owner, counter = _counter(context, self.who, self.counter)
            title = f"{counter_title(owner, counter)}: {amount(counter)}"
            fields = (Field("change", "Change", example="+50, -1, =3 or +2d6"), *_limits(counter))
        form = Form(title, fields, SaveCounter(who=self.who, counter=self.counter))
        return await show_form(form, self, context, edits=self.counter is not None)


def _limits(counter: Counter) -> tuple[Field, ...]:
    return (
        Field("max", "The most it holds", str(counter.maximum or ""), "No limit"),
        Field("reset", "Refilled by", options=options(RESETS, [counter.reset], _REFILLS.__getitem__)),
    )


@dataclass(frozen=True, kw_only=True)
class SaveCounter(FromSheet, SaveForm):
    tag = "counter.save"

    counter: int | None = None

    def opener(self) -> OpenForm:
        return CounterForm(who=self.who, counter=self.counter)

    def request(self, context: RequestContext) -> Request:
        edits, typed = self.edits(context), context.invocation.typed
        maximum = (whole_number(typed("max"), "The most it holds") or 0) if "max" in edits else None
        change, reset = typed("change"), (typed("reset") or "never") if "reset" in edits else None
        if self.counter is None:  # if one has that name already, it keeps whatever was left as the form opened
            change, reset = change or (None if maximum else "+0"), None if reset == "never" else reset
            who: Ref = PARTY if typed("whose") == PARTY else self.who
            return Count(name=typed("name"), change=change, who=who, maximum=maximum, reset=reset)
        owner, counter = _counter(context, self.who, self.counter)
        changed = Count(name=counter.name, change=change, who=_ref(owner), maximum=maximum, reset=reset)
        return changed if edits else Unchanged()


@dataclass(frozen=True, kw_only=True)
class AwardForm(OpenForm):
    tag = "award.form"
    command = "Award XP"
    right = Right.GM

    async def serve(self, context: RequestContext) -> Reply:
        to = (MenuOption(_SHARED, PARTY), *(MenuOption(one.name, str(one.id)) for one in context.game.party))
        fields = (
            Field("amount", "How much", example="250, or 3d6", required=True),
            Field("name", "Of what: XP, gold or anything else", "XP", required=True),
            Field("to", "To", example="Each character", options=to, most=len(to)),
        )
        return await show_form(Form("Award XP or gold", fields, SaveAward()), self, context)


@dataclass(frozen=True, kw_only=True)
class SaveAward(SaveForm):
    tag = "award.save"
    command = AwardForm.command
    right = Right.GM

    def opener(self) -> OpenForm:
        return AwardForm()

    def request(self, context: RequestContext) -> Request:
        typed, to = context.invocation.typed, context.invocation.inputs.get("to", ())
        if PARTY in to and to[1:]:
            raise RuleError(
                "It goes to the party's common pool, or else to some by name. In To, choose just one of those."
            )
        name, much = typed("name") or "", (typed("amount") or "").lower()
        much = much.removesuffix("each").strip().removesuffix(name.lower()).strip()  # as in 250 XP each
        who = PARTY if PARTY in to else tuple(map(int, to)) or EACH
        return Count(name=name, change=much if much.startswith(("+", "-", "−", "=")) else f"+{much}", who=who)

    async def redraw(self, context: RequestContext, reply: Reply) -> None:
        await redraw(context, reply, "table")
