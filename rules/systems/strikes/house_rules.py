"""The system's numbers, each of which a table may change."""

import re
from dataclasses import dataclass

from rules.core import settings
from rules.core.damage import one_part
from rules.core.game import Game
from rules.errors import RuleError

MAX_STRIKES = 20
DEFAULT_DAMAGE = one_part("d6")


def _read_table(text: str) -> tuple[int, ...]:
    words = re.split(r"[\s,;/]+", text.strip(" ,;"))
    if len(words) != 10 or not all(re.fullmatch("[0-9]{1,2}", word) and int(word) <= MAX_STRIKES for word in words):
        raise RuleError(
            f"strike_table takes ten numbers from 0 to {MAX_STRIKES}, the strikes for each face of the d10, "
            "as in 0 1 2 2 3 3 4 4 4 5."
        )
    return tuple(map(int, words))


STRIKE_TABLE = settings.Setting(
    "strike_table",
    "0 1 2 2 3 3 4 4 4 5",
    "strikes for each face of the d10",
    _read_table,
    lambda table: " ".join(map(str, table)),
    ("0 1 2 2 3 3 4 4 4 5",),
)
CRIT_MULTIPLIER = settings.number("crit_multiplier", 4, 1, 100, "what a critical strike multiplies its roll by")
SWEET_SPOT = settings.number("sweet_spot", 6, 1, 11, "the lowest d10 that keeps a crit chain going")
CRITICAL_MISS_SAVE = settings.number("critical_miss_save", 5, 1, 11, "the lowest d10 that avoids a Critical Miss")
COMBO_DAMAGE = settings.choice("combo_damage", ("rolled", "maximum"), "whether a combo's damage dice are rolled")


@dataclass(frozen=True)
class HouseRules:
    strike_table: tuple[int, ...]
    crit_multiplier: int
    sweet_spot: int
    critical_miss_save: int
    combo_maximum: bool

    @classmethod
    def of(cls, game: Game) -> "HouseRules":
        return cls(
            STRIKE_TABLE.of(game),
            CRIT_MULTIPLIER.of(game),
            SWEET_SPOT.of(game),
            CRITICAL_MISS_SAVE.of(game),
            COMBO_DAMAGE.of(game) == "maximum",
        )
