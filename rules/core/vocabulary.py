"""The words that a system declares for stats and traits, and reading the short lists of them that people type."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import NamedTuple

from rules.core.game import Side
from rules.core.limits import MAX_BONUS, within
from rules.core.names import did_you_mean, fold, nearest, quoted
from rules.core.sheet import Sheet
from rules.errors import RuleError

MAX_TEXT = 1000
MAX_OWN_NAME = 32
ANY_BONUS = (-MAX_BONUS, MAX_BONUS)
_LONGEST_PHRASE = 5
_LONGEST_OWN_PHRASE = 8
_FEWEST_KINDS = 3
COUNTS = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5}
_TOKEN = re.compile(r"[+-]?\s*[0-9]+(?:\.[0-9]+)?|[^\s0-9:=_+-]+")
_NUMBER = re.compile(r"[+-]?[0-9]{1,9}")
_OWN_NAME = re.compile(r"[^\W\d_][^\s\d:=_+,;-]*(?: [^\s\d:=_+,;-]+){0,2}")

DIE = "d[1-9][0-9]{0,3}"
DICE = "(?:(?P<number>[+]?[0-9]{1,3}) )?(?P<kind>d [0-9]+)"  # as `Family.pattern` meets them

# Called with a stat or a kind that no system has, and the known one that it nearly is, if any. It may refuse or ask.
AllowOwn = Callable[[str, str | None], None]


def own_stat(name: str) -> "Word | None":
    """A stat of the table's own, if that can be the name of one."""
    fits = len(name) <= MAX_OWN_NAME and _OWN_NAME.fullmatch(name) and fold(name) == name
    return Word(name, ANY_BONUS, written=name.replace("{", "{{").replace("}", "}}") + " {:+}") if fits else None


class Family(NamedTuple):
    """Words that differ only in a kind that the table chooses, each stored as its head and kind: `costs mana`."""

    head: str
    kind: str  # a pattern for it, as it is stored
    pattern: str  # for how one is typed, with a space between tokens. Its groups are `kind` and any `number`


@dataclass(frozen=True)
class Word:
    """A stat that a sheet may have, or a trait that a power may have."""

    name: str
    bounds: tuple[int, int] | None = None  # of its number; None if it takes none
    spellings: tuple[str, ...] = ()
    written: str = ""  # how it reads with its number, if not `name 5`: `AC {}`, `{} attacks`
    group: str = ""  # a power has at most one trait of a group
    default: Callable[[Sheet], int] = lambda _: 0
    optional: bool = False  # its number may be left out
    suffix: str = ""  # a pattern for what a stat block may write after it, which changes nothing: `close burst 1`
    side: Side | None = None  # the only side on which a stat does anything
    family: Family | None = None  # it stands for all of that family
    in_own_names: bool = False  # a stat of the table's own may have it in its name: `natural armor`
    called: str = ""  # what people call it, if not by its stored name
    purpose: str = ""  # said beside its default, where that is not plain: `for morale`

    @property
    def label(self) -> str:
        return self.called or self.name

    def of_kind(self, kind: str) -> "Word":
        """The word of this kind in its family."""
        head, _, own = self.name.partition(" ")
        return replace(self, name=f"{head} {kind}", written=self.written.replace(own, kind), spellings=())

    @property
    def number_leads(self) -> bool:
        """Whether it is written after its number, as in `2 attacks`."""
        return self.written.startswith("{")

    def of(self, sheet: Sheet) -> int:
        """The sheet's number for this stat, or else its default."""
        return sheet.stats[self.name] if self.name in sheet.stats else self.default(sheet)

    def write(self, number: int | None = None) -> str:
        if number is None:
            return self.label
        text = self.written.format(number) if self.written else f"{self.label} {number}"
        return text.removesuffix("s") if self.number_leads and abs(number) == 1 else text


class Typed(NamedTuple):
    """One entry of a typed list: `ac 17`, `daily`, `no hidden`."""

    word: Word
    number: int | None = None
    removed: bool = False
    suffix: str = ""


def _tokens(text: str) -> list[str]:
    return [token.replace(" ", "") for token in _TOKEN.findall(text)]


