"""The damage table: from a power's ordinary 4e damage and traits to hits."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

from rules.core.game import Combatant
from rules.core.power import Power
from rules.core.vocabulary import Word
from rules.dice import parse
from rules.dnd4e.attacks import ANY_AMOUNT
from rules.systems.skill.hits import as_hits, base_damage

TABLE_TRAITS = (
    Word("high crit"),
    Word("two stats"),
    Word("quarry", spellings=("hunter's quarry",)),
    Word("sneak attack"),
    Word("curse", spellings=("warlock's curse",)),
    Word("vulnerable spot"),
    Word("extra", ANY_AMOUNT),
    Word("[w]", ANY_AMOUNT, ("w",), "{}[W]"),
)
_MOST_FOR_DICE = 3
_STRIKER_MARKS = ("quarry", "sneak attack", "curse")


@dataclass(frozen=True)
class Damage:
    """An attack's hits, by row of the damage table. `full` is the sum of the rows, but at least 1."""

    rows: tuple[tuple[str, int], ...]
    full: int

    @property
    def half(self) -> int:
        return (self.full + 1) // 2


def _dice_rows(power: Power) -> Iterator[tuple[str, int]]:
    written = parse(power.damage) if power.damage else None
    weapons = power.number("[w]")
    if "static" in power.traits or (written and not written.pools and not weapons):
        yield "no dice", -1
        return
    count = weapons or (written.dice_count if written else 1)
    yield f"{count}[W]" if weapons else f"{count} dice", min(count - 1, _MOST_FOR_DICE)
    if written and written.pools:
        _, sides = max(written.pools, key=lambda pool: pool[0])
        yield f"d{sides}s", (sides >= 12) - (sides <= 4)
        yield "no modifier", -(not written.has_modifier)


def _trait_rows(power: Power, critical: bool) -> Iterator[tuple[str, int]]:
    yield "two stats", "two stats" in power.traits
    riders = {word: points for word in ("ongoing", "extra") if (points := power.number(word))}
    yield " and ".join(f"{word} {points}" for word, points in riders.items()), as_hits(sum(riders.values()))
    marks = [mark for mark in _STRIKER_MARKS if mark in power.traits]
    yield "".join(marks[:1]), bool(marks)
    yield "vulnerable spot", "vulnerable spot" in power.traits
    if critical:
        yield ("high crit", 2) if "high crit" in power.traits else ("critical", 1)


@lru_cache(maxsize=512)
def damage(level: int, power: Power, critical: bool = False) -> Damage:
    every = (("base", base_damage(level)), *_dice_rows(power), *_trait_rows(power, critical))
    rows = tuple((name, int(hits)) for name, hits in every if hits)
    return Damage(rows, max(1, sum(hits for _, hits in rows)))


def on_a_miss(level: int, power: Power, target: Combatant | None) -> int:
    if "half on miss" not in power.traits or (target and target.sheet.rank == "minion"):
        return 0
    return damage(level, power).half
