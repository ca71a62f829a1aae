"""Building one dice term from its words (`4d6`, `ro1`, `kh3`), refusing those that could not work."""

from collections.abc import Sequence
from dataclasses import replace

from rules.dice.limits import MAX_DICE, MAX_SIDES
from rules.dice.tree import Pool, Reroll, Selection, Unreadable


def build_pool(place: int, dice: str, modifiers: Sequence[tuple[int, str]]) -> Pool:
    """Build a pool from `4d6` and its modifiers. Each comes with its place in the roll, to mark a mistake."""
    count, _, sides = dice.partition("d")
    pool = Pool(int(count or 1), 100 if sides == "%" else int(sides))
    if not 1 <= pool.count <= MAX_DICE:
        raise Unreadable(place, f"A roll takes 1 to {MAX_DICE:,} dice.")
    if not 1 <= pool.sides <= MAX_SIDES:
        raise Unreadable(place, f"A die has 1 to {MAX_SIDES:,} sides.")
    # Selections come last, because an exploding pool may keep more dice than it starts with.
    for at, word in sorted(modifiers, key=lambda modifier: modifier[1][0] in "kd"):
        pool = _MODIFIERS[word[0]](pool, at, word)
    if pool.explodes and _always_highest(pool):
        raise Unreadable(place, "These dice would explode for ever. Remove the ! or use a larger die.")
    return pool


def _always_highest(pool: Pool) -> bool:
    return pool.sides == 1 or pool.reroll == Reroll(range(1, pool.sides), once=False)


def _explode(pool: Pool, place: int, _word: str) -> Pool:
    if pool.explodes:
        raise Unreadable(place, "One ! is enough: the new dice explode too.")
    return replace(pool, explodes=True)


def _reroll(pool: Pool, place: int, word: str) -> Pool:
    if pool.reroll:
        raise Unreadable(place, "Dice take one reroll rule. For several faces, use a range like ro<3.")
    digits = word[2:].lstrip("<=>")
    number, comparison = int(digits), word[2 : -len(digits)]
    first, last = {
        "<": (1, number - 1),
        "<=": (1, number),
        ">": (number + 1, pool.sides),
        ">=": (number, pool.sides),
    }.get(comparison, (number, number))
    faces = range(max(first, 1), min(last, pool.sides) + 1)
    once = word.startswith("ro")
    if not faces:
        raise Unreadable(place, f"That rerolls no face of a d{pool.sides}. To reroll ones, use {word[:2]}1.")
    if not once and len(faces) == pool.sides:
        raise Unreadable(place, "That would reroll every face for ever. Leave a face to stop on, or use ro.")
    return replace(pool, reroll=Reroll(faces, once))


def _clamp(pool: Pool, place: int, word: str) -> Pool:
    kind, number = word[:2], int(word[2:])
    if pool.least if kind == "mi" else pool.most:
        raise Unreadable(place, f"Dice take one {kind}. Remove the other.")
    first, last = pool.least or 1, pool.most or pool.sides
    if not first <= number <= last:
        raise Unreadable(place, f"Here {kind} takes a face from {first} to {last}.")
    return replace(pool, least=number) if kind == "mi" else replace(pool, most=number)


def _select(pool: Pool, place: int, word: str) -> Pool:
    selection = Selection(keep=word[0] == "k", highest=word[1] == "h", count=int(word[2:] or 1))
    dice = len(pool.kept(MAX_DICE if pool.explodes and selection.keep else pool.count))
    most = dice if selection.keep else dice - 1
    if not most:
        raise Unreadable(place, "That would drop every die. Roll more dice.")
    if not 1 <= selection.count <= most:
        choice = "only 1 die" if most == 1 else f"1 to {most:,} dice"
        raise Unreadable(place, f"Here you can {'keep' if selection.keep else 'drop'} {choice}.")
    return replace(pool, selections=(*pool.selections, selection))


_MODIFIERS = {"!": _explode, "r": _reroll, "m": _clamp, "k": _select, "d": _select}
