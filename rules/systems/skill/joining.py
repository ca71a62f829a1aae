"""Several actions in one declaration: which join it, and which replace a part of it."""

from collections.abc import Sequence
from dataclasses import replace

from rules.core.game import Combatant
from rules.errors import RuleError
from rules.systems.skill.cues import cue_of
from rules.systems.skill.state import Declaration, SkillState

MAX_ACTIONS = 10


def standard_actions(now: SkillState, one: Combatant) -> int:
    """How many they may declare: one, and one more for each Action Point or the like."""
    return 1 + sum(
        key == one.id if action.power.attacks else one.id in action.targets
        for key in now.declared
        for action in now.actions(key)
        if "extra action" in action.power.traits
    )


def has_room(now: SkillState, one: Combatant) -> bool:
    """Whether another standard action would join their declaration."""
    return sum(action.power.action == "standard" for action in now.actions(one.id)) < standard_actions(now, one)


def _replaced(now: SkillState, one: Combatant, new: Declaration, edited: int | None) -> int | None:
    """The place of the action that gives way.

    That is the same lesser power, or the `edited` standard action, or else the last one if there is no room.
    """
    actions, power = now.actions(one.id), new.power
    alike = [place for place, old in enumerate(actions) if old.power.action == power.action]
    if power.action == "standard":
        return edited if edited in alike else None if has_room(now, one) else alike[-1]
    return next((place for place in alike if actions[place].power.name == power.name), None)


def _bare(action: Declaration) -> Declaration:
    return replace(action, triggers=(), cues=(), after=0)


def holding(now: SkillState, key: int, actions: Sequence[Declaration], triggers: tuple[str, ...]) -> SkillState:
    """The state with these as the combatant's actions.

    The round's d20 is for the first standard one. But a defence comes before others, as it guards from the roll.
    """
    ranks = [
        (0, one.kind != "defend") if one.power.action == "standard" else (1, one.power.action == "immediate")
        for one in actions
    ]
    joined = list(map(_bare, actions))
    main = replace(joined.pop(place := ranks.index(min(ranks))), triggers=triggers, after=place)
    main = replace(main, cues=tuple(map(cue_of, triggers)))
    everyones = {whose: kept for whose, kept in {**now.joined, key: tuple(joined)}.items() if kept}
    return replace(now, declared={**now.declared, key: main}, joined=everyones)


def join(now: SkillState, one: Combatant, new: Declaration, edited: int | None = None) -> tuple[SkillState, bool]:
    """The state with this action declared, and whether that changes anything declared before."""
    actions, before = now.actions(one.id), now.declared.get(one.id)
    changed = before is not None and before.triggers != new.triggers
    if (place := _replaced(now, one, new, edited)) is not None:
        changed, actions[place] = changed or _bare(actions[place]) != _bare(new), new
    elif len(actions) < MAX_ACTIONS:
        actions.append(new)
    else:
        raise RuleError(f"A declaration holds at most {MAX_ACTIONS} actions. Start over clears it.")
    return holding(now, one.id, actions, new.triggers), changed
