"""What characters and foes have in common when they are made, changed and shown."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from rules.core import names
from rules.core.events import Event
from rules.core.game import Combatant
from rules.core.glossary import Glossary
from rules.core.limits import MAX_LEVEL, MAX_POINTS, within
from rules.core.names import choose
from rules.core.play import Play
from rules.core.power import read_damage
from rules.core.sheet import Sheet
from rules.core.vocabulary import AllowOwn
from rules.core.wounds import refit
from rules.dnd4e.stats import RANKS, ROLES
from rules.errors import RuleError


@dataclass(frozen=True)
class SheetEdit:
    """Changes to a sheet, as typed."""

    hp: int | None = None
    damage: str | None = None
    level: int | None = None
    role: str | None = None
    rank: str | None = None
    stats: str | None = None

    def applied(self, sheet: Sheet, glossary: Glossary, allow_own: AllowOwn | None = None) -> Sheet:
        """The sheet with these changes checked and applied."""
        if self.hp is not None:
            sheet = replace(sheet, hp=within(self.hp, 1, MAX_POINTS, "hp"))
        if self.damage is not None:
            sheet = replace(sheet, damage=read_damage(self.damage))
        if self.level is not None:
            sheet = replace(sheet, level=within(self.level, 1, MAX_LEVEL, "level"))
        if self.role is not None:
            sheet = replace(sheet, role=choose(self.role, ROLES, "a role"))
        if self.rank is not None:
            sheet = replace(sheet, rank=choose(self.rank, RANKS, "a rank"))
        return sheet if self.stats is None else glossary.with_stats(sheet, self.stats, allow_own)


@dataclass(frozen=True)
class SheetShown(Event):
    """A sheet to show. `title`, if given, replaces the name, as when several combatants share the sheet."""

    combatant: Combatant
    title: str = ""


def free_name(play: Play, text: str, keeping: Combatant | None = None) -> str:
    """Check that a new name is free. Only visible combatants count, so a clash cannot reveal a hidden foe."""
    name = names.new_name(text)
    for holder in names.exact(name, play.view.combatants):
        if keeping is None or holder.id != keeping.id:
            raise RuleError(f"{holder.name} is already in this game. Choose another name.")
    return name


def rewrite(play: Play, combatants: Sequence[Combatant], change: Callable[[Sheet], Sheet]) -> list[Combatant]:
    """Change some sheets. When a whole group of foes changes, so does what the game remembers of it."""
    changed = [refit(play, play.update(one, sheet=change(one.sheet))) for one in combatants]
    keys = {one.id for one in changed}
    untouched = {foe.group for foe in play.game.foes if foe.id not in keys}
    for one in reversed(changed):
        if one.foe and one.group not in untouched:
            play.remember(one.group, one.sheet)
    return changed
