"""Skill Combat, as the core sees it."""

from collections.abc import Hashable, Sequence
from dataclasses import replace
from fractions import Fraction

from rules.core import targeting
from rules.core.action import Attack, Choice, Next, Question
from rules.core.events import RoundBegan
from rules.core.game import Combatant, Game
from rules.core.health import Health
from rules.core.names import listed
from rules.core.play import Play
from rules.core.power import Power
from rules.core.settings import CARRY_ORDER
from rules.core.sides import InitiativeGroup
from rules.dnd4e.attacks import ATTACK_TRAITS
from rules.dnd4e.conditions import D20_CONDITIONS, net_effect
from rules.dnd4e.stats import COMBAT_STATS, ITEM, stat
from rules.errors import RuleError
from rules.powers.act import Act
from rules.powers.resolving import resolve
from rules.powers.system import Odds, System
from rules.systems.skill import pausing, rounds, shakeout, validation
from rules.systems.skill.damage import TABLE_TRAITS
from rules.systems.skill.declare import Declare, declare_act
from rules.systems.skill.describing import COMMON_POWERS
from rules.systems.skill.hits import HIT_STATS, HITS, as_hits, full_hits, surge_value
from rules.systems.skill.modifier import MODIFIER_TRAITS, modifier
from rules.systems.skill.order import RollRound
from rules.systems.skill.passing import let_pass
from rules.systems.skill.resolve import ResolveRound
from rules.systems.skill.state import Declaration, SkillState, has_action_left, may_declare, state, turn_key, unready
from rules.systems.skill.taps import make_ready
from rules.systems.skill.trigger import trigger_for


