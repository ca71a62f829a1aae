"""From typed text to an expression, or to a refusal with the place marked."""

import re
import string
from functools import lru_cache

from rules.dice.grammar import TOKENS, read
from rules.dice.limits import MAX_DICE, MAX_LENGTH
from rules.dice.rolling import Expression
from rules.dice.tree import Unreadable, pools_in
from rules.errors import RuleError

_FULL_WIDTH_SHIFT = ord("！") - ord("!")
# What keyboards and word processors put in place of the notation. One character for one, so that places hold.
_FOLD = str.maketrans(
    {chr(ord(plain) + _FULL_WIDTH_SHIFT): plain.lower() for plain in map(chr, range(ord("!"), ord("~") + 1))}
    | {letter: letter.lower() for letter in string.ascii_uppercase}
    | dict.fromkeys("‐‑‒–—―−﹣➖", "-")
    | dict.fromkeys("×✕✖∗⋅", "*")
    | dict.fromkeys("÷∕⁄➗", "/")
    | {"➕": "+"}
)
# Control codes, and the invisible marks that come along with pasted text. Joiners stay: emoji need them.
_INVISIBLE = re.compile("[\x00-\x1f\x7f-\x9f\u200b\u200e\u200f\u2060\ufeff\ud800-\udfff]")


@lru_cache(maxsize=1024)
def parse(text: str) -> Expression:
    """Read a roll and the label after it."""
    if len(text) > MAX_LENGTH:
        raise RuleError(f"That roll has {len(text):,} characters; the limit is {MAX_LENGTH}. Shorten it.")
    typed = " ".join(_INVISIBLE.sub(" ", text).split())
    if not typed:
        raise RuleError("There is nothing to roll. Type dice or a number, like 2d6+3.")
    folded = typed.translate(_FOLD)
    start = _label_start(folded)
    try:
        _check_advantage(folded)
        tree = read(folded[:start])
        _check_label(folded, start)
    except Unreadable as fault:
        marked = f"{typed[: fault.place]}▶{typed[fault.place :]}"
        raise RuleError(f"Cannot read the roll at ▶: {marked}. {fault.advice}") from None
    pools = tuple((pool.count, pool.sides) for pool in pools_in(tree))
    if (dice := sum(count for count, _ in pools)) > MAX_DICE:
        raise RuleError(f"That roll has {dice:,} dice; the limit is {MAX_DICE:,}. Roll fewer.")
    return Expression(_tidy(folded[:start]), typed[start:], pools, dice, tree)


def _tidy(notation: str) -> str:
    """The notation without spaces or needless signs. It never grows, so a stored roll still fits the limit."""
    text = notation.replace(" ", "").replace("*", "x")
    text = re.sub(r"[-+]{2}", lambda signs: "+" if signs[0] in ("++", "--") else "-", text)
    return re.sub(r"(^|[(x/])\+", r"\1", text)


# Telling a label from a mistyped roll. These read text that has been folded to lower case.

# A word that opens like this is part of the roll, whatever follows. Ordinals and **bold** are words.
_ROLL_WORD = re.compile(r"(?![0-9]+(?:st|nd|rd|th)\b|\*\*[a-z])(?:\(*(?:[-+*/!%)0-9]|d[0-9%])|x[0-9(]|d(?: |$))")

_MODIFIER_ADVICE = "To keep, drop or reroll, write it straight after the dice, like 4d6kh3 or 2d6ro1."
_MISTAKES = [
    (
        re.compile(r"(?<!\w)x?[0-9]*d[0-9%]|\+|(?:[-/]|(?<!\*)\*|\bx) ?\(*[0-9]|^(?:plus|minus|times)\b"),
        "That looks like part of the roll. Put all dice and numbers first, joined by + - x or /, and the label last.",
    ),
    (
        re.compile(
            r"\b[kd][hl][0-9]*\b|\b(?:r[or]|m[ia])[<=>]*[0-9]"
            r"|^(?:[ker]|r[or]|m[ia]|min|max|keep|drop|reroll) ?[<=>]* ?[0-9]+\b"
            r"|^(?:keep|drop) (?:the )?(?:high|low|best|worst)"
        ),
        _MODIFIER_ADVICE,
    ),
    # Mentions, channels and custom emoji hold digits too, but behind @, # or :.
    (
        re.compile(r"^(?![0-9])[^\w@#:]*\d|^[¼-¾⅐-⅞²³¹]"),
        "A roll takes whole numbers and + - x /. Start a label with a word.",
    ),
]

# Combat advantage is a flat +2 in 4e, so those words are an honest label.
_ADVANTAGE = re.compile(r"(?<![a-z])(?<!combat )(?:(?P<high>adv(?:antage)?)|dis(?:adv(?:antage)?)?)\b")
_SELECTION = re.compile(r"[0-9%! ][kd][hl]")


def _label_start(text: str) -> int:
    """Where the first word that is not notation begins; the end of the text if there is no label."""
    tokens = TOKENS.match(text)
    if tokens is None or tokens.end() == len(text):
        return len(text)
    start = text.rfind(" ", 0, tokens.end()) + 1
    return len(text) if _ROLL_WORD.match(text, start) else start


def _check_advantage(text: str) -> None:
    """Refuse `1d20 adv`, which would roll one die under a label that promises two."""
    word = _ADVANTAGE.search(text)
    if word and not _SELECTION.search(text, 0, word.start()):
        name, roll = ("advantage", "2d20kh1") if word["high"] else ("disadvantage", "2d20kl1")
        raise Unreadable(word.start(), f"For {name}, roll {roll}.")


def _check_label(text: str, start: int) -> None:
    """Refuse a label that holds something meant to change the total."""
    found = [(match.start(), advice) for pattern, advice in _MISTAKES if (match := pattern.search(text[start:]))]
    if found:
        place, advice = min(found)
        raise Unreadable(start + place, advice)
