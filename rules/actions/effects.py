"""Adding, removing and saving against effects."""

import re
from dataclasses import dataclass, replace

from rules.core import names, targeting
from rules.core.action import Action, Ref
from rules.core.effects import SAVE_ON, afflict
from rules.core.events import Event
from rules.core.game import Combatant, Effect, Game
from rules.core.limits import modifier, within
from rules.core.play import Play
from rules.core.system import System
from rules.dnd4e.conditions import ONGOING, read_conditions, written
from rules.errors import RuleError

MAX_ROUNDS = 1000
_SAVE = re.compile(r"save[sd]?(?: ends| against)?|saving throw")
_ROUNDS = re.compile(r"(?:for )?([0-9]{1,9})\s*(?:rounds?|r)?")
_FIGHT = re.compile(r"(?:end of )?(?:the )?(?:fight|encounter|combat)(?: ends)?")
_TURN = re.compile(r"(?:end of )?(?:(.+?)(?:'s|')? )??(?:the )?(?:next )?turn")


@dataclass(frozen=True)
class EffectAdded(Event):
    combatant: Combatant
    effect: Effect


@dataclass(frozen=True)
class SaveRolled(Event):
    combatant: Combatant
    name: str
    face: int
    bonus: int

    @property
    def saved(self) -> bool:
        return self.face + self.bonus >= SAVE_ON


def _whose(play: Play, victim: Combatant, named: str | None, user: Ref | None) -> Combatant:
    """Whose turn a duration waits for. A power's text calls its user "you", who is usually the one acting."""
    if named is None or named in ("their", "its", "his", "her"):
        return victim
    if named not in ("my", "your"):
        known = names.matches(named, play.view.combatants)
        return targeting.find(play, named if known else named.removeprefix("the "))
    if user is not None:
        return targeting.find(play, user)
    acting = play.system.acting(play.game)
    if not play.caller.gm or targeting.own(play):
        return targeting.actor(play, None)
    if named == "your" and len(acting) == 1:
        return acting[0]
    everyone = ((one.name, one.id) for one in play.view.combatants)
    raise play.menu("Until the end of whose next turn?", "actor", everyone)


def _lasting(play: Play, victim: Combatant, name: str, until: str | None, user: Ref | None) -> Effect:
    text = re.sub(
        r"^(?:until )?(?:the (?=end of|start of|beginning of|sav))?", "", names.fold(until or "removed").strip("()")
    )
    if text in ("removed", ""):
        return Effect(0, name)
    if _SAVE.fullmatch(text):
        return Effect(0, name, "save")
    if _FIGHT.fullmatch(text):
        return Effect(0, name, "fight")
    if rounds := _ROUNDS.fullmatch(text):
        count = within(int(rounds[1]), 1, MAX_ROUNDS, "The number of rounds")
        return Effect(0, name, "round", last_round=max(play.game.round, 1) + count - 1)
    if (
        len(text) < 2 * names.MAX_NAME
        and not text.startswith(("start of", "beginning of"))
        and (turn := _TURN.fullmatch(text))
    ):
        whose = _whose(play, victim, turn[1], user)
        under_way = any(one.id == whose.id for one in play.system.acting(play.game))
        return Effect(0, name, "turn", whose=whose.id, turns_left=2 if under_way else 1)
    raise RuleError(
        f"Cannot read {names.quoted(until or '')} as a duration. Write save, 3 rounds, end of Bryn's turn or fight."
    )


@dataclass(frozen=True, kw_only=True)
class AddEffect(Action):
    tag = "effect.add"
    command = "/effect add"

    who: Ref
    name: str
    until: str | None = None
    actor: Ref | None = None  # whom "my" and "your" mean, once that has been asked

    def run(self, play: Play) -> None:
        name = names.new_name(self.name, commas=True)
        victims, conditions = targeting.find_all(play, self.who), read_conditions(name)
        for victim in victims:
            effect = replace(_lasting(play, victim, name, self.until, self.actor), conditions=conditions)
            effect = afflict(play, victim, effect)
            play.tell(EffectAdded(play.latest(victim), effect))
        shown = min(victims, key=lambda one: one.hidden)
        understood = names.listed(map(written, conditions))
        if not conditions:
            play.say("That is a plain label: it changes no roll.", shown, tone="hint")
        elif understood != names.fold(name):
            play.say(f"Read as {understood}.", shown, tone="hint")
        if any(condition.kind == ONGOING for condition in conditions) and ONGOING not in play.system.conditions:
            reminder = f"In {play.system.name} this is only a reminder: take any damage off with /hp."
            play.say(reminder, shown, tone="hint")


@dataclass(frozen=True, kw_only=True)
class RemoveEffect(Action):
    tag = "effect.remove"
    command = "/effect remove"

    who: Ref
    name: str

    def run(self, play: Play) -> None:
        named = targeting.find_all(play, self.who)
        for victim in [one for one in named if names.matches(self.name, one.effects)] or named:
            if not play.caller.no_gm:
                targeting.control(play, victim)
            effect = names.pick(self.name, victim.effects, f"effect on {victim.name}")
            play.update(victim, effects=tuple(old for old in victim.effects if old is not effect))
            play.say(f"{effect.name} on {victim.name} ends.", victim)


@dataclass(frozen=True, kw_only=True)
class Save(Action):
    """One saving throw for each effect: the one named, else those due, else all that a save ends."""

    tag = "effect.save"
    command = "/effect save"

    who: Ref
    name: str | None = None
    bonus: int | None = None

    def run(self, play: Play) -> None:
        victim = targeting.control(play, targeting.find(play, self.who))
        bonus = modifier(self.bonus)
        play.hide_options = play.hide_options or (victim.foe and self.bonus is not None)
        if self.name is not None:
            effects = [names.pick(self.name, victim.effects, f"effect on {victim.name}")]
        else:
            effects = [e for e in victim.effects if e.save_due] or [e for e in victim.effects if e.until == "save"]
        if not effects:
            raise RuleError(f"{victim.name} has no effect that a save ends. Name one to roll against it anyway.")
        kept = {effect.id: effect for effect in victim.effects}
        for effect in effects:
            roll = SaveRolled(victim, effect.name, play.dice_of(victim).roll(20, "save"), bonus)
            play.tell(roll)
            kept[effect.id] = replace(effect, save_due=False, saves=effect.saves + 1)
            if roll.saved:
                del kept[effect.id]
        play.update(victim, effects=tuple(kept.values()))

    def consumes(self, game: Game, system: System) -> object:
        victim = game.combatants.get(self.who) if isinstance(self.who, int) else None
        return victim and [(effect.id, effect.saves) for effect in victim.effects if effect.save_due]
