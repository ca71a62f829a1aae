"""The library: what a game keeps outside of play, by kind and name. Undo never touches it."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from rules.core import names
from rules.core.limits import MAX_COMBATANTS, MAX_KINDS, within
from rules.core.random_table import RandomTable
from rules.core.sheet import Sheet
from rules.errors import RuleError


class Foe(NamedTuple):
    """A remembered foe. One that was only picked up `from_play` follows play; one that the GM prepared does not."""

    name: str
    sheet: Sheet
    from_play: bool = False

    @classmethod
    def of(cls, name: str, sheet: Sheet, from_play: bool = False) -> "Foe":
        """The foe to remember for this sheet. With dice for hit points, the next of them roll their own."""
        return cls(name, replace(sheet, hp=None) if sheet.hp_dice else sheet, from_play)

    @property
    def key(self) -> str:
        return names.fold(self.name)


@dataclass(frozen=True)
class Band:
    """So many of one remembered foe. With `hidden`, they come in hidden whatever their sheet says."""

    name: str
    count: int = 1
    hidden: bool = False

    def arriving(self, sheet: Sheet) -> Sheet:
        """The sheet with which they come in."""
        return replace(sheet, tags=tuple(sorted({*sheet.tags, "hidden"}))) if self.hidden else sheet


@dataclass(frozen=True)
class Encounter:
    """A named list of remembered foes."""

    name: str
    foes: tuple[Band, ...] = ()

    @property
    def key(self) -> str:
        return names.fold(self.name)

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


@dataclass(frozen=True)
class SavedRoll:
    """A roll that a member has named, as they typed it."""

    member: int
    name: str
    expression: str
    label: str = ""

    @property
    def key(self) -> str:
        return f"{self.member} {names.fold(self.name)}"


Entry = Foe | Encounter | SavedRoll | RandomTable


class Kind(NamedTuple):
    """One kind of entry. `name` is stored."""

    name: str
    noun: str
    most: int  # in one game
    cure: str  # for a game that has the most


KINDS: dict[type[Any], Kind] = {
    Foe: Kind("foe", "remembered foe", 10_000, "/foe remove forgets one that is not in play."),
    Encounter: Kind("encounter", "encounter", 100, "/encounter remove makes room."),
    SavedRoll: Kind("roll", "saved roll", 500, "/roll none with save forgets one of yours."),
    RandomTable: Kind("table", "random table", 100, "/table remove makes room."),
}


class Lookup(NamedTuple):
    """What an action needs of the library: the entry of this name, or with no name all of the kind.

    A random table comes with those that it names.
    """

    kind: type[Entry]
    name: str | None = None
    or_similar: bool = False  # if there is none, then those that the name is part of, or may be a slip for


@dataclass(frozen=True)
class Library:
    """Some of a game's entries, by key. As a change, None removes one."""

    foes: dict[str, Foe | None] = field(default_factory=dict)
    encounters: dict[str, Encounter | None] = field(default_factory=dict)
    rolls: dict[str, SavedRoll | None] = field(default_factory=dict)
    tables: dict[str, RandomTable | None] = field(default_factory=dict)

    @classmethod
    def of(cls, entries: Iterable[Entry]) -> "Library":
        library = cls()
        for entry in entries:
            library.shelf(type(entry))[entry.key] = entry
        return library

    def shelf(self, kind: type[Entry]) -> dict[str, Any]:
        """The entries of one kind, for code that treats all kinds alike."""
        shelves: dict[type[Entry], dict[str, Any]] = {
            Foe: self.foes,
            Encounter: self.encounters,
            SavedRoll: self.rolls,
            RandomTable: self.tables,
        }
        return shelves[kind]

    def items(self) -> Iterator[tuple[type[Entry], str, Entry | None]]:
        """Each entry, with its kind and key."""
        return ((kind, key, entry) for kind in KINDS for key, entry in self.shelf(kind).items())

    def __bool__(self) -> bool:
        return any(map(self.shelf, KINDS))
