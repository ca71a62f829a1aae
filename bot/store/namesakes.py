"""Who and what bears one member's name in one game: what is theirs, what is someone else's, and when."""

import json
import re
from bisect import bisect_left, bisect_right, insort
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from bot.store.records import JournalEntry
from rules.core.game import SIDES, Game
from rules.core.library import Entry, Foe, SavedRoll
from rules.core.names import MAX_NAME, fold, tidy
from rules.core.sheet import Sheet
from rules.dnd4e.conditions import MODIFIERS, STATES
from rules.dnd4e.stats import RANKS, ROLES
from rules.systems import SYSTEMS

SMALLEST_MEMBER = 10**6  # a smaller number could be anything in a document, such as hit points

_GLOSSARIES = [system.glossary for system in SYSTEMS.values()]
_STATS = {name for glossary in _GLOSSARIES for name in glossary.stats.words}
_TERMS = {
    *(*_STATS, *STATES, *MODIFIERS, *ROLES, *RANKS, *SIDES, *SYSTEMS),
    *(name for glossary in _GLOSSARIES for name in glossary.traits.words),
    *("an and at by for in is it me my of on the to", "one two three four five", "everyone group side gm player"),
    *("bloodied check combo crit dead down fight hit hp hurt level next roll round save strike turn",),
}
_GAME_WORDS = _TERMS | {word for term in _TERMS for word in term.split()}
_MEMBER = re.compile(r'"id":(\d+),"name":("(?:[^"\\]|\\.)*")')


def members_in(document: str) -> Iterator[tuple[int, str]]:
    """Each member whom a document names, with their id. It may be damaged, so this reads its text."""
    for member, name in _MEMBER.findall(document):
        with suppress(ValueError):
            if int(member) >= SMALLEST_MEMBER:
                yield int(member), json.loads(name)
    for request in re.findall(r'"request":("(?:[^"\\]|\\.)*")', document):
        with suppress(ValueError):
            yield from members_in(json.loads(request))


def any_of(phrases: Iterable[str]) -> re.Pattern[str]:
    """Match the longest of these, as whole words in any case. Scripts that have no spaces match anywhere."""
    choice = "|".join(map(re.escape, sorted(phrases, key=len, reverse=True))) or "(?!)"
    return re.compile(rf"(?<![0-9A-Za-zÀ-ԯ])(?:{choice})(?![0-9A-Za-zÀ-ԯ])", re.IGNORECASE)


def is_short(name: str) -> bool:
    """Whether it is a name such as `a`, `5` or `d6`."""
    return name.isascii() and sum(map(str.isalpha, name)) < 2


def is_game_word(name: str) -> bool:
    """Whether the game itself writes this, as it does `Will`."""
    return is_short(name) or fold(name) in _GAME_WORDS


def read_request(text: str) -> tuple[str, Any]:
    """A stored request's tag and options. An imported log may hold any text there, which is returned as the options."""
    tag, _, options = text.partition(":")
    with suppress(ValueError, RecursionError):
        if isinstance(read := json.loads(options), dict):
            return tag, read
    return "", text


def _given_names(options: Any) -> Iterator[str]:
    for field, value in options.items() if isinstance(options, dict) else enumerate(options):
        if isinstance(value, dict | list):
            yield from _given_names(value)
        elif field in ("name", "rename") and isinstance(value, str):
            yield value


