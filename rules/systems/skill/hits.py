"""Hits: how many a combatant can take, and what other amounts of health come to in them."""

from rules.core.game import Combatant
from rules.core.health import Health
from rules.core.limits import MAX_BONUS
from rules.core.vocabulary import Word
from rules.dnd4e.stats import stat

HITS = "hits"
HIT_STATS = (Word("class_hp", (1, MAX_BONUS), called="class HP"), Word("hits", (1, MAX_BONUS)))
LAST_PRINTED_LEVEL = 9

# The printed table is these multiples of the base damage. Minions have one less than the base.
_BY_RANK = {"normal": 2, "elite": 4, "solo": 10}
_BY_CLASS_HP = {4: 3, 5: 4, 6: 5}
_USUAL_CLASS_HP = {"controller": 4, "defender": 6}
_POINTS_A_HIT, _MOST_FROM_POINTS = 5, 4


def base_damage(level: int) -> int:
    """2 at levels 1 to 3, and 1 more for every three levels after."""
    return (level + 2) // 3 + 1


def class_hp(character: Combatant) -> int:
    """Return the character's class hit points per level, from the sheet or else from the role."""
    return character.sheet.stats.get("class_hp") or _USUAL_CLASS_HP.get(character.sheet.role or "", 5)


def hit_rows(combatant: Combatant) -> list[tuple[str, int]]:
    """What the table gives this combatant, row by row."""
    sheet, base = combatant.sheet, base_damage(combatant.sheet.level)
    if combatant.foe:
        rows = [(sheet.rank, base - 1 if sheet.rank == "minion" else base * _BY_RANK[sheet.rank])]
    else:
        column = min(max(class_hp(combatant), min(_BY_CLASS_HP)), max(_BY_CLASS_HP))
        rows = [("class", base * _BY_CLASS_HP[column]), ("half CON", stat(sheet, "con") // 2)]
    return [row for row in (*rows, ("brute", int(sheet.role == "brute"))) if row[1]]


def full_hits(combatant: Combatant) -> Health:
    maximum = combatant.sheet.stats.get("hits") or max(1, sum(hits for _, hits in hit_rows(combatant)))
    return Health(maximum, unit=HITS)


def as_hits(points: int) -> int:
    """Convert ongoing or extra damage, temporary HP or regeneration: 1-5, 6-10, 11-15 and 16+ are 1 to 4 hits."""
    return min(-(-points // _POINTS_A_HIT), _MOST_FROM_POINTS)


def surge_value(health: Health) -> int:
    quarter = (health.maximum or 0) // 4
    return max(1, quarter) if health.unit == HITS else quarter
