"""The system's numbers, each of which a table may change."""

from dataclasses import dataclass

from rules.core import settings
from rules.core.damage import one_part
from rules.core.game import Game
from rules.systems.strikes.roll_table import MAX_FACES, RollTable, read_roll_table, write_roll_table

DEFAULT_DAMAGE = one_part("d6")

STRIKE_TABLE = settings.Setting(
    "strike_table",
    "0 1 2 2 3 3 4 4 4 5",
    "the roll table, as the strikes for each face of the d10; /rules table takes any die",
    lambda text: read_roll_table(text)[0],
    write_roll_table,
    ("0 1 2 2 3 3 4 4 4 5",),
)
CRIT_MULTIPLIER = settings.number("crit_multiplier", 4, 1, 100, "what a critical strike multiplies its roll by")
SWEET_SPOT = settings.number("sweet_spot", 6, 1, MAX_FACES + 1, "the lowest roll that keeps a crit chain going")
CRITICAL_MISS_SAVE = settings.number(
    "critical_miss_save", 5, 1, MAX_FACES + 1, "the lowest second roll that avoids a Critical Miss"
)
COMBO_DAMAGE = settings.choice("combo_damage", ("rolled", "maximum"), "whether a combo's damage dice are rolled")
TO_HIT = settings.switch("to_hit", "off", "bonuses, defences and advantage change the attack roll")


@dataclass(frozen=True)
class HouseRules:
    table: RollTable
    crit_multiplier: int
    sweet_spot: int
    critical_miss_save: int
    combo_maximum: bool
    to_hit: bool

    @property
    def die(self) -> int:
        return len(self.table)

    @property
    def chain_chance(self) -> float:
        """That a chain goes on."""
        return max(0, self.die + 1 - self.sweet_spot) / self.die

    @property
    def critical_miss_chance(self) -> float:
        """That a critical fail becomes a Critical Miss."""
        return min(self.critical_miss_save - 1, self.die) / self.die

    @classmethod
    def of(cls, game: Game) -> "HouseRules":
        return cls(
            STRIKE_TABLE.of(game),
            CRIT_MULTIPLIER.of(game),
            SWEET_SPOT.of(game),
            CRITICAL_MISS_SAVE.of(game),
            COMBO_DAMAGE.of(game) == "maximum",
            TO_HIT.of(game),
        )
