"""One action going off: the check against each target, and the damage."""

from dataclasses import dataclass
from typing import Literal

from rules.core import targeting
from rules.core.action import Ref
from rules.core.events import Event, HealthStated
from rules.core.game import Combatant, Game
from rules.core.play import Play
from rules.core.usage import spend
from rules.core.wounds import land
from rules.dnd4e.attacks import attack_roll
from rules.systems.skill.damage import Damage, damage, on_a_miss
from rules.systems.skill.dc import Dc, dc
from rules.systems.skill.describing import first_target
from rules.systems.skill.modifier import modifier
from rules.systems.skill.state import CheckRoll, Declaration, state

Verdict = Literal["hit", "critical", "miss", "foiled", "unjudged"]


@dataclass(frozen=True)
class Checked(Event):
    """One d20 rolled against one DC. `label` names a target who is not in the game."""

    actor: Combatant
    declaration: Declaration
    target: Combatant | None
    label: str
    roll: CheckRoll
    dc: Dc


@dataclass(frozen=True)
class AttackChecked(Checked):
    verdict: Verdict
    damage: Damage
    hits: int
    guard: int | None


def guard(game: Game, defender: Combatant) -> int | None:
    """Return the defender's best `defend` total this round, whether declared or triggered."""
    now, key = state(game), defender.id
    triggered = now.guards.get(key)
    if now.rolls and key in now.rolls and now.declared[key].kind == "defend" and key not in now.lost:
        return now.rolls[key].total if triggered is None else max(triggered, now.rolls[key].total)
    return triggered


def _verdict(roll: CheckRoll, needed: int | None, guarding: int | None) -> Verdict:
    total = roll.total
    if guarding is not None and guarding > total:
        return "foiled"
    if needed is None:
        return "miss" if roll.face == 1 else "unjudged"
    hit, critical = attack_roll(roll.face, total, needed)
    return "critical" if critical else "hit" if hit else "miss"


def _attack(
    play: Play, actor: Combatant, declaration: Declaration, target: Combatant | None, label: str, roll: CheckRoll
) -> None:
    level, power = actor.sheet.level, declaration.power
    needed, guarding = dc(play.game, actor, declaration, target), guard(play.game, target) if target else None
    verdict = _verdict(roll, needed.number, guarding)
    worked = damage(level, power, verdict == "critical" or (verdict == "unjudged" and roll.face == 20))
    hits = on_a_miss(level, power, target) if verdict == "miss" else 0 if verdict == "foiled" else worked.full
    play.tell(AttackChecked(actor, declaration, target, label, roll, needed, verdict, worked, hits, guarding))
    if hits and verdict != "unjudged":
        land(play, actor, target, hits, int(verdict == "critical"))
        if target:
            play.tell(HealthStated(play.latest(target)))


def go_off(play: Play, actor: Combatant, declaration: Declaration, first: CheckRoll | None, force: bool = False) -> int:
    """Carry out an action on each target and return the best total. `first` is the first target's roll, if made."""
    aim = first_target(play.game, declaration)
    actor = targeting.begin_action(play, actor, aim if aim and aim.side != actor.side else None)
    spend(play, actor, declaration.power)
    totals = []
    refs: tuple[Ref, ...] = declaration.targets or ("",)
    for place, ref in enumerate(refs):
        target, label = (play.game.combatants.get(ref), "") if isinstance(ref, int) else (None, ref)
        if isinstance(ref, int) and len(refs) > 1 and not (target and (force or target.standing)):
            if target:
                play.say(f"{actor.name} passes over {target.name}, who is out of the fight.", target)
            continue
        if place or first is None:
            dice = play.dice_of(actor, target)
            roll = CheckRoll(dice.roll(20, f"target {actor.id}"), modifier(play.game, actor, declaration, target))
        else:
            roll = first
        if declaration.kind == "attack":
            _attack(play, actor, declaration, target, label, roll)
        else:
            play.tell(Checked(actor, declaration, target, label, roll, dc(play.game, actor, declaration, target)))
        totals.append(roll.total)
    return max(totals, default=0)
