"""Strikes, as the core sees it."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace

from rules.core import sides
from rules.core.action import Attack, Next, Use
from rules.core.game import Combatant, Game
from rules.core.library import Lookup
from rules.core.limits import check_issued
from rules.core.play import Play
from rules.core.power import SURGES, Power
from rules.core.random_table import RandomTable
from rules.core.settings import SwitchedOff
from rules.core.sides import InitiativeGroup
from rules.dnd4e.attacks import EXTRA_ACTION, ONGOING_DICE
from rules.dnd4e.conditions import DAMAGE_CONDITIONS, WARDS
from rules.dnd4e.stats import WILL
from rules.errors import RuleError
from rules.powers.act import Act
from rules.powers.system import Odds, Switch, System
from rules.systems.strikes import house_rules, modifiers
from rules.systems.strikes.attack import CRITICAL_MISS, end_turns, perform
from rules.systems.strikes.combo import ask_for_answer
from rules.systems.strikes.combo_card import (
    check_card,
    check_party,
    go_on_without,
    holding_up,
    roll_for_silent_opener,
    unseat,
)
from rules.systems.strikes.state import StrikesState, state, update_state


class Strikes(System):
    name = "strikes"
    title = "Strikes"
    advice = "Use /attack, /combo and /next here."
    state_type = StrikesState
    stats = (replace(WILL, side="foes", purpose="for morale"), modifiers.ARMOR_STAT)
    traits = (*modifiers.TRAITS, ONGOING_DICE, EXTRA_ACTION)
    conditions = DAMAGE_CONDITIONS | modifiers.CONDITIONS
    switches = (Switch(house_rules.TO_HIT, ("bonus", *modifiers.TO_HIT_CONDITIONS)),)
    recalls = (Lookup(RandomTable, CRITICAL_MISS),)
    shares_roll = True
    tactics = ("combos", "split strikes")
    settings = (
        house_rules.COMBO_DAMAGE,
        house_rules.STRIKE_TABLE,
        house_rules.CRIT_MULTIPLIER,
        house_rules.SWEET_SPOT,
        house_rules.CRITICAL_MISS_SAVE,
        house_rules.TO_HIT,
    )

    def has_surges(self, game: Game) -> bool:
        """Surges are no part of Strikes. A table takes them up by putting one on a character's sheet."""
        return any(
            "surges" in one.sheet.stats or any(power.one_of(SURGES) for power in one.sheet.powers)
            for one in game.characters
        )

    def start_fight(self, play: Play, party_bonus: int, foe_bonus: int) -> None:
        update_state(play, turns=sides.roll_initiative(play, party_bonus, foe_bonus), cards=())

    def end_fight(self, play: Play) -> None:
        if turns := state(play.game).turns:
            sides.carry_over(play, turns)
        play.change(state=None)

    def leave_fight(self, play: Play, characters: Sequence[Combatant]) -> None:
        unseat(play, {one.id for one in characters})

    def attack(self, play: Play, action: Attack) -> None:
        if action.bonus and (switch := self.waits_for(play.game, "bonus")):
            cure = f"The GM can turn it on. To add to each strike instead, use damage:d6{action.bonus:+}."
            raise SwitchedOff(f"Nothing modifies the attack roll while the setting “{switch}” is off. {cure}", switch)
        if not isinstance(action, Use):
            ask_for_answer(play)
        super().attack(play, action)

    def perform(self, play: Play, act: Act) -> None:
        perform(play, act)

    def has_turn_coming(self, game: Game, combatant: Combatant) -> bool:
        turns = state(game).turns
        return turns is not None and combatant.id not in turns.acted

    def may_go_early(self, game: Game, combatant: Combatant) -> bool:
        turns = state(game).turns
        return turns is not None and combatant in sides.waiting(game, turns)

    def turn_is_under_way(self, play: Play, combatant: Combatant) -> bool:
        turns = state(play.game).turns
        return turns is not None and combatant.id in turns.opened and combatant.id not in turns.acted

    def begin_mob_turn(self, play: Play, member: Combatant) -> None:
        if turns := state(play.game).turns:
            if member.side != turns.side:
                play.warn("They act out of turn: it is the other side's turn.")
            update_state(play, turns=sides.open_turn(play, turns, member))

    def end_mob_turns(self, play: Play, members: Sequence[Combatant]) -> None:
        end_turns(play, members)

    def next(self, play: Play, action: Next) -> None:
        turns = state(play.game).turns
        if turns is None:
            raise RuleError("No fight is on, so there is no turn to end. /fight start begins one.")
        update_state(play, turns=sides.end_turn(play, turns, action))

    def settle(self, play: Play) -> None:
        turns = state(play.game).turns
        if turns and (settled := sides.settle(play, turns)) is not turns:
            update_state(play, turns=settled)

    def reorder(self, play: Play) -> None:
        if turns := state(play.game).turns:
            update_state(play, turns=sides.reorder(play, turns))

    def check(self, game: Game) -> None:
        if game.fight and state(game).turns is None:
            raise RuleError("A fight is on, but turns is missing.")
        check_issued(game, *state(game).extra)
        for card in state(game).cards:
            check_card(game, card)

    def acting(self, game: Game) -> list[Combatant]:
        turns = state(game).turns
        up = sides.current(game, turns) if turns else None
        return [up] if up else []

    def awaited(self, game: Game) -> list[Combatant]:
        held = holding_up(game)
        return held[1] if held else self.acting(game)

    def time_out(self, play: Play, silent: Sequence[Combatant]) -> None:
        if held := holding_up(play.game):
            go_on_without(play, held[0])
            return
        roll_for_silent_opener(play, silent[0])
        super().time_out(play, [one for one in silent if self.has_turn_coming(play.game, one)])

    def odds(self, game: Game, attackers: Sequence[tuple[Combatant, Power]], target: Combatant) -> Odds:
        from rules.systems.strikes.odds import odds  # numpy loads on first use

        return odds(house_rules.HouseRules.of(game), attackers, target)

    def split_odds(self, game: Game, act: Act) -> list[Odds]:
        from rules.systems.strikes.odds import odds

        rules, attackers = house_rules.HouseRules.of(game), [(act.user, act.power)]
        return [odds(rules, attackers, one, place, len(act.targets)) for place, one in enumerate(act.targets)]

    def check_combo(self, members: Sequence[Combatant], target: Combatant | None) -> None:
        check_party(members, target)

    def odds_key(self, game: Game, attacker: Combatant, power: Power, target: Combatant) -> Hashable:
        rules = house_rules.HouseRules.of(game)
        against = modifiers.guard_of(rules, target), modifiers.armor_of(target), *target.conditions(*WARDS)
        return modifiers.Modifiers.of(rules, attacker, power), against

    def extra_actions(self, game: Game) -> Mapping[int, int]:
        return state(game).extra

    def initiative_groups(self, game: Game) -> list[InitiativeGroup]:
        turns = state(game).turns
        return sides.initiative_groups(game, turns.first if turns else "party")

    def turn_key(self, game: Game) -> object:
        turns = state(game).turns
        return game.fights, turns and turns.count


SYSTEM = Strikes