class SkillCombat(System):
    name = "skill"
    title = "Skill Combat"
    advice = "Use /declare or /attack here; the GM then uses /round roll, /round resolve and /next."
    state_type = SkillState
    stats = (*COMBAT_STATS, ITEM, *HIT_STATS)
    traits = (*ATTACK_TRAITS, *MODIFIER_TRAITS, *TABLE_TRAITS)
    conditions = D20_CONDITIONS
    common_powers = COMMON_POWERS
    idle_settings = (CARRY_ORDER,)
    has_roles = True
    leaves_ongoing = False  # the trait counts once, on the hit
    simultaneous = True
    tactics = ("triggers", "defending")

    def full_health(self, game: Game, combatant: Combatant) -> Health:
        """Hits, except for a character with real hit points between fights."""
        if game.is_fighting(combatant) or combatant.foe or combatant.sheet.hp is None:
            return full_hits(combatant)
        return Health(combatant.sheet.hp)

    def temporary(self, combatant: Combatant, amount: Fraction) -> int:
        return self.scaled(combatant, self.points(amount))

    def scaled(self, target: Combatant, hit_points: int) -> int:
        return as_hits(hit_points) if target.health.unit == HITS else hit_points

    def surge(self, combatant: Combatant) -> int:
        return surge_value(combatant.health)

    def start_fight(self, play: Play, party_bonus: int, foe_bonus: int) -> None:
        if party_bonus or foe_bonus or play.action.rolled:
            raise RuleError(
                "In Skill Combat no side rolls initiative: each round's rolls set its order. Use /fight start alone."
            )
        shakeout.enter_fight(play, play.game.party)
        play.tell(RoundBegan(1))
        rounds.open_round(play)

    def end_fight(self, play: Play) -> None:
        if pending := [one.name for key in state(play.game).pending if (one := play.game.combatants[key]).standing]:
            play.confirm("drop", f"Rolled, and yet to act: {listed(pending)}. End the fight without that?", "End it")
        shakeout.shake_out(play, play.game.party)
        play.change(state=None)

    def join_fight(self, play: Play, characters: Sequence[Combatant]) -> None:
        shakeout.enter_fight(play, characters)

    def leave_fight(self, play: Play, characters: Sequence[Combatant]) -> None:
        shakeout.step_out(play, characters)
        if (pending := state(play.game).pending) and {one.id for one in characters}.issuperset(pending):
            rounds.call_for_round_saves(play, without=characters)
        rounds.take_stock(play)

    def attack(self, play: Play, action: Attack) -> None:
        """One combatant's power is read as /declare reads it, so that it can change an earlier declaration."""
        if play.game.fight is None:
            if action.power is None and not (action.damage or action.traits):
                rounds.in_a_fight(play)
            return super().attack(play, action)
        if fires := trigger_for(play, action):
            return fires.run(play)
        if action.rolled:
            raise RuleError(
                f"In Skill Combat {action.command} only declares. Leave out rolled: the GM enters dice in /round roll."
            )
        rounds.declaring(play)
        named = targeting.find_all(play, action.actor) if isinstance(action.actor, str | tuple) else []
        if action.together or (named[1:] and not action.choose and any(one.able for one in named)):
            return super().attack(play, action)
        return Declare(
            kind="attack",
            target=action.target,
            power=action.power,
            damage=action.damage,
            traits=action.traits,
            bonus=action.bonus,
            actor=action.actor,
            choose=action.choose,
        ).run(play)

    def perform(self, play: Play, act: Act) -> None:
        if play.game.fight:
            declare_act(play, act)
        elif act.power.attacks:
            rounds.in_a_fight(play)
        else:
            resolve(play, replace(act, user=targeting.begin_action(play, act.user)), lambda *_: ())

    def has_turn_coming(self, game: Game, combatant: Combatant) -> bool:
        return has_action_left(game, combatant)

    def save_is_coming(self, play: Play, combatant: Combatant) -> bool:
        now = state(play.game)
        return play.game.fight is not None and (now.rolls is None or bool(now.pending))

    def end_mob_turns(self, play: Play, members: Sequence[Combatant]) -> None:
        if play.game.fight:
            rounds.take_stock(play)

    def next(self, play: Play, action: Next) -> None:
        if action.later:
            raise RuleError("Nobody goes later in Skill Combat: the rolls set the order. To react, declare a trigger.")
        if not play.caller.gm:
            raise RuleError("Only the GM ends a round in Skill Combat. To do nothing this round, use /round ready.")
        now = rounds.in_a_fight(play)
        if action.who is not None:
            raise RuleError("Skill Combat has no turns to pass. /next alone ends the round.")
        left = [play.game.combatants[key] for key in (now.declared if now.rolls is None else now.pending)]
        unfinished = [one for one in left if not play.game.is_surprised(one.side)]
        if unfinished and "drop" not in action.agreed:
            first = Choice("Roll first", RollRound()) if now.rolls is None else Choice("Resolve first", ResolveRound())
            waiting = listed(one.name for one in unfinished)
            question = f"Yet to act: {waiting}. End the round without that?"
            raise Question(question, [first, Choice("End it anyway", replace(action, agreed=("drop",)))])
        ambush = now.rolls is None and play.game.is_surprised("party")
        if ambush and (
            unseen := [one.name for one in play.game.opposition if one.hidden and may_declare(play.game, one)]
        ):
            cure = "To strike from hiding, tap GM on the board, and then Act."
            play.confirm("drop", f"Hidden, and yet to use the surprise: {listed(unseen)}. {cure}", "End it anyway")
        rounds.end_round(play)

    def settle(self, play: Play) -> None:
        rounds.forget_the_departed(play)

    def check(self, game: Game) -> None:
        validation.check(game, self.glossary)

    def acting(self, game: Game) -> list[Combatant]:
        """Those still to declare; after the roll, whoever goes next."""
        now = state(game)
        if now.rolls is not None:
            return [one for key in now.pending if not (one := game.combatants[key]).hidden][:1]
        return [one for one in unready(game) if one.id not in now.declared and not one.hidden] if game.fight else []

    def awaited(self, game: Game) -> list[Combatant]:
        """Those who are not Ready. After the roll, those whose triggers the round is paused for."""
        return [one for one in unready(game) if not one.hidden] if state(game).rolls is None else pausing.awaited(game)

    def time_out(self, play: Play, silent: Sequence[Combatant]) -> None:
        if state(play.game).rolls is None:
            make_ready(play, silent)
        else:
            let_pass(play, silent, for_the_round=True)

    def turn_key(self, game: Game) -> object:
        return turn_key(game)

    def odds(self, game: Game, attackers: Sequence[tuple[Combatant, Power]], target: Combatant) -> Odds:
        from rules.systems.skill.odds import odds  # numpy loads on first use

        ((attacker, power),) = attackers
        return odds(game, attacker, power, target)

    def split_odds(self, game: Game, act: Act) -> list[Odds]:
        from rules.systems.skill.odds import odds

        aimed_at = tuple(one.id for one in act.targets)
        return [odds(game, act.user, act.power, one, aimed_at) for one in act.targets]

    def odds_key(self, game: Game, attacker: Combatant, power: Power, target: Combatant) -> Hashable:
        return net_effect(game, attacker, power, target)

    def initiative_groups(self, game: Game) -> list[InitiativeGroup]:
        """Initiative only settles ties between the round's rolls."""
        return [InitiativeGroup((one.id,), stat(one.sheet, "initiative")) for one in game.combatants.values()]

    def order_bonus(self, game: Game, user: Combatant, power: Power, target: Combatant) -> int:
        declaration = Declaration("attack" if power.attacks else "help", power=power)
        return sum(number for _, number in modifier(game, user, declaration, target))

    def has_yet_to_act(self, game: Game, combatant: Combatant) -> bool:
        now = state(game)
        return now.rolls is None or combatant.id in now.pending


SYSTEM = SkillCombat
