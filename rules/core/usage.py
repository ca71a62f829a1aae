"""Powers by how often they can be used: at will, at a cost, or once until they come back."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import TypeVar

from rules.core.counters import pay
from rules.core.game import Combatant
from rules.core.health import Health
from rules.core.names import counted
from rules.core.play import Play
from rules.core.power import WHEN_BLOODIED, Power, plain
from rules.core.sheet import Sheet

T = TypeVar("T")
_UNNAMED = {"encounter": "an encounter power", "daily": "a daily power"}


def at_will(combatant: Combatant, reach: str | None = None) -> Power:
    """Their default attack. If that has another reach, their first at-will one of this, or else a basic attack."""
    powers = (combatant.sheet.default_power, *combatant.sheet.possible_defaults)
    return with_damage(combatant, next((one for one in powers if reach in (None, one.reach)), Power()))


def must_choose(combatant: Combatant) -> bool:
    """Whether an attack that names no power has to ask: the only attacks that they were given would be spent."""
    sheet = combatant.sheet
    settled = sheet.default_power.name or sheet.damage or sheet.default == ""
    return not settled and any(p.name not in combatant.spent for p in sheet.attacks)


def with_damage(combatant: Combatant, power: Power) -> Power:
    """The power, with the sheet's damage if it is an attack with none of its own, and the sheet's numbers in that."""
    return power.with_each(partial(_with_damage, combatant.sheet))


def _with_damage(sheet: Sheet, power: Power) -> Power:
    damage = power.damage or (sheet.damage if power.deed == "attack" else None)
    if damage and damage.stats:
        damage = damage.filled_in(sheet.numbers)
    return power if damage is power.damage else replace(power, damage=damage)


def spent_as(power: Power) -> str:
    """The power's key in `Combatant.spent`."""
    return power.name or f"unnamed {power.usage}"


def spent_names(combatant: Combatant) -> list[str]:
    """Their spent powers, as a sheet lists them."""
    unnamed = {spent_as(Power(traits=plain(usage))): text for usage, text in _UNNAMED.items()}
    return [unnamed.get(key, key) for key in combatant.spent]


def comes_back(power: Power) -> str:
    """When a spent power can be used again: `a short rest`."""
    rest = "an extended rest" if power.usage == "daily" else "a short rest"
    if power.number("cooldown"):
        return f"its cooldown or {rest}"
    return f"a recharge or {rest}" if power.one_of(("recharge", WHEN_BLOODIED)) else rest


def spend(play: Play, combatant: Combatant, power: Power) -> None:
    """Pay for a power. Count a use of an encounter or daily one, and mark it as spent after its last."""
    if power.spends_nothing or play.game.find(combatant.id) is None:
        return
    pay(play, combatant, power)
    if power.usage == "at-will":
        return
    name, one, cooldown = spent_as(power), play.latest(combatant), power.number("cooldown")
    shown, times = power.name or f"The {power.usage} power", one.used.get(name, 0) + 1
    # A cooldown ends as the turn after its last one starts.
    cooling = {**one.used, name: cooldown + 1} if cooldown else _without(one.used, name)
    if name in one.spent:
        whose = f"{one.name}'s {power.name or f'{power.usage} power'}"
        play.update(one, used=cooling)
        play.note(f"{whose} was already spent; it comes back after {comes_back(power)}.", one, "warning")
    elif (left := power.number("uses") - times) > 0:
        play.update(one, used={**one.used, name: times})
        play.note(f"{shown} has {counted(left, 'use')} left.", one)
    else:
        play.update(one, spent={**one.spent, name: power.usage}, used=cooling)
        turns = f"{one.name}'s next {f'{cooldown} turns' if cooldown > 1 else 'turn'}"
        play.note(f"{shown} is spent {f'for {turns}' if cooldown else f'until {comes_back(power)}'}.", one)


def _without(counts: Mapping[str, T], name: str) -> dict[str, T]:
    return {key: value for key, value in counts.items() if key != name}


def restore(play: Play, combatant: Combatant, name: str) -> None:
    """Give a power all of its uses back."""
    one = play.latest(combatant)
    play.update(one, spent=_without(one.spent, name), used=_without(one.used, name))


def recharge(play: Play, combatant: Combatant) -> None:
    """As their turn starts, count the cooldowns down, and roll a d6 for each spent power that recharges."""
    for name, shown in zip(combatant.spent, spent_names(combatant), strict=True):
        if (turns := combatant.used.get(name, 0)) > 1:
            play.update(combatant, used={**play.latest(combatant).used, name: turns - 1})
        elif turns:
            restore(play, combatant, name)
            play.note(f"{combatant.name} can use {shown} again.", combatant, "status")
    for power in combatant.sheet.powers:
        if power.name in play.latest(combatant).spent and (needed := power.number("recharge")):
            dice = play.dice_of(combatant)
            dice.secret = combatant.foe
            face = dice.roll_unasked(6)
            if face >= needed:
                restore(play, combatant, power.name)
            verdict = "recharges" if face >= needed else "does not recharge"
            play.note(f"{combatant.name}'s {power.name} {verdict} (d6: {face}).", combatant, "status")


def recharge_if_bloodied(play: Play, combatant: Combatant, before: Health) -> None:
    """After damage: if it has bloodied them for the first time in this fight, the powers that wait for that return."""
    fight, one = play.game.fight, play.game.combatants.get(combatant.id)
    if not (fight and one and one.health.bloodied) or before.bloodied or one.id in fight.bloodied:
        return
    play.change_fight(bloodied=(*fight.bloodied, one.id))
    for power in one.sheet.powers:
        if WHEN_BLOODIED in power.traits and (power.name in one.spent or power.name in one.used):
            restore(play, one, power.name)
            if not (one.foe and one.health.down):
                play.note(f"{one.name}'s {power.name} recharges (bloodied).", one, "status")


def rest_powers(play: Play, combatant: Combatant, extended: bool) -> None:
    """A short rest restores all but the dailies."""
    dailies = set() if extended else {power.name for power in combatant.sheet.powers if power.usage == "daily"}
    spent = {name: usage for name, usage in combatant.spent.items() if usage == "daily" and not extended}
    play.update(combatant, spent=spent, used={name: n for name, n in combatant.used.items() if name in dailies})


def update_spent(play: Play, combatant: Combatant, power: Power) -> None:
    """After a spent power is edited, record its new usage, which decides the rest that restores it."""
    if power.usage == "at-will":
        restore(play, combatant, power.name)
    elif power.name in combatant.spent:
        play.update(combatant, spent={**combatant.spent, power.name: power.usage})
