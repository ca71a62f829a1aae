"""Hit boxes, as the core sees it."""

from collections.abc import Sequence
from fractions import Fraction

from rules.core import sides
from rules.core.action import Action, Attack, Next
from rules.core.events import Audience, Note
from rules.core.game import Combatant, Game
from rules.core.health import Health
from rules.core.names import counted
from rules.core.play import Play
from rules.core.power import Power
from rules.core.system import Odds, System
from rules.dnd4e.attacks import ATTACK_TRAITS
from rules.dnd4e.conditions import ONGOING
from rules.dnd4e.stats import COMBAT_STATS
from rules.errors import RuleError
from rules.systems.boxes import autoplay, hits, house_rules, initiative, position, turns, validation
from rules.systems.boxes.attack import attack
from rules.systems.boxes.hits import HIT, USUAL_BOXES, boxes, unhurt
from rules.systems.boxes.state import BoxesState, state, update_state
from rules.systems.boxes.swing import take_aim


class Boxes(System):
    name = "boxes"
    title = "Hit boxes"
    advice = "Use /attack, /position and /next here."
    policy = autoplay.POLICY
    state_type = BoxesState
    stats = (*COMBAT_STATS, *hits.BOX_STATS)
    traits = ATTACK_TRAITS
    conditions = frozenset({ONGOING})
    settings = (
        house_rules.INITIATIVE,
        house_rules.DAMAGE_DICE,
        house_rules.DAMAGE_THRESHOLD,
        house_rules.DAMAGE_MULTIPLES,
    )

    def full_health(self, game: Game, combatant: Combatant) -> Health:
        return unhurt(combatant)

    def points(self, combatant: Combatant, amount: Fraction) -> int:
        return int(amount * HIT)

    def harm(self, combatant: Combatant, points: int, damage_types: tuple[str, ...]) -> int:
        """Apply the target's resistances and the like to damage dealt by hand, if it has a damage type."""
        if not damage_types:
            return points
        return hits.against(combatant.sheet, (hits.Term("by hand", points),), damage_types).halves

    def surge(self, combatant: Combatant) -> int:
        return HIT

    def start_fight(self, play: Play, party_bonus: int, foe_bonus: int) -> None:
        if house_rules.INITIATIVE.of(play.game) == "side":
            play.change(state=BoxesState(sides=sides.roll_initiative(play, party_bonus, foe_bonus)))
        else:
            play.change(state=BoxesState(initiative=initiative.roll_initiative(play, party_bonus, foe_bonus)))
        if foes := play.game.foes:
            present = sum(not one.away for one in play.game.party)
            standard = f"A standard fight for {counted(present, 'character')} has {USUAL_BOXES * present}."
            total = counted(sum(map(boxes, foes)), "box", "boxes")
            play.tell(Note(f"The foes have {total}. {standard}"), Audience.GM)

    def end_fight(self, play: Play) -> None:
        if by_side := state(play.game).sides:
            sides.carry_over(play, by_side)
        play.change(state=None)

    def attack(self, play: Play, action: Attack) -> None:
        attack(play, action)

    def next(self, play: Play, action: Next) -> None:
        now = state(play.game)
        if now.initiative:
            update_state(play, initiative=initiative.pass_turn(play, now.initiative, action.who))
        elif now.sides:
            update_state(play, sides=sides.pass_turn(play, now.sides, action.who))
        else:
            raise RuleError("No fight is on, so there is no turn to end. /fight start begins one.")

    def open_turn(self, play: Play, combatant: Combatant) -> None:
        position.close_opening(play, combatant)
        if combatant.effects:
            turns.suffer_ongoing(play, combatant)
        turns.regenerate(play, combatant)

    def settle(self, play: Play) -> None:
        now = state(play.game)
        if now.initiative and (settled := initiative.settle(play, now.initiative)) is not now.initiative:
            update_state(play, initiative=settled)
        elif now.sides and (by_side := sides.settle(play, now.sides)) is not now.sides:
            update_state(play, sides=by_side)
        position.settle(play)

    def reorder(self, play: Play) -> None:
        now = state(play.game)
        if now.sides:
            update_state(play, sides=sides.reorder(play, now.sides))
        elif now.initiative:
            play.warn("Initiative sets the turns in this fight. The party's order counts with side initiative.")

    def check(self, game: Game) -> None:
        validation.check(game)

    def acting(self, game: Game) -> list[Combatant]:
        up = turns.current(game)
        return [up] if up else []

    def turn_key(self, game: Game) -> object:
        under_way = state(game).turns
        return game.fights, under_way and under_way.count

    def odds(self, game: Game, attackers: Sequence[tuple[Combatant, Power]], target: Combatant) -> Odds:
        from rules.systems.boxes.odds import odds  # numpy loads on first use

        ((attacker, power),) = attackers
        return odds(take_aim(game, attacker, power, target))

    def autoplay(self, game: Game) -> Action:
        return autoplay.AutoTurn() if self.acting(game) else Next()


SYSTEM = Boxes
