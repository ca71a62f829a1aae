"""Putting an alias in place of one member's id and names, in stored documents of any format."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from random import SystemRandom
from typing import Any

from rules.core.names import MAX_NAME, fold, tidy

SMALLEST_MEMBER = 10**6  # a smaller number could be anything in a document, such as hit points
_ALIAS_IDS = range(2**40, 2**41)  # Discord's ids are all larger
_LINES = {"public", "sealed", "full"}
# The fields that hold people's words. Any other string is the program's own, even if a member has it for a name.
_WORDS = {"name", "group", "attacker", "target_label", "targets", "text", "triggers", "table", "revealed", "gm"}
_WORDS |= {"speaker", "effect", "expression", "label", "marker"}


def names_in(document: str, member: int) -> Iterator[str]:
    """The names that a document gives this member. It may be damaged, so this reads its text."""
    for name in re.findall(rf'"id":{member},"name":("(?:[^"\\]|\\.)*")', document):
        with suppress(ValueError):
            yield json.loads(name)
    for request in re.findall(r'"request":("(?:[^"\\]|\\.)*")', document):
        with suppress(ValueError):
            yield from names_in(json.loads(request), member)


def _spellings(name: str) -> set[str]:
    """A display name as the bot writes it, as a character is named after it, and as it is looked up."""
    character = tidy(tidy(name.replace(",", " "))[: MAX_NAME - 4])
    return {name, tidy(name), character, fold(name), fold(character)} - {""}


def _pattern(spelling: str) -> str:
    """Match a whole word. A name such as 5 or a matches only where a text starts, or it would ruin every line."""
    ambiguous = spelling.isascii() and sum(map(str.isalpha, spelling)) < 2
    return rf"{'^' if ambiguous else '(?<![A-Za-zÀ-ž0-9])'}{re.escape(spelling)}(?![A-Za-zÀ-ž0-9])"


class Alias:
    """A random id and names for one member in one game. Nothing that is stored leads back from them."""

    def __init__(self, member: int, names: Iterable[str]) -> None:
        random = SystemRandom()
        self.member, self.id = member, random.choice(_ALIAS_IDS)
        self._id = re.compile(rf"(?<!\d){member}(?!\d)")
        # Each name has an alias of its own, so that characters' names stay distinct.
        numbered = enumerate(sorted(names), random.randrange(1000, 9000))
        aliases = {spelling: f"Anon{number}" for number, name in numbered for spelling in _spellings(name)}
        longest_first = sorted(aliases, key=len, reverse=True)
        self._aliases = [aliases[spelling] for spelling in longest_first]
        self._names = re.compile("|".join(f"({_pattern(one)})" for one in longest_first) or "(?!)", re.IGNORECASE)

    def words(self, text: str) -> str:
        """Plain text, with the alias for each of the member's names and for their id."""
        text = self._id.sub(str(self.id), text)
        return self._names.sub(lambda found: self._aliases[(found.lastindex or 1) - 1], text)

    def name(self, text: str) -> str:
        """The same for the name of something in the game, which has a longest length."""
        changed = self.words(text)
        return tidy(changed[: max(MAX_NAME, len(text))]) if changed != text else text

    def document(self, text: str) -> str:
        """A document with the alias throughout. One that is damaged is treated as plain text."""
        try:
            before = json.loads(self._id.sub(str(self.id), text))
            after = self._value(before)
        except (ValueError, TypeError, AttributeError):
            return self.words(text)
        return self._id.sub(str(self.id), text) if after == before else _dump(after)

    def _value(self, value: Any, field: str = "", typed: bool = False) -> Any:
        """Rewrite a part of a document. In a request, which is `typed`, any string may hold a name."""
        if isinstance(value, dict):
            return self._object(value, field, typed)
        if isinstance(value, list):
            if field in _LINES and not typed:
                return [[self.words(text), style] for text, style in value]
            return [self._value(inner, field, typed) for inner in value]
        if not isinstance(value, str):
            return value
        if field == "foe":
            return self.name(value)
        if field == "request" and not typed:
            tag, colon, options = value.partition(":")
            return f"{tag}{colon}{_dump(self._value(json.loads(options), typed=True))}"
        if field in ("name", "group"):
            return self.name(value)
        return self.words(value) if typed or field in _WORDS else value

    def _object(self, value: dict[str, Any], field: str, typed: bool) -> dict[str, Any]:
        if field in ("spent", "used"):  # by a power's name
            return {self.name(power): usage for power, usage in value.items()}
        if field == "remembered":  # by a foe's folded name
            return {fold(self.name(key)): self._value(foe, "name") for key, foe in value.items()}
        changed = {key: self._value(inner, key, typed) for key, inner in value.items()}
        owner = value.get("player") or value.get("id")
        if "name" in value and isinstance(owner, int) and owner >= SMALLEST_MEMBER and owner != self.id:
            changed["name"] = value["name"]  # another member, or their character, may have the same name
        return changed


def _dump(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
