"""Declaring with one tap: Ready, and Same again."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from rules.core import names
from rules.core.action import Ref
from rules.core.events import Note
from rules.core.game import Combatant
from rules.core.play import Play
from rules.core.power import Power
from rules.core.usage import at_will
from rules.errors import RuleError
from rules.powers.aiming import fitting
from rules.systems.skill.declare import file, spoken_for
from rules.systems.skill.describing import (
    armed,
    on_the_books,
    spent,
    still_saved,
)
from rules.systems.skill.rounds import RoundAction, declaring, take_stock
from rules.systems.skill.state import Declaration, has_action_left, may_declare, state, update_state


@dataclass(frozen=True, kw_only=True)
class _Tap(RoundAction):
    """A button press that acts for all of the caller's combatants."""

    command = "/round ready"

    def active(self, play: Play) -> list[Combatant]:
        """Those for whom the caller speaks and who may declare. Refuses if there are none."""
        declaring(play)
        mine = spoken_for(play)
        if not mine:
            raise RuleError("You have nobody in this fight. /declare or /attack joins it.")
        if active := [one for one in mine if may_declare(play.game, one)]:
            return active
        why = mine[0].why_out or "surprised"
        raise RuleError(f"{mine[0].name} is {why}, and has nothing to declare this round.")


def _ready(idle: bool, some: tuple[Combatant, ...]) -> Note:
    news = f"{names.listed(one.name for one in some)} {'is' if len(some) == 1 else 'are'} Ready"
    return Note(f"{news}, with nothing declared" if idle else news, "headline", some)


def make_ready(play: Play, waiting: Sequence[Combatant]) -> None:
    now = state(play.game)
    update_state(play, ready=(*now.ready, *(one.id for one in waiting)))
    for idle in (False, True):
        those = [one for one in waiting if (one.id not in now.declared) == idle]
        play.tell_of(those, lambda one: one, partial(_ready, idle))
    take_stock(play)


@dataclass(frozen=True, kw_only=True)
class Ready(_Tap):
    """Mark the caller's combatants Ready for the roll, even if they have declared nothing."""

    tag = "round.ready"

    def run(self, play: Play) -> None:
        now = state(play.game)
        waiting = [one for one in self.active(play) if one.id not in now.ready]
        if not waiting:
            raise RuleError("You are Ready already. /declare changes what you do.")
        make_ready(play, waiting)


def _has_spent(one: Combatant, power: Power) -> str:
    return f"{one.name} has spent {power.name or 'that power'}"


@dataclass(frozen=True, kw_only=True)
class SameAgain(_Tap):
    """Repeat the last declarations. `target` replaces a target who is out of the fight."""

    tag = "round.again"
    command = "Same again"

    target: Ref | None = None

    def run(self, play: Play) -> None:
        now = state(play.game)
        active = self.active(play)
        waiting = [one for one in active if has_action_left(play.game, one)]
        stunned = [(one, why) for one in active if one.id not in now.declared and (why := play.system.loses_turn(one))]
        if stunned and not waiting:
            one, why = stunned[0]
            raise RuleError(f"{one.name} is {why}, and has no action to repeat. /declare declares one anyway.")
        if not waiting:
            raise RuleError("You have already declared this round. /declare changes it.")
        repeating = [one for one in waiting if one.id in now.previous]
        if not repeating:
            raise RuleError("You have nothing to repeat yet. Use /declare or /attack.")
        filed = [(one, action) for one in repeating for action in self._actions(play, one)]
        file(play, filed, again=True, keep_triggers=True)
        for one, why in stunned:
            play.say(f"{one.name} is {why}, and does not act.", one)
        for one in repeating:
            for last in (now.previous[one.id], *now.previous_readied.get(one.id, ())):
                if spent(one, last.power):
                    play.note(f"{_has_spent(one, last.power)}, and goes on without it.", one)
        take_stock(play)

    def _actions(self, play: Play, one: Combatant) -> Iterator[Declaration]:
        """Their main action, and the immediate powers that they still have and have not declared anew."""
        now = state(play.game)
        yield (main := self._again(play, one, now.previous[one.id]))
        anew = {action.power.name for action in now.readied(one.id)}
        for last in now.previous_readied.get(one.id, ()):
            if not (spent(one, last.power) or last.power.name in anew):
                yield replace(self._again(play, one, last), triggers=main.triggers)

    def _again(self, play: Play, one: Combatant, last: Declaration) -> Declaration:
        hide_options = play.hide_options  # a tap has no options to give away
        why = f"{one.name}'s target is out of the fight." if last.targets else f"{one.name} had no target."
        if not spent(one, last.power):
            last = armed(play, one, last, still_saved(one, last.power))
        elif last.kind in ("attack", "help"):
            aim = last.targets[:1] if last.kind == "attack" else ()
            if not aim:
                why = f"{_has_spent(one, last.power)}, and attacks instead."
            last = Declaration("attack", "", aim, at_will(one), triggers=last.triggers)
        else:
            last = armed(play, one, replace(last, traits=None), None)
        play.hide_options = hide_options
        suited = [] if last.power.attacks else fitting(play.view, one, last.power)  # help reaches the downed
        able = {target.id for target in on_the_books(play.game, last) if target.able or target in suited}
        targets = tuple(ref for ref in last.targets if isinstance(ref, str) or ref in able)
        others = tuple(key for key in last.others if (other := play.game.combatants.get(key)) and other.able)
        waits = last.power.action == "immediate"  # it can be aimed when it fires
        if last.kind in ("attack", "affect", "help") and not (targets or waits):
            targets = others[:1] or self._new_target(play, one, last.power if last.kind == "help" else Power(), why)
        return replace(last, targets=targets, others=others)

    def _new_target(self, play: Play, one: Combatant, power: Power, why: str) -> tuple[Ref, ...]:
        some = fitting(play.view, one, power)
        some = [other for other in some if other.id == self.target] or some
        if len(some) > 1:
            raise play.menu(f"{why} Whom now?", "target", ((other.name, other.id) for other in some))
        return tuple(other.id for other in some)
