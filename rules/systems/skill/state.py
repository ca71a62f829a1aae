"""What a Skill Combat game keeps during a fight."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from rules.core.action import Ref
from rules.core.game import Combatant, Game
from rules.core.play import state_updater
from rules.core.power import Power
from rules.dnd4e.conditions import Parts

Kind = Literal["attack", "affect", "move", "defend", "other"]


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
class OldWounds:
    """The wounds that a character brought into the fight."""

    hits_lost: int = 0
    hp_lost: int = 0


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


_FRESH = SkillState()


def state(game: Game) -> SkillState:
    return game.state if isinstance(game.state, SkillState) else _FRESH


update_state = state_updater(SkillState)


def may_declare(game: Game, combatant: Combatant) -> bool:
    return combatant.standing and not game.is_surprised(combatant.side)


def unready(game: Game) -> list[Combatant]:
    """List those who may declare and are not Ready, including hidden foes."""
    ready = set(state(game).ready)
    return [one for one in game.party + game.foes if one.id not in ready and may_declare(game, one)]


def turn_key(game: Game) -> object:
    """Identify this step of the round. Declaring does not change it, so one button works for every player."""
    now = state(game)
    return game.fight and (game.fights, game.round, now.rolls is not None, now.pending, now.lost)
