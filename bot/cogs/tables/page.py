"""Random tables on the GM's panel."""

from dataclasses import dataclass

from bot.cogs.gm.panel import FromPanel, GmScreen, gm_page
from bot.cogs.tables.commands import RemoveTable, RollNamed, TableForm, first_rows, summary, table_called, table_names
from bot.commands.menus import page_of
from bot.commands.panels import Chosen, one_of
from bot.replies.reply import MOST_OPTIONS, Button, Line, Menu, MenuOption, Message
from bot.service.button_ids import number_of
from bot.service.context import RequestContext
from rules.actions.tables import RollOnTable
from rules.core.action import Request
from rules.core.names import listed

_TABLE = "table"
_NEW = Button("New table", TableForm(panel=True))


@gm_page("tables", "Random tables", "Write one, or roll on it")
async def _tables(context: RequestContext, chosen: Chosen, page: int) -> Message:
    known, name, panel = await table_names(context), one_of(chosen, _TABLE), Message()
    if options := page_of([MenuOption(one, one) for one in known], [name], page):
        panel.add([Menu(_TABLE, "Table", options, GmScreen(page=page))])
    if name in known:
        table = await table_called(context, name)
        panel.add([Line(summary(table), "headline"), *first_rows(table)] if table else [Line(f"{name} is damaged.")])
        panel.add([Button("Roll", OnTable(), "main"), Button("Roll in secret", OnTable(secret=True))])
        panel.add([Button("Edit", TableForm(name=number_of(name), panel=True))])
        panel.add([Button("Remove", OnTable(remove=True), "danger", aside=True), _NEW._replace(aside=True)])
    else:
        panel.add([Line("Random tables", "headline"), Line(listed(known) or "There are none yet.")])
        panel.add([_NEW._replace(tone="main")])
        panel.add([Button("More", GmScreen(page=page + 1))] if known[MOST_OPTIONS:] else [])
    return panel


@dataclass(frozen=True, kw_only=True)
class OnTable(FromPanel):
    """Rolls, or removes, the table that the menu shows."""

    tag = "table.chosen"

    remove: bool = False
    secret: bool = False

    def request(self, context: RequestContext) -> Request:
        name = context.invocation.typed(_TABLE) or ""
        if self.remove:
            return RemoveTable(name=name, exact=True)
        return RollNamed(roll=RollOnTable(name=name, show="me" if self.secret else None))
