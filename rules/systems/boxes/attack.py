"""An attack: who can reach whom, a swing at each target, and what follows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from rules.core import targeting
from rules.core.action import Attack, ChosenPower
from rules.core.events import HealthStated, Result
from rules.core.game import Combatant, Game, other
from rules.core.names import listed
from rules.core.play import Play
from rules.core.power import Power
from rules.core.usage import at_will
from rules.core.wounds import land
from rules.dnd4e.conditions import warn_if_held
from rules.errors import RuleError
from rules.powers.act import NOBODY, Act
from rules.powers.resolving import resolve, with_extra_actions
from rules.powers.system import System
from rules.systems.boxes import hits, holding, position
from rules.systems.boxes.hits import unhurt
from rules.systems.boxes.house_rules import DAMAGE_DICE
from rules.systems.boxes.state import state, update_state
from rules.systems.boxes.swing import Swing, swing, take_aim
from rules.systems.boxes.turns import on_turn, take_action


@dataclass(frozen=True)
class Attacked(Result):
    attacker: Combatant
    power: Power
    swings: tuple[Swing, ...]
    opportunity: bool
    brief: bool = False  # one of a mob's
    volley: bool = False  # one of a power's several


@dataclass(frozen=True, kw_only=True)
class Opportunity(Attack):
    """An opportunity attack, from its button. A typed /attack out of turn is taken for one too."""

    tag = "attack.opportunity"
    system = "boxes"

    def run(self, play: Play) -> None:
        if self.actor is None or self.power is not None or self.damage is not None:
            return super().run(play)
        basic = at_will(targeting.find(play, self.actor), "melee")
        return play.system.attack(play, replace(self, power=ChosenPower(basic.name)))

    def consumes(self, game: Game, system: System) -> object:
        if isinstance(self.actor, int) and isinstance(self.target, int):
            provoker = game.combatants.get(self.target)
            opening = position.opening_for(game, self.actor, self.target) if provoker and provoker.standing else None
            return game.fights, opening and opening.turn
        return None


def perform(play: Play, act: Act) -> None:
    """Any one power: take the turn's action, and resolve it unless it has to wait for opportunity attacks."""
    user, opportunity = act.user, False
    if act.power.attacks:
        named = act.targets or (replace(NOBODY, side=other(user.side)),)
        targets = tuple(replace(one, health=unhurt(one)) if one.id == targeting.OFF_THE_BOOKS else one for one in named)
        act = replace(act, targets=targets)
        opportunity = _is_opportunity(play.game, act)
        if not act.power.volley or act.power.is_area:
            hits.check_split(act.power, len(targets))
    power = act.power
    if not opportunity and any(held.user == user.id for held in state(play.game).held):
        raise RuleError(f"{holding.waiting_text(play.game)} The action that is held then goes off by itself.")
    closing, breaks_away = ([], False) if opportunity else _closing(play.game, act)
    if closing and not act.mob:
        far = f"{listed(one.name for one in closing)} {'is' if len(closing) == 1 else 'are'} out of melee"
        cost = ", which provokes," if breaks_away else ""
        cure = f"Close in{cost} and roll it, or attack with the trait ranged or area."
        reach = next(one.reach for one in power.sequence if one.at_arms_length)
        play.confirm(position.CLOSING, f"{far}, so a {reach} attack cannot reach. {cure}", "Close to melee")
    opening = position.opening_for(play.game, user.id, act.targets[0].id) if opportunity else None
    if opportunity:
        position.close_opening(play, act.targets[0], user)
    elif power.action == "standard" and not act.mob:
        take_action(play, user)
    act = replace(act, user=targeting.begin_action(play, user, None if opportunity else act.aim))

    shoots = power.shoots and user.id in state(play.game).melee
    if breaks_away or shoots:
        position.give_opening(play, [act.user])
    if not opportunity and power.deed != "utility" and holding.must_wait(play.game, user):
        holding.hold(play, act, partial(go_off, play))
    else:
        go_off(play, act, opportunity)
    if opening and opening.left:
        position.stop_leaver(play, act.targets[0])
    if act.typed and act.typed.damage and power.deed == "attack" and not DAMAGE_DICE.of(play.game):
        play.note("No damage is rolled in Hit boxes, unless the GM turns on the setting “damage dice”.", user)


