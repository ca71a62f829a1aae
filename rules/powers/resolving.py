"""A power going off: its attacks or its help, then its effects, and last its being spent."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from rules.core import names
from rules.core.conditions import PowerEffect
from rules.core.damage import in_order
from rules.core.game import Combatant, Effect
from rules.core.limits import MAX_EFFECTS, MAX_POINTS
from rules.core.play import Play
from rules.core.targeting import OFF_THE_BOOKS, distinct
from rules.core.usage import spend
from rules.dnd4e.attacks import damage_types_of
from rules.dnd4e.conditions import MARKED, written
from rules.powers.act import Act
from rules.powers.effects import has_room, in_words, put_effect, timed, with_marker
from rules.powers.helping import help_targets
from rules.powers.saves import roll_saves_before

# A system's arithmetic: roll one attack at these targets, tell of it, deal its damage, and return those it hit.
Strike = Callable[[Sequence[Combatant]], Sequence[Combatant]]


def resolve(play: Play, act: Act, strike: Strike) -> None:
    """Play an act out, whatever its power."""
    power, start = act.power, len(play.told)
    effects = planned_effects(play, act)
    roll_saves_before(play, [act])
    times = power.number("attacks") or 1
    reached: list[Combatant] = []
    if not power.attacks:
        help_targets(play, act)
        reached += act.targets
    elif times == 1 or power.is_area or not act.targets:
        for _ in range(times):
            reached += strike([play.latest(target) for target in act.targets])
    else:
        for number in range(times):
            reached += strike([next_standing(play, act.targets, number)])
    follow_up(play, act, effects, reached)
    if times > 1 or len(act.targets) > 1:
        play.gather(start)


def next_standing(play: Play, targets: Sequence[Combatant], turn: int) -> Combatant:
    """The target whose turn it is, or the next who stands. If all have fallen, it stays with that one."""
    at = turn % len(targets)
    in_turn = [play.latest(one) for one in (*targets[at:], *targets[:at])]
    return next((one for one in in_turn if not one.health.down), in_turn[0])


def planned_effects(play: Play, act: Act) -> dict[int, list[Effect]]:
    """What each target gets if it is hit. This comes before the dice, so that no refusal depends on them."""
    power = act.power
    if not (power.effect or power.traits):
        return {}
    planned: dict[int, list[Effect]] = {target.id: [] for target in act.targets}
    for target in act.targets:
        if power.effect:
            planned[target.id].append(effect_of(play, act.user, power.effect, target))
        if power.attacks and play.system.leaves_ongoing and (trait := power.ongoing):
            types = in_order({kind for part in damage_types_of(power) for kind in part})
            ongoing = replace(trait, amount=min(trait.amount, MAX_POINTS), types=types)
            planned[target.id].append(Effect(0, written(ongoing)[: names.MAX_NAME], "save", conditions=(ongoing,)))
    return planned


def effect_of(play: Play, user: Combatant, effect: PowerEffect, target: Combatant) -> Effect:
    """A power's effect, as this target would get it. One that is called just `marked` comes to say whose mark it is."""
    effect = with_marker(play, play.system.as_meant(play.game, effect), user)
    if names.fold(effect.name) == MARKED and MARKED not in play.game.words and not play.latest(user).hidden:
        effect = replace(effect, name=in_words(play.game, effect.conditions)[: names.MAX_NAME].strip())
    return timed(play, effect, target, lambda: user)


def follow_up(play: Play, act: Act, effects: dict[int, list[Effect]], reached: Sequence[Combatant]) -> None:
    """Leave effects on those who were hit or helped, move them, and spend the power."""
    power = act.power
    if not (power.effect or power.traits):
        return
    for target in distinct(play.latest(one) for one in reached if one.id != OFF_THE_BOOKS):
        if target.health.down and power.attacks:
            continue
        for effect in effects[target.id]:
            if has_room(play.latest(target), effect):
                put_effect(play, target, effect)
            else:  # a refusal now would throw the dice away
                limit = f"{target.name} has {MAX_EFFECTS} effects, which is the limit"
                play.warn(f"{limit}, so {effect.name} was not added.", target)
        if kind := power.forced_move:
            play.system.force_move(play, play.latest(target), kind, power.number(kind))
    if reached or "reliable" not in power.traits:
        spend(play, act.user, power)
    elif not power.spends_nothing:
        play.note(f"{power.name or 'The power'} is reliable, so the miss does not spend it.", act.user)
