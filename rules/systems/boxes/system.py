"""Hit boxes, as the core sees it."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial

from rules.core import sides, targeting
from rules.core.action import Next, Record
from rules.core.damage import Types
from rules.core.events import Audience, Note
from rules.core.game import Combatant, Game
from rules.core.health import Health
from rules.core.limits import MAX_COMBATANTS
from rules.core.names import counted, listed
from rules.core.play import Play
from rules.core.power import Power
from rules.core.settings import FOE_HEALTH
from rules.core.sides import InitiativeGroup
from rules.core.view import View
from rules.dnd4e.attacks import ATTACK_TRAITS, ONGOING_DICE
from rules.dnd4e.conditions import D20_CONDITIONS, net_effect
from rules.dnd4e.stats import COMBAT_STATS, ITEM
from rules.errors import RuleError
from rules.powers.act import ACTION_POINT, SECOND_WIND, Act
from rules.powers.system import Odds, Positions, Switch, System
from rules.systems.boxes import hits, holding, house_rules, initiative, position, turns, validation
from rules.systems.boxes.attack import go_off, perform, provokers
from rules.systems.boxes.hits import HIT, USUAL_BOXES, boxes, unhurt
from rules.systems.boxes.state import BoxesState, state, update_state
from rules.systems.boxes.swing import take_aim


class Boxes(System):
    name = "boxes"
    title = "Hit boxes"
    advice = "Use /attack, /position and /next here."
    state_type = BoxesState
    stats = (*COMBAT_STATS, ITEM, *hits.BOX_STATS)
    traits = (*ATTACK_TRAITS, ONGOING_DICE)
    conditions = D20_CONDITIONS
    idle_settings = (FOE_HEALTH,)  # everyone sees boxes
    switches = (Switch(house_rules.DAMAGE_DICE, ("damage",)),)
    common_powers = (SECOND_WIND, ACTION_POINT)
    has_roles = True
    rolls_healing = False
    tactics = ("new flanks", "leaving melee")
    temporary_note = "In hit boxes that counts boxes, not hit points. A power's temporary hit points are 1 box."
    settings = (
        house_rules.INITIATIVE,
        house_rules.DAMAGE_DICE,
        house_rules.DAMAGE_THRESHOLD,
        house_rules.DAMAGE_MULTIPLES,
    )

    def full_health(self, game: Game, combatant: Combatant) -> Health:
        return unhurt(combatant)

    def shows_health(self, view: View, combatant: Combatant) -> bool:
        return True

    def points(self, amount: Fraction) -> int:
        return int(amount * HIT)

    def harm(self, combatant: Combatant, parts: Sequence[tuple[int, Types]]) -> int:
        """Apply the target's resistances and the like to damage dealt by hand, if it has a damage type."""
        points, types = sum(points for points, _ in parts), [types for _, types in parts]
        if not any(types):
            return hits.felling(combatant, points)
        return hits.against(combatant, (hits.Term("by hand", points),), types).halves

    def scaled(self, target: Combatant, hit_points: int) -> int:
        return HIT

    def ongoing(self, target: Combatant, hit_points: int) -> int:
        return hits.SOFT_HIT

    def healing(self, from_dice: int, from_surge: int) -> int:
        return max(from_dice, from_surge)

    def force_move(self, play: Play, target: Combatant, kind: str, squares: int) -> None:
        position.force(play, target, kind)

    def surge(self, combatant: Combatant) -> int:
        return HIT

    def start_fight(self, play: Play, party_bonus: int, foe_bonus: int) -> None:
        if house_rules.INITIATIVE.of(play.game) == "side":
            play.change(state=BoxesState(sides=sides.roll_initiative(play, party_bonus, foe_bonus)))
        else:
            play.change(state=BoxesState(initiative=initiative.roll_initiative(play, party_bonus, foe_bonus)))
        if foes := play.game.opposition:
            present = sum(not (one.away or one.turned) for one in play.game.party)
            standard = f"A standard fight for {counted(present, 'character')} has {USUAL_BOXES * present}."
            total = counted(sum(map(boxes, foes)), "box", "boxes")
            play.tell(Note(f"The foes have {total}. {standard}"), Audience.GM)

    def end_fight(self, play: Play) -> None:
        if state(play.game).held:
            play.confirm("drop", f"{holding.waiting_text(play.game)} End the fight without that?", "End it")
        game = play.game
        if (by_side := state(game).sides) and house_rules.INITIATIVE.of(game) == "side":
            sides.carry_over(play, by_side, done=[one.id for one in game.party if not turns.has_action(game, one)])
        play.change(state=None)

    def leave_fight(self, play: Play, characters: Sequence[Combatant]) -> None:
        """One who has taken their action has had their turn, should they come back this round."""
        if by_side := state(play.game).sides:
            done = [
                one.id for one in characters if one.id not in by_side.acted and not turns.has_action(play.game, one)
            ]
            update_state(play, sides=replace(by_side, acted=(*by_side.acted, *done)))

    def perform(self, play: Play, act: Act) -> None:
        perform(play, act)

    def has_turn_coming(self, game: Game, combatant: Combatant) -> bool:
        return turns.has_turn_coming(game, combatant)

    def turn_is_under_way(self, play: Play, combatant: Combatant) -> bool:
        now = state(play.game).turns
        return now is not None and combatant.id in (now.current, *now.opened) and combatant.id not in now.acted

    def provokers(self, game: Game, group: Sequence[Combatant]) -> dict[int, list[Combatant]]:
        return provokers(game, group)

    def begin_mob_turn(self, play: Play, member: Combatant) -> None:
        turns.begin_mob_turn(play, member)

    def end_mob_turns(self, play: Play, members: Sequence[Combatant]) -> None:
        turns.end_mob_turns(play, members)

    def next(self, play: Play, action: Next) -> None:
        if takers := holding.awaited(play.game):
            waiting = holding.waiting_text(play.game)
            if not (play.caller.gm or play.caller.no_gm):
                raise RuleError(f"{waiting} The turn can end after that.")
            play.confirm("pass", f"{waiting} Go on without that?", "Pass, and end the turn")
            holding.let_pass(play, takers)
            holding.settle(play, partial(go_off, play))
        now = state(play.game)
        if now.initiative:
            step = initiative.go_later if action.later else initiative.pass_turn
            update_state(play, initiative=step(play, now.initiative, action.who))
        elif now.sides:
            update_state(play, sides=sides.end_turn(play, now.sides, action))
        else:
            raise RuleError("No fight is on, so there is no turn to end. /fight start begins one.")

    def open_turn(self, play: Play, combatant: Combatant) -> None:
        position.close_opening(play, combatant)
        super().open_turn(play, combatant)

    def settle(self, play: Play) -> None:
        holding.settle(play, partial(go_off, play))
        now = state(play.game)
        if now.initiative and (settled := initiative.settle(play, now.initiative)) is not now.initiative:
            update_state(play, initiative=settled)
        elif now.sides and (by_side := sides.settle(play, now.sides)) is not now.sides:
            update_state(play, sides=by_side)
        holding.settle(play, partial(go_off, play))  # a turn's start may have ended a wait
        position.settle(play)

    def move_in_order(self, play: Play, names: str | None, after: str | None) -> bool:
        if (order := state(play.game).initiative) is None:
            return False
        if names is None:
            play.record = Record.READ
            seated = initiative.seated(play.game, order)
            able = [one.name for one in seated if one.standing and not one.hidden]
            play.say(f"Initiative: {listed(able, most=MAX_COMBATANTS) if able else 'nobody is standing'}.")
            return True
        if after is None:
            raise RuleError(
                "Initiative sets the turns in this fight. To move someone in it, add after: with whom they follow."
            )
        movers = targeting.find_all(play, names, only=targeting.able)
        for one in movers:
            if not play.caller.no_gm:
                targeting.control(play, one)
        anchor = targeting.find_all(play, after, only=targeting.able)[-1]
        update_state(play, initiative=initiative.move(play, order, movers, anchor))
        return True

    def reorder(self, play: Play) -> None:
        if by_side := state(play.game).sides:
            update_state(play, sides=sides.reorder(play, by_side))

    def check(self, game: Game) -> None:
        validation.check(game)

    def acting(self, game: Game) -> list[Combatant]:
        up = turns.current(game)
        return [up] if up else []

    def awaited(self, game: Game) -> list[Combatant]:
        return holding.awaited(game) or self.acting(game)

    def time_out(self, play: Play, silent: Sequence[Combatant]) -> None:
        if state(play.game).held:
            holding.let_pass(play, silent)
        else:
            super().time_out(play, silent)

    def turn_key(self, game: Game) -> object:
        under_way = state(game).turns
        return game.fights, under_way and under_way.count

    def odds(self, game: Game, attackers: Sequence[tuple[Combatant, Power]], target: Combatant) -> Odds:
        from rules.systems.boxes.odds import odds  # numpy loads on first use

        ((attacker, power),) = attackers
        return odds(take_aim(game, attacker, power, target))

    def split_odds(self, game: Game, act: Act) -> list[Odds]:
        from rules.systems.boxes.odds import odds

        hits.check_split(act.power, len(act.targets))
        aimed_at = [one.id for one in act.targets]
        return [odds(take_aim(game, act.user, act.power, one, True, aimed_at)) for one in act.targets]

    def positions(self, game: Game) -> Positions:
        return Positions(state(game).melee, state(game).flanking)

    def target_limit(self, power: Power) -> int:
        return hits.most_targets(power)

    def odds_key(self, game: Game, attacker: Combatant, power: Power, target: Combatant) -> Hashable:
        return net_effect(game, attacker, power, target), attacker.id in state(game).flanking and attacker.effects

    def extra_actions(self, game: Game) -> Mapping[int, int]:
        return state(game).extra

    def initiative_groups(self, game: Game) -> list[InitiativeGroup]:
        now = state(game)
        if now.initiative:
            return [InitiativeGroup((one.id,)) for one in initiative.seated(game, now.initiative)]
        if now.sides or house_rules.INITIATIVE.of(game) == "side":
            return sides.initiative_groups(game, now.sides.first if now.sides else "party")
        return initiative.groups(game)


SYSTEM = Boxes
