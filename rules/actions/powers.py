"""Saved powers."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from rules.actions.sheets import rewrite
from rules.core import names, targeting
from rules.core.action import Action, Record, Ref
from rules.core.events import Audience, Event
from rules.core.game import Combatant
from rules.core.limits import MAX_POWERS, modifier
from rules.core.play import Play
from rules.core.power import Power, read_damage
from rules.core.sheet import Sheet
from rules.core.usage import restore, update_spent
from rules.errors import RuleError
from rules.powers.effects import reading, split_duration
from rules.powers.helping import lacks_amount
from rules.powers.resolving import effect_of
from rules.powers.using import idle_traits
from rules.systems import system_of

_MAX_UNTIL = 2 * names.MAX_NAME


@dataclass(frozen=True)
class PowerSaved(Event):
    owners: str
    power: Power
    default: bool


@dataclass(frozen=True)
class PowersListed(Event):
    combatant: Combatant
    common: tuple[Power, ...] = ()


@dataclass(frozen=True, kw_only=True)
class _PowerAction(Action):
    """`actor` may be a character, foes in play, or a foe that is only remembered."""

    actor: Ref | None = None

    def recalls(self) -> tuple[str, ...]:
        return (self.actor,) if isinstance(self.actor, str) else ()

    def remembered(self, play: Play) -> Combatant | None:
        """A stand-in for the remembered foe of this name, unless someone in play goes by it."""
        if not (play.caller.gm and isinstance(self.actor, str)):
            return None
        in_play = play.view.combatants
        known = play.bestiary.get(names.fold(self.actor))
        if known is None or names.exact(self.actor, in_play) or targeting.group(self.actor, in_play):
            return None
        return Combatant(targeting.OFF_THE_BOOKS, known[0], "foes", known[1])

    def owners(self, play: Play, create: bool = False) -> list[Combatant]:
        if self.actor is None:
            return [targeting.actor(play, None, create=create)]
        if known := self.remembered(play):
            return [known]
        return [targeting.control(play, one) for one in targeting.find_all(play, self.actor, hidden_too=True)]


def _rewrite(play: Play, owners: list[Combatant], change: Callable[[Sheet], Sheet]) -> list[Combatant]:
    if owners[0].id != targeting.OFF_THE_BOOKS:
        return rewrite(play, owners, change)
    changed = replace(owners[0], sheet=change(owners[0].sheet))
    play.remember(changed.name, changed.sheet)
    play.record = Record.PREPARATION
    return [changed]


def _audience(owners: list[Combatant]) -> Audience:
    return Audience.GM if any(one.foe for one in owners) else Audience.TABLE


@dataclass(frozen=True, kw_only=True)
class SetPower(_PowerAction):
    """Save a power, or change the one of exactly that name."""

    tag = "power.set"
    command = "/power set"

    name: str
    damage: str | None = None
    traits: str | None = None
    bonus: int | None = None
    effect: str | None = None
    until: str | None = None

    def run(self, play: Play) -> None:
        owners = _rewrite(play, self.owners(play, create=True), lambda sheet: self._saved(play, sheet))
        for one in owners:
            update_spent(play, one, names.exact(self.name, one.sheet.powers)[0])
        sheet = owners[0].sheet
        power = names.exact(self.name, sheet.powers)[0]
        saved = PowerSaved(names.listed(one.name for one in owners), power, power is sheet.default_power)
        play.tell(saved, _audience(owners))
        if notes := self._notes(play, owners[0], power):
            play.note(" ".join(notes), max(owners, key=lambda one: one.foe))

    def _saved(self, play: Play, sheet: Sheet) -> Sheet:
        name = names.new_name(self.name)
        old = next(iter(names.exact(name, sheet.powers)), None)
        if old is None and len(sheet.powers) >= MAX_POWERS:
            raise RuleError(f"A sheet holds at most {MAX_POWERS} powers. /power remove makes room.")
        base = old or Power(name)
        new = Power(
            base.name,
            base.damage if self.damage is None else None if _is_none(self.damage) else read_damage(self.damage),
            play.system.glossary.with_traits(base.traits, self.traits or ""),
            base.bonus if self.bonus is None else modifier(self.bonus),
            *self._effect(base),
        )
        powers = tuple(new if power is old else power for power in sheet.powers) if old else (*sheet.powers, new)
        return replace(sheet, powers=powers)

    def _effect(self, old: Power) -> tuple[str | None, str | None]:
        if self.effect is not None and _is_none(self.effect):
            return None, None
        effect, until = (old.effect, self.until) if self.effect is None else split_duration(self.effect, self.until)
        if effect is None and until is not None:
            raise RuleError("until says how long the power's effect lasts, and it has none. Give effect too.")
        if len(until or "") > _MAX_UNTIL:
            raise RuleError(f"until holds at most {_MAX_UNTIL} characters. Shorten it.")
        return effect and names.new_name(effect, commas=True), names.tidy(until) if until else old.until

    def _notes(self, play: Play, owner: Combatant, power: Power) -> list[str]:
        """What was understood of what was typed, and which of it does nothing here."""
        system = system_of(play.game)
        notes = idle_traits(system, self.traits, power) if self.traits else []
        if self.bonus and not (power.attacks and system.takes_bonus):
            notes.append("Its bonus is only a note: it is added to no roll here.")
        if power.damage and power.deed in ("utility", "no damage"):
            notes.append("Its damage is only a note; damage:none removes it.")
        if lacks_amount(system, power):
            notes.append("Say how much it gives with damage, such as 2d6+2.")
        if power.effect and (self.effect or self.until):
            effect = effect_of(play, owner, power, owner)
            marks = [replace(condition, by=condition.by or -1) for condition in effect.conditions]  # its user will mark
            notes += reading(play, system, effect.name, marks, owner)
        return notes


def _is_none(text: str) -> bool:
    return names.fold(text) in ("none", "no")


@dataclass(frozen=True, kw_only=True)
class ListPowers(_PowerAction):
    tag = "power.list"
    command = "/power list"
    record = Record.READ

    def run(self, play: Play) -> None:
        if self.actor is None:
            owner = targeting.actor(play, None)
        else:
            owner = self.remembered(play) or targeting.find_all(play, self.actor)[0]
        if not play.view.knows(owner):
            raise RuleError("A foe's powers are the GM's secret.")
        common = targeting.powers_of(play, owner)[len(owner.sheet.powers) :]
        play.tell(PowersListed(owner, tuple(common)), Audience.CALLER)


@dataclass(frozen=True, kw_only=True)
class RemovePower(_PowerAction):
    tag = "power.remove"
    command = "/power remove"

    name: str

    def run(self, play: Play) -> None:
        owners = self.owners(play)
        name = names.pick(self.name, owners[0].sheet.powers, f"power of {owners[0].name}").name
        _rewrite(play, owners, lambda sheet: replace(sheet, powers=tuple(p for p in sheet.powers if p.name != name)))
        for one in owners:
            restore(play, one, name)
            play.update(one, actions=one.actions + 1)  # an open menu names powers by their place, which has shifted
        removed = f"Removed {name} from {names.listed(one.name for one in owners)}."
        play.note(removed, max(owners, key=lambda one: one.foe), "status")
