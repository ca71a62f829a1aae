"""The 4e difficulty tables: Easy, Moderate and Hard, by level."""

from dataclasses import replace
from typing import NamedTuple

from rules.core.game import Game
from rules.core.settings import choice

DCS = replace(choice("dcs", ("errata", "essentials"), "which difficulty table is used"), called="DCs")


class Difficulty(NamedTuple):
    easy: int
    moderate: int
    hard: int


_LAST_LEVEL = 30
# One row for every three levels.
_ERRATA = (
    (5, 10, 15), (7, 12, 17), (8, 14, 19), (10, 16, 21), (11, 18, 23),
    (13, 20, 25), (14, 22, 27), (16, 24, 29), (17, 26, 31), (19, 28, 33),
)  # fmt: skip
# Levels 1 to 30 in turn.
_ESSENTIALS = (
    (8, 9, 9, 10, 10, 11, 11, 12, 12, 13, 13, 14, 14, 15, 15,
     16, 16, 17, 17, 18, 19, 20, 20, 21, 21, 22, 22, 23, 23, 24),
    (12, 13, 13, 14, 15, 15, 16, 16, 17, 18, 19, 20, 20, 21, 22,
     22, 23, 23, 24, 25, 26, 27, 27, 28, 29, 29, 30, 30, 31, 32),
    (19, 20, 21, 21, 22, 23, 23, 24, 25, 26, 27, 28, 29, 29, 30,
     31, 31, 32, 33, 34, 35, 36, 37, 37, 38, 39, 39, 40, 41, 42),
)  # fmt: skip


def difficulty(game: Game, level: int) -> Difficulty:
    """The DCs for this level, from the table that the game uses. Past its end they rise by 1 every two levels."""
    if level > _LAST_LEVEL:
        return Difficulty(*(dc + (level - _LAST_LEVEL) // 2 for dc in difficulty(game, _LAST_LEVEL)))
    if DCS.of(game) == "essentials":
        return Difficulty(*(column[level - 1] for column in _ESSENTIALS))
    return Difficulty(*_ERRATA[(level - 1) // 3])


def party_level(game: Game) -> int:
    """The average level of the characters present, rounded down. Companions do not count."""
    levels = [one.sheet.level for one in game.party if not (one.away or one.companion)]
    return sum(levels) // len(levels) if levels else 1


def foes_in_sight(game: Game) -> bool:
    """Whether `opposition_level` is a foe's, and so a secret that its DCs would give away."""
    return any(not foe.hidden for foe in game.opposition)


def opposition_level(game: Game) -> int:
    """The highest level among the foes in sight, else the party's."""
    return max((foe.sheet.level for foe in game.opposition if not foe.hidden), default=0) or party_level(game)
