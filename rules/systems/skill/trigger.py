"""Triggered actions: declared with the rest, and rolled when they go off."""

import re
from dataclasses import dataclass, replace

from rules.core import names, targeting
from rules.core.action import Ref
from rules.core.game import Combatant, Game
from rules.core.play import Play
from rules.core.system import System
from rules.core.usage import at_will
from rules.errors import RuleError
from rules.systems.skill.acting import go_off
from rules.systems.skill.describing import Described, armed, warn_of_slips
from rules.systems.skill.rounds import rolled, take_stock
from rules.systems.skill.state import Declaration, state, update_state

_NOT_DECLARED = "Only what was declared can fire: next round, give /declare a trigger."


def _mentions(text: str, name: str) -> bool:
    return bool(re.search(rf"(?<!\w){re.escape(names.fold(name))}(?!\w)", names.fold(text)))


@dataclass(frozen=True, kw_only=True)
class FireTrigger(Described):
    """Fire a declared trigger, by default as an attack. `which` is part of the trigger's text, or its index."""

    tag = "round.trigger"
    command = "/round trigger"

    which: Ref | None = None

    def run(self, play: Play) -> None:
        now = rolled(play)
        actor = self._holder(play)
        triggers = now.declared[actor.id].triggers
        place = self._which(play, actor, triggers)
        filled = self._filled_in(actor, triggers[place])
        if filled._kind_is_unclear(actor):
            kinds = ((kind.title(), kind) for kind in ("attack", "defend", "other"))
            raise play.menu("What kind of action is it?", "kind", kinds, "Tap one, or give it with kind.")
        declaration = replace(filled.read(play, actor, "attack"), text=triggers[place])

        if actor.hidden:
            actor = targeting.begin_action(play, actor)
        play.say(f"{actor.name}'s trigger fires: {triggers[place]}", tone="headline")
        if (actor.id, place) in now.fired:
            play.warn("It has already fired this round.")
        warn_of_slips(play, actor, declaration)
        total = go_off(play, actor, declaration, None, force=True)
        guards = now.guards
        if declaration.kind == "defend":
            guards = {**guards, actor.id: max(total, guards.get(actor.id, total))}
        update_state(play, fired=(*now.fired, (actor.id, place)), guards=guards)
        take_stock(play)

    def _holder(self, play: Play) -> Combatant:
        declared = state(play.game).declared
        holders = [one for one in play.view.combatants if one.id in declared and declared[one.id].triggers]
        if self.actor is not None:
            actor = targeting.actor(play, self.actor)
            if actor not in holders:
                raise RuleError(f"{actor.name} declared no trigger this round. {_NOT_DECLARED}")
            return actor
        mine = [one for one in holders if play.caller.controls(one)]
        if not mine:
            raise RuleError(f"{'Nobody declared a' if play.caller.gm else 'You declared no'} trigger. {_NOT_DECLARED}")
        if len(mine) > 1:
            raise play.menu(
                "Whose trigger?", "actor", ((c.name, c.id) for c in mine), "Tap a name, or give it with as."
            )
        play.hide_options = play.hide_options or mine[0].hidden
        return mine[0]

    def _which(self, play: Play, actor: Combatant, triggers: tuple[str, ...]) -> int:
        places = list(range(len(triggers)))
        if isinstance(self.which, str):
            key = names.fold(self.which)
            places = [at for at in places if key == names.fold(triggers[at])] or [
                at for at in places if key in names.fold(triggers[at])
            ]
        elif self.which is not None:
            places = [at for at in places if at == self.which]
        elif isinstance(self.power, str):
            places = [at for at in places if _mentions(triggers[at], self.power)] or places
        if not places:
            declared = names.listed(map(names.quoted, triggers))
            raise RuleError(f"{actor.name} declared {declared}, and not that. {_NOT_DECLARED}")
        if len(places) > 1:
            raise play.menu("Which trigger?", "which", ((triggers[at], at) for at in places))
        return places[0]

    def _filled_in(self, actor: Combatant, trigger: str) -> "FireTrigger":
        """Return this action with `power` defaulting to the saved power that the trigger's text names."""
        named = [power.name for power in actor.sheet.powers if _mentions(trigger, power.name)]
        return replace(self, power=max(named, key=len)) if named and self.power is None else self

    def arm(self, play: Play, actor: Combatant, declaration: Declaration) -> Declaration:
        """Default to an at-will power, so that a triggered attack does not spend a daily by accident."""
        if self.power is None and declaration.kind == "attack":
            return armed(play, actor, declaration, at_will(actor).name or None)
        return super().arm(play, actor, declaration)

    def _kind_is_unclear(self, actor: Combatant) -> bool:
        """Whether to ask for the kind: a button gives none, and a power with no damage may be a defence."""
        if any(told is not None for told in (self.kind, self.skill, self.defence, self.vs, self.target, self.damage)):
            return False
        named = names.matches(self.power, actor.sheet.powers) if isinstance(self.power, str) else []
        return self.choose or any(power.damage is None for power in named)

    def consumes(self, game: Game, system: System) -> object:
        return game.fight and (game.fights, game.round, len(state(game).fired))
