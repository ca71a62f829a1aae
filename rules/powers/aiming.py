"""Whom a power is used on: those named, or else the obvious ones. Where that may be a slip, it asks first."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from rules.core import names, targeting
from rules.core.action import Choice, Question, Refs
from rules.core.game import Combatant
from rules.core.play import Play
from rules.core.power import Power
from rules.core.view import View
from rules.dnd4e.conditions import BOONS, MODIFIERS
from rules.errors import RuleError
from rules.powers.helping import cannot_heal

Suits = Literal["enemies", "allies", "anyone"]
FALLEN, _WRONG_SIDE = "fallen", "wrong side"  # the questions, as `agreed` names them
_ADVICE = "Tap a name, or give it with target."
_AREA_ADVICE = "To pick several, give them with target, or tap Aim."


def suits(power: Power) -> Suits:
    """Whom the power is meant for."""
    if power.attacks:
        return "enemies"
    if power.deed != "utility" or "personal" in power.traits:
        return "allies"
    return effect_suits(power)


def effect_suits(power: Power) -> Suits:
    """Whom its effect is meant for. One that is only a label, or is both good and bad, may be for anyone."""
    good = {
        one.amount > 0 if one.kind in MODIFIERS else one.kind in BOONS
        for one in (power.effect.conditions if power.effect else ())
    }
    return "allies" if good == {True} else "enemies" if good == {False} else "anyone"


def fitting(view: View, user: Combatant, power: Power) -> list[Combatant]:
    """Those whom the power suits, the likelier side first. Never the hidden, since the result is public."""
    enemies = [one for one in view.enemies(user) if not one.hidden]
    allies = [one for one in view.game.on(user.side) if _within_help(one) or one.id == user.id]
    if (whom := suits(power)) != "anyone":
        return enemies if whom == "enemies" else allies
    return enemies + allies if power.forced_move else allies + enemies


def _within_help(one: Combatant) -> bool:
    return not (one.away or one.hidden or one.health.dead)


def _counts_in_group(user: Combatant, power: Power, one: Combatant) -> bool:
    """A group leaves out the downed, unless they are allies and the power may help them."""
    return _within_help(one) if one.side == user.side and suits(power) != "enemies" else one.able


def likely(view: View, user: Combatant, power: Power, anew: bool = False) -> list[Combatant]:
    """Whom they may mean when they name nobody. The last target counts, unless they choose `anew` or it is an area."""
    if suits(power) == "enemies":
        return targeting.likely_targets(view, user, anew or power.is_area)
    if "personal" in power.traits or (power.deed == "utility" and not (power.effect or power.forced_move)):
        return [user]
    some = fitting(view, user, power)
    return [one for one in some if power.deed == "heal" and one.health.lost] or some


def aim(
    play: Play, user: Combatant, power: Power, ref: Refs | None, choose: bool = False, verb: str = "attack"
) -> list[Combatant]:
    """The power's targets: those named, or else the obvious ones, or else the question whom they `verb`."""
    if ref is not None:
        _check_still_there(play, user, power, ref)
    found = _unnamed(play, user, power, choose, verb) if ref is None else named(play, user, power, ref)
    if power.deed in ("heal", "temp") and (dead := [one for one in found if one.health.dead]):
        raise cannot_heal(dead[0])
    if ref is not None:
        _check_standing(play, user, power, found)
        _check_sides(play, user, power, found)
    return found


def aim_mob(play: Play, members: Sequence[tuple[Combatant, Power]], ref: Refs | None) -> list[Combatant]:
    """The targets of a group's attacks. With none named they find their own, but for areas, which ask."""
    user, power = next(((one, power) for one, power in members if power.is_area), members[0])
    if ref is None:
        some = fitting(play.view, user, power)
        if power.is_area and some[1:]:
            answers = [("All enemies", (tuple(one.id for one in some),)), *((one.name, one.id) for one in some)]
            raise play.menu("Whom do they attack?", "target", answers, _AREA_ADVICE)
        return []
    _check_still_there(play, user, power, ref)
    found = targeting.targets(play, user, ref)
    found = [one for one in found if one.standing] or found  # a mob passes over the fallen
    _check_standing(play, user, power, found)
    _check_sides(play, user, power, found)
    return found


def named(play: Play, user: Combatant, power: Power, ref: Refs) -> list[Combatant]:
    """Those whom `ref` names for this power, whether or not they suit it."""
    if not power.attacks:
        return _helped(play, user, power, ref)
    times, area = len(power.sequence), power.is_area
    targets = targeting.targets(play, user, ref, groups=area or times > 1)
    if times > 1 and not area and len(targets) > times:
        if len(targeting.parts(ref, play.view.combatants)) == 1:  # of a group, the first ones are taken
            return targets[:times]
        raise RuleError(f"{names.counted(times, 'attack')} cannot take {len(targets)} targets. Name fewer.")
    return targets


def _helped(play: Play, user: Combatant, power: Power, ref: Refs) -> list[Combatant]:
    if isinstance(ref, str) and names.fold(ref) in targeting.ME:
        return [user]
    found = targeting.find_all(play, ref, only=lambda one: _counts_in_group(user, power, one))
    if "personal" in power.traits and [one.id for one in found] != [user.id]:
        raise RuleError(f"{power.name or 'That'} is personal: it works only on {user.name}. Leave out target.")
    return found


