"""The stats, traits and settings that a system accepts, and applying typed lists of them."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from rules.core.limits import MAX_BONUS
from rules.core.power import REACHES, USAGES, trait_word
from rules.core.settings import Setting
from rules.core.sheet import Sheet
from rules.core.vocabulary import Vocabulary, Word
from rules.errors import RuleError

CORE_STATS = (Word("hidden"), Word("surges", (0, MAX_BONUS)))
CORE_TRAITS = (
    *(Word(usage, spellings=(usage.replace("-", ""),), group="usage") for usage in USAGES),
    *(Word(reach, group="reach") for reach in REACHES),
)


@dataclass(frozen=True)
class Glossary:
    """One system's stats, traits and settings. Where two systems share a name, this system's meaning wins."""

    stats: Vocabulary
    traits: Vocabulary
    settings: Mapping[str, Setting[Any]]

    def with_stats(self, sheet: Sheet, text: str) -> Sheet:
        """The sheet as changed by typed text: `ac 17, leader, no hidden`."""
        stats, tags = dict(sheet.stats), set(sheet.tags)
        for word, number, removed in self.stats.read(text):
            if removed:
                stats.pop(word.name, None)
                tags.discard(word.name)
            elif number is None:
                tags.add(word.name)
            else:
                stats[word.name] = number
        return replace(sheet, stats=stats, tags=tuple(sorted(tags)))

    def with_traits(self, traits: tuple[str, ...], text: str) -> tuple[str, ...]:
        """`traits` as changed by typed text: `daily` displaces `at-will`, and `no fire` removes `fire`."""
        chosen: dict[str, str] = {}
        for word, number, removed in self.traits.read(text):
            displaced = [word.name]
            if word.group and not removed:
                if (rival := chosen.setdefault(word.group, word.name)) != word.name:
                    raise RuleError(f"A power cannot be both {rival} and {word.name}. Keep one.")
                displaced = [name for name, other in self.traits.words.items() if other.group == word.group]
            traits = tuple(trait for trait in traits if trait_word(trait) not in displaced)
            if not removed:
                traits += (word.write(number),)
        return traits
