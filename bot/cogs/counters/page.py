"""One counter on a sheet: its owner's own, or the party's."""

from collections.abc import Iterator
from dataclasses import dataclass

from bot.cogs.counters.forms import CounterForm, counters_on, owner_ref
from bot.cogs.counters.replies import amount, counter_title
from bot.cogs.sheets.panel import COUNTER, FromSheet, ShowSheet, back_to, owner_of, sheet_page
from bot.commands.menus import page_of
from bot.replies.reply import Button, Line, Menu, MenuOption, Pieces
from bot.service.context import RequestContext
from rules.actions.counters import REMOVE, Count
from rules.core.action import Request
from rules.core.game import Combatant
from rules.errors import RuleError


def counter_menu(context: RequestContext, one: Combatant, chosen: str) -> Iterator[Menu]:
    options = [
        MenuOption(counter.name if owner else counter_title(owner, counter), value, amount(counter))
        for value, (owner, counter) in counters_on(context.game, one).items()
    ]
    if options and context.caller.controls(one):
        yield Menu(COUNTER, "Counters", page_of(options, [chosen]), ShowSheet(who=one.id, page=0, at="counter"))


@sheet_page("counter")
def _counter(context: RequestContext, one: Combatant, chosen: str, page: int) -> Pieces:
    if found := counters_on(context.game, one).get(chosen):
        owner, counter = found
        yield Line(f"{counter_title(owner, counter)}: {amount(counter)}", "headline")
        yield from counter_menu(context, one, chosen)
        yield from (Button(change, OnCounter(who=one.id, change=change)) for change in ("-1", "+1"))
        yield Button("Change it", CounterForm(who=one.id, edit=True), "main")
        yield Button("Remove", OnCounter(who=one.id, change=REMOVE), "danger", aside=True)
        yield back_to(one)


@dataclass(frozen=True, kw_only=True)
class OnCounter(FromSheet):
    """Changes the counter that the menu shows."""

    tag = "counter.chosen"

    change: str

    def request(self, context: RequestContext) -> Request:
        counters = counters_on(context.game, owner_of(context, self.who))
        if not (found := counters.get(context.invocation.typed(COUNTER) or "")):
            raise RuleError("That counter has been removed.")
        return Count(name=found[1].name, change=self.change, who=owner_ref(found[0]))