class Vocabulary:
    """The words that one option takes in one system.

    A sheet outlasts a change of system, so it takes `known` words that this system has no use for. They are `idle`.
    """

    def __init__(
        self,
        option: str,
        known: Iterable[Word],
        own: Sequence[Word],
        misplaced: Mapping[str, str] | None = None,
        reword: Callable[[str], str] = str,
        advice: str = "",
    ) -> None:
        self.option = option
        self.words: dict[str, Word] = {}
        for word in known:
            self.words.setdefault(word.name, word)
        self.idle = self.words.keys() - {word.name for word in own}
        self.words |= {word.name: word for word in own}
        self.plain = [name for name, word in self.words.items() if word.optional or not word.bounds]
        self.numbered = [name for name, word in self.words.items() if word.bounds]
        self._misplaced = misplaced or {}  # words that are often tried, and what to do instead
        self._reword = reword  # for phrases that stand for several words
        self._advice = advice  # for a word that is like no other
        self._families = {word.family: word for word in self.words.values() if word.family}
        self._phrases = {
            tuple(_tokens(spelling)): word
            for word in (*self.words.values(), *own)
            for spelling in (word.name, *word.spellings)
        }

    def word(self, name: str) -> Word:
        """The word under which a sheet stores this name."""
        return self.find(name) or own_stat(name) or Word(name)

    def find(self, name: str) -> Word | None:
        """The same, but None for a stat of the table's own."""
        if name in self.words:
            return self.words[name]
        head, _, kind = name.partition(" ")
        kin = (word for one, word in self._families.items() if one.head == head and re.fullmatch(one.kind, kind))
        return next((word.of_kind(kind) for word in kin), None)

    def is_idle(self, word: Word) -> bool:
        return (self._families[word.family] if word.family else word).name in self.idle

    def displaced(self, names: Iterable[str], entry: Typed) -> list[str]:
        """Those of these stored names that an entry takes away, or takes the place of."""
        new, words = entry.word, map(self.word, names)
        if entry.removed:
            return [old.name for old in words if new.name in (old.name, old.family and old.family.head)]
        return [old.name for old in words if old.name == new.name or (new.group and old.group == new.group)]

    def stored_name(self, text: str) -> str:
        """The stored name of a folded word: `str` for `strength`. An unknown one is returned as it is."""
        word = self._phrases.get(tuple(_tokens(text)))
        return word.name if word else text

    def read(self, text: str, allow_own: AllowOwn | None = None) -> list[Typed]:
        """The entries of a typed list. With `allow_own`, an unknown word with a number is a stat of the table's own."""
        if len(text) > MAX_TEXT:
            raise RuleError(f"{self.option.capitalize()} holds at most {MAX_TEXT:,} characters.")
        said: dict[str, Typed] = {}
        for item in re.split("[,;]", self._reword(fold(text))):
            for entry in self._entries(_tokens(item), allow_own):
                if said.setdefault(entry.word.name, entry)[1:3] != entry[1:3]:
                    raise RuleError(
                        f"{self.option.capitalize()} gives {entry.word.label} twice, differently. Keep one."
                    )
        return list(said.values())

    def _entries(self, tokens: list[str], allow_own: AllowOwn | None) -> Iterator[Typed]:
        """The entries between two commas: people leave commas out, so there may be several."""
        while tokens:
            if own := self._of_a_family(tokens, allow_own):
                entry, tokens = own
                yield entry
                continue
            if _NUMBER.fullmatch(tokens[0]) and self._takes_number(tokens[1:]):
                tokens = [*tokens[1:], tokens[0]]  # "17 AC"
            if tokens[0] in COUNTS and self._number_leads(digits := [str(COUNTS[tokens[0]]), *tokens[1:]]):
                tokens = digits  # "two attacks"
            if self._number_leads(tokens):
                tokens[:2] = tokens[1], tokens[0]
            elif tokens[2:] and _NUMBER.fullmatch(tokens[1]) and self._takes_number([tokens[0], tokens[2]]):
                tokens[1:3] = tokens[2], tokens[1]  # "resist 5 fire"
            removed = tokens[0] in ("no", "not") and len(tokens) > 1 and not self._known(tokens)
            tokens = tokens[1:] if removed else tokens
            word, tokens = self._known(tokens) or self._unknown(tokens, allow_own, removed)
            number = None
            if word.bounds and not removed and self._has_number(tokens, word):
                if word.written.startswith("{:+}") and not (tokens[0][0] in "+-" and int(tokens[0])):
                    raise RuleError(f"In {self.option}, say how many more or fewer, as in “{word.write(1)}”.")
                number = within(int(tokens.pop(0)), *word.bounds, word.label)
            elif word.bounds and removed and self._has_number(tokens, word) and not self._number_leads(tokens):
                del tokens[0]  # "no crit x3"
            elif word.bounds and not (removed or word.optional):
                raise RuleError(f"In {self.option}, {word.label} needs a whole number, as in “{word.write(2)}”.")
            suffix = self._take_suffix(word, tokens)
            if number is None and tokens and _NUMBER.fullmatch(tokens[0]) and not self._number_leads(tokens):
                raise RuleError(f"In {self.option}, {word.label} takes no number. Leave out the {tokens[0]}.")
            yield Typed(word, number, removed, suffix)

    def _of_a_family(self, tokens: list[str], allow_own: AllowOwn | None) -> tuple[Typed, list[str]] | None:
        """An entry such as `costs 5 mana`, and the tokens after it."""
        removed, found = tokens[0] in ("no", "not"), None
        for end in range(1, min(len(tokens), _LONGEST_OWN_PHRASE) + 1):
            text, rest = " ".join(tokens[removed:end]), tokens[end:]
            for family in self._families:
                if typed := re.fullmatch(family.pattern, text):
                    found = family, typed.groupdict(), rest
        if not found:
            return None
        family, said, rest = found
        kind, example = re.sub("^d (?=[0-9]+$)", "d", said["kind"] or ""), self._families[family]
        if removed and not kind:
            return Typed(Word(family.head), removed=True), rest
        if example.optional or not example.bounds:  # its family has published kinds, which are read as any word is
            if f"{family.head} {kind}" in self.words or not re.fullmatch(family.kind, kind):
                return None
            if allow_own and not removed:
                allow_own(kind, nearest(kind, self._kinds(family.head), cutoff=0.75))
        if not (word := self.find(f"{family.head} {kind}")):
            raise RuleError(f"In {self.option}, write {family.head} as in “{example.write(2)}”.")
        count = said.get("number") or said.get("later")
        if removed or not word.bounds or (word.optional and not count):
            return Typed(word, removed=removed), rest
        number = int(count) if count and _NUMBER.fullmatch(count) else COUNTS.get(count or "", 1)
        return Typed(word, within(number, *word.bounds, word.name)), rest

    def _kinds(self, head: str) -> list[str]:
        return [name.removeprefix(f"{head} ") for name in self.words if name.startswith(f"{head} ")]

    def _has_number(self, tokens: Sequence[str], word: Word) -> bool:
        return bool(tokens and _NUMBER.fullmatch(tokens[0])) and not (word.optional and self._number_leads(tokens))

    def _takes_number(self, phrase: Sequence[str]) -> bool:
        word = self._phrases.get(tuple(phrase))
        return bool(word and word.bounds)

    def _number_leads(self, tokens: Sequence[str]) -> bool:
        """Whether these start with a word that is written after its number."""
        word = self._phrases.get(tuple(tokens[1:2]))
        return bool(word and word.number_leads and _NUMBER.fullmatch(tokens[0]))

    def _take_suffix(self, word: Word, tokens: list[str]) -> str:
        """Take the longest run of tokens that fit the word's `suffix`."""
        for length in range(min(len(tokens), 8) if word.suffix else 0, 0, -1):
            text = " ".join(tokens[:length])
            if re.fullmatch(word.suffix, text) and not self._number_leads(tokens[length - 1 :]):
                del tokens[:length]
                return text
        return ""

    def _known(self, tokens: list[str]) -> tuple[Word, list[str]] | None:
        for length in range(min(len(tokens), _LONGEST_PHRASE), 0, -1):
            if word := self._phrases.get(tuple(tokens[:length])):
                goes_on = word.in_own_names and tokens[length:] and tokens[length].isalpha()
                return None if goes_on else (word, tokens[length:])
        return None

    def _kinds_hint(self, tokens: Sequence[str]) -> tuple[str, str] | None:
        """The kind at fault after a word such as `resist`, and a hint. The nearest phrase could be its opposite."""
        head = tokens[0]
        if len(kinds := self._kinds(head)) < _FEWEST_KINDS:
            return None
        typed = next((token for token in tokens[1:] if token != "to" and not _NUMBER.fullmatch(token)), "")
        near = nearest(typed, kinds, cutoff=0.75)
        hint = f"Did you mean {head} {near}?" if near else f"After {head} comes all, or one damage type."
        return typed or head, hint

    def _unknown(self, tokens: list[str], allow_own: AllowOwn | None, removed: bool) -> tuple[Word, list[str]]:
        """A stat of the table's own, or else a refusal."""
        words = list(takewhile(lambda token: not _NUMBER.fullmatch(token), tokens[:4]))
        unknown = " ".join(words[:3]) or tokens[0]
        hint = self._misplaced.get(unknown) or self._misplaced.get(tokens[0])
        if tokens[1:] and tokens[1] in self._misplaced and (tokens[0].isdigit() or tokens[0] in COUNTS):  # "2 targets"
            unknown, hint = " ".join(tokens[:2]), hint or self._misplaced[tokens[1]]
        if tokens[0].isdigit() and list(tokens[1:2]) == ["d"]:
            unknown, hint = "".join(tokens[:3]), "Dice go in damage."
        if not hint and (kind := self._kinds_hint(tokens)):
            unknown, hint = kind
        if unknown == "d":  # what is left of "ongoing 2d6"
            raise RuleError(f"{self.option.capitalize()} cannot take those dice. An effect can, such as ongoing 2d6+1.")
        among = (self._known(words[at:]) for at in range(len(words)))
        numbered = bool(tokens[len(words) :]) and all(known[0].in_own_names for known in among if known)
        if allow_own and not hint and (numbered or removed) and (word := own_stat(" ".join(words))):
            if not removed:
                near = nearest(word.name, self.numbered, cutoff=0.75)
                allow_own(word.name, near and self.words[near].label)
            return word, tokens[len(words) :]
        own = (word.label for name, word in self.words.items() if name not in self.idle)
        hint = hint or did_you_mean(unknown, own, cutoff=0.65) or self._advice
        advice = f"{hint} /help {self.option} lists the words.".strip()
        raise RuleError(f"{self.option.capitalize()} does not know {quoted(unknown)}. {advice}")
