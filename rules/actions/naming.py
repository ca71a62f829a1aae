"""Giving names, so that a typed name means one thing."""

import re
from collections.abc import Iterable, Sequence

from rules.core import names, targeting
from rules.core.game import Combatant
from rules.core.play import Play

_NUMBERING = re.compile(r" ?[0-9]+| \w$")  # Guard 2, Guard B


def numbered(others: Iterable[Combatant], group: str, count: int) -> list[str]:
    """`Imp` for a first lone one; otherwise the numbers after the highest in use."""
    pattern = re.compile(rf"{re.escape(names.fold(group))}(?: ([0-9]{{1,9}}))?")
    taken = [int(m[1] or 1) for one in others if (m := pattern.fullmatch(names.fold(one.name)))]
    if count == 1 and not taken:
        return [group]
    first = max(taken, default=0) + 1
    return [names.new_name(f"{group} {number}") for number in range(first, first + count)]


def make_way(play: Play) -> None:
    """Renumber any foe whose name is taken: a hidden one's by someone in sight, or anyone's by a character who arrives.

    Refusing the name instead would give the hidden foe away, or the foes of another scene.
    """
    seen = {names.fold(one.name) for one in play.game.combatants.values() if not one.hidden}
    party = {names.fold(one.name) for one in play.game.party}
    for foe in play.game.foes:
        if names.fold(foe.name) in (seen if foe.hidden else party):
            name = names.unused(foe.group, (one.name for one in play.game.combatants.values()))
            play.say(f"The {'hidden' if foe.hidden else 'foe'} {foe.name} is now {name}.", play.update(foe, name=name))


def in_one_series(new: str, old: str) -> bool:
    """Whether a new name only numbers an old one anew, as Guard B does Guard A."""
    stem = _NUMBERING.sub("", names.fold(new))
    return stem != names.fold(new) and stem == _NUMBERING.sub("", names.fold(old))


def alike(name: str, among: Sequence[Combatant]) -> list[Combatant]:
    """Those whom a new name may be meant for: it is part of theirs, theirs in full, or a slip for it."""
    key = names.fold(name)
    among = [one for one in among if not in_one_series(name, one.name)]
    longer = [one for one in among if f" {names.fold(one.name)} " in f" {key} "]
    return names.matches(name, among) or longer or names.near_misses(name, among)


def other_meaning(name: str, foes: Sequence[Combatant] = ()) -> str | None:
    """What commands already take this word for, if anything. Of the groups, only those among `foes` count."""
    key = names.fold(name)
    if key in targeting.ME:
        return "your own character"
    if key in (*targeting.EVERYONE, "each"):
        return "everyone"
    if targeting.group(name, ()) is not None:
        return "a whole side"
    return "a group of foes" if targeting.group(name, foes) else None


def confirm_name(play: Play, name: str, foes: Sequence[Combatant] = ()) -> None:
    """Ask before a word such as `party` becomes someone's name, since commands would then mean them by it."""
    if meaning := other_meaning(name, foes):
        text = f"In commands, {names.quoted(name)} means {meaning}. It stops meaning that if it is someone's name."
        play.confirm(f"name {names.fold(name)}", text, "Use it as a name")
