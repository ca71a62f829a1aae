"""Saved attacks."""

from dataclasses import dataclass, replace

from rules.actions.sheets import rewrite
from rules.core import names, targeting
from rules.core.action import Action, Record, Ref
from rules.core.events import Audience, Event, Note
from rules.core.game import Combatant
from rules.core.limits import MAX_POWERS, modifier
from rules.core.play import Play
from rules.core.power import Power, read_damage
from rules.core.sheet import Sheet
from rules.core.usage import update_spent
from rules.errors import RuleError


@dataclass(frozen=True)
class PowerSaved(Event):
    owners: str
    power: Power
    default: bool


@dataclass(frozen=True)
class PowersListed(Event):
    combatant: Combatant


def _owners(play: Play, ref: Ref | None, create: bool = False) -> list[Combatant]:
    if ref is None:
        return [targeting.actor(play, None, create=create)]
    return [targeting.control(play, one) for one in targeting.find_all(play, ref)]


def _audience(owners: list[Combatant]) -> Audience:
    return Audience.GM if any(one.foe for one in owners) else Audience.TABLE


@dataclass(frozen=True, kw_only=True)
class SetPower(Action):
    """Save a power, or change the one of exactly that name."""

    tag = "power.set"
    command = "/power set"

    name: str
    damage: str | None = None
    traits: str | None = None
    bonus: int | None = None
    actor: Ref | None = None

    def run(self, play: Play) -> None:
        owners = rewrite(play, _owners(play, self.actor, create=True), lambda sheet: self._saved(play, sheet))
        for one in owners:
            update_spent(play, one, names.exact(self.name, one.sheet.powers)[0])
        powers = owners[0].sheet.powers
        power = names.exact(self.name, powers)[0]
        play.tell(PowerSaved(names.listed(one.name for one in owners), power, power is powers[0]), _audience(owners))

    def _saved(self, play: Play, sheet: Sheet) -> Sheet:
        name = names.new_name(self.name)
        old = next(iter(names.exact(name, sheet.powers)), None)
        if old is None and len(sheet.powers) >= MAX_POWERS:
            raise RuleError(f"A sheet holds at most {MAX_POWERS} powers. /power remove makes room.")
        base = old or Power(name)
        new = Power(
            base.name,
            base.damage if self.damage is None else read_damage(self.damage),
            play.system.glossary.with_traits(base.traits, self.traits or ""),
            base.bonus if self.bonus is None else modifier(self.bonus),
        )
        return replace(
            sheet, powers=tuple(new if p is old else p for p in sheet.powers) if old else (*sheet.powers, new)
        )


@dataclass(frozen=True, kw_only=True)
class ListPowers(Action):
    tag = "power.list"
    command = "/power list"
    record = Record.READ

    actor: Ref | None = None

    def run(self, play: Play) -> None:
        owner = targeting.actor(play, None) if self.actor is None else targeting.find_all(play, self.actor)[0]
        if not play.view.knows(owner):
            raise RuleError("A foe's powers are the GM's secret.")
        play.tell(PowersListed(owner), Audience.CALLER)


@dataclass(frozen=True, kw_only=True)
class RemovePower(Action):
    tag = "power.remove"
    command = "/power remove"

    name: str
    actor: Ref | None = None

    def run(self, play: Play) -> None:
        owners = _owners(play, self.actor)
        name = names.pick(self.name, owners[0].sheet.powers, f"power of {owners[0].name}").name
        rewrite(play, owners, lambda sheet: replace(sheet, powers=tuple(p for p in sheet.powers if p.name != name)))
        for one in owners:  # an open menu names powers by their place, which has now shifted
            play.update(one, actions=one.actions + 1)
        play.tell(Note(f"Removed {name} from {names.listed(one.name for one in owners)}."), _audience(owners))