def _unnamed(play: Play, user: Combatant, power: Power, anew: bool, verb: str) -> list[Combatant]:
    if user.id == targeting.OFF_THE_BOOKS:
        return [] if power.attacks else [user]
    some = likely(play.view, user, power, anew)
    if some[1:]:
        raise _whom(play, user, power, _answers(play, user, power, some), verb=verb)
    if not (some or power.attacks):
        raise RuleError(f"{user.name} has no enemy to use that on. Name someone with target.")
    return some


def area_limit(play: Play, power: Power) -> int | None:
    """How many targets this area takes, if the system has a limit."""
    return play.system.target_limit(power) if power.attacks else None


def _answers(play: Play, user: Combatant, power: Power, some: Sequence[Combatant]) -> list[tuple[str, Refs]]:
    """One for each of these. An area first offers all of a side, if it can take them."""
    answers: list[tuple[str, Refs]] = []
    everyone = fitting(play.view, user, power) if power.is_area else []
    for side in dict.fromkeys(one.side for one in everyone):
        ids = tuple(one.id for one in everyone if one.side == side)
        if 1 < len(ids) <= (area_limit(play, power) or len(ids)):
            answers.append(("All allies" if side == user.side else "All enemies", (ids,)))
    return answers + [(one.name, one.id) for one in some]


def _whom(
    play: Play, user: Combatant, power: Power, answers: Sequence[tuple[str, Refs]], news: str = "", verb: str = "attack"
) -> RuleError:
    question = f"Whom does {user.name} {verb}?" if power.attacks else f"On whom does {user.name} use it?"
    advice = _AREA_ADVICE if power.is_area else _ADVICE
    return play.menu(f"{news} {question}".strip(), "target", answers, advice)


def _instead(play: Play, user: Combatant, power: Power, rest: Sequence[Combatant]) -> list[tuple[str, Refs]]:
    """The answers for when a target is gone: the rest of those named, or else anyone who suits."""
    if rest:
        return [(names.listed((one.name for one in rest), most=3), tuple(one.id for one in rest))]
    return _answers(play, user, power, fitting(play.view, user, power))


def _check_still_there(play: Play, user: Combatant, power: Power, ref: Refs) -> None:
    """Ask anew if someone who was chosen by a tap has left the game since, or a chosen group has fallen."""
    if isinstance(ref, str):
        return
    here = {one.id: one for one in play.view.combatants}
    left = [
        [here[key] for key in part if key in here and _counts_in_group(user, power, here[key])]
        if isinstance(part, tuple)
        else [here[key] for key in (part,) if key in here]
        for part in (ref if isinstance(ref, tuple) else (ref,))
    ]
    if all(left):
        return
    news = "A target is no longer in the fight."
    if answers := _instead(play, user, power, targeting.distinct(one for some in left for one in some)):
        raise _whom(play, user, power, answers, news)
    raise RuleError(f"{news} Nobody else is left to choose.")


def _check_standing(play: Play, user: Combatant, power: Power, targets: Sequence[Combatant]) -> None:
    """Ask before a power is wasted on someone who is away, or a hostile one on someone who is down."""
    hostile = suits(power) == "enemies"
    out = [one for one in targets if one.away or (hostile and one.health.down)]
    if not out or FALLEN in play.action.agreed:
        return
    who = names.listed((one.name for one in out), most=3)
    state = names.listed(dict.fromkeys(str(one.why_out) for one in out), "or")
    answers = _instead(play, user, power, [one for one in targets if one not in out])
    question = _whom(play, user, power, answers, f"{who} {'are' if out[1:] else 'is'} {state}.")
    if isinstance(question, Question):
        question.choices.append(Choice(f"{who} anyway", replace(play.action, agreed=(*play.action.agreed, FALLEN))))
    raise question


def _check_sides(play: Play, user: Combatant, power: Power, targets: Sequence[Combatant]) -> None:
    """Ask before harming an ally, or helping an enemy."""
    meant = suits(power)
    wrong = [one for one in targets if (one.side == user.side) == (meant == "enemies")]
    if meant == "anyone" or all(_is_only_a_name(play, one, power) for one in wrong):
        return
    who = names.listed((one.name for one in wrong), most=3)
    if [one.id for one in wrong] == [user.id]:
        news = f"That would {'attack' if power.attacks else 'harm'} {user.name}, who uses it."
    else:
        side = f"{user.name}'s own" if meant == "enemies" else "the other"
        deed = "is an attack" if power.attacks else "harms" if meant == "enemies" else "helps"
        news = f"{who} {'are' if wrong[1:] else 'is'} on {side} side, and {power.name or 'this'} {deed}."
    if power.deed == "attack" and not user.foe and all(one.health.lost for one in targets) and wrong == list(targets):
        news += " A power heals only with the trait heal."
    play.confirm(_WRONG_SIDE, f"{news} Go ahead?", f"Attack {who}" if power.attacks else f"Use it on {who}")


def _is_only_a_name(play: Play, target: Combatant, power: Power) -> bool:
    """At a table that only types /attack, whoever runs the monsters is in the party too, and nobody has a sheet."""
    unmade = target.automatic and target.sheet.hp is None
    return target.id == targeting.OFF_THE_BOOKS or (unmade and not (power.name or play.view.foes))
