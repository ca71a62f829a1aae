"""The DC that a declared action's roll must reach."""

from typing import NamedTuple

from rules.core.game import Combatant, Game
from rules.dnd4e.attacks import defence_of
from rules.dnd4e.conditions import Parts, defence_changes
from rules.dnd4e.difficulty import Difficulty, difficulty, foes_in_sight, opposition_level, party_level
from rules.dnd4e.stats import DEFENCES, stat
from rules.systems.skill.state import Declaration

VERSUS = (*DEFENCES, "contest", "level")
OUTCOMES = ("large failure", "marginal failure", "marginal success", "stunning success")
CONTEST_BASE = 10
_OPPOSED_BY = {"stealth": "perception", "bluff": "insight"}
_USUAL_VS = {"attack": "ac", "affect": "will"}


class Dc(NamedTuple):
    """The number to reach: the target's defence or skill named by `stat`, or else the table's Moderate DC."""

    vs: str
    number: int | None  # None: the target is not in the game, and the GM judges
    stat: str = ""
    table: Difficulty | None = None
    level: int = 0
    changes: Parts = ()  # what conditions add to a defence; `number` includes them
    secret: bool = False  # `level` is a foe's, which the table's DCs would give away too


def versus(declaration: Declaration) -> str:
    """Return what the declaration rolls against, which is one of `VERSUS`."""
    return declaration.vs or defence_of(declaration.power) or _USUAL_VS.get(declaration.kind, "level")


def dc(game: Game, actor: Combatant, declaration: Declaration, target: Combatant | None) -> Dc:
    """What this declaration has to reach."""
    vs = versus(declaration)
    if vs == "level":
        ours = actor.side == "party"
        level = target.sheet.level if target else opposition_level(game) if ours else party_level(game)
        table = difficulty(game, level)
        secret = target.foe if target else ours and foes_in_sight(game)
        return Dc(vs, table.moderate, table=table, level=level, secret=secret)
    if vs == "contest":
        skill = _OPPOSED_BY.get(declaration.skill or "", declaration.skill or "")
        return Dc(vs, CONTEST_BASE + stat(target.sheet, skill) if target else None, skill)
    if target is None:
        return Dc(vs, None, vs)
    changes = defence_changes(target, declaration.power, vs)
    return Dc(vs, stat(target.sheet, vs) + sum([change for _, change in changes]), vs, changes=changes)


def outcome(total: int, table: Difficulty) -> str:
    """The word for how far up the difficulty table a total gets."""
    return OUTCOMES[sum(total >= step for step in table)]
