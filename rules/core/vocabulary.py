"""Reading the short lists of words that `stats` and `traits` take."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from typing import NamedTuple

from rules.core.names import did_you_mean, fold, quoted
from rules.errors import RuleError

MAX_TEXT = 1000
_LONGEST_PHRASE = 4
_TOKEN = re.compile(r"[+-]?\s*[0-9]+(?:\.[0-9]+)?|[^\s0-9:=_+-]+")
_NUMBER = re.compile(r"[+-]?[0-9]{1,9}")


class Typed(NamedTuple):
    word: str
    number: int | None = None
    removed: bool = False


def _tokens(text: str) -> list[str]:
    return [token.replace(" ", "") for token in _TOKEN.findall(text)]


@dataclass(frozen=True)
class Vocabulary:
    option: str
    plain: Sequence[str]
    numbered: Sequence[str]
    aliases: Mapping[str, str]
    misplaced: Mapping[str, str] = field(default_factory=dict)  # words that are often tried, and what to do instead

    def __post_init__(self) -> None:
        spellings = {word: word for word in (*self.plain, *self.numbered)} | dict(self.aliases)
        object.__setattr__(self, "_phrases", {tuple(_tokens(k)): word for k, word in spellings.items()})

    def read(self, text: str) -> list[Typed]:
        if len(text) > MAX_TEXT:
            raise RuleError(f"{self.option} holds at most {MAX_TEXT:,} characters.")
        entries = [entry for item in re.split("[,;]", fold(text)) for entry in self._entries(_tokens(item))]
        said: dict[str, Typed] = {}
        for entry in entries:
            if said.setdefault(entry.word, entry) != entry:
                raise RuleError(f"{self.option} gives {entry.word} twice, differently. Keep one.")
        return list(said.values())

    def _entries(self, tokens: list[str]) -> Iterator[Typed]:
        """The entries between two commas: people leave commas out, so there may be several."""
        if len(tokens) > 1 and _NUMBER.fullmatch(tokens[0]) and self._word(tokens[1:]) in self.numbered:
            tokens = [*tokens[1:], tokens[0]]  # "17 AC"
        while tokens:
            removed = tokens[0] in ("no", "not") and len(tokens) > 1
            word, tokens = self._phrase(tokens[1:] if removed else tokens)
            if removed or word not in self.numbered:
                if tokens and _NUMBER.fullmatch(tokens[0]):
                    raise RuleError(f"In {self.option}, {word} takes no number. Leave out the {tokens[0]}.")
                yield Typed(word, removed=removed)
            elif tokens and _NUMBER.fullmatch(tokens[0]):
                yield Typed(word, int(tokens.pop(0)))
            else:
                raise RuleError(f"In {self.option}, {word} needs a whole number after it, as in “{word} 5”.")

    def _word(self, tokens: Sequence[str]) -> str | None:
        phrases: dict[tuple[str, ...], str] = self.__dict__["_phrases"]
        return phrases.get(tuple(tokens))

    def _phrase(self, tokens: list[str]) -> tuple[str, list[str]]:
        for length in range(min(len(tokens), _LONGEST_PHRASE), 0, -1):
            if word := self._word(tokens[:length]):
                return word, tokens[length:]
        unknown = " ".join(takewhile(lambda token: not _NUMBER.fullmatch(token), tokens[:3])) or tokens[0]
        hint = self.misplaced.get(tokens[0]) or did_you_mean(unknown, (*self.plain, *self.numbered), cutoff=0.4)
        raise RuleError(f"{self.option} does not know {quoted(unknown)}. {hint} /help {self.option} lists the words.")
