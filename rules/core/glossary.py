"""The stats, traits and settings that a system accepts, and applying typed lists of them."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from rules.core.damage import Damage, read_damage
from rules.core.limits import MAX_ATTACKS, MAX_BONUS, MAX_COSTS, MAX_COUNTED, MAX_OWN_STATS
from rules.core.names import did_you_mean, fold, quoted
from rules.core.power import FORCED_MOVES, SITUATIONAL, SURGES, USAGES, WHEN_BLOODIED, Traits, kinds, without
from rules.core.settings import Setting
from rules.core.sheet import Sheet
from rules.core.vocabulary import COUNTS, AllowOwn, Family, Typed, Vocabulary, Word
from rules.errors import RuleError

_SIZE = r"(?:burst|blast|wall)(?: [0-9]+)?(?: within [0-9]+)?(?: squares?)?"
_RANGE = r"(?:weapon|touch|sight|[0-9]+(?: / [0-9]+)?)(?: squares?)?"
_REACTIONS = ("interrupt", "reaction")
_TIMES = {"once": 1, "twice": 2, "thrice": 3, **COUNTS}
HOW_OFTEN = re.compile(
    rf"(?<![^\s,;])({'|'.join(_TIMES)}|[0-9]{{1,9}})(?: ?x| times?| uses?)?"
    r"(?: ?/ ?| (?:an?|per|each|every) )"
    r"(?:(day|(?:long|extended) rest)|encounter|fight|combat|battle|(?:short (?:or long )?)?rest)\b"
)
_RECHARGED_BY_BLOOD = re.compile(
    r"\brecharges?:?(?:( ?[2-6][-+ 3-6]{0,12}),? ?(?:or|and)(?: recharges?)?)? (?:when|if|once|on|upon|after)"
    r"(?: (?:it|he|she|they|you|the \w{1,30}))?(?: (?:is|are|being))?(?: first)?(?: (?:becomes?|becoming))? bloodied"
    r"(?: for the first time)?\b"
)
_FORCED_MOVE = re.compile(rf"\b(?:{'|'.join(FORCED_MOVES)})(?:e?[ds])? [0-9]+")
COSTS = Family(
    "costs",
    r"[^\W\d_][\w' ]{0,63}",
    rf"costs?(?: (?P<number>[0-9]{{1,9}}|an?|{'|'.join(COUNTS)}))?"
    r"(?: (?P<kind>.+?))?(?(number)|(?: (?P<later>[0-9]{1,9}))?)",
)

CORE_STATS = (
    Word("hidden"),
    Word("surges", (0, MAX_BONUS)),
    Word("companion", side="party"),
    Word("ally", side="foes"),
)
CORE_TRAITS = (
    *(Word(usage, spellings=(usage.replace("-", ""),), group="usage") for usage in USAGES),
    Word("melee", spellings=("reach",), group="reach", suffix=_RANGE),
    Word("ranged", group="reach", suffix=_RANGE),
    Word("area", spellings=("aoe", "area of effect"), group="reach", suffix=_SIZE),
    Word("close", group="reach", suffix=_SIZE),
    Word("personal", spellings=("self",), group="reach"),
    *(Word(action, spellings=(f"{action} action",), group="action") for action in ("standard", "move", "free")),
    Word("minor", spellings=("minor action", "bonus action"), group="action"),
    Word(
        "immediate",
        spellings=(*_REACTIONS, "immediate action", *(f"immediate {one}" for one in _REACTIONS)),
        group="action",
    ),
    Word("heal", spellings=("healing", "heals"), group="deed"),
    Word("temp", spellings=("temporary", "temp hp", "temporary hit points"), group="deed"),
    Word("utility", spellings=("buff",), group="deed"),
    Word("no damage", group="deed"),
    Word("surge", spellings=("healing surge",), group="surge"),
    *(Word(surge, group="surge") for surge in SURGES[1:]),
    Word("attacks", (1, MAX_ATTACKS), ("attack",), "{} attacks"),
    Word("uses", (1, 99), ("use",), "{} uses"),
    Word("recharge", (2, 6), ("recharges",), suffix=r"(?:[-+]?[3-6] ?)+|or more"),
    Word(WHEN_BLOODIED),
    Word("cooldown", (1, 99), ("cool down", "cd"), suffix="turns?|rounds?"),
    Word("costs mana", (1, MAX_COUNTED), written="costs {} mana", family=COSTS),
    Word("reliable"),
    Word(SITUATIONAL),
    *(Word(force, (1, 99), optional=True, group="force", suffix="squares?") for force in FORCED_MOVES),
)


def as_usage(text: str) -> str:
    """Folded traits in the usual words: `twice a day` as `daily, 2 uses`, and `mana cost 5` as `costs 5 mana`."""

    def usage(said: re.Match[str]) -> str:
        times = _TIMES.get(said[1]) or int(said[1])
        return f"{'daily' if said[2] else 'encounter'}, {'no' if times == 1 else times} uses,"

    text = re.sub(r"\b([0-9]{1,9})[- ](?:turn|round)s? cool ?down\b", r"cooldown \1", text)
    text = re.sub(r"(?:^|(?<=[,;])) ?([^\W\d]+) cost:? ([0-9]{1,9})(?= ?(?:[,;]|$))", r"costs \2 \1", text)
    text = re.sub(r"(\bcosts? [^,;]*?) (?:and|&|\+) (?=[0-9]|an? )", r"\1, costs ", text)
    text = _RECHARGED_BY_BLOOD.sub(lambda said: (f"recharge {said[1]}, " if said[1] else "") + WHEN_BLOODIED, text)
    return HOW_OFTEN.sub(usage, text)


def refuse_near_miss(name: str, near: str | None) -> None:
    """For where nobody can be asked whether a stat of the table's own is a slip."""
    if near:
        raise RuleError(f"Stats does not know {quoted(name)}. Did you mean {near}?")


