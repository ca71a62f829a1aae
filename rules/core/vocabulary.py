"""The words that a system declares for stats and traits, and reading the short lists of them that people type."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import NamedTuple

from rules.core.limits import MAX_BONUS, within
from rules.core.names import did_you_mean, fold, quoted
from rules.core.sheet import Sheet
from rules.errors import RuleError

MAX_TEXT = 1000
ANY_BONUS = (-MAX_BONUS, MAX_BONUS)
_LONGEST_PHRASE = 4
_TOKEN = re.compile(r"[+-]?\s*[0-9]+(?:\.[0-9]+)?|[^\s0-9:=_+-]+")
_NUMBER = re.compile(r"[+-]?[0-9]{1,9}")


@dataclass(frozen=True, eq=False)
class Word:
    """A stat that a sheet may have, or a trait that a power may have."""

    name: str
    bounds: tuple[int, int] | None = None  # of its number; None if it takes none
    spellings: tuple[str, ...] = ()
    written: str = ""  # how it reads with its number, if not `name 5`: `AC {}`, `{} attacks`
    group: str = ""  # a power has at most one trait of a group
    default: Callable[[Sheet], int] = lambda _: 0

    @property
    def number_leads(self) -> bool:
        return self.written.startswith("{")

    def of(self, sheet: Sheet) -> int:
        """The sheet's number for this stat, or else its default."""
        return sheet.stats[self.name] if self.name in sheet.stats else self.default(sheet)

    def write(self, number: int | None = None) -> str:
        if number is None:
            return self.name
        return self.written.format(number) if self.written else f"{self.name} {number}"


class Typed(NamedTuple):
    """One entry of a typed list: `ac 17`, `daily`, `no hidden`."""

    word: Word
    number: int | None = None
    removed: bool = False


def _tokens(text: str) -> list[str]:
    return [token.replace(" ", "") for token in _TOKEN.findall(text)]


class Vocabulary:
    """The words that one option takes in one system.

    A sheet outlasts a change of system, so it takes `known` words that this system has no use for. They are `idle`.
    """

    def __init__(
        self, option: str, known: Iterable[Word], own: Sequence[Word], misplaced: Mapping[str, str] | None = None
    ) -> None:
        self.option = option
        self.words: dict[str, Word] = {}
        for word in known:
            self.words.setdefault(word.name, word)
        self.idle = self.words.keys() - {word.name for word in own}
        self.words |= {word.name: word for word in own}
        self.plain = [name for name, word in self.words.items() if not word.bounds]
        self.numbered = [name for name, word in self.words.items() if word.bounds]
        self._misplaced = misplaced or {}  # words that are often tried, and what to do instead
        self._phrases = {
            tuple(_tokens(spelling)): word
            for word in (*self.words.values(), *own)
            for spelling in (word.name, *word.spellings)
        }

    def read(self, text: str) -> list[Typed]:
        if len(text) > MAX_TEXT:
            raise RuleError(f"{self.option} holds at most {MAX_TEXT:,} characters.")
        said: dict[Word, Typed] = {}
        for entry in (entry for item in re.split("[,;]", fold(text)) for entry in self._entries(_tokens(item))):
            if said.setdefault(entry.word, entry) != entry:
                raise RuleError(f"{self.option} gives {entry.word.name} twice, differently. Keep one.")
        return list(said.values())

    def _entries(self, tokens: list[str]) -> Iterator[Typed]:
        """The entries between two commas: people leave commas out, so there may be several."""
        last = self._phrases.get(tuple(tokens[1:]))
        if last and last.bounds and _NUMBER.fullmatch(tokens[0]):
            tokens = [*tokens[1:], tokens[0]]  # "17 AC"
        while tokens:
            if self._number_leads(tokens):
                tokens[:2] = tokens[1], tokens[0]
            removed = tokens[0] in ("no", "not") and len(tokens) > 1
            word, tokens = self._phrase(tokens[1:] if removed else tokens)
            number = tokens[0] if tokens and _NUMBER.fullmatch(tokens[0]) else None
            if removed or not word.bounds:
                if number and not self._number_leads(tokens):
                    raise RuleError(f"In {self.option}, {word.name} takes no number. Leave out the {number}.")
                yield Typed(word, removed=removed)
            elif number:
                yield Typed(word, within(int(tokens.pop(0)), *word.bounds, word.name))
            else:
                raise RuleError(f"In {self.option}, {word.name} needs a whole number after it, as in “{word.name} 5”.")

    def _number_leads(self, tokens: Sequence[str]) -> bool:
        """Whether these start with a word that is written after its number."""
        word = self._phrases.get(tuple(tokens[1:2]))
        return bool(word and word.number_leads and _NUMBER.fullmatch(tokens[0]))

    def _phrase(self, tokens: list[str]) -> tuple[Word, list[str]]:
        for length in range(min(len(tokens), _LONGEST_PHRASE), 0, -1):
            if word := self._phrases.get(tuple(tokens[:length])):
                return word, tokens[length:]
        unknown = " ".join(takewhile(lambda token: not _NUMBER.fullmatch(token), tokens[:3])) or tokens[0]
        hint = self._misplaced.get(tokens[0]) or did_you_mean(unknown, self.words, cutoff=0.4)
        raise RuleError(f"{self.option} does not know {quoted(unknown)}. {hint} /help {self.option} lists the words.")
