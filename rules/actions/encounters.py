"""Prepared encounters: named lists of remembered foes, and bringing one into play."""

from dataclasses import dataclass, replace

from rules.actions.foes import announce, bring_in
from rules.core import names
from rules.core.action import Action, Right
from rules.core.events import Audience, Note
from rules.core.limits import MAX_COMBATANTS, within
from rules.core.play import Play
from rules.core.sheet import Sheet
from rules.errors import RuleError

MAX_ENCOUNTERS = 100
MAX_KINDS = 20  # of foe, in one encounter


@dataclass(frozen=True)
class Band:
    """So many of one remembered foe. Revealing them in play changes their sheet, so `hidden` is kept here too."""

    name: str
    count: int = 1
    hidden: bool = False

    def arriving(self, sheet: Sheet) -> Sheet:
        """The sheet with which they come in."""
        return replace(sheet, tags=tuple(sorted({*sheet.tags, "hidden"}))) if self.hidden else sheet


@dataclass(frozen=True)
class Encounter:
    name: str
    foes: tuple[Band, ...] = ()

    @property
    def total(self) -> int:
        return sum(band.count for band in self.foes)

    def with_band(self, band: Band) -> "Encounter":
        """The encounter with this band added, or in place of the one of its name."""
        old = names.exact(band.name, self.foes)
        foes = tuple(band if one in old else one for one in self.foes) if old else (*self.foes, band)
        changed = replace(self, foes=foes)
        changed.check()
        return changed

    def check(self) -> None:
        """Refuse an encounter that is empty, or too large."""
        if not 0 < len(self.foes) <= MAX_KINDS:
            raise RuleError(f"An encounter holds from 1 to {MAX_KINDS} kinds of foe.")
        if sum(within(band.count, 1, MAX_COMBATANTS, "count") for band in self.foes) > MAX_COMBATANTS:
            raise RuleError(f"An encounter holds at most {MAX_COMBATANTS} foes.")


@dataclass(frozen=True, kw_only=True)
class BringIn(Action):
    """Put an encounter's foes in play. Only the GM hears its name, which may give away what is to come."""

    tag = "encounter.bring"
    command = "/encounter start"
    right = Right.GM

    encounter: Encounter

    def recalls(self) -> tuple[str, ...]:
        return tuple(band.name for band in self.encounter.foes)

    def run(self, play: Play) -> None:
        play.hide_options = True
        name, fight, added = self.encounter.name, play.game.fight, []
        for band in self.encounter.foes:
            known = play.bestiary.get(names.fold(band.name))
            if known is None:
                raise RuleError(
                    f"{band.name} is no longer remembered. Undo that /foe remove or /foe save them anew, "
                    f"or take them out of {name} with /encounter remove."
                )
            added += bring_in(play, known[0], band.arriving(known[1]), band.count)
        how = "as reinforcements" if fight else "and waits for initiative"
        play.tell(Note(f"{name} is in play, {how}", "headline"), Audience.GM)
        if hidden := [play.latest(foe).name for foe in added if foe.hidden]:
            play.tell(Note(f"Hidden: {names.listed(hidden)}."), Audience.GM)
        announce(play, added, *(("joins the fight", "join the fight") if fight else ("appears", "appear")))
