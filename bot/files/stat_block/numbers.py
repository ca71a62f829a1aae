"""The labelled numbers above and below a stat block's powers."""

import re
from dataclasses import dataclass, field

from bot.files.stat_block.cleaning import trimmed
from bot.files.stat_block.entries import ROLL
from rules.core.names import quoted
from rules.dnd4e.stats import ABILITIES, DEFENCES, SKILLS, ability_modifier
from rules.errors import RuleError
from rules.systems import ANY_SYSTEM

_NUMBERED = (
    *("hp", "hit points", "bloodied", "xp", "initiative", "init", "perception", "regeneration", "saving throws"),
    *("action points", "action point", "speed", "fort", "ref", *DEFENCES, *ABILITIES),
)
_WARDS = ("immune", "resist", "vulnerable")
_WORDED = (*_WARDS, "senses", "skills", "alignment", "languages", "equipment", "description", "published in")
_LABEL = re.compile(rf"(?i)\([^()]*\)|(?<![a-z])(?:({'|'.join(_NUMBERED)}):? ?(?=[-+]? ?\d)|({'|'.join(_WORDED)})\b:?)")
_NUMBER = re.compile(r"([-+]? ?\d{1,7})(?![\dd]|[.,]\d)(.*)")
_SKILL = re.compile(rf"(?i)({'|'.join(SKILLS)}):? ?([-+] ?\d{{1,3}})\b(.*)")
_ITEMS = re.compile(r"(?:\([^()]*\)|[^,;])+")
_LAST_WARD = re.compile(r"\b(?!to\b)[a-z]+(?= [A-Z][a-z])")  # senses or a trait follow with no label
_MOST_WARDS = 20
_SENSES = r"(?:dark ?vision|low-light|vision|blind(?:sight)?|tremorsense|truesight|all-around|normal)"
_MOVES = r"(?:fly|swim|climb|burrow|teleport|phasing|overland flight|squares)"
# What belongs to a label that a sheet has no place for. Words after it are something else, such as a trait.
_USUAL = re.compile(rf"(?i)(?:[ ,;.+]|\d|\([^()]*\)|each\b|{_SENSES}\b|{_MOVES}\b|see also(?:,? [\w'-]+){{1,4}}$)*")
_FREE_TEXT = ("alignment", "languages", "equipment")
_NOT_KEPT = ("xp", "speed", "action points", "action point", "senses", *_FREE_TEXT)
_PROSE = ("description", "published in")
_MINIONS_RULE = re.compile(r"(?i)a missed attack never damages a minion")


@dataclass
class Numbers:
    """`given` has hp, and the stats by their usual names. `unused` has the labels for which a sheet has no place."""

    given: dict[str, int] = field(default_factory=dict)
    wards: list[str] = field(default_factory=list)
    unused: list[str] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)

    def read(self, text: str) -> None:
        text = text.replace("\n", " ")
        labels = [found for found in _LABEL.finditer(text) if found[1] or found[2]]
        ends = [*(found.start() for found in labels), len(text)]
        self._leave("", text[: ends[0]])
        for found, end in zip(labels, ends[1:], strict=True):
            label, value = (found[1] or found[2]).lower(), trimmed(text[found.end() : end])
            if label in _NOT_KEPT and ROLL.search(value):  # an attack whose heading was not recognized
                self._leave(label, value)
            elif label in (*_NOT_KEPT, *_PROSE):
                self.unused.append("XP" if label == "xp" else label.replace("published in", "source"))
                if label in _PROSE:
                    return
                if label not in _FREE_TEXT:
                    self._pass_over(value)
            elif label in _WARDS:
                self._wards(label, value)
            elif label == "skills":
                self._skills(value)
            elif label == "bloodied":
                self._pass_over(value)
            else:
                self._number(label, value)

    def _leave(self, label: str, text: str) -> None:
        if text := trimmed(text):
            self.unread.append(f"{label} {text}".strip())

    def _pass_over(self, value: str) -> None:
        self._leave("", _USUAL.sub("", value, count=1))

    def _give(self, name: str, number: int) -> None:
        if self.given.setdefault(name, number) != number:
            raise RuleError(f"The text gives {name} twice, differently. Paste one stat block at a time.")

    def _number(self, label: str, value: str) -> None:
        if not (found := _NUMBER.fullmatch(value)):
            raise RuleError(f"{quoted(f'{label} {value}')} needs a whole number.")
        name = "hp" if label == "hit points" else ANY_SYSTEM.stats.stored_name(label)
        number, rest = int(found[1].replace(" ", "")), _MINIONS_RULE.sub("", found[2])
        if name in ("saves", "regen") and re.match(r" [a-z]", rest):  # only against something, or at times
            return self._leave(label, value)
        if name in ABILITIES:
            if found[1][0] in "+-":  # a modifier alone, which may or may not hold half the level
                return self._leave(label, value)
            number, rest = ability_modifier(number), re.sub(r"^ ?\([-+]? ?\d+\)", "", rest)
        self._give(name, number)
        if name == "perception" and trimmed(rest) and not ROLL.search(rest):
            self.unused.append("senses")
            self._pass_over(rest)
        else:
            self._leave(f"after {label}:", rest)
        return None

    def _skills(self, value: str) -> None:
        for item in _ITEMS.findall(value):
            while found := _SKILL.match(item.strip()):
                self._give(found[1].lower(), int(found[2].replace(" ", "")))
                item = found[3]
            self._leave("among skills:", item)

    def _wards(self, kind: str, value: str) -> None:
        end = found.end() if (found := _LAST_WARD.search(value)) else len(value)
        items = _ITEMS.findall(value[:end])
        for item in items[:_MOST_WARDS]:
            words = re.sub(r"(?i)^to | damage$", "", item.strip())
            stat = words if words.lower() == "insubstantial" else f"{kind} {words}"
            try:
                (read,) = ANY_SYSTEM.stats.read(stat)
            except (RuleError, ValueError):
                read = None
            if read and (read.number or not read.word.bounds):
                self.wards.append(stat)
            else:
                self._leave(kind, item)
        self._leave(kind, ",".join(items[_MOST_WARDS:]))
        self._pass_over(value[end:])
