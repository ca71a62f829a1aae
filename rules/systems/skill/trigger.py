"""Triggered actions: declared with the rest, and rolled when they go off."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from rules.core import names, targeting
from rules.core.action import Attack, Ref
from rules.core.game import Combatant, Game
from rules.core.narration import give_voice
from rules.core.play import Play
from rules.core.power import Power
from rules.core.usage import at_will
from rules.dnd4e.conditions import CANNOT_REACT
from rules.errors import RuleError
from rules.powers.system import System
from rules.systems.skill.acting import go_off
from rules.systems.skill.describing import Described, armed, note_idle_traits, on_the_books, still_saved, warn_of_slips
from rules.systems.skill.pausing import cues_of, offers
from rules.systems.skill.rounds import rolled, take_stock
from rules.systems.skill.state import Declaration, state, triggers_of, update_state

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
        give_voice(play, [actor])
        triggers = triggers_of(play.game, actor)
        place = self._which(play, actor, triggers)
        if self.choose and (actor.id, place) in now.fired:
            play.confirm("again", "That trigger has already fired this round. Fire it again?", "Fire it again")
        in_words = len(now.declared[actor.id].triggers)
        if place < in_words:
            filled = self._filled_in(actor, triggers[place])
        else:
            filled = self._as_readied(play.game, actor, now.readied(actor.id)[place - in_words])
        answers = (actor, place) in offers(play.game)
        if filled._kind_is_unclear(actor, doubt=answers and cues_of(play.game, actor)[place] == "hit"):
            kinds = ((kind.title(), kind) for kind in ("attack", "defend", "other"))
            raise play.menu("What kind of action is it?", "kind", kinds, "Tap one, or give it with kind.")
        if now.pause and answers and filled.target is None and filled._strikes(actor):
            filled = replace(filled, target=now.pause.actor)
        declaration = replace(filled.read(play, actor, "attack"), text=triggers[place])

        if actor.hidden:
            actor = targeting.begin_action(play, actor)
        play.say(f"{actor.name}'s trigger fires: {triggers[place]}", tone="headline")
        if (actor.id, place) in now.fired:
            play.warn("It has already fired this round.")
        warn_of_slips(play, actor, declaration)
        note_idle_traits(play, actor, declaration, self.traits)
        if unable := actor.conditions(*CANNOT_REACT):
            play.warn(f"{actor.name} is {unable[0].kind}, but reacts anyway.", actor)
        elif play.game.is_surprised(actor.side):
            play.warn(f"{actor.name} is surprised, but reacts anyway.", actor)
        go_off(play, actor, declaration, None, force=True)
        update_state(play, fired=(*now.fired, (actor.id, place)))
        if now.pause:
            waiting = tuple(asked for asked in now.pause.waiting if asked[0] != actor.id)
            update_state(play, pause=replace(now.pause, waiting=waiting, answered=True))
        take_stock(play)

    def _holder(self, play: Play) -> Combatant:
        holders = [one for one in play.view.combatants if triggers_of(play.game, one)]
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

    def _as_readied(self, game: Game, actor: Combatant, readied: Declaration) -> "FireTrigger":
        """Return this action with its options defaulting to those that an immediate power was declared with."""
        target = tuple(one.id for one in on_the_books(game, readied) if not one.hidden) or None
        return replace(
            self,
            kind=self.kind or ("attack" if readied.kind == "help" else readied.kind),
            power=still_saved(actor, readied.power) if self.power is None else self.power,
            target=target if self.target is None else self.target,
            stat=self.stat or readied.stat,
            skill=self.skill or readied.skill,
            vs=self.vs or readied.vs,
            defence=self.defence or readied.defence,
            damage=self.damage or readied.damage,
            traits=self.traits or readied.traits,
            bonus=readied.bonus if self.bonus is None else self.bonus,
            choose=False,
        )

    def arm(self, play: Play, actor: Combatant, declaration: Declaration) -> Declaration:
        """Default to an at-will power, so that a triggered attack does not spend a daily by accident."""
        if self.power is None and declaration.kind == "attack":
            return armed(play, actor, declaration, at_will(actor).name or None)
        return super().arm(play, actor, declaration)

    def _powers(self, actor: Combatant) -> Sequence[Power]:
        return names.matches(self.power, actor.sheet.powers) if isinstance(self.power, str) else []

    def _strikes(self, actor: Combatant) -> bool:
        return self._kind(actor, [], "attack") == "attack" and all(power.attacks for power in self._powers(actor))

    def _kind_is_unclear(self, actor: Combatant, doubt: bool) -> bool:
        """Whether to ask for the kind. A button gives none, and a power with no damage may be a defence.

        So may words that answer a blow, which is the `doubt`.
        """
        if any(told is not None for told in (self.kind, self.skill, self.defence, self.vs, self.target, self.damage)):
            return False
        if named := self._powers(actor):
            return any(power.damage is None and power.deed == "attack" for power in named)
        return self.choose or (doubt and self.power is None)

    def consumes(self, game: Game, system: System) -> object:
        return game.fight and (game.fights, game.round, len(state(game).fired))


def trigger_for(play: Play, action: Attack) -> FireTrigger | None:
    """After the roll, using an immediate power that was declared fires it."""
    now = state(play.game)
    if now.rolls is None or not isinstance(action.power, str):
        return None
    for one in play.view.combatants if action.actor is None else targeting.find_all(play, action.actor):
        for place, readied in enumerate(now.readied(one.id) if play.caller.controls(one) else ()):
            if names.matches(action.power, [readied.power]):
                which = len(now.declared[one.id].triggers) + place
                fire = FireTrigger(actor=one.id, which=which, target=action.target, damage=action.damage)
                return replace(fire, traits=action.traits, bonus=action.bonus)
    return None
