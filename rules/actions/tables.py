"""A roll on one of the game's random tables."""

from dataclasses import dataclass

from rules.actions.showing import audience_of, tell_roll
from rules.core.action import Action, Record
from rules.core.events import Audience, Event
from rules.core.library import Lookup
from rules.core.limits import within
from rules.core.names import fold, tidy
from rules.core.play import Play
from rules.core.random_table import RandomTable
from rules.core.table_rolls import Drawn, draw
from rules.dice.limits import MAX_ROLLS
from rules.errors import RuleError


@dataclass(frozen=True)
class TableRolled(Event):
    roller: str
    table: str
    results: tuple[Drawn, ...]


@dataclass(frozen=True, kw_only=True)
class RollOnTable(Action):
    tag = "table.roll"
    command = "/table roll"
    record = Record.LOGGED
    needs_game = False

    name: str
    count: int = 1
    show: str | None = None

    def recalls(self) -> list[Lookup]:
        return [Lookup(RandomTable, self.name)]

    def run(self, play: Play) -> None:
        audience, roller = audience_of(play, self.show or "everyone"), tidy(play.caller.name)
        if self.rolled and audience is Audience.SEALED and not play.caller.gm:
            raise RuleError("Entered dice choose the row, so the GM has to see them. Leave out rolled, or use show:gm.")
        if not ((table := play.library.tables.get(fold(self.name))) and table.rows):
            raise RuleError(f"The table {self.name} has been removed, or is damaged. The GM saves it with /table set.")
        count = within(self.count, 1, MAX_ROLLS, "count")
        results = tuple(draw(table, play.library, play.dice_of(None)) for _ in range(count))
        tell_roll(play, TableRolled(roller, table.name, results), audience, roller, table.name)
