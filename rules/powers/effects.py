"""Putting an effect on someone, by hand or through a power: its conditions, its end, and those that it overlaps."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from rules.core import names, targeting
from rules.core.conditions import Condition, PowerEffect
from rules.core.damage import DAMAGE_TYPES
from rules.core.events import Audience, Event, Note
from rules.core.game import Combatant, Effect, Game
from rules.core.limits import MAX_EFFECTS
from rules.core.play import Play
from rules.dnd4e.conditions import MARKED, ONGOING, REGEN, SHAKING, WARDS, written
from rules.errors import RuleError


@dataclass(frozen=True)
class EffectAdded(Event):
    combatants: tuple[Combatant, ...]
    effect: Effect

    def merged(self, later: Event) -> Event | None:
        """The same effect on several reads as one."""
        if not (isinstance(later, EffectAdded) and replace(later.effect, id=0) == replace(self.effect, id=0)):
            return None
        return EffectAdded(tuple(targeting.distinct(self.combatants + later.combatants)), self.effect)


@dataclass(frozen=True)
class EffectsOverlap(Event):
    """These earlier effects stay beside the one that was just added."""

    combatant: Combatant
    effects: tuple[Effect, ...]


def timed(play: Play, effect: PowerEffect, victim: Combatant, user: Callable[[], Combatant]) -> Effect:
    """The effect with its end on this victim. `user` gives whom "my" or "your" means."""
    duration, new = effect.duration, Effect(0, effect.name, effect.duration.until, conditions=effect.conditions)
    if duration.until == "round":
        return replace(new, last_round=max(play.game.round, 1) + duration.rounds - 1)
    if duration.until not in ("turn", "start"):
        return new
    if duration.whose == "named":
        whose = targeting.find(play, duration.name)
    else:
        whose = user() if duration.whose == "user" else victim
    under_way = duration.until == "turn" and play.system.turn_is_under_way(play, whose)
    return replace(new, whose=whose.id, turns_left=2 if under_way else 1)


def with_marker(play: Play, effect: PowerEffect, source: Combatant | None) -> PowerEffect:
    """The effect with any mark made by whoever it names, or else by `source`."""
    found = names.matches(effect.marker, play.view.combatants) if effect.marker else [source] if source else []
    by = found[0].id if len(found) == 1 else 0
    return replace(effect, conditions=tuple(replace(c, by=by) if c.kind == MARKED else c for c in effect.conditions))


def in_words(game: Game, conditions: Sequence[Condition]) -> str:
    """Conditions in their usual words, each mark with its marker."""

    def by(condition: Condition) -> str:
        marker = game.combatants.get(condition.by)
        return f" by {marker.name}" if marker and not marker.hidden else ""

    return names.listed(written(condition) + by(condition) for condition in conditions)


def remove_conditions(play: Play, victim: Combatant, goes: Callable[[Condition], bool]) -> None:
    """An effect that had others as well is renamed for those that stay."""
    effects = []
    for effect in play.latest(victim).effects:
        kept = tuple(condition for condition in effect.conditions if not goes(condition))
        if kept == effect.conditions:
            effects.append(effect)
        elif kept:
            effects.append(replace(effect, name=in_words(play.game, kept)[: names.MAX_NAME].strip(), conditions=kept))
    play.update(victim, effects=tuple(effects))


def _repeats(new: Effect, old: Effect) -> bool:
    """Whether they do the same and end in the same way, so that one can stand for both."""
    alike = set(new.conditions) == set(old.conditions) and names.fold(new.name) == names.fold(old.name)
    return alike and (new.until, new.whose) == (old.until, old.whose)


def has_room(victim: Combatant, effect: Effect) -> bool:
    """Whether this effect can be put on them within the limit."""
    return len(victim.effects) < MAX_EFFECTS or any(_repeats(effect, old) for old in victim.effects)


def put_effect(play: Play, victim: Combatant, effect: Effect) -> None:
    """Add an effect, and say so. Those that it overlaps stay, each to its own end; only a new mark replaces the old."""
    held = play.latest(victim).effects
    if not has_room(play.latest(victim), effect):
        raise RuleError(f"{victim.name} has {MAX_EFFECTS} effects, which is the limit. /effect remove ends one.")
    kept = effect = replace(effect, id=play.new_id(), since=play.game.round)
    repeated = next((old for old in held if _repeats(effect, old)), None)
    if repeated and (effect.until == "save" or repeated.last_round > effect.last_round):
        kept = replace(repeated, id=effect.id)  # with its later end, or the saves that were coming against it
    play.update(victim, effects=tuple(old for old in held if old is not repeated))
    ousted = play.latest(victim).conditions(MARKED) if any(c.kind == MARKED for c in effect.conditions) else []
    remove_conditions(play, victim, ousted.__contains__)
    others = play.latest(victim).effects
    play.update(victim, effects=(*others, kept))
    play.tell(EffectAdded((play.latest(victim),), effect if effect.until == "save" else kept))
    if ousted := [mark for mark in ousted if mark not in effect.conditions]:
        play.say(f"It takes the place of {in_words(play.game, ousted)}.", victim, tone="hint")
    if overlapped := tuple(old for old in others if _overlaps(effect, old)):
        play.tell(EffectsOverlap(play.latest(victim), overlapped))


def _overlaps(new: Effect, old: Effect) -> bool:
    """Whether they have one name, or a condition of which only the stronger counts."""
    ours, theirs = ({(one.kind, one.types, one.amount < 0) for one in each.conditions} for each in (new, old))
    return bool(ours & theirs) or names.fold(new.name) == names.fold(old.name)


def effect_notes(play: Play, name: str, conditions: Sequence[Condition], victim: Combatant) -> list[str]:
    """Sentences that say what was understood of an effect's name, and which of it does nothing in this game."""
    unread = {ONGOING, REGEN} & set(names.fold(name).split()) and not {ONGOING, REGEN} & {c.kind for c in conditions}
    cure = ["Only health changes each turn. For that, give a number or dice: ongoing 5, or regen d6."] if unread else []
    if not conditions:
        if like := names.matches(name, [names.Name(word) for word in play.game.words]):
            cure = [f"For the table's own {names.listed((word.name for word in like), 'or')}, give its whole name."]
        return ["That is a plain label: it changes no roll.", *(cure or ["The GM can give it a meaning: /rules word."])]
    understood = in_words(play.game, conditions)
    sentences = [] if names.fold(understood) == names.fold(name) else [f"Read as {understood}."]
    working = play.system.conditions
    if idle := [one for one in conditions if one.kind not in working]:
        but = ", except to morale" if any(one.kind in SHAKING for one in idle) else ""
        sentences.append(
            f"In {play.system.title}, {in_words(play.game, idle)} {'are' if idle[1:] else 'is'} only a note{but}."
        )
    for one in (one for one in conditions if one.kind in working):
        if one.kind == MARKED and not one.by:
            sentences.append("A mark is only a note until it says whose: marked by Bryn.")
        elif one.kind in (ONGOING, REGEN) and not (one.dice or play.system.ongoing(victim, one.amount)):
            sentences.append(f"Without a number, as in {one.kind} 5, that is only a note.")
    own = (kind for one in conditions if one.kind in WARDS for kind in one.types if kind not in DAMAGE_TYPES)
    return sentences + own_type_notes(own) + cure


def own_type_notes(kinds: Iterable[str]) -> list[str]:
    """Say that these words of a ward are damage types now."""
    if not (own := list(dict.fromkeys(kinds))):
        return []
    are = "are damage types" if own[1:] else "is a damage type"
    return [f"{names.listed(own, most=6)} {are} of this table's own, as in d8 {own[0]}."]


def tell_what_waits(play: Play, words: Mapping[str, str], audience: Audience, *about: Combatant) -> None:
    """Say which of these words do nothing until a setting is on, and offer it. Each comes with how it is written."""
    waiting = {text: switch for word, text in words.items() if (switch := play.system.waits_for(play.game, word))}
    for switch in dict.fromkeys(waiting.values()):
        some = [text for text in waiting if waiting[text] == switch]
        text = f"While the setting “{switch}” is off, {names.listed(some)} {'are' if some[1:] else 'is'} only a note."
        play.tell(Note(text, "hint", about, switch), audience)
