"""Where faces come from: entered by hand, reused from an earlier roll, or random. Every die is recorded."""

import re
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from random import Random
from typing import Literal, NamedTuple

from rules.dice.limits import MAX_ACTION_DICE, MAX_DICE, MAX_SIDES
from rules.errors import RuleError

Origin = Literal["rolled", "entered", "reused", "reentered"]  # the last two are kept by a fix
UNASKED = "unasked"  # the purpose of a die that the game rolls by itself

_FACE_DIGITS = len(str(MAX_SIDES))
_MAX_ENTERED_LENGTH = MAX_DICE * (_FACE_DIGITS + len(", "))
_NOTATION = re.compile(r"d[\d%]", re.IGNORECASE)


class Die(NamedTuple):
    """One die as it fell."""

    sides: int
    face: int
    purpose: str = ""
    origin: Origin = "rolled"
    player: int | None = None
    secret: bool = False
    foes: bool | None = None  # of a d20 whose total is shown: whether it is the foes'


class Face(NamedTuple):
    """A die that was rolled for something that has yet to happen."""

    sides: int
    face: int
    purpose: str


def check_faces(kept: Sequence[Face]) -> None:
    """Refuse imported dice that could not have fallen."""
    if len(kept) > 2 * MAX_ACTION_DICE or not all(1 <= one.face <= one.sides <= MAX_SIDES for one in kept):
        raise RuleError("faces must each be a die's sides, a face of that die, and its purpose.")


