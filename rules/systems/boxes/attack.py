"""An attack: who can reach whom, a swing at each target, and what follows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from rules.core import targeting
from rules.core.action import Attack
from rules.core.effects import afflict
from rules.core.events import Audience, Event, HealthStated, Note
from rules.core.game import Combatant, Condition, Effect, Game, other
from rules.core.limits import MAX_EFFECTS
from rules.core.names import listed
from rules.core.play import Play
from rules.core.power import Power, trait_word
from rules.core.system import System
from rules.core.usage import at_will, spend, spent_as
from rules.core.wounds import land
from rules.dnd4e.attacks import damage_types_of
from rules.dnd4e.conditions import ONGOING
from rules.systems.boxes import hits, position
from rules.systems.boxes.hits import unhurt
from rules.systems.boxes.house_rules import DAMAGE_DICE
from rules.systems.boxes.state import state, update_state
from rules.systems.boxes.swing import Swing, swing, take_aim
from rules.systems.boxes.turns import on_turn, warn_out_of_turn

AT_ARMS_LENGTH = ("melee", "close")


@dataclass(frozen=True)
class Attacked(Event):
    attacker: Combatant
    power: Power
    swings: tuple[Swing, ...]
    opportunity: bool


@dataclass(frozen=True, kw_only=True)
class Opportunity(Attack):
    """An opportunity attack, from its button. A typed /attack out of turn is taken for one too."""

    tag = "attack.opportunity"
    system = "boxes"

    def consumes(self, game: Game, system: System) -> object:
        if isinstance(self.actor, int) and isinstance(self.target, int):
            opening = position.opening_for(game, self.actor, self.target)
            return game.fights, opening and opening.turn
        return None


def _nobody(attacker: Combatant) -> Combatant:
    """Stands in for a target when none is named or in play: default defences, and nothing else."""
    return Combatant(targeting.OFF_THE_BOOKS, "", other(attacker.side))


def attack(play: Play, action: Attack) -> None:
    attacker = targeting.attacker(play, action.actor)
    named = targeting.targets(play, attacker, action.target, action.choose) or [_nobody(attacker)]
    targets = [replace(one, health=unhurt(one)) if one.id == targeting.OFF_THE_BOOKS else one for one in named]
    power = _wield(play, attacker, action, isinstance(action, Opportunity))
    opportunity = _is_opportunity(play.game, action, attacker, power, targets)
    if opportunity and power.usage not in ("at-will", *play.system.glossary.with_traits((), action.traits or "")):
        power = _wield(play, attacker, action, opportunity)  # use an at-will, not a default daily
    hits.check_split(power, len(targets))
    closing = [] if opportunity else must_close(play.game, attacker, power, targets)
    if closing:
        far = f"{listed(one.name for one in closing)} {'is' if len(closing) == 1 else 'are'} out of melee"
        cure = "Close in and roll it, or attack with the trait ranged or area."
        play.confirm(position.CLOSING, f"{far}, so a {power.reach} attack cannot reach. {cure}", "Close to melee")
    if opportunity:
        position.close_opening(play, targets[0], attacker)
    else:
        _take_action(play, attacker)
    attacker = targeting.begin_action(play, attacker, None if opportunity else targets[0])
    strike(play, attacker, power, targets, opportunity)
    if closing:
        position.move(play, [play.latest(one) for one in closing], position.CLOSING, in_melee=True)
    if power.reach not in AT_ARMS_LENGTH and attacker.id in state(play.game).melee:
        position.provoke(play, [attacker])
    _hints(play, action, attacker, power)


def _wield(play: Play, attacker: Combatant, action: Attack, opportunity: bool) -> Power:
    ref, saved = action.power, attacker.sheet.powers
    if opportunity and ref is None and action.damage is None:
        basic = at_will(attacker, "melee")
        ref = next((place for place, one in enumerate(saved) if one.name == basic.name), None)
        if ref is None:
            attacker = replace(attacker, sheet=replace(attacker.sheet, powers=()))
    return targeting.wield(play, attacker, ref, action.damage, action.traits, action.bonus, action.choose)


def _is_opportunity(game: Game, action: Attack, attacker: Combatant, power: Power, targets: list[Combatant]) -> bool:
    if len(targets) > 1 or not position.opening_for(game, attacker.id, targets[0].id):
        return False
    return power.reach == "melee" and (isinstance(action, Opportunity) or not on_turn(game, attacker))


def must_close(game: Game, attacker: Combatant, power: Power, targets: Sequence[Combatant]) -> list[Combatant]:
    """List who must enter melee before this attack can be made, ignoring anyone who is not in the game."""
    if game.fight is None or power.reach not in AT_ARMS_LENGTH:
        return []
    return [one for one in position.out_of_melee(game, [attacker, *targets]) if one.id != targeting.OFF_THE_BOOKS]


def _take_action(play: Play, attacker: Combatant) -> None:
    game = play.game
    if attacker.id == targeting.OFF_THE_BOOKS or not on_turn(game, attacker):
        warn_out_of_turn(play, attacker)
    elif state(game).attacked.get(attacker.id) == game.round:
        play.warn(f"{attacker.name} has already attacked this turn.")
    else:
        update_state(play, attacked={**state(game).attacked, attacker.id: game.round})


def strike(
    play: Play, attacker: Combatant, power: Power, targets: Sequence[Combatant], opportunity: bool = False
) -> None:
    """Roll against each target, apply the hits and any ongoing damage, and spend the power."""
    split = len(targets) > 1
    swings = [
        swing(
            take_aim(play.game, attacker, power, target, split),
            play.dice_of(attacker, target),
            seat,
            not play.view.knows(target),
        )
        for seat, target in enumerate(targets, 1)
    ]
    if play.keeps_records:
        play.tell_of(swings, lambda one: one.aim.target, lambda some: Attacked(attacker, power, some, opportunity))
    for one in swings:
        target = one.aim.target
        land(play, attacker, target, one.counted.halves, int(one.critical))
        if target.id != targeting.OFF_THE_BOOKS and (one.hit or one.counted.halves):
            play.tell(HealthStated(play.latest(target)))
            if one.hit and power.number(ONGOING):
                _set_ongoing(play, play.latest(target), power)
    spend(play, attacker, power)


def _set_ongoing(play: Play, victim: Combatant, power: Power) -> None:
    ongoing = Condition(ONGOING, types=damage_types_of(power))
    name = " ".join((ONGOING, *ongoing.types))
    if victim.health.down:
        return
    if len(victim.effects) >= MAX_EFFECTS:  # a refusal now would throw the dice away
        play.warn(f"{victim.name} has {MAX_EFFECTS} effects, which is the limit, so {name} was not added.", victim)
        return
    afflict(play, victim, Effect(0, name, "save", conditions=(ongoing,)))
    play.say(f"{victim.name}: {name} (save ends).", victim)


def _hints(play: Play, action: Attack, attacker: Combatant, power: Power) -> None:
    hints = []
    if power.usage != "at-will" and attacker.id != targeting.OFF_THE_BOOKS and spent_as(power) not in attacker.spent:
        rest = "a short" if power.usage == "encounter" else "an extended"
        hints.append(f"{power.name or f'The {power.usage} power'} is spent until {rest} rest.")
    if action.damage and not DAMAGE_DICE.of(play.game):
        hints.append("No damage is rolled in hit boxes, unless the GM turns on the setting damage_dice.")
    typed = play.system.glossary.with_traits((), action.traits) if action.traits else ()
    if idle := [trait for trait in typed if trait_word(trait) in play.system.glossary.traits.idle]:
        hints.append(f"Hit boxes has no use for {listed(idle, 'or')}.")
    for hint in hints:
        play.tell(Note(hint, "hint"), Audience.GM if attacker.foe else Audience.TABLE)