@dataclass(frozen=True)
class Glossary:
    """One system's stats, traits and settings. Where two systems share a name, this system's meaning wins."""

    stats: Vocabulary
    traits: Vocabulary
    settings: Mapping[str, Setting[Any]]
    left_by: Callable[[str], list[str]]  # the conditions that a label of damage names

    def with_stats(self, sheet: Sheet, text: str, allow_own: AllowOwn | None = None) -> Sheet:
        """The sheet as changed by typed text: `ac 17, leader, no hidden`."""

        def allow(name: str, near: str | None) -> None:
            if name not in sheet.stats:
                (allow_own or refuse_near_miss)(name, near)

        stats, tags = dict(sheet.stats), set(sheet.tags)
        for entry in self.stats.read(text, allow):
            word, number, removed, _ = entry
            if removed and not self.stats.find(word.name) and word.name not in stats:
                hint = did_you_mean(word.name, (*stats, *tags), cutoff=0.75)
                raise RuleError(f"Stats does not know {quoted(word.name)}, so none is taken away. {hint}".strip())
            # An older sheet may have one of the word's spellings as a stat of its own.
            for name in (*self.stats.displaced((*stats, *tags), entry), *word.spellings):
                stats.pop(name, None)
                tags.discard(name)
            if number is not None:
                stats[word.name] = number
            elif not removed:
                tags.add(word.name)
        if len({*stats, *tags} - self.stats.words.keys()) > MAX_OWN_STATS:
            raise RuleError(f"A sheet holds at most {MAX_OWN_STATS} stats of the table's own. “no” takes one away.")
        return replace(sheet, stats=stats, tags=tuple(sorted(tags)))

    def with_traits(self, traits: Traits, text: str) -> Traits:
        """`traits` as changed by typed text: `daily` displaces `at-will`, and `no fire` removes `fire`."""
        chosen: dict[str, str] = {}
        for entry in self.traits.read(text):
            word, number, removed, _ = entry
            if word.group and not removed and (rival := chosen.setdefault(word.group, word.name)) != word.name:
                raise RuleError(f"A power cannot be both {rival} and {word.name}. Keep one.")
            traits = without(traits, *self.traits.displaced(traits, entry))
            traits = traits if removed else {**traits, word.name: number or 0}
        if len(kinds(traits, COSTS.head)) > MAX_COSTS:
            raise RuleError(f"A power has at most {MAX_COSTS} costs. “no costs” takes them all away.")
        return traits

    def with_trait(self, traits: Traits, name: str, number: int = 0) -> Traits:
        """`traits` with one more, in place of any other of its group."""
        return {**without(traits, *self.traits.displaced(traits, Typed(self.traits.word(name)))), name: number}

    def damage(self, text: str, sheet: Sheet) -> Damage:
        """Typed damage, which may add numbers of this sheet: `d10+str`."""

        def find_stat(typed: str) -> str | None:
            name = typed if typed in sheet.numbers else self.stats.stored_name(typed)
            if name not in sheet.numbers and name in self.stats.numbered and f"+{typed}" in fold(text).replace(" ", ""):
                raise RuleError(f"The sheet has no {name} to add. Put it in the stats first, as in {typed} +2.")
            return name if name in sheet.numbers else None

        return read_damage(text, find_stat)

    def unplayed(self, typed: str, damage: Damage) -> str:
        """What to say of typed damage whose label names a condition or a forced move, unless # marks it as a label."""
        labels = () if "#" in typed else (damage.label, *(part.label for part in damage.parts))
        for label in filter(None, labels):
            if found := self.left_by(label):
                return f"In damage, {found[0]} does nothing, so leave it out. Make it a power's effect."
            if move := _FORCED_MOVE.search(fold(label)):
                return f"In damage, {move[0]} does nothing. Write it in a power's traits."
        return ""

    def kept_damage(self, text: str, sheet: Sheet) -> Damage:
        """Typed damage that is to be saved, and so has to do all that it says."""
        if unplayed := self.unplayed(text, damage := self.damage(text, sheet)):
            raise RuleError(unplayed)
        return damage

    def written(self, traits: Traits) -> list[str]:
        """Each trait as it is typed and shown: `daily`, `2 uses`."""
        return [self.traits.word(name).write(number or None) for name, number in traits.items()]