class Dice:
    """The dice of one action. Each die is stamped with `player` and `secret` as they stand when it is rolled."""

    def __init__(self, random: Random | None = None, *, entered: Sequence[int] = (), reuse: Sequence[Die] = ()) -> None:
        self.rolled: list[Die] = []
        self.player: int | None = None
        self.secret = False
        self.afresh = False  # a die was rolled again, because it would have changed sides
        self._random = random
        self._entered = list(entered)
        self._reuse = tuple(reuse)
        self._set_aside: list[Die] = []
        self._left = [MAX_ACTION_DICE] * 2  # secret dice are counted apart, so that a refusal tells nothing
        self._taken = 0  # entered faces
        self._kept: dict[tuple[int, str], deque[int]] = {}
        # Places in `_reuse`, so that spare dice can be listed in their first order.
        self._unused: dict[tuple[int, str], deque[int]] = {}
        for place, die in enumerate(self._reuse):
            self._unused.setdefault((die.sides, die.purpose), deque()).append(place)

    def roll(self, sides: int, purpose: str = "", foes: bool | None = None) -> int:
        """The next entered face, else the next old die of this size and purpose, else a random face."""
        if self._kept and (kept := self._kept.get((sides, purpose))):
            return kept.popleft()
        self._left[self.secret] -= 1
        if self._left[self.secret] < 0:
            raise RuleError(
                f"One action rolls at most {MAX_ACTION_DICE:,} dice. Use fewer damage dice, or fewer attackers at once."
            )
        origin: Origin
        if self._entered:
            face, origin = self._take_entered(sides), "entered"
        elif self._unused and (old := self._take_old(sides, purpose, foes)):
            face, origin = old.face, "reentered" if old.origin in ("entered", "reentered") else "reused"
        elif self._random is not None:
            face, origin = self._random.randrange(sides) + 1, "rolled"
        else:
            raise RuleError(f"Too few faces: die {len(self.rolled) + 1}, a d{sides}, has none. Add one to rolled.")
        # Twice as fast as calling Die, and this runs for every die.
        self.rolled.append(tuple.__new__(Die, (sides, face, purpose, origin, self.player, self.secret, foes)))
        return face

    def roll_many(self, count: int, sides: int, purpose: str = "") -> list[int]:
        """`roll`, so many times. Dice that are all random are checked once, and not each in turn."""
        random, secret = self._random, self.secret
        if random is None or self._entered or self._unused or self._kept or count > self._left[secret]:
            return [self.roll(sides, purpose) for _ in range(count)]
        self._left[secret] -= count
        shown = []
        for _ in range(count):
            face = random.randrange(sides) + 1
            shown.append(face)
            self.rolled.append(tuple.__new__(Die, (sides, face, purpose, "rolled", self.player, secret, None)))
        return shown

    def roll_unasked(self, sides: int, foes: bool | None = None) -> int:
        """A die that nobody could have known to enter, such as a recharge. It takes no entered face."""
        with self.unasked():
            return self.roll(sides, UNASKED, foes)

    @contextmanager
    def unasked(self) -> Iterator[None]:
        """Dice rolled in here take no entered face."""
        entered, self._entered = self._entered, []
        try:
            yield
        finally:
            self._entered = entered

    @contextmanager
    def repeating(self, kept: Sequence[Face]) -> Iterator[None]:
        """Dice rolled in here first repeat these. They are on record already, so they are not recorded again."""
        for one in kept:
            self._kept.setdefault((one.sides, one.purpose), deque()).append(one.face)
        try:
            yield
        finally:
            self._kept = {}

    @contextmanager
    def unused(self) -> Iterator[None]:
        """Dice rolled in here count for nothing. Those that were entered or reused are kept as spare."""
        start = len(self.rolled)
        yield
        self._set_aside += [die for die in self.rolled[start:] if die.origin != "rolled"]
        del self.rolled[start:]

    @property
    def entering(self) -> bool:
        """Whether the next die takes an entered face."""
        return bool(self._entered)

    @property
    def spare(self) -> list[Die]:
        """The dice that were entered or offered for reuse, and that nothing needed."""
        unasked = sorted(place for places in self._unused.values() for place in places)
        return self._set_aside + [self._reuse[place] for place in unasked]

    def finish(self) -> None:
        """Refuse entered faces that no die took."""
        if not self._entered:
            return
        extra, used = len(self._entered), self._taken
        how_many = "One face" if extra == 1 else f"{extra} faces"
        listed = _shorten(", ".join(map(str, self._entered)))
        needed = {0: "no dice", 1: "1 die"}.get(used, f"{used} dice")
        raise RuleError(
            f"{how_many} too many in rolled: {listed}. This takes {needed}; leave {'it' if extra == 1 else 'them'} out."
        )

    def _take_old(self, sides: int, purpose: str, foes: bool | None) -> Die | None:
        """A die never changes sides: its face from one telling and a foe's total from the other give the bonus."""
        if not (places := self._unused.get((sides, purpose))):
            return None
        old = self._reuse[places.popleft()]
        if old.foes in (None, foes):
            return old
        self.afresh = True
        return None

    def _take_entered(self, sides: int) -> int:
        face = self._entered[0]
        if not 1 <= face <= sides:
            cure = f"Enter its 0 as {sides}." if face == 0 and sides in (10, 100) else f"Enter 1 to {sides} there."
            raise RuleError(f"Face {self._taken + 1} in rolled is {face}, which does not fit a d{sides}. {cure}")
        self._taken += 1
        return self._entered.pop(0)


def faces(text: str | None) -> tuple[int, ...]:
    """Read the `rolled` option: faces separated by spaces, commas or semicolons."""
    if not text:
        return ()
    words = text.replace(",", " ").replace(";", " ").split()
    if len(text) > _MAX_ENTERED_LENGTH or len(words) > MAX_DICE:
        raise RuleError(f"rolled takes at most {MAX_DICE:,} faces. Enter fewer; the rest are rolled for you.")
    return tuple(map(_face, words))


def _face(word: str) -> int:
    if _NOTATION.search(word):
        raise RuleError("rolled takes faces; did you mean damage? Enter what the dice showed, like 10 4 8 2.")
    if not word.isdecimal():
        raise RuleError(f"Cannot read {_shorten(word)} in rolled. Enter what the dice showed, like 10 4 8 2.")
    if len(word) > _FACE_DIGITS or int(word) > MAX_SIDES:
        raise RuleError(f"No die shows {_shorten(word)}: the limit is {MAX_SIDES:,} sides. Put spaces between faces.")
    return int(word)


def _shorten(text: str) -> str:
    return "".join(mark if mark.isprintable() else "?" for mark in text[:40]) + "…" * (len(text) > 40)
