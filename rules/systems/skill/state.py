"""What a Skill Combat game keeps during a fight."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from rules.core.action import Ref
from rules.core.game import Combatant, Game
from rules.core.play import state_updater
from rules.core.power import Power
from rules.dice.source import Face
from rules.dnd4e.conditions import Parts, turn_lost_to
from rules.systems.skill.cues import Cue

Kind = Literal["attack", "affect", "move", "defend", "other", "help"]


@dataclass(frozen=True)
class Declaration:
    """A declared action. `power` already includes `damage`, `traits` and `bonus`, which are kept as typed for /fix."""

    kind: Kind
    text: str = ""
    targets: tuple[Ref, ...] = ()  # ids, or the names of targets who are not in the game
    power: Power = field(default_factory=Power)
    stat: str | None = None
    skill: str | None = None
    vs: str | None = None
    defence: str | None = None
    damage: str | None = None
    traits: str | None = None
    bonus: int | None = None
    triggers: tuple[str, ...] = ()
    mob: bool = False  # one of a group's attacks
    others: tuple[int, ...] = ()  # the mob's named targets, to turn to if its own has fallen
    after: int = 0  # how many of the actions joined to it were declared first
    cues: tuple[Cue, ...] = ()  # what each of `triggers` waits for


@dataclass(frozen=True)
class CheckRoll:
    face: int
    parts: Parts = ()
    ties: tuple[int, ...] = ()  # the initiative d20s that settled its place
    initiative: int = 0

    @property
    def total(self) -> int:
        return self.face + sum([number for _, number in self.parts])


@dataclass(frozen=True)
class Threat:
    """The total of one attack on one target."""

    attacker: int
    target: int
    total: int


@dataclass(frozen=True)
class Pause:
    """Resolving has stopped before `actor`'s place, for triggers. `steps` and `force` are how it was to go on."""

    actor: int
    waiting: tuple[tuple[int, int], ...] = ()  # who, and which of their triggers
    threats: tuple[Threat, ...] = ()
    faces: tuple[Face, ...] = ()  # the further dice that the action has rolled
    steps: int | None = None
    force: bool = False
    answered: bool = False  # a trigger has fired


@dataclass(frozen=True)
class OldWounds:
    """The wounds that a character brought into the fight."""

    hits_lost: int = 0
    hp_lost: int = 0
    hits: int | None = None  # the maximums that those were lost of, since a sheet may change in the fight
    hp: int | None = None


@dataclass(frozen=True)
class SkillState:
    """A fight's state, by combatant id. `declared` is in the order first declared, and `rolls` in acting order."""

    declared: Mapping[int, Declaration] = field(default_factory=dict)
    ready: tuple[int, ...] = ()
    rolls: Mapping[int, CheckRoll] | None = None  # None while everyone is declaring
    pending: tuple[int, ...] = ()
    lost: tuple[int, ...] = ()
    fired: tuple[tuple[int, int], ...] = ()  # who, and which of their triggers
    guards: Mapping[int, int] = field(default_factory=dict)  # the totals of triggered defences
    previous: Mapping[int, Declaration] = field(default_factory=dict)  # for Same again
    entries: Mapping[int, OldWounds] = field(default_factory=dict)
    joined: Mapping[int, tuple[Declaration, ...]] = field(default_factory=dict)  # actions besides the one rolled for
    partly: tuple[int, ...] = ()  # those in `lost` whose joined actions went off
    pause: Pause | None = None
    passing: tuple[int, ...] = ()  # those for whose triggers the round pauses no more
    faced: tuple[Threat, ...] = ()  # the highest attack so far on each who might defend
    previous_readied: Mapping[int, tuple[Declaration, ...]] = field(default_factory=dict)  # joined to `previous`

    def actions(self, key: int) -> list[Declaration]:
        """All that the combatant has declared, in order."""
        if (main := self.declared.get(key)) is None:
            return []
        joined = self.joined.get(key, ())
        return [*joined[: main.after], main, *joined[main.after :]]

    def readied(self, key: int) -> list[Declaration]:
        """Their immediate powers, which wait to be fired as triggers."""
        return [action for action in self.actions(key) if action.power.action == "immediate"]


_FRESH = SkillState()


def state(game: Game) -> SkillState:
    return game.state if isinstance(game.state, SkillState) else _FRESH


update_state = state_updater(SkillState)


def may_declare(game: Game, combatant: Combatant) -> bool:
    return combatant.standing and not game.is_surprised(combatant.side)


def has_action_left(game: Game, combatant: Combatant) -> bool:
    """Whether they have yet to declare the round's own action, and have not lost it to a condition."""
    taken = any(action.power.action == "standard" for action in state(game).actions(combatant.id))
    return not (taken or turn_lost_to(combatant))


def triggers_of(game: Game, combatant: Combatant) -> tuple[str, ...]:
    """The triggers in words, and then the immediate powers. The name of a foe's power is its secret."""
    now = state(game)
    if combatant.id not in now.declared:
        return ()
    readied = now.readied(combatant.id)
    named = (one.text or ("" if combatant.foe else one.power.name) or "a reaction" for one in readied)
    return (*now.declared[combatant.id].triggers, *named)


def unready(game: Game) -> list[Combatant]:
    """List those who may declare and are not Ready, including hidden foes. Nobody waits for the stunned."""
    ready = set(state(game).ready)
    waiting = (one for one in game.party + game.foes if one.id not in ready and may_declare(game, one))
    return [one for one in waiting if not turn_lost_to(one)]


def turn_key(game: Game) -> object:
    """Identify this step of the round. Declaring does not change it, so one button works for every player."""
    now = state(game)
    paused = ("paused",) if now.pause else ()  # so that a double tap on Resolve does not run through the pause
    return game.fight and (game.fights, game.round, now.rolls is not None, now.pending, now.lost, *paused)