def _closing(game: Game, act: Act) -> tuple[list[Combatant], bool]:
    """Who must enter melee for this act, and whether its user has to break away from an enemy to reach them."""
    closing = must_close(game, act.user, act.power, act.targets) if act.power.attacks else []
    engaged = act.user.id in state(game).melee and bool(position.fighting(game, act.user, allies=False))
    return closing, bool(closing) and engaged


def go_off(play: Play, act: Act, opportunity: bool = False) -> None:
    """Close to melee if that is needed, and resolve the act."""
    closing, breaks_away = ([], False) if opportunity else _closing(play.game, act)

    def strike_and_close(attack: Power, targets: Sequence[Combatant]) -> list[Combatant]:
        """The move is told after the first result, and is made before any push."""
        hit = strike(play, act, attack, targets, opportunity)
        if closing:
            if breaks_away or act.user in closing:
                warn_if_held(play, act.user)
            position.move(play, [play.latest(one) for one in closing], position.CLOSING, in_melee=True)
            closing.clear()
        return hit

    resolve(play, act, strike_and_close)
    if (extra := with_extra_actions(play, act, state(play.game).extra)) != state(play.game).extra:
        update_state(play, extra=extra)


def _is_opportunity(game: Game, act: Act) -> bool:
    if act.typed is None or act.mob or act.targets[1:]:
        return False
    if not position.opening_for(game, act.user.id, act.targets[0].id):
        return False
    return act.power.reach == "melee" and (isinstance(act.typed, Opportunity) or not on_turn(game, act.user))


def provokers(game: Game, group: Sequence[Combatant]) -> dict[int, list[Combatant]]:
    """On whom each of a group may make an opportunity attack. On their side's turn, an old opening does not count."""
    now, found = state(game), dict[int, list[Combatant]]()
    if now.turns is None or any(on_turn(game, one) for one in group):
        return found
    their_turn = any(on_turn(game, ally) for ally in game.on(group[0].side))
    for enemy in game.on(other(group[0].side)):
        opening = now.openings.get(enemy.id)
        if opening and enemy.able and (opening.turn == now.turns.count or not their_turn):
            for taker in holding.interrupters(game, enemy.id):
                found.setdefault(taker.id, []).append(enemy)
    return found


def must_close(game: Game, attacker: Combatant, power: Power, targets: Sequence[Combatant]) -> list[Combatant]:
    """List who must enter melee before this attack can be made, ignoring anyone who is not in the game."""
    attacks = power.sequence
    near = {turn: one for turn, one in enumerate(attacks) if one.at_arms_length}
    if game.fight is None or not near:
        return []
    if len(near) < len(attacks) and not any(one.is_area for one in near.values()):  # those who are only shot at stay
        targets = [one for place, one in enumerate(targets) if place in {turn % len(targets) for turn in near}]
    return [one for one in position.out_of_melee(game, [attacker, *targets]) if one.id != targeting.OFF_THE_BOOKS]


def strike(play: Play, act: Act, attack: Power, targets: Sequence[Combatant], opportunity: bool) -> list[Combatant]:
    """Roll one attack against each target, tick their boxes, and return those who were hit."""
    attacker, split, aimed_at = play.latest(act.user), len(targets) > 1, [one.id for one in act.targets]
    swings = [
        swing(play, take_aim(play.game, attacker, attack, target, split, aimed_at), seat)
        for seat, target in enumerate(targets, 1)
    ]
    told = partial(Attacked, attacker, attack, opportunity=opportunity, brief=act.mob, volley=act.power.volley)
    play.tell_of(swings, lambda one: one.aim.target, told)
    for one in swings:
        target = one.aim.target
        land(play, attacker, target, one.counted.halves, int(one.critical))
        if target.id != targeting.OFF_THE_BOOKS and one.counted.dealt:
            play.tell(HealthStated(play.latest(target)))
    return [one.aim.target for one in swings if one.hit]