class Namesakes:
    """Show it all that a game has stored, and then ask it who a name means. Its sets hold folded names."""

    def __init__(self, member: int, names: Iterable[str]) -> None:
        self.member = member
        # A display name as the bot writes it, and as a character is named after it.
        self.spellings = {
            spelling: name
            for name in sorted(names)
            for spelling in (name, tidy(name), tidy(tidy(name.replace(",", " "))[: MAX_NAME - 4]))
            if fold(spelling)
        }
        self.pattern = any_of({*self.spellings, *map(fold, self.spellings)})
        self.written: set[str] = set()  # every name that holds theirs, as it is written
        self.characters: set[int] = set()  # the ids of those that are theirs, or were
        self.own: set[str] = set()  # their powers, stats, counters and saved rolls
        self.own_stats: set[str] = set()
        self.members: set[int] = set()  # the others who have the very same name
        self.people: set[str] = set()  # other members, their characters, and foes
        self.groups: set[str] = set()  # foes, who may come with numbers
        self.things: set[str] = set()  # whatever else others have named
        self._seen: dict[str, list[tuple[float, bool]]] = defaultdict(list)  # when, and if that combatant was theirs

    def see_members(self, document: str) -> None:
        for member, name in members_in(document):
            if member != self.member:
                self._note(self.people, name)
                if fold(name) in map(fold, self.spellings):
                    self.members.add(member)

    def see_game(self, game: Game, when: float) -> None:
        """Note the game as it was at some revision. Show the newest first, for characters that were claimed later."""
        self.characters.update(one.id for one in game.party if one.player == self.member)
        for one in game.combatants.values():
            theirs = self.owns(one.id, game)
            self._see_combatant(one.name, theirs, when)
            self._see_sheet(one.sheet, theirs)
            parts = [counter.name for counter in one.counters] + [power.name for power in one.imported]
            self._note(self.own if theirs else self.things, *parts)
            self._see_foes(one.group)
            if not theirs:
                self._note(self.things, *(effect.name for effect in one.effects if not effect.conditions))
        self._note(self.things, *(counter.name for counter in game.counters))
        self._note(self.things, game.fight.name if game.fight else "", game.challenge.name if game.challenge else "")

    def see_kept(self, entry: Entry) -> None:
        """Note an entry of the library."""
        if isinstance(entry, Foe):
            self._see_foes(entry.name)
            self._see_sheet(entry.sheet, theirs=False)
        else:
            theirs = isinstance(entry, SavedRoll) and entry.member == self.member
            self._note(self.own if theirs else self.things, entry.name)

    def see_entry(self, entry: JournalEntry, revision: int) -> None:
        """Note what an entry tells of the game at its time, which is all that is known beyond the snapshots."""
        caller, (tag, options) = entry.caller, read_request(entry.request)
        for record in entry.damage:
            if not (caller.gm and caller.id == record.player == self.member):  # a GM has the credit for foes too
                self._see_combatant(record.attacker, record.player == self.member, revision)
        shown = entry.titles.gm.rpartition(": ")[0]  # a sheet's title is its bearer and their health
        if tag == "foe.add" or (tag == "char.set" and not caller.gm):
            self._see_combatant(shown, tag == "char.set" and caller.id == self.member, revision)
        if tag in ("foe.add", "foe.edit", "encounter.bring"):
            self._see_foes(*_given_names(options))
        elif tag in ("fight.start", "fight.next", "challenge.start"):
            self._note(self.things, *_given_names(options))
        elif tag in ("power.set", "roll.save") and not caller.gm:
            self._note(self.own if caller.id == self.member else self.things, *_given_names(options))

    def _see_combatant(self, name: str, theirs: bool, when: float) -> None:
        if self.pattern.search(name):
            self._note(self.own if theirs else self.people, name)
            insort(self._seen[fold(name)], (when, theirs))

    def _see_foes(self, *names: str) -> None:
        self._note(self.people, *names)
        self._note(self.groups, *names)

    def _see_sheet(self, sheet: Sheet, theirs: bool) -> None:
        stats, effects = sheet.stats.keys() - _STATS, (power.effect for power in sheet.powers)
        labels = (effect.name for effect in effects if effect and not effect.conditions)
        self._note(self.own if theirs else self.things, *stats, *labels, *(power.name for power in sheet.powers))
        if theirs:
            self._note(self.own_stats, *stats)

    def _note(self, kind: set[str], *names: str) -> None:
        for name in filter(self.pattern.search, names):
            kind.add(fold(name))
            self.written.add(name)

    def owns(self, combatant: int, game: Game) -> bool:
        """Whether this combatant is the member's. One who waits to be claimed or has left counts, if they ever were."""
        if one := game.combatants.get(combatant):
            return one.player == self.member or (one.player is None and not one.foe and one.id in self.characters)
        return combatant in self.characters

    def is_shared(self, name: str) -> bool:
        """Whether someone or something else has this very name."""
        return fold(name) in self.people or fold(name) in self.things

    def is_distinctive(self, name: str) -> bool:
        """Whether one of the member's names can mean nobody else. Beside a Dire Wolf, `wolf` can."""
        within = any_of([fold(name)]).search
        return not (is_game_word(name) or self.is_shared(name) or any(map(within, self.people)))

    def held(self, name: str, when: float) -> bool:
        """Whether the combatant of this name was theirs then: as it was seen then, or else just before and after."""
        seen = self._seen.get(fold(name), [])
        start, end = bisect_left(seen, (when, False)), bisect_right(seen, (when, True))
        nearest = seen[start:end] or seen[max(start - 1, 0) : start + 1]
        return bool(nearest) and all(theirs for _, theirs in nearest)
