"""Reading, comparing and listing names as people type them."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher, get_close_matches
from functools import lru_cache
from typing import NamedTuple, Protocol, TypeVar

from rules.errors import RuleError

MAX_NAME = 64
MAX_LISTED = 12
_NEAR = 0.75  # how alike a slip and a name are, at least
_NEGATIONS = ("un", "in", "im", "dis", "non", "non-", "non ")

_PLAIN_MARKS = str.maketrans("‘’ʼ`“”„−–—", "''''\"\"\"---")
_ACCENTS = re.compile("[\u0300-\u036f\ufe0f]")
# Controls, zero-width spaces and direction overrides: all of them can disguise a name.
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x9f\u061c\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff\ud800-\udfff]"
)


class Named(Protocol):
    @property
    def name(self) -> str: ...


class Name(NamedTuple):
    """For matching among names alone."""

    name: str


N = TypeVar("N", bound=Named)


def tidy(text: str) -> str:
    """One line, single-spaced, with nothing invisible in it."""
    return " ".join(_INVISIBLE.sub("", text).split())


def tidy_lines(text: str) -> str:
    """Each line tidied, and the blank ones left out."""
    return "\n".join(filter(None, map(tidy, text.splitlines())))


@lru_cache(maxsize=2048)
def fold(text: str) -> str:
    """Normalise a name for comparison, ignoring case, accents, extra spaces and the style of quotes."""
    return tidy(_ACCENTS.sub("", unicodedata.normalize("NFKD", text.translate(_PLAIN_MARKS)))).casefold()


def new_name(text: str, commas: bool = False) -> str:
    """Tidy and check a typed name. Pass `commas` to allow commas in a name that is never typed in a list."""
    name = tidy(text)
    if not fold(name):
        raise RuleError("A name cannot be empty.")
    if len(name) > MAX_NAME:
        raise RuleError(f"A name holds at most {MAX_NAME} characters, and that one has {len(name)}. Shorten it.")
    if "," in name and not commas:
        raise RuleError("A name cannot hold a comma, because commas separate names in a list. Leave it out.")
    return name


def clipped(text: str, longest: int) -> str:
    """The text on one line, cut short after a whole word if it is longer than that."""
    if len(text := tidy(text)) <= longest:
        return text
    start = text[:longest].rpartition(" ")[0]
    return (start if len(start) > longest // 2 else text[: longest - 1]).rstrip(" ,;:.") + "…"


def spaced(name: str) -> str:
    """A stored name as people read it: `turn reminder` for `turn_reminder`."""
    return name.replace("_", " ")


def unused(stem: str, taken: Iterable[str]) -> str:
    """`Wolf 2`, or the number after the highest in use. A long stem is cut short to make room."""
    keys = set(map(fold, taken))
    numbers = (re.fullmatch(rf"{re.escape(fold(stem))} ([0-9]{{1,9}})", key) for key in keys)
    number = max((int(found[1]) for found in numbers if found), default=1)
    while True:
        number += 1
        if fold(name := tidy(f"{stem[: MAX_NAME - len(str(number)) - 1]} {number}")) not in keys:
            return name


def split(text: str) -> list[str]:
    """The names in a comma-separated list."""
    return [name for part in text.split(",") if (name := tidy(part))]


def exact(name: str, among: Iterable[N]) -> list[N]:
    """Those with just this name, in any case and spacing."""
    key = fold(name)
    return [one for one in among if fold(one.name) == key]


def matches(name: str, among: Sequence[N]) -> list[N]:
    """The plain matches, else those for `the chief` or `gob 2`."""
    return plain_matches(name, among) or _shortened(fold(name), among)


def plain_matches(name: str, among: Sequence[N]) -> list[N]:
    """The exact matches, else those with a word that starts with `name`. No looser reading may override these."""
    key = fold(name)
    if not key:
        return []
    return (
        exact(name, among)
        or [one for one in among if fold(one.name).replace(" ", "") == key.replace(" ", "")]
        or [one for one in among if re.search(rf"(?<![^\W_]){re.escape(key)}", fold(one.name))]
    )


def _shortened(key: str, among: Sequence[N]) -> list[N]:
    """Those with a run of words that start as the typed ones do. A number is never cut short."""
    if not key or len(key) > 2 * MAX_NAME:
        return []
    if key.startswith("the "):
        return matches(key.removeprefix("the "), among)
    words = re.findall(r"[0-9]+|[^\s0-9]+", key)
    run = " ".join(rf"{word}\b" if word.isdigit() else rf"{re.escape(word)}\S*" for word in words)
    return [one for one in among if re.search(rf"(?<!\S){run}", fold(one.name))]


def near_misses(name: str, among: Sequence[N]) -> list[N]:
    """Those whose name, or a word of it, is the nearest to `name`, if that may be a slip for it."""
    matcher = SequenceMatcher(b=fold(name).removeprefix("the ")[:MAX_NAME])

    def likeness(text: str) -> float:
        matcher.set_seq1(text)
        return matcher.ratio() if matcher.quick_ratio() >= _NEAR else 0

    scores = [max(map(likeness, (fold(one.name), *fold(one.name).split()))) for one in among]
    best = max([_NEAR, *scores])
    return [one for one, score in zip(among, scores, strict=True) if score == best]


def resembling(name: str, known: Iterable[str]) -> list[str]:
    """The known names that `name` matches, or else may be a slip for."""
    among = [Name(one) for one in known]
    return [one.name for one in matches(name, among) or near_misses(name, among)]


def pick(name: str, among: Sequence[N], what: str) -> N:
    """The one match for `name`, or a refusal that lists the candidates."""
    found = matches(name, among)
    if len(found) == 1:
        return found[0]
    if found:
        raise RuleError(f"{quoted(name)} could be {listed((one.name for one in found), 'or')}. Say which.")
    if near := near_misses(name, among):
        known = f"Did you mean {listed((one.name for one in near), 'or')}?"
    else:
        known = f"Choose from {listed((one.name for one in among), 'or')}." if among else "There are none yet."
    raise RuleError(f"No {what} matches {quoted(name)}. {known}")


def spelled(word: str, known: Iterable[str]) -> str | None:
    """The entry of `known` that `word` spells, ignoring case, spaces and hyphens."""
    squeezed = re.sub(r"[\s_-]", "", fold(word))
    return next((one for one in known if re.sub(r"[\s_-]", "", one) == squeezed), None)


def choose(word: str, known: Sequence[str], what: str, offered: Sequence[str] = ()) -> str:
    """The entry of `known` that `word` spells. The refusal of any other word suggests those `offered`, or else all."""
    if (found := spelled(word, known)) is not None:
        return found
    offered = offered or known
    hint = did_you_mean(word, offered) or f"Choose from {listed(offered, 'or', most=20)}."
    raise RuleError(f"{quoted(word)} is not {what}. {hint}")


def nearest(word: str, known: Iterable[str], cutoff: float = 0.6) -> str | None:
    """The known word that this may be a slip for. Never its opposite: `untrained` is no slip for `trained`."""
    typed = fold(word)[:MAX_NAME]
    for near in get_close_matches(typed, list(known), cutoff=cutoff):
        if not any(typed == prefix + near or near == prefix + typed for prefix in _NEGATIONS):
            return near
    return None


def did_you_mean(word: str, known: Iterable[str], cutoff: float = 0.6) -> str:
    """A hint that names the nearest known word, or nothing."""
    near = nearest(word, known, cutoff)
    return f"Did you mean {near}?" if near else ""


def quoted(text: str) -> str:
    """Typed text in quotes, cut short if it is long."""
    text = tidy(text)
    return f"“{text[:MAX_NAME]}…”" if len(text) > MAX_NAME else f"“{text}”"


def listed(names: Iterable[str], joint: str = "and", most: int = MAX_LISTED) -> str:
    """`Ana, Bryn and Dov`, cut short when long."""
    shown = list(names)
    if len(shown) > most:
        shown[most - 1 :] = [f"{len(shown) - most + 1} more"]
    return f"{', '.join(shown[:-1])} {joint} {shown[-1]}" if len(shown) > 1 else "".join(shown)


def counted(count: int, noun: str, plural: str = "") -> str:
    """A number with its noun: `1 use`, `2 uses`."""
    return f"{count} {noun if count == 1 else plural or noun + 's'}"
