"""The forecast's way of fighting. A round is four actions, however many take part."""

from dataclasses import dataclass

from rules.core.action import Action, Next, Right
from rules.core.effects import roll_saves
from rules.core.game import SIDES, Combatant, Game, other
from rules.core.play import Play
from rules.core.power import Power
from rules.core.usage import with_damage
from rules.systems.skill.damage import damage
from rules.systems.skill.describing import spent
from rules.systems.skill.order import RollRound
from rules.systems.skill.resolve import ResolveRound
from rules.systems.skill.state import Declaration, state, update_state

POLICY = (
    "Everyone declares their default power (an at-will once that is spent) against the enemy with the fewest hits "
    "left, moving on to the next once enough is aimed at one to down it. No triggers, no defending, no healing."
)
_ROLL, _RESOLVE, _NEXT = RollRound(), ResolveRound(), Next()


def _power(one: Combatant) -> Power:
    usable = [power for power in one.sheet.attacks if power.deed == "attack" and power.action == "standard"]
    if usable and not spent(one, usable[0]):
        return with_damage(one, usable[0])
    return with_damage(one, next((power for power in usable if power.usage == "at-will"), Power()))


def _declarations(game: Game) -> dict[int, Declaration]:
    declared, plans = state(game).declared, {}
    standing = {side: [one for one in game.on(side) if one.standing] for side in SIDES}
    for side in SIDES:
        enemies = sorted([(one.health.left, one.id) for one in standing[other(side)] if not one.hidden])
        if not enemies or game.is_surprised(side):
            continue
        place = aimed = 0
        for one in standing[side]:
            if one.id not in declared:
                left, target = enemies[place % len(enemies)]
                power = _power(one)
                plans[one.id] = Declaration("attack", "", (target,), power)
                aimed += damage(one.sheet.level, power).full * (power.number("attacks") or 1)
                if aimed >= left:
                    place, aimed = place + 1, 0
    return plans


@dataclass(frozen=True, kw_only=True)
class _DeclareAll(Action):
    """Roll everyone's saves and make their declarations in a forecast. It is never stored, so it has no tag."""

    command = "/forecast"
    system = "skill"
    right = Right.GM

    plans: dict[int, Declaration]

    def run(self, play: Play) -> None:
        for one in play.game.combatants.values():
            roll_saves(play, one)
        declared = {**state(play.game).declared, **self.plans}
        update_state(play, declared=declared, ready=tuple(declared))


def autoplay(game: Game) -> Action:
    """Return the forecast's next action: declare, roll, resolve or end the round."""
    now = state(game)
    if now.rolls is not None:
        return _RESOLVE if now.pending else _NEXT
    if plans := _declarations(game):
        return _DeclareAll(plans=plans)
    return _ROLL if now.declared else _NEXT
