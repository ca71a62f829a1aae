"""Where resolving stops, so that a declared trigger can fire before the action that it answers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from rules.core import targeting
from rules.core.events import Audience, Event, Note
from rules.core.game import Combatant, Game, other
from rules.core.play import Mark, Play
from rules.dnd4e.conditions import CANNOT_REACT
from rules.powers.helping import Helped
from rules.systems.skill.acting import AttackChecked, Checked
from rules.systems.skill.cues import OCCASIONS, Cue, Occasion
from rules.systems.skill.state import Pause, Threat, state, update_state


@dataclass(frozen=True)
class Paused(Event):
    """An action is about to go off. Each of `threats` is a target, with the total of the attack if it is one."""

    actor: Combatant
    threats: tuple[tuple[Combatant, int | None], ...]


@dataclass(frozen=True)
class _Deed:
    """One thing that an action did, which a trigger might answer. With no target it is a move."""

    target: Combatant | None
    total: int | None = None
    shot: bool = False

    def occasions(self, holder: Combatant) -> set[Occasion]:
        if self.target is None:
            return {"move"}
        whom: Occasion = "self" if self.target.id == holder.id else "ally"
        return {whom, "shot"} if self.shot else {whom}


def cues_of(game: Game, holder: Combatant) -> list[Cue]:
    """A cue for each of their triggers, in the order of `triggers_of`. A power's comes from what the table can see."""
    now = state(game)
    main = now.declared[holder.id]
    cues: list[Cue] = [main.cues[at] if at < len(main.cues) else "any" for at in range(len(main.triggers))]
    for one in now.readied(holder.id):
        cues.append("hit" if one.kind == "defend" or one.targets == (holder.id,) else "any")
    return cues


def _unfired(game: Game, holder: Combatant) -> dict[int, Cue]:
    """The triggers that they could fire now, by place. A pause for a hidden foe's would give it away."""
    now = state(game)
    if holder.id not in now.declared or not holder.able or holder.conditions(*CANNOT_REACT):
        return {}
    if game.is_surprised(holder.side):
        return {}
    return {at: cue for at, cue in enumerate(cues_of(game, holder)) if (holder.id, at) not in now.fired}


def holders(game: Game, actor: Combatant) -> list[Combatant]:
    """The actor's enemies who have a trigger left, and have not passed for the round."""
    now = state(game)
    return [one for one in game.on(other(actor.side)) if one.id not in now.passing and _unfired(game, one)]


def offers(game: Game) -> list[tuple[Combatant, int]]:
    """The triggers that the round is paused for, each as its holder and its place."""
    pause = state(game).pause
    asked = ((game.combatants.get(key), place) for key, place in (pause.waiting if pause else ()))
    return [(one, place) for one, place in asked if one and place in _unfired(game, one)]


def awaited(game: Game) -> list[Combatant]:
    """Those whose triggers the round is paused for."""
    return targeting.distinct(one for one, _ in offers(game))


def _lands(check: Checked) -> bool:
    if isinstance(check, AttackChecked):
        return check.verdict in ("hit", "critical") or check.hits > 0
    return check.dc.number is None or check.roll.total >= check.dc.number


def _may_land(check: Checked) -> bool:
    """Whether it lands, for all that the table knows. A foe's defences are secret."""
    foiled = isinstance(check, AttackChecked) and check.verdict == "foiled"
    return _lands(check) or bool(check.target and check.target.foe and not foiled)


def _deeds(actor: Combatant, events: Sequence[Event]) -> Iterator[_Deed]:
    for event in events:
        if isinstance(event, Checked):
            kind, power = event.declaration.kind, event.declaration.power
            if kind in ("move", "other") or power.action == "move":
                yield _Deed(None)
            if event.target and event.target.side != actor.side and kind != "defend" and _may_land(event):
                total = event.roll.total if kind == "attack" else None
                yield _Deed(event.target, total, shot=power.reach in ("ranged", "area"))
        elif isinstance(event, Helped):
            if event.power.action == "move":
                yield _Deed(None)
            yield from (_Deed(gain.target) for gain in event.gains if gain.target.side != actor.side)


def pause_before(play: Play, mark: Mark, actor: Combatant, steps: int | None, force: bool) -> bool:
    """If a trigger could answer what the actor has done since `mark`, take it back and pause. Returns whether."""
    events = [event for event, _ in play.told[mark.told :]]
    deeds = [deed for deed in _deeds(actor, events) if not (deed.target and deed.target.hidden)]
    waiting = tuple(
        (one.id, place)
        for one in holders(mark.game, actor)
        for place, cue in _unfired(mark.game, one).items()
        if any(deed.occasions(one) & OCCASIONS[cue] for deed in deeds)
    )
    if not waiting:
        return False
    faces = play.rewind(mark)
    if actor.hidden:
        actor = targeting.begin_action(play, actor)
    aimed = [(deed.target, deed.total) for deed in deeds if deed.target]
    threats = tuple(Threat(actor.id, one.id, total) for one, total in aimed if total is not None)
    update_state(play, pause=Pause(actor.id, waiting, threats, faces, steps, force))
    play.tell(Paused(actor, tuple(aimed)))
    checks = [event for event in events if isinstance(event, Checked) and event.target and event.target.foe]
    if any(one.target and one.target.side != actor.side for one in checks) or (checks and not actor.foe):
        play.tell(Note(f"As it stands, that {'lands' if any(map(_lands, checks)) else 'fails'}.", "hint"), Audience.GM)
    return True
