"""Secrecy: the game as one viewer may know it. Names, replies and suggestions all go through here."""

from collections.abc import Iterable
from dataclasses import dataclass

from rules.core.events import Note
from rules.core.game import SIDES, Combatant, Game, Side
from rules.core.names import listed
from rules.core.settings import FOE_HEALTH
from rules.core.sheet import Sheet


@dataclass(frozen=True)
class View:
    """The game as the GM or a player may see it."""

    game: Game
    gm: bool

    def sees(self, combatant: Combatant) -> bool:
        """Whether the combatant exists for this viewer."""
        return self.gm or not combatant.hidden

    def knows(self, combatant: Combatant) -> bool:
        """Whether their defences, bonuses, traits and powers may be shown."""
        return self.gm or not combatant.foe

    def counts(self, combatant: Combatant) -> bool:
        """Whether their health may be shown as numbers."""
        return self.knows(combatant) or FOE_HEALTH.of(self.game) == "numbers"

    def sheet(self, combatant: Combatant) -> Sheet:
        """Their sheet, or a blank one if this viewer may not know it."""
        return combatant.sheet if self.knows(combatant) else Sheet()

    def among(self, combatants: Iterable[Combatant]) -> list[Combatant]:
        """Those of them whom this viewer can see."""
        return list(combatants) if self.gm else [one for one in combatants if not one.hidden]

    @property
    def party(self) -> list[Combatant]:
        return self.game.party

    @property
    def characters(self) -> list[Combatant]:
        return self.game.characters

    @property
    def foes(self) -> list[Combatant]:
        return self.among(self.game.foes)

    @property
    def combatants(self) -> list[Combatant]:
        return self.party + self.foes

    @property
    def everyone(self) -> list[Combatant]:
        """Those who are here, and then the characters who are elsewhere."""
        return [*self.combatants, *self.game.elsewhere.characters.values()]

    def enemies(self, combatant: Combatant) -> list[Combatant]:
        """Those still standing on the other side."""
        return [one for one in self.combatants if one.side != combatant.side and one.standing]


def _in_sight(game: Game, side: Side) -> list[Combatant]:
    """A side as the table sees it, without the away unless it has nobody else."""
    members = [one for one in game.on(side) if not one.hidden]
    return [one for one in members if not one.away] or members


def team(game: Game, side: Side, whole: bool = False) -> str:
    """What a duel calls a side: `Ana` if alone, else `Ana's side`. Empty where `party` and `foes` will do."""
    members = _in_sight(game, side) if game.duel else []
    if not members:
        return ""
    return f"{members[0].name}'s side" if whole or members[1:] else members[0].name


def versus(game: Game) -> str:
    """Who fights whom, each side in its order."""
    return " against ".join(listed(one.name for one in _in_sight(game, side)) or "nobody" for side in SIDES)


def lurking(game: Game) -> Note | None:
    """A reminder for the GM of the foes that are still hidden, if any are."""
    names = [one.name for one in game.foes if one.hidden and one.standing]
    if not names:
        return None
    how = f"Tap Act in your panel, or use /attack as:{names[0]}."
    return Note(f"Still hidden, and waiting for you to act: {listed(names)}. {how}", "hint")
