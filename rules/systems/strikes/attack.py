"""An attack or a combo, from the first d10 to the end of the turn."""

from collections.abc import Sequence
from dataclasses import dataclass

from rules.core import sides, targeting
from rules.core.action import Attack, Ref
from rules.core.events import Event, HealthStated
from rules.core.game import Combatant
from rules.core.play import Play
from rules.core.power import Power
from rules.core.wounds import land
from rules.dice import Expression, parse
from rules.errors import RuleError
from rules.systems.strikes.house_rules import DEFAULT_DAMAGE, HouseRules
from rules.systems.strikes.state import state, update_state
from rules.systems.strikes.strike import Flurry, MissCheck, flurry, miss_check


@dataclass(frozen=True)
class Part:
    """One attacker's share of an attack or combo."""

    attacker: Combatant
    power: Power
    flurry: Flurry


@dataclass(frozen=True)
class Struck(Event):
    """The result of an attack, which has one part, or of a combo, which has several."""

    parts: tuple[Part, ...]
    target: Combatant | None
    miss: MissCheck | None
    rules: HouseRules

    @property
    def damage(self) -> int:
        return sum(part.flurry.damage for part in self.parts)


def damage_of(power: Power) -> Expression:
    return parse(power.damage or DEFAULT_DAMAGE)


def one_target(play: Play, attacker: Combatant, ref: Ref | None, choose: bool = False) -> Combatant | None:
    found = targeting.targets(play, attacker, ref, choose)
    if len(found) > 1:
        raise RuleError("In strikes an attack or combo has one target. Name one.")
    return found[0] if found else None


def attack(play: Play, action: Attack) -> None:
    if action.bonus:
        raise RuleError(f"Nothing modifies the d10 in strikes. To add to each strike, use damage:d6{action.bonus:+}.")
    attacker = targeting.attacker(play, action.actor)
    target = one_target(play, attacker, action.target, action.choose)
    power = targeting.wield(play, attacker, action.power, action.damage, action.traits, choose=action.choose)
    strike(play, [(attacker, power)], target)
    if action.traits:
        play.say("Traits change nothing in a strikes attack.", tone="hint")


def strike(play: Play, attackers: Sequence[tuple[Combatant, Power]], target: Combatant | None) -> None:
    """Roll an attack or combo, apply its damage, and end the attackers' turns."""
    rules, turns = HouseRules.of(play.game), state(play.game).turns
    actors = [targeting.begin_action(play, one, target) for one, _ in attackers]
    if turns:
        sides.warn_out_of_turn(play, turns, actors)
    faces = [play.dice_of(one).roll(10, "attack") for one in actors]
    maximum = rules.combo_maximum and len(actors) > 1
    parts = [
        Part(one, power, flurry(face, damage_of(power), play.dice_of(one), rules, maximum, seat))
        for seat, (one, (_, power), face) in enumerate(zip(actors, attackers, faces, strict=True), 1)
    ]
    miss = miss_check([part.flurry for part in parts], play.dice_of(actors[0]), rules)
    struck = Struck(tuple(parts), target, miss, rules)
    play.tell(struck)
    for part in parts:
        land(play, part.attacker, target, part.flurry.damage, part.flurry.crits)
    if target and target.id != targeting.OFF_THE_BOOKS and struck.damage:
        play.tell(HealthStated(play.latest(target)))
    if turns:
        update_state(play, turns=sides.finish(play, turns, actors))
