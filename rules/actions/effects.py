"""Adding, removing and saving against effects."""

from dataclasses import dataclass, replace

from rules.core import names, targeting
from rules.core.action import Action, Ref, Refs
from rules.core.conditions import Duration
from rules.core.effects import may_save
from rules.core.events import Audience
from rules.core.game import Combatant, Effect, Game
from rules.core.limits import modifier
from rules.core.play import Play
from rules.dnd4e.conditions import read_conditions, read_effect, written
from rules.errors import RuleError
from rules.powers.durations import split_duration
from rules.powers.effects import (
    effect_notes,
    in_words,
    put_effect,
    remove_conditions,
    tell_what_waits,
    timed,
    with_marker,
)
from rules.powers.saves import roll_save
from rules.powers.slips import ask_about_slips, types_of
from rules.powers.system import System


def _called(victim: Combatant, name: str) -> list[Effect]:
    """The effects that a name fits, if need be without its duration, or with `ongoing fire` for `ongoing 5 fire`."""
    if found := names.matches(name, victim.effects):
        return found
    short, duration = split_duration(name)
    if found := names.matches(short, victim.effects):
        return [one for one in found if duration and one.until == duration.until] or found
    bare = set(read_conditions(name))
    return [one for one in victim.effects if bare and bare <= {replace(part, amount=0) for part in one.conditions}]


def _effects_on(victim: Combatant, name: str) -> list[Effect]:
    """The effects of the one name that is meant. There may be several, with different ends."""
    if not victim.effects:
        raise RuleError(f"{victim.name} is under no effect. If {names.quoted(name)} was there, it has ended.")
    found = _called(victim, name)
    if len({names.fold(one.name) for one in found}) != 1:
        distinct = {names.fold(one.name): one for one in found or victim.effects}
        found = names.exact(names.pick(name, list(distinct.values()), f"effect on {victim.name}").name, victim.effects)
    return found


def _end_whole(play: Play, victim: Combatant, effects: list[Effect], name: str) -> None:
    left = tuple(old for old in victim.effects if old not in effects)
    play.update(victim, effects=left)
    play.say(f"{name} on {victim.name} ends{', but another stays' if names.exact(name, left) else ''}.", victim)


def _likely_source(play: Play, victim: Combatant) -> Combatant | None:
    """Who marks, if the name does not say: the caller's own combatant, or else the one acting, if an enemy."""
    acting = play.system.acting(play.game)
    likely = (targeting.own(play), acting[0] if len(acting) == 1 else None)
    return next((one for one in likely if one and one.side != victim.side), None)


@dataclass(frozen=True, kw_only=True)
class AddEffect(Action):
    tag = "effect.add"
    command = "/effect add"

    who: Refs
    name: str
    until: str | None = None
    actor: Ref | None = None  # whom "my" and "your" mean, once that has been asked

    def run(self, play: Play) -> None:
        play.refuse_spectator("add an effect")
        typed, duration = split_duration(self.name, self.until)
        stranger = duration and duration.name and not names.matches(duration.name, play.view.combatants)
        if self.until is None and stranger:  # `Oath until the Duke's turn`
            typed, duration = self.name, None
        effect = replace(
            read_effect(names.new_name(typed, commas=True), play.game.words), duration=duration or Duration("removed")
        )
        ask_about_slips(play, types_of(read_conditions(typed)), self.name, lambda text: replace(self, name=text))
        victims = targeting.at_hand(play, targeting.find_all(play, self.who))
        shown, start = min(victims, key=lambda one: one.hidden), len(play.told)
        effect = with_marker(play, effect, _likely_source(play, shown))
        for victim in victims:
            put_effect(play, victim, timed(play, effect, victim, lambda: self._user(play)))
        play.gather(start)
        if sentences := effect_notes(play, effect.name, effect.conditions, shown):
            play.say(" ".join(sentences), shown, tone="hint")
        tell_what_waits(play, {one.kind: written(one) for one in effect.conditions}, Audience.TABLE, shown)

    def _user(self, play: Play) -> Combatant:
        """Whom "my" or "your" means. A power's text calls its user "you", who is usually the one acting."""
        if self.actor is not None:
            return targeting.find(play, self.actor)
        if not play.caller.gm or targeting.own(play):
            return targeting.actor(play, None)
        acting = play.system.acting(play.game)
        if "your" in names.fold(self.until or self.name).split() and len(acting) == 1:
            return acting[0]
        raise play.menu("Until whose next turn?", "actor", ((one.name, one.id) for one in play.view.combatants))


