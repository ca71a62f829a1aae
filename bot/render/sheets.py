"""Sheets and powers."""

from bot.render.board import entry
from bot.render.counters import counters_line
from bot.render.phrases import basics, damage_and_traits, duration, given_stats, scores
from bot.render.presenter import presenter
from bot.render.reply import Line, Pieces, describe
from rules.actions.foes import FoesListed
from rules.actions.powers import PowerSaved, PowersListed
from rules.actions.sheets import HitPointsRolled, SheetShown
from rules.core.game import Combatant
from rules.core.names import listed
from rules.core.power import Power
from rules.core.sheet import Sheet
from rules.core.usage import spent_names
from rules.core.view import View


def _power(power: Power) -> str:
    details = [*damage_and_traits(power), f"{power.bonus:+} to hit" if power.bonus else "", str(power.effect or "")]
    return f"{power.name}: {', '.join(filter(None, details)) or 'a basic attack'}"


@describe.register
def _sheet(event: SheetShown, view: View) -> Pieces:
    one, look = event.combatant, presenter(view)
    sheet = view.sheet(one)
    yield look.health_line(view, one, f"{event.title or one.name}: ", ", away" if one.away else "", "headline")
    yield Line(f"Level {basics(sheet)}")
    if given := given_stats(view, sheet):
        yield Line(", ".join(given))
    yield from scores(view, [sheet])
    yield from look.sheet(view, one)
    if sheet.powers:
        yield Line(f"Powers: {listed(power.name for power in sheet.powers)}")
    if one.borrower:
        yield Line("Lent to another player, until /char lend takes it back")
    if one.spent:
        yield Line(f"Spent: {', '.join(spent_names(one))}")
    if one.counters:
        yield counters_line("Counters", one.counters)
    if view.game.counters and not one.foe:
        yield counters_line("The party's counters", view.game.counters)
    if one.health.dead:
        yield Line("Only the GM can bring them back, with /hp change:revive.", "hint")
    elif one.death_saves:
        yield Line(f"Death saves failed: {one.death_saves}")
    if one.surges_spent:
        yield Line(f"Surges spent: {one.surges_spent}")
    yield from (Line(f"{effect.name} ({duration(view, effect)})") for effect in one.effects)
    if defaults := look.defaults(view, one):
        yield Line(f"Defaults: {', '.join(defaults)}", "hint")


@describe.register
def _hit_points(event: HitPointsRolled, view: View) -> Pieces:
    rolls = (f"{name}: {roll.total}" + ("" if roll.simple else f" ({roll.working})") for name, roll in event.rolls)
    yield Line(f"Hit points rolled for {'; '.join(rolls)}", "dice")


@describe.register
def _foes(event: FoesListed, view: View) -> Pieces:
    if not event.foes:
        yield Line("No foes are in play. /foe add brings some in, and suggests those this game remembers.")
    yield from (entry(view, foe) for foe in event.foes)


@describe.register
def _saved(event: PowerSaved, view: View) -> Pieces:
    yield Line(f"Saved for {event.owners}{', as the default attack' if event.default else ''}", "headline")
    yield Line(_power(event.power))


@describe.register
def _powers(event: PowersListed, view: View) -> Pieces:
    one = event.combatant
    sheet = view.sheet(one)
    if sheet.powers:
        yield Line(f"{one.name}'s powers", "headline")
    else:
        yield Line(f"{one.name} has no saved powers. /power set saves one.")
    for power in sheet.powers:
        yield Line(_power(power) + (" (default)" if power is sheet.default_power else "") + _use(one, power))
    if event.common:
        yield Line(f"Everyone has {listed(power.name + _use(one, power) for power in event.common)}: /use.", "hint")


def _use(owner: Combatant, power: Power) -> str:
    if power.name in owner.spent:
        return " (spent)"
    return f" ({power.number('uses') - owner.used[power.name]} left)" if power.name in owner.used else ""


def summary(view: View, sheet: Sheet) -> str:
    return ", ".join((f"level {basics(sheet)}", *given_stats(view, sheet)))
