"""One power on its owner's sheet: using, changing and removing it, and making it the default."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from bot.cogs.attacks.panel import Aim
from bot.cogs.powers.form import PowerForm
from bot.cogs.powers.replies import power_line, what_it_does
from bot.cogs.sheets.panel import POWER, FromSheet, ShowSheet, back_to, owner_of, sheet_page
from bot.commands.menus import kind_of, page_of, power_value
from bot.replies.reply import Button, Line, Menu, MenuOption, Pieces
from bot.service.context import RequestContext, Submit
from rules.actions.powers import ChooseDefault, RemovePower
from rules.core.action import Request
from rules.core.game import Combatant
from rules.core.notes import titled
from rules.core.power import BASIC, Power
from rules.errors import RuleError


def _powers(one: Combatant) -> dict[str, Power]:
    return {power_value(power): power for power in (*one.sheet.powers, Power())}


def power_menu(one: Combatant, chosen: str, page: int) -> Iterator[Menu]:
    if one.sheet.powers:
        options = [
            MenuOption(power.name or BASIC, value, what_it_does(power) if power.name else "")
            for value, power in _powers(one).items()
        ]
        yield Menu(POWER, "Powers", page_of(options, [chosen], page), ShowSheet(who=one.id, page=page, at="power"))


@sheet_page("power")
def _power(context: RequestContext, one: Combatant, chosen: str, page: int) -> Pieces:
    if (power := _powers(one).get(chosen)) is None:
        return
    sheet = one.sheet
    yield power_line(one, power)._replace(style="headline")
    yield from (Line(line) for note in titled(sheet, power.name) for line in note.text.splitlines())
    yield from power_menu(one, chosen, page)
    if context.caller.controls(one):
        if power.name or sheet.default_power == power:
            yield Button("Use", UsePower(who=one.id), "main")
        if power.name:
            yield Button("Change it", PowerForm(owner=one.id, place=sheet.powers.index(power), panel=True))
        if power in sheet.possible_defaults and power != sheet.default_power:
            yield Button("Make default", OnPower(who=one.id, do="default"))
        if power.name:
            yield Button("Remove", OnPower(who=one.id, do="remove"), "danger", aside=True)
    yield back_to(one)


@dataclass(frozen=True, kw_only=True)
class UsePower(Submit):
    """Opens the turn panel on the power that the menu shows, whichever turn it is by then."""

    tag = "power.use"
    command = "that button"

    who: int

    def request(self, context: RequestContext) -> Request:
        return Aim(actor=self.who)


@dataclass(frozen=True, kw_only=True)
class OnPower(FromSheet):
    """Does this to the power that the menu shows. A foe's is for all of its kind who have it."""

    tag = "power.chosen"

    do: Literal["default", "remove"]

    def request(self, context: RequestContext) -> Request:
        one, chosen = owner_of(context, self.who), context.invocation.typed(POWER) or ""
        if (power := _powers(one).get(chosen)) is None:
            raise RuleError("That power has been removed.")
        owners = tuple(other.id for other in kind_of(context.view, one) if chosen in _powers(other))
        action = ChooseDefault if self.do == "default" else RemovePower
        return action(name=power.name, actor=owners)