@dataclass(frozen=True, kw_only=True)
class RemoveEffect(Action):
    tag = "effect.remove"
    command = "/effect remove"

    who: Refs
    name: str
    only: tuple[int, ...] = ()  # the very effects, if a menu chose them

    def run(self, play: Play) -> None:
        named = targeting.at_hand(play, targeting.find_all(play, self.who))
        for victim in [one for one in named if _called(one, self.name)] or named:
            if not play.caller.no_gm:
                targeting.control(play, victim)
            if self.only:
                _end_whole(play, victim, [effect for effect in victim.effects if effect.id in self.only], self.name)
            else:
                self._end(play, victim)

    def _end(self, play: Play, victim: Combatant) -> None:
        """A condition ends in every effect that has it, and leaves the rest: standing up leaves a daze."""
        typed, duration = split_duration(self.name)
        named = read_conditions(typed, play.game.words)
        held = victim.conditions(*(one.kind for one in named))
        ending = [one for one in dict.fromkeys(held) if replace(one, by=0) in named]
        if duration or not ending or names.fold(typed) != names.fold(in_words(play.game, named)):
            effects = _effects_on(victim, self.name)
            ending = [one for one in effects[0].conditions if one in held]
            if len(ending) in (0, len(effects[0].conditions)):
                _end_whole(play, victim, effects, effects[0].name)
                return
        remove_conditions(play, victim, ending.__contains__)
        play.say(f"{in_words(play.game, ending)} on {victim.name} ends.", victim)


@dataclass(frozen=True, kw_only=True)
class Save(Action):
    """One saving throw for each effect: the one named, else those due, else all that a save ends."""

    tag = "effect.save"
    command = "/effect save"

    who: Refs
    name: str | None = None
    bonus: int | None = None

    def run(self, play: Play) -> None:
        named = [targeting.control(play, one) for one in targeting.at_hand(play, targeting.find_all(play, self.who))]
        saving = [one for one in named if may_save(one) and self._effects(one)]
        for victim in targeting.seen_first(saving or named[:1]):
            self._save(play, victim)

    def _effects(self, victim: Combatant) -> list[Effect]:
        if self.name is not None:
            return _called(victim, self.name)
        return [e for e in victim.effects if e.save_due] or [e for e in victim.effects if e.until == "save"]

    def _save(self, play: Play, victim: Combatant) -> None:
        play.hide_options = play.hide_options or (victim.foe and self.bonus is not None)
        effects = self._effects(victim) if self.name is None else _effects_on(victim, self.name)
        if not effects:
            raise RuleError(f"{victim.name} has no effect that a save ends. Name one to roll against it anyway.")
        coming, counted = play.system.save_is_coming(play, victim), False
        for effect in [one for one in effects if one.until == "save"] or effects[:1]:
            early = coming and effect.until == "save" and not effect.save_due and effect.last_round != play.game.round
            tried = replace(effect, last_round=play.game.round) if early else effect
            counted = (not roll_save(play, victim, tried, modifier(self.bonus)) and early) or counted
        if counted:
            play.say(f"That counts as {victim.name}'s save for this round.", victim, tone="hint")

    def consumes(self, game: Game, system: System) -> object:
        victim = game.combatants.get(self.who) if isinstance(self.who, int) else None
        return victim and [(effect.id, effect.saves) for effect in victim.effects if effect.save_due]
