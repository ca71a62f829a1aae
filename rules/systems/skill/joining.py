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


def _replaced(now: SkillState, one: Combatant, new: Declaration) -> int | None:
    """The place of the action that gives way: the same lesser power, or the last standard one if there is no room."""
    actions, power = now.actions(one.id), new.power
    alike = [place for place, old in enumerate(actions) if old.power.action == power.action]
    if power.action == "standard":
        return alike[-1] if alike and len(alike) >= standard_actions(now, one) else None
    return next((place for place in alike if actions[place].power.name == power.name), None)


def _bare(action: Declaration) -> Declaration:
    return replace(action, triggers=(), cues=(), after=0)


def holding(now: SkillState, key: int, actions: Sequence[Declaration], triggers: tuple[str, ...]) -> SkillState:
    """The state with these as the combatant's actions. The round's d20 is for the first standard one."""
    ranks = [(one.power.action != "standard", one.power.action == "immediate") for one in actions]
    joined = list(map(_bare, actions))
    main = replace(joined.pop(place := ranks.index(min(ranks))), triggers=triggers, after=place)
    main = replace(main, cues=tuple(map(cue_of, triggers)))
    everyones = {whose: kept for whose, kept in {**now.joined, key: tuple(joined)}.items() if kept}
    return replace(now, declared={**now.declared, key: main}, joined=everyones)


def join(now: SkillState, one: Combatant, new: Declaration) -> tuple[SkillState, bool]:
    """The state with this action declared, and whether that changes anything declared before."""
    actions, before = now.actions(one.id), now.declared.get(one.id)
    changed = before is not None and before.triggers != new.triggers
    if (place := _replaced(now, one, new)) is not None:
        changed, actions[place] = changed or _bare(actions[place]) != _bare(new), new
    elif len(actions) < MAX_ACTIONS:
        actions.append(new)
    else:
        raise RuleError(f"A declaration holds at most {MAX_ACTIONS} actions. Start over clears it.")
    return holding(now, one.id, actions, new.triggers), changed
