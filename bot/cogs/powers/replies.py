"""Powers, as their owners read them."""

from bot.cogs.sheets.notes import notes_button
from bot.replies.notes import ROOM
from bot.replies.phrases import damage_and_traits
from bot.replies.reply import Line, Pieces, describe
from rules.actions.powers import PowerSaved, PowersListed
from rules.core.game import Combatant
from rules.core.names import clipped, counted, listed
from rules.core.notes import titled
from rules.core.power import BASIC, Power
from rules.core.view import View

_LEAST_OF_A_NOTE = 50  # characters


def what_it_does(power: Power) -> str:
    details = [*damage_and_traits(power), f"{power.bonus:+} to hit" if power.bonus else "", str(power.effect or "")]
    return "; then ".join((", ".join(filter(None, details)) or "a basic attack", *map(_power, power.then)))


def _power(power: Power) -> str:
    return f"{power.name}: {what_it_does(power)}"


def power_line(owner: Combatant, power: Power) -> Line:
    """A card has its name and whether it is ready, and beneath that what it does."""
    name, does = power.name or BASIC, what_it_does(power)
    marks = " (default)" * (power.name == owner.sheet.default_power.name) + _use(owner, power)
    return Line(f"{name}: {does}{marks}", short=name + marks, small=does)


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
    room = max(_LEAST_OF_A_NOTE, 2 * ROOM // max(1, sum(bool(titled(sheet, power.name)) for power in sheet.powers)))
    for power in sheet.powers:
        yield Line(power_line(one, power).text)
        yield from (Line(clipped(note.text, room), "hint") for note in titled(sheet, power.name) if note.text)
    yield from notes_button(view, one)
    if event.common:
        yield Line(f"Everyone has {listed(power.name + _use(one, power) for power in event.common)}: /use.", "hint")


def _use(owner: Combatant, power: Power) -> str:
    if power.name in owner.spent:
        turns = owner.used.get(power.name, 0)
        cooling = f", and sits out {counted(turns - 1, 'more turn')}" if turns > 1 else ", and back next turn" * turns
        return f" (spent{cooling})"
    return f" ({power.number('uses') - owner.used[power.name]} left)" if power.name in owner.used else ""
