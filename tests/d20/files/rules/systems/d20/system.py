"""The rules of plain d20."""

from collections.abc import Sequence
from dataclasses import dataclass

from rules.core import settings, sides, targeting
from rules.core.action import Action, Attack, Next
from rules.core.events import Event, HealthStated
from rules.core.game import Combatant, Game
from rules.core.health import HIT_POINTS
from rules.core.play import Play, state_updater
from rules.core.power import Power
from rules.core.system import Odds, System
from rules.core.vocabulary import ANY_BONUS, Word
from rules.core.wounds import land
from rules.dice import parse
from rules.errors import RuleError

ARMOUR = Word("armour", ANY_BONUS, spellings=("armor",), default=lambda sheet: 10)
# Hit boxes has a setting of this name too. Each system gets its own.
INITIATIVE = settings.choice("initiative", ("rolled", "party"), "whether the party always goes first")


@dataclass(frozen=True)
class D20State:
    turns: sides.SideTurns | None = None


update_state = state_updater(D20State)


def turns_of(game: Game) -> sides.SideTurns | None:
    return game.state.turns if isinstance(game.state, D20State) else None


@dataclass(frozen=True)
class Swing:
    target: Combatant
    face: int
    damage: int | None  # None on a miss


@dataclass(frozen=True)
class Swung(Event):
    attacker: Combatant
    swings: tuple[Swing, ...]


def hits(face: int, power: Power, target: Combatant) -> bool:
    return face + power.bonus >= ARMOUR.of(target.sheet)


class PlainD20(System):
    name = "d20"
    title = "Plain d20"
    advice = "Use /attack and /next here."
    policy = "Everyone attacks the enemy with the least health left."
    state_type = D20State
    stats = (ARMOUR,)
    settings = (INITIATIVE,)

    def start_fight(self, play: Play, party_bonus: int, foe_bonus: int) -> None:
        if INITIATIVE.of(play.game) == "party":
            update_state(play, turns=sides.SideTurns("party", "party"))
        else:
            update_state(play, turns=sides.roll_initiative(play, party_bonus, foe_bonus))

    def end_fight(self, play: Play) -> None:
        play.change(state=None)

    def attack(self, play: Play, action: Attack) -> None:
        attacker = targeting.attacker(play, action.actor)
        targets = targeting.targets(play, attacker, action.target, action.choose)
        if not targets:
            raise RuleError("An attack needs a target. Name one.")
        power = targeting.wield(play, attacker, action.power, action.damage, action.traits, action.bonus)
        attacker, swings = targeting.begin_action(play, attacker, targets[0]), []
        for target in targets:
            # Both are rolled, hit or miss, so that no refusal of entered dice depends on a secret.
            dice = play.dice_of(attacker, target)
            face, damage = dice.roll(20, "attack"), max(0, parse(power.damage or "d6").roll(dice, "damage").total)
            swings.append(Swing(target, face, damage if hits(face, power, target) else None))
        play.tell_of(swings, lambda swing: swing.target, lambda some: Swung(attacker, some))
        for swing in swings:
            if swing.damage:
                land(play, attacker, swing.target, swing.damage)
                play.tell(HealthStated(play.latest(swing.target)))
        if turns := turns_of(play.game):
            update_state(play, turns=sides.finish(play, turns, [attacker]))

    def next(self, play: Play, action: Next) -> None:
        if (turns := turns_of(play.game)) is None:
            raise RuleError("No fight is on. /fight start begins one.")
        update_state(play, turns=sides.pass_turn(play, turns, action.who))

    def settle(self, play: Play) -> None:
        if turns := turns_of(play.game):
            update_state(play, turns=sides.settle(play, turns))

    def acting(self, game: Game) -> list[Combatant]:
        turns = turns_of(game)
        return [up] if turns and (up := sides.current(game, turns)) else []

    def turn_key(self, game: Game) -> object:
        turns = turns_of(game)
        return game.fights, turns and turns.count

    def odds(self, game: Game, attackers: Sequence[tuple[Combatant, Power]], target: Combatant) -> Odds:
        from rules.dice.chances import Distribution
        from rules.dice.distribution import distribution

        ((_, power),) = attackers
        chance = sum(hits(face, power, target) for face in range(1, 21)) / 20
        damage = distribution(parse(power.damage or "d6")).floored(0)
        points = Distribution.mix([(chance, damage), (1 - chance, Distribution.constant(0))])
        return Odds(points, HIT_POINTS, miss=1 - chance, crit=0)

    def autoplay(self, game: Game) -> Action:
        for up in self.acting(game):
            if target := targeting.weakest_enemy(game, up):
                return Attack(actor=up.id, target=target.id)
        return Next()


SYSTEM = PlainD20
