"""Applying a rolled round, from the highest total down."""

from dataclasses import dataclass, replace

from rules.core import limits
from rules.core.effects import end_at_start
from rules.core.events import Event
from rules.core.game import Combatant, Game
from rules.core.play import Play
from rules.dnd4e.conditions import turn_lost_to
from rules.errors import RuleError
from rules.powers.resolving import next_standing
from rules.systems.skill.acting import go_off
from rules.systems.skill.amending import RoundStep, amend
from rules.systems.skill.describing import on_the_books
from rules.systems.skill.order import in_order, tell_order, with_face
from rules.systems.skill.pausing import pause_before
from rules.systems.skill.rounds import call_for_round_saves, rolled, take_stock
from rules.systems.skill.state import Declaration, state, update_state


@dataclass(frozen=True)
class ActionLost(Event):
    """An action that could not happen. `fallen` is the actor or target at fault, or None if the target is gone."""

    actor: Combatant
    fallen: Combatant | None
    why: str
    also: tuple[Combatant, ...] = ()  # the rest of a mob who lose theirs for the same reason

    @property
    def own(self) -> bool:
        """Whether it was lost through the actor's own state, and not the target's."""
        return self.fallen is not None and self.fallen.id == self.actor.id

    def merged(self, later: Event) -> Event | None:
        if not isinstance(later, ActionLost) or (later.why, later.own) != (self.why, self.own):
            return None
        return replace(self, also=(*self.also, later.actor)) if self.own or later.fallen == self.fallen else None


def _loss(game: Game, actor: Combatant, declaration: Declaration) -> ActionLost | None:
    if not actor.standing or game.is_surprised(actor.side):
        return ActionLost(actor, actor, actor.why_out or "surprised")
    if condition := turn_lost_to(actor):
        return ActionLost(actor, actor, condition)
    if not any(isinstance(ref, int) for ref in declaration.targets):
        return None
    targets = on_the_books(game, declaration)
    if any(
        one.standing or (one.side == actor.side and declaration.kind != "attack" and not one.away) for one in targets
    ):
        return None
    if not declaration.power.attacks and any(not one.away for one in targets):
        return None
    if not targets:
        return ActionLost(actor, None, "gone")
    return ActionLost(actor, targets[0], str(targets[0].why_out))


def _redirected(play: Play, declaration: Declaration) -> Declaration:
    """A mob's attack turns to the next named target who stands."""
    others = [one for key in declaration.others if (one := play.game.combatants.get(key)) and not one.away]
    if not others:
        return declaration
    turn = next((place for place, one in enumerate(others) if one.id in declaration.targets), 0)
    return replace(declaration, targets=(next_standing(play, others, turn).id,))


@dataclass(frozen=True, kw_only=True)
class ResolveRound(RoundStep):
    """Resolve actions in order. `force` allows those that would be lost or, at the end, replays `who`'s lost one."""

    tag = "round.resolve"
    command = "/round resolve"

    steps: int | None = None
    force: bool = False
    who: int | None = None

    def run(self, play: Play) -> None:
        steps = None if self.steps is None else limits.within(self.steps, 1, limits.MAX_COMBATANTS, "steps")
        if again := not rolled(play).pending:
            self._bring_back(play)
        if self.fixes:
            self._fix(play)
        now, start = state(play.game), len(play.told)
        for done, key in enumerate(now.pending[:steps]):
            if not self._goes_off(play, key, steps and steps - done, may_pause=not again):
                break
            if now.declared[key].mob:  # a run of a mob's attacks states each target's health once
                play.gather(start)
            else:
                start = len(play.told)
        if not (again or state(play.game).pending):
            call_for_round_saves(play)
        take_stock(play, resolving=steps != 1 and not again and state(play.game).pending != now.pending)

    def _goes_off(self, play: Play, key: int, steps: int | None, may_pause: bool) -> bool:
        """Give a combatant their place in the round, or else pause before it. No place pauses twice."""
        pause, mark, actor = state(play.game).pause, play.mark(), play.game.combatants[key]
        if pause and pause.actor == key:
            play.final = True
            with play.dice.repeating(pause.faces):
                replace(self, force=self.force or pause.force)._act(play, key)
        else:
            self._act(play, key)
            if may_pause and pause_before(play, mark, actor, steps, self.force):
                if play.dice.entering:
                    raise RuleError(
                        f"The round pauses for a trigger before {actor.name}'s action goes off. "
                        "Give only the dice up to and including that action, and the rest when it goes on."
                    )
                return False
        update_state(play, pending=state(play.game).pending[1:], pause=None)
        return True

    def _act(self, play: Play, key: int) -> None:
        """Carry out all of one combatant's actions, but for those that wait for a trigger."""
        now = state(play.game)
        assert now.rolls is not None
        main, partly = now.declared[key], False
        joined_first = now.actions(key)[: main.after]
        end_at_start(play, key, play.game.round)
        for action in [main] if key in now.partly else now.actions(key):
            actor, declaration = play.game.combatants[key], _redirected(play, action)
            if action.power.action == "immediate":
                if action is main:
                    play.say(f"{actor.name} waits for a trigger", actor, tone="headline")
            elif self.force or not (loss := _loss(play.game, actor, declaration)):
                go_off(play, actor, declaration, now.rolls[key] if action is main else None, self.force)
                partly = partly or action is not main
            else:
                play.tell(loss)
                if key not in state(play.game).lost and (action is main or (loss.own and action in joined_first)):
                    update_state(play, lost=(*state(play.game).lost, key))
                if loss.own:
                    break
        if partly and key in state(play.game).lost:
            update_state(play, partly=(*now.partly, key))

    def _bring_back(self, play: Play) -> None:
        lost = state(play.game).lost
        if not (self.force and lost):
            raise RuleError(f"Nothing is left to resolve in round {play.game.round}. /next ends it.")
        if self.who not in lost and len(lost) > 1:
            answers = ((play.game.combatants[key].name, key) for key in lost)
            raise play.menu("Whose lost action goes through after all?", "who", answers)
        forced = self.who if self.who in lost else lost[0]
        update_state(play, pending=(forced,), lost=tuple(key for key in lost if key != forced))

    def _fix(self, play: Play) -> None:
        """Apply the fixes, then sort the pending actions again, since their totals may have changed."""
        now = state(play.game)
        assert now.rolls is not None
        done = {key: roll for key, roll in now.rolls.items() if key not in now.pending}
        left = {key: now.rolls[key] for key in now.pending}
        for fix in self.fixes:
            was, key = amend(play, fix, left)
            old = left.pop(was)
            actor, face = play.game.combatants[key], old.face
            if actor.foe != play.game.combatants[was].foe:  # a foe's die is secret, so no character swaps with one
                face = play.d20(actor, "declaration")
                play.dice.afresh |= play.dice.rolled[-1].origin == "rolled"  # and not kept from an earlier fix
            new = with_face(play, key, face)
            left[key] = old if (key, new.parts) == (was, old.parts) else new
        left = in_order(play, {key: left[key] for key in state(play.game).declared if key in left})
        update_state(play, rolls=done | left, pending=tuple(left))
        tell_order(play, left)
