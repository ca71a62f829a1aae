"""One counter on a sheet: its owner's own, or the party's."""

from collections.abc import Iterator

from bot.cogs.counters.forms import ChangeCounter, CounterForm, counters_on
from bot.cogs.counters.replies import amount, counter_title
from bot.cogs.sheets.panel import COUNTER, ShowSheet, back_to, sheet_page
from bot.commands.menus import page_of
from bot.replies.reply import Button, Line, Menu, MenuOption, Pieces
from bot.service.context import RequestContext
from rules.actions.counters import REMOVE
from rules.core.game import Combatant


def counter_menu(context: RequestContext, one: Combatant, chosen: str, page: int) -> Iterator[Menu]:
    options = [
        MenuOption(counter.name if owner else counter_title(owner, counter), str(number), amount(counter))
        for number, (owner, counter) in counters_on(context.game, one).items()
    ]
    if options and context.caller.controls(one):
        yield Menu(
            COUNTER, "Counters", page_of(options, [chosen], page), ShowSheet(who=one.id, page=page, at="counter")
        )


@sheet_page("counter")
def _counter(context: RequestContext, one: Combatant, chosen: str, page: int) -> Pieces:
    if found := counters_on(context.game, one).get(number := int(chosen or 0)):
        owner, counter = found
        yield Line(f"{counter_title(owner, counter)}: {amount(counter)}", "headline")
        yield from counter_menu(context, one, chosen, page)
        yield from (Button(change, ChangeCounter(who=one.id, counter=number, change=change)) for change in ("-1", "+1"))
        yield Button("Change it", CounterForm(who=one.id, counter=number), "main")
        yield Button("Remove", ChangeCounter(who=one.id, counter=number, change=REMOVE), "danger", aside=True)
        yield back_to(one)
