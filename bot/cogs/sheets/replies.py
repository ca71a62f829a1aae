"""The whole sheet of a character or a foe."""

from collections.abc import Iterable

from bot.cogs.counters.replies import counters_line
from bot.cogs.sheets.notes import add_button, on_the_sheet
from bot.replies.phrases import basics, duration, followers, given_stats, scores
from bot.replies.presenter import presenter
from bot.replies.reply import Line, Pieces, describe, portrait
from rules.actions.sheets import SheetShown
from rules.core.game import Combatant
from rules.core.names import listed
from rules.core.power import Power
from rules.core.usage import spent_names
from rules.core.view import View


def _power(power: Power) -> str:
    return power.name + (f" ({', '.join(followers(power))})" if power.then else "")


@describe.register
def _sheet(event: SheetShown, view: View) -> Pieces:
    one = event.combatant
    powers = view.sheet(one).powers
    yield from whole_sheet(view, one, [Line(f"Powers: {listed(map(_power, powers))}")] if powers else [], event.title)
    if event.offer_note and not view.sheet(one).notes:
        yield add_button(view, one)


def whole_sheet(view: View, one: Combatant, powers: Iterable[Line], title: str | None = None) -> Pieces:
    """Their health, numbers, counters, effects and notes, with these lines for their powers."""
    look, sheet = presenter(view), view.sheet(one)
    yield from portrait(view, one)
    yield look.health_line(view, one, f"{title or one.name}: ", ", away" if one.away else "", "headline")
    yield Line(f"Level {basics(sheet)}")
    if given := given_stats(view, sheet):
        yield Line(", ".join(given))
    yield from scores(view, [sheet])
    yield from look.sheet(view, one)
    if defaults := look.defaults(view, one):
        yield Line(f"Defaults: {', '.join(defaults)}", "hint")
    if one.borrower:
        yield Line("Lent to another player, until /char lend takes it back")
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
    if one.id in view.game.elsewhere.fighting:  # which may be private
        yield Line("In a fight in another scene")
    else:
        yield from (Line(f"{effect.name} ({duration(view, effect)})") for effect in one.effects)
    yield from powers
    if one.spent:
        yield Line(f"Spent: {', '.join(spent_names(one))}")
    yield from on_the_sheet(view, one)
