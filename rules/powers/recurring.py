"""What comes round by itself: ongoing damage, regeneration, recharges and death saves."""

from collections.abc import Iterable
from dataclasses import dataclass

from rules.core.conditions import Condition
from rules.core.events import Event, HealthChanged, HealthStated
from rules.core.game import Combatant
from rules.core.play import Play
from rules.core.settings import DEATH_SAVES
from rules.core.usage import recharge
from rules.core.wounds import tally
from rules.dnd4e.conditions import ONGOING, REGEN
from rules.powers.helping import spend_surge

DEATH_SAVE_ON, FAILURES_TO_DIE = 10, 3


@dataclass(frozen=True)
class DeathSaved(Event):
    combatant: Combatant  # with this failure counted
    face: int


def start_of_turn(play: Play, combatant: Combatant) -> None:
    """Deal ongoing damage, then regenerate, then roll to recharge."""
    if combatant.effects:
        _suffer_ongoing(play, combatant)
    if combatant.effects or REGEN in combatant.sheet.stats:
        _regenerate(play, play.latest(combatant))
    if combatant.spent and not play.latest(combatant).health.down:
        recharge(play, combatant)


def ongoing_damage(play: Play, victim: Combatant, conditions: Iterable[Condition]) -> dict[tuple[str, ...], int]:
    """What these conditions deal each turn, by damage types. As in 4e, of two alike only the larger counts."""
    amounts: dict[tuple[str, ...], int] = {}
    for condition in conditions:
        if condition.kind == ONGOING:
            amounts[condition.types] = max(condition.amount, amounts.get(condition.types, 0))
    scaled = {types: play.system.ongoing(victim, amount) for types, amount in amounts.items()}
    return {types: play.system.harm(victim, [(points, types)]) for types, points in scaled.items() if points}


def _suffer_ongoing(play: Play, victim: Combatant) -> None:
    for types, points in ongoing_damage(play, victim, victim.conditions(ONGOING)).items():
        if not (before := play.latest(victim).health).down:
            hurt = play.update(victim, health=before.hurt(points))
            tally(play, hurt, taken=points)
            play.tell(HealthChanged(hurt, before, "damage", points, " ".join((ONGOING, *types))))


def regeneration(play: Play, one: Combatant) -> int:
    """What they regain each turn."""
    amount = max([one.sheet.stats.get(REGEN, 0), *(condition.amount for condition in one.conditions(REGEN))])
    return amount and play.system.scaled(one, amount)


def _regenerate(play: Play, one: Combatant) -> None:
    if (points := regeneration(play, one)) and one.health.lost and not one.health.down:
        healed = play.update(one, health=one.health.healed(points))
        play.tell(HealthChanged(healed, one.health, "healing", points, "regeneration"))


def death_save(play: Play, character: Combatant) -> None:
    """Under 10 is a failure, the third is death, and a 20 spends a surge."""
    one = play.latest(character)
    if not DEATH_SAVES.of(play.game) or one.health.dead:
        return
    face = play.dice_of(one).roll_unasked(20)
    one = play.update(one, death_saves=one.death_saves + (face < DEATH_SAVE_ON))
    if one.death_saves >= FAILURES_TO_DIE:
        one = play.update(one, health=one.health.killed(), death_saves=FAILURES_TO_DIE, converted=())
    play.tell(DeathSaved(one, face))
    if face == 20:
        play.tell(HealthStated(play.update(one, health=one.health.healed(max(1, spend_surge(play, one))))))
