"""/fix in a rolled round: one declaration changes, and every die stays."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from rules.core import names, targeting
from rules.core.action import Action, Correction, Right
from rules.core.play import Play
from rules.errors import RuleError
from rules.systems.skill.describing import aimed, armed, note_idle_traits, still_saved, warn_of_slips
from rules.systems.skill.rounds import RoundAction
from rules.systems.skill.state import state, update_state


@dataclass(frozen=True, kw_only=True)
class RoundStep(RoundAction):
    """A GM's step through the round. /fix plays it again, with all of its `fixes` made first."""

    right = Right.GM

    fixes: tuple[Correction, ...] = ()

    def corrected(self, correction: Correction) -> Action:
        return replace(self, fixes=(*self.fixes, correction))


def amend(play: Play, fix: Correction, open_to_it: Collection[int]) -> tuple[int, int]:
    """Apply a fix to the declaration of someone in `open_to_it`, and return its old and new actors' ids."""
    declared, everyone = state(play.game).declared, play.game.combatants
    choices = names.listed((everyone[key].name for key in open_to_it), "or")
    if fix.who is None and len(open_to_it) != 1:
        raise RuleError(f"Say whose declaration to fix, with who: {choices}.")
    was = everyone[next(iter(open_to_it))] if fix.who is None else targeting.find(play, fix.who)
    if was.id not in open_to_it:
        earlier = "went off before that roll. /undo goes back to it"
        raise RuleError(f"{was.name} {earlier if was.id in declared else f'declared nothing. Choose from {choices}'}.")
    actor = was if fix.actor is None else targeting.find(play, fix.actor)
    if actor is not was and (actor.id in declared or play.game.is_surprised(actor.side)):
        why = "has a declaration already" if actor.id in declared else "is surprised"
        raise RuleError(f"{actor.name} {why}, and cannot take over {was.name}'s. Name another.")

    now = state(play.game)
    joined = list(now.joined.get(was.id, ()))
    # Naming the power of a joined action picks that action.
    meant = names.matches(fix.power, [action.power for action in now.actions(was.id)]) if fix.power and joined else []
    place = next((at for at, action in enumerate(joined) if meant == [action.power]), None)
    old = declared[was.id] if place is None else joined[place]
    new = replace(
        old,
        kind="attack" if old.kind == "other" and (fix.power or fix.damage) else old.kind,
        damage=fix.damage or (None if fix.power else old.damage),
        traits=fix.traits or old.traits,
        bonus=old.bonus if fix.bonus is None else fix.bonus,
    )
    new = armed(play, actor, new, fix.power or still_saved(actor, old.power))
    if fix.target or not new.targets or new.power.attacks != old.power.attacks or "personal" in new.power.traits:
        new = aimed(play, actor, new, fix.target)
    play.hide_options = play.hide_options or actor.hidden or (actor.foe and fix.power is not None)
    if fix.target:
        warn_of_slips(play, actor, new)
    note_idle_traits(play, actor, new, fix.traits)
    if place is not None:
        joined[place], new = new, declared[was.id]
    update_state(
        play,
        declared=dict((actor.id, new) if key == was.id else (key, kept) for key, kept in declared.items()),
        joined=dict((actor.id, tuple(joined)) if key == was.id else (key, kept) for key, kept in now.joined.items()),
    )
    return was.id, actor.id
