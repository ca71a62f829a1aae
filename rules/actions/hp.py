"""Changing health by hand."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal

from rules.core import targeting
from rules.core.action import Action, Refs
from rules.core.damage import OWN_TYPE, Damage, Types, in_parts, one_part, words_in
from rules.core.events import Event, HealthChanged
from rules.core.game import Combatant, Game
from rules.core.health import HIT_POINTS
from rules.core.limits import MAX_POINTS
from rules.core.names import fold, quoted
from rules.core.play import Play
from rules.core.view import View
from rules.core.wounds import tally, wound
from rules.dice.notation import parse_typed
from rules.dnd4e.wards import own_types
from rules.errors import RuleError
from rules.powers.helping import cannot_heal, spend_surge, surges_left
from rules.powers.slips import ask_about_slips
from rules.powers.system import System

How = Literal["damage", "healing", "temporary", "set"]
_SIGNS: dict[str, How] = {"-": "damage", "+": "healing", "=": "set"}
_CHANGE = re.compile(r"([-+=])\s*(.+)")
_TEMP = r"(?:thp|temp(?:orary)?)(?![a-z])"
_UNIT = r"hp|hit points?|points?|health|hits?|box(?:es)?"
_TEMPORARY = (  # `temp 5`, `temp hp: 5`; `5 temp`, `2d6 temporary hit points`, `5 hp temp`
    re.compile(rf"(?P<sign>[-+=]?)\s*{_TEMP}\s*(?P<unit>{_UNIT})?\s*[:=+]?\s*(?P<amount>.+)"),
    re.compile(rf"(?P<sign>[-+=]?)\s*(?P<amount>.+?)\s*\(?(?<![a-z]){_TEMP}\s*(?P<unit>{_UNIT})?\)?"),
)
_SURGES = re.compile(r"\+?\s*(?:([1-9][0-9]?) ?|an? )?(?:healing )?surges?")
_HALVES = re.compile(r"(?:([0-9]{1,7})\s*)?(?:[.,]50?|(?<![0-9])1/2)(?![0-9])\s*([a-z ]*)")
_HIT_POINTS, _HITS = ("hp", "hit point", "hit points"), ("hit", "hits", "box", "boxes")
REVIVE = "revive"
_FORMS = "Write -3, +2, =5, -2d6 or temp 5."


def _read(text: str) -> tuple[How, str]:
    change = fold(text.replace("½", " 1/2"))
    if found := _TEMPORARY[0].fullmatch(change) or _TEMPORARY[1].fullmatch(change):
        if found["sign"] in ("-", "="):
            raise RuleError("temp 5 gives temporary points, and temp 0 clears them. Damage takes them first.")
        return "temporary", f"{found['amount']} {found['unit'] or ('hp' if 'thp' in change else '')}".strip()
    if found := _CHANGE.fullmatch(change):
        return _SIGNS[found[1]], found[2]
    if re.fullmatch(r"[0-9d][0-9d.,/ ]{0,12}", change):
        raise RuleError(f"Is that -{change} (damage), +{change} (healing) or ={change} (what is left)? Add the sign.")
    raise RuleError(f"Cannot read {quoted(text)} as a change of health. {_FORMS}")


def _amounts(play: Play, text: str) -> tuple[list[Fraction], Damage, str]:
    """The amount of each part of what was typed, those parts, and the working of any dice in them."""
    if half := _HALVES.fullmatch(text):
        return [int(half[1] or 0) + Fraction(1, 2)], one_part(half[1] or "0", half[2]), ""
    if re.match(r"[0-9]*[.,][0-9]", text):
        raise RuleError("Health is not counted that finely. Round it.")
    typed = in_parts(expression := parse_typed(text))
    play.hint_caller(expression.hint)
    rolls = [part.expression.roll(play.dice_of(None), "health") for part in typed.parts]
    if not 0 <= sum(roll.total for roll in rolls) <= MAX_POINTS and not expression.pools:
        raise RuleError(f"A change of health must come to between 0 and {MAX_POINTS:,}. {_FORMS}")
    working = f"{expression.text}: {' + '.join(roll.working for roll in rolls)}" if expression.pools else ""
    return [Fraction(min(max(0, roll.total), MAX_POINTS)) for roll in rolls], typed, working


def _points(play: Play, one: Combatant, how: How, amount: Fraction, unit: str) -> int:
    """The amount in the unit of their health. Refuses one that was typed in another unit."""
    system, in_hp = play.system, one.health.unit == HIT_POINTS
    if how == "temporary" and unit in _HIT_POINTS and not in_hp:
        return system.scaled(one, math.ceil(amount)) if amount else 0
    if unit in (_HITS if in_hp else _HIT_POINTS):
        raise RuleError(f"{one.name}'s health is {'counted' if in_hp else 'not'} in hit points now. Leave out {unit}.")
    return system.temporary(one, amount) if how == "temporary" and unit not in _HITS else system.points(amount)


@dataclass(frozen=True, kw_only=True)
class ChangeHealth(Action):
    """Damage, heal or set health: `-3`, `+2d6`, `=5`, `surge`, `temp 5`, or `revive`."""

    tag = "hp"
    command = "/hp"

    change: str
    who: Refs | None = None
    type: str | None = None

    def run(self, play: Play) -> None:
        word = fold(self.change).lstrip("+ ")
        surge, revive = _SURGES.fullmatch(word), word == REVIVE
        how: How
        how, text = ("healing", "1") if surge or revive else _read(self.change)

        def is_theirs_to_change(one: Combatant) -> bool:
            return play.caller.gm or not one.foe or (one.ally and how == "healing" and not surge)

        def in_group(one: Combatant) -> bool:
            return (one.health.dead if revive else _reaches(how, one)) and (is_theirs_to_change(one) or not one.ally)

        if self.who is None:
            subjects = [_only_dead(play) if revive else targeting.actor(play, None, "who")]
        else:
            subjects = targeting.find_all(play, self.who, only=in_group)
        play.refuse_spectator("change health")
        if not all(map(is_theirs_to_change, targeting.at_hand(play, subjects))):
            raise RuleError("Only the GM changes a foe's health by hand. Use /attack, or ask them.")
        play.hide_options = play.hide_options or any(one.foe for one in subjects)
        if revive and (alive := [one.name for one in subjects if not one.health.dead]):
            raise RuleError(f"{alive[0]} is not dead. A change such as +5 heals them.")
        if surge:
            for one in subjects:
                _surge(play, one, int(surge[1] or 1))
            return
        amounts, given, working = _amounts(play, text)
        amount, label = sum(amounts), given.label
        unit = label if label in (*_HIT_POINTS, *_HITS) else ""
        label = "" if unit or label in ("damage", "point", "points", "health") else label
        typed = [word for word in words_in(self.type or "") if word not in ("and", "damage")]
        if bad := [word for word in typed if not re.fullmatch(OWN_TYPE, word)]:
            raise RuleError(f"{quoted(bad[0])} is not a damage type. One is a word, such as fire or slashing.")
        ask_about_slips(play, typed, self.type, lambda text: replace(self, type=text))
        if typed and how != "damage":
            play.say("type counts only for damage, which takes a minus: -5.", *subjects, tone="hint")
        cause = ", ".join(filter(None, (working, *(part.label for part in given.parts), label, *typed)))
        for one in subjects:
            if one.health.dead and amount and how != "damage":
                one = _revive(play, one, how, asked=revive)
            points = [_points(play, one, how, each, unit) for each in amounts]
            _change(play, one, how, list(zip(points, given.types(typed, own_types(one)), strict=True)), cause)
        if how == "temporary" and amount > 1 and not unit and (note := play.system.temporary_note):
            play.note(note, subjects[0])


def _reaches(how: How, member: Combatant) -> bool:
    """A change to a group leaves out the away and the fallen, but help still reaches a downed character or ally."""
    enemy = member.foe and not member.ally
    return member.standing or not (member.away or enemy or member.health.dead or how == "damage")


def _only_dead(play: Play) -> Combatant:
    dead = [one for one in play.game.characters if one.health.dead]
    if not dead:
        raise RuleError("Nobody is dead. A change such as +5 heals someone who is down.")
    if dead[1:]:
        raise play.menu("Who comes back to life?", "who", ((one.name, one.id) for one in dead))
    return dead[0]


def _revive(play: Play, one: Combatant, how: How, asked: bool) -> Combatant:
    """Bring back the dead, which only the GM does, and only on purpose."""
    if how == "temporary" or not (play.caller.gm or play.caller.no_gm):
        raise cannot_heal(one)
    if not asked:
        play.confirm(f"{REVIVE} {one.id}", f"{one.name} is dead. Bring them back to life?", f"Revive {one.name}")
    play.say(f"{one.name} is alive again.", one, tone="headline")
    return play.update(one, health=one.health.revived(), death_saves=0)


def _change(play: Play, one: Combatant, how: How, parts: Sequence[tuple[int, Types]], cause: str) -> None:
    system, before, points = play.system, one.health, sum(points for points, _ in parts)
    if how == "damage":
        points = system.harm(one, parts)
        after = before.hurt(points)
    elif how == "set":
        after = before.losing(_maximum(one) - points)
    elif how == "healing":
        after = before.healed(points)
    else:
        after = before.shielded(points) if points else before.losing(before.lost, temporary=0)
    # The fight's summary is public, so of a foe it counts only what the table saw go.
    if play.system.shows_health(View(play.game, gm=False), one):
        tally(play, one, taken=points if how == "damage" and not one.foe else max(0, after.lost - before.lost))
    play.tell(HealthChanged(wound(play, one, after), before, how, points, cause, by_hand=True))


def _surge(play: Play, one: Combatant, times: int = 1) -> None:
    if one.health.dead:
        raise cannot_heal(one)
    _maximum(one)
    points = sum(spend_surge(play, one) for _ in range(times))
    after = play.update(one, health=one.health.healed(points))
    cause = "surge" if times == 1 else f"{times} surges"
    if (left := surges_left(after)) is not None:
        cause += f", {left} left" if left >= 0 else ", though none were left"
    play.tell(HealthChanged(after, one.health, "healing", points, cause, by_hand=True))


@dataclass(frozen=True)
class SurgesOffered(Event):
    characters: tuple[Combatant, ...]


def offer_surges(play: Play, characters: Iterable[Combatant]) -> None:
    """Offer a surge to each of these who is wounded and has one to spend."""
    wounded = [one for one in map(play.latest, characters) if one.health.lost and not (one.away or one.health.dead)]
    able = tuple(one for one in wounded if play.system.surge(one) and _may_spend(one) > 0)
    if able and play.system.has_surges(play.game):
        play.tell(SurgesOffered(able))


def _may_spend(one: Combatant) -> int:
    left = surges_left(one)
    return MAX_POINTS if left is None else left


@dataclass(frozen=True, kw_only=True)
class SpendSurges(Action):
    """A button at a short rest: one surge, or as many as it takes to heal."""

    tag = "surges"
    command = "/hp"

    who: int
    until_healed: bool = False

    def run(self, play: Play) -> None:
        one = targeting.actor(play, self.who)
        needed = -(-one.health.lost // max(1, play.system.surge(one)))
        _surge(play, one, max(1, min(needed, _may_spend(one))) if self.until_healed else 1)
        offer_surges(play, [one])

    def consumes(self, game: Game, system: System) -> object:
        one = game.combatants.get(self.who)
        return game.fights, one and (one.surges_spent, one.health.lost)


def _maximum(one: Combatant) -> int:
    if one.health.maximum is None:
        raise RuleError(f"{one.name} has no hit points to measure that by. Put some on their sheet.")
    return one.health.maximum
