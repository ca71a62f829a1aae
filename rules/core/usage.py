"""Powers by how often they can be used: at will, or once until a rest."""

from dataclasses import replace

from rules.core.events import Audience, Note
from rules.core.game import Combatant
from rules.core.play import Play
from rules.core.power import Power


def at_will(combatant: Combatant, reach: str | None = None) -> Power:
    """Their first saved at-will, or else a basic attack."""
    for power in combatant.sheet.powers:
        if power.usage == "at-will" and reach in (None, power.reach):
            return with_damage(combatant, power)
    return Power(damage=combatant.sheet.damage)


def with_damage(combatant: Combatant, power: Power) -> Power:
    """The power, using the sheet's damage if it has none of its own."""
    return replace(power, damage=combatant.sheet.damage) if combatant.sheet.damage and not power.damage else power


def spent_as(power: Power) -> str:
    """The power's key in `Combatant.spent`."""
    return power.name or f"unnamed {power.usage}"


def spend(play: Play, combatant: Combatant, power: Power) -> None:
    """Mark an encounter or daily power as used until a rest."""
    if power.usage == "at-will":
        return
    name, spent = spent_as(power), play.latest(combatant).spent
    if name in spent:
        rest = "a short" if power.usage == "encounter" else "an extended"
        warning = Note(f"{combatant.name}'s {name} was already spent; it comes back after {rest} rest.", "warning")
        play.tell(warning, Audience.GM if combatant.foe else Audience.TABLE)
    play.update(combatant, spent={**spent, name: power.usage})


def update_spent(play: Play, combatant: Combatant, power: Power) -> None:
    """After a spent power is edited, record its new usage, which decides the rest that restores it."""
    if power.name in combatant.spent:
        spent = {**combatant.spent, power.name: power.usage}
        play.update(combatant, spent={name: usage for name, usage in spent.items() if usage != "at-will"})
