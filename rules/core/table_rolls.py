"""Rolling a random table, and the tables and dice that its row names."""

from dataclasses import dataclass, replace

from rules.core.events import Result
from rules.core.game import Combatant
from rules.core.library import Library
from rules.core.names import fold, tidy
from rules.core.play import Play
from rules.core.random_table import MAX_BRACKET_DICE, MAX_BRACKETS, Part, RandomTable
from rules.dice import Dice, Roll, parse
from rules.dice.limits import MAX_ACTION_DICE
from rules.errors import RuleError

PURPOSE = "table"


@dataclass(frozen=True)
class Drawn:
    """One result. It holds nothing of the rows that did not come up."""

    text: str
    rolls: tuple[tuple[str, str, Roll], ...]  # each with the table that it is for, if any, and its dice
    missing: tuple[str, ...]  # the tables that could not be rolled


@dataclass(frozen=True)
class TableFollowed(Result):
    """A table that the rules rolled, because of what happened to `roller`."""

    table: str
    drawn: Drawn
    roller: Combatant
    target: Combatant | None = None


def draw(table: RandomTable, library: Library, dice: Dice) -> Drawn:
    """Roll for one result. A table that is missing or damaged stays in the text, in its brackets."""
    rolls: list[tuple[str, str, Roll]] = []
    missing: list[str] = []
    left = MAX_BRACKETS  # saving sees to this, unless the library is damaged

    def total(name: str, notation: str) -> int:
        roll = replace(parse(notation), spare_dice=MAX_BRACKET_DICE).roll(dice, PURPOSE)
        rolls.append((name, notation, roll))
        return roll.total

    def result(name: str, one: RandomTable | None) -> str:
        if one and one.rows and left >= 0:
            face = 1 if one.dice == "d1" else total(one.name, one.dice)
            for row in one.rows:
                if row.low <= face <= row.high:
                    return "".join(part.text + filled(part) for part in row.parts)
        missing.append(name)
        return f"[{name}]"

    def filled(part: Part) -> str:
        nonlocal left
        left -= bool(part.dice or part.table)
        if part.table:
            return result(part.table, library.tables.get(fold(part.table)))
        return str(total("", part.dice)) if part.dice else ""

    return Drawn(tidy(result(table.name, table)), tuple(rolls), tuple(dict.fromkeys(missing)))


def roll_if_kept(play: Play, name: str, roller: Combatant, target: Combatant | None = None) -> None:
    """Roll the table of this name, if the game has one and its system `recalls` it. A hidden `target` keeps it secret.

    No fault of the table refuses the action. An entered face that does not fit its die does.
    """
    if not (table := play.library.tables.get(fold(name))):
        return
    dice, drawn = play.dice_of(roller, target), Drawn(f"[{table.name}]", (), (table.name,))
    try:
        if len(dice.rolled) < MAX_ACTION_DICE // 2:  # the rest are left for the action itself
            drawn = draw(table, play.library, dice)
    except RuleError:
        if dice.entering:
            raise
    play.tell(TableFollowed(table.name, drawn, roller, target))
