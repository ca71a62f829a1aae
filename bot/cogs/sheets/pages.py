"""The first page of a sheet, and the page of what is wanted less often."""

from collections.abc import Iterator
from dataclasses import dataclass

from bot.cogs.characters.form import CharacterForm
from bot.cogs.counters.forms import CounterForm, counters_on
from bot.cogs.counters.page import counter_menu
from bot.cogs.foes.editing import EditFoeForm, RemoveThisFoe
from bot.cogs.gm.panel import GM_PANEL, GmScreen
from bot.cogs.powers.form import ADD_POWER, PowerForm
from bot.cogs.powers.page import power_menu
from bot.cogs.powers.replies import power_line
from bot.cogs.rules.commands import ShowRules
from bot.cogs.scenes.listing import ListScenes
from bot.cogs.sheets.file import CharacterFile
from bot.cogs.sheets.forms import CheckForm, HealthForm, PortraitForm
from bot.cogs.sheets.notes import add_button
from bot.cogs.sheets.panel import ShowSheet, back_to, sheet_page
from bot.cogs.sheets.replies import whole_sheet
from bot.commands.menus import combatant_options, page_of
from bot.replies.presenter import presenter
from bot.replies.reply import MOST_OPTIONS, Button, Line, Menu, Pieces
from bot.service.context import RequestContext, Submit
from rules.actions.characters import ToggleAway
from rules.core.action import Request
from rules.core.game import Combatant
from rules.core.names import counted

_MOST_POWERS = 8  # on the first page, where the rest are only in the menu
_OWNER = "owner"


@dataclass(frozen=True, kw_only=True)
class AnotherSheet(Submit):
    """A choice in the menu of characters."""

    tag = "sheet.other"
    command = ShowSheet.command

    def request(self, context: RequestContext) -> Request:
        return ShowSheet(who=int(context.invocation.typed(_OWNER) or 0), page=0, at="sheet")


def _powers(one: Combatant) -> Iterator[Line]:
    if powers := one.sheet.powers:
        yield Line("Powers", "heading")
    yield from (power_line(one, power) for power in powers[:_MOST_POWERS])
    if rest := powers[_MOST_POWERS:]:
        yield Line(f"And {counted(len(rest), 'more power')}, in the menu.", "hint")


@sheet_page("sheet")
def _sheet(context: RequestContext, one: Combatant, chosen: str, page: int) -> Pieces:
    view, caller = context.view, context.caller
    yield from whole_sheet(view, one, _powers(one))
    yield from power_menu(one, "", page)
    yield from counter_menu(context, one, "", page)
    others = [] if one.foe else [other for other in view.characters if caller.controls(other) and other.id != one.id]
    if others:
        yield Menu(_OWNER, "Another character", page_of(combatant_options(view, others), (), page), AnotherSheet())
    if caller.controls(one):
        yield Button("Edit", EditFoeForm(who=one.id) if one.foe else CharacterForm(who=one.id, panel=True), "main")
        yield Button(ADD_POWER.label, PowerForm(owner=one.id, panel=True))
    yield Button("More", ShowSheet(who=one.id, page=0, at="more"))
    if max(len(others), len(one.sheet.powers) + 1, len(counters_on(context.game, one))) > MOST_OPTIONS:
        yield Button("Turn the menus' page", ShowSheet(who=one.id, page=page + 1, at="sheet"), aside=True)
    if caller.gm:
        yield GM_PANEL._replace(request=GmScreen(page=0, top=True), aside=True)


@sheet_page("more")
def _more(context: RequestContext, one: Combatant, chosen: str, page: int) -> Pieces:
    view, who = context.view, one.id
    yield presenter(view).health_line(view, one, f"{one.name}: ", ", away" if one.away else "", "headline")
    if context.caller.controls(one):
        yield Button("Damage", HealthForm(who=who, change="damage"))
        yield Button("Heal", HealthForm(who=who, change="heal"))
        yield Button("Check", CheckForm(who=who))
        yield add_button(view, one)
        yield Button("Portrait", PortraitForm(who=who))
        if one.foe:
            yield Button("Remove", RemoveThisFoe(who=who), "danger", aside=True)
        else:
            yield Button("Add a counter", CounterForm(who=who))
            yield Button("Come back" if one.away else "Step away", ToggleAway(name=who))
    if not one.foe:
        yield from (Button("As a file", CharacterFile(who=who)), Button("Rules", ShowRules()))
        yield from [Button("Scenes", ListScenes())] if context.stored.game.scenes else []
    yield back_to(one)
