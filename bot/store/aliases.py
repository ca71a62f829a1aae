"""Putting an alias in one member's place in a game's documents.

What is theirs by id loses the name. Words that have no id lose it only where it surely means them.
"""

import json
import re
from dataclasses import replace
from random import SystemRandom
from typing import Any, NamedTuple

from bot.store import codec
from bot.store.namesakes import Namesakes, any_of, is_game_word, is_short, read_request
from bot.store.records import JournalEntry, Lines, Titles
from rules.core import targeting
from rules.core.game import Game
from rules.core.library import Foe, SavedRoll
from rules.core.names import MAX_NAME, fold, matches
from rules.core.sheet import Sheet
from rules.core.view import View
from rules.core.vocabulary import MAX_OWN_NAME
from rules.dice.limits import MAX_LENGTH

_ALIAS_IDS = range(2**40, 2**41)  # Discord's ids are all larger
_NO_DIGITS = str.maketrans("0123456789", "bcdfghjkmn")  # a stat's name has none
_WHOM = {"target", "actor", "who", "partners", "names", "after", "aid", "lookout", "ambush"}
_PROSE = {"say", "label", "text", "trigger", "triggers", "until", "target_label", "targets"}
_ASIDES = ("dice", "hint")
_TYPED = {"expression", "damage", "skill", "stat"}  # these may name a stat
# The lines that name a member and never a combatant, with @ for the name.
_AS_MEMBER = re.compile(
    r"@(?:: “| is (?:now|no longer) .*GM| plays .* for now| imports a game)"
    r"|(?:Correction|Changed|Linked|Unlinked) by @|Changed by .*GMs: .*@"
)
# Where a name such as Will is a stat, or starts someone's own sentence.
_AS_TERM = re.compile(r"(?:\d|\bvs|\bagainst) @|[“+-]@|@ [+-]?d?\d")
_VERB = re.compile(r" [a-z]+s\b")  # `A attacks`, and not `A morale check`


class Scene(NamedTuple):
    """What is known of where some words were written. By default, nothing."""

    when: float | None = None  # the revision, if a bare name may mean a character of theirs
    acting: bool = False  # the powers and stats that are used are theirs
    present: bool = False  # a member of that name is them
    rolling: bool = False  # it is a /roll by a member of that name
    aside: bool = False  # a hint or a row of dice, which may start with `A` or `5`
    game: Game | None = None  # as the caller saw it, if that is still known


class Alias:
    """A random id and names for one member in one game. Nothing that is stored leads back from them."""

    def __init__(self, known: Namesakes, taken: str = "") -> None:
        """`taken` is text with the aliases that earlier erasures gave out."""
        random = SystemRandom()
        self.known, self.member, self.id = known, known.member, random.choice(_ALIAS_IDS)
        self._id = re.compile(rf"(?<!\d){self.member}(?!\d)")
        numbers = random.sample(range(1000, 10_000), 9000)
        self._unused = (alias for number in numbers if (alias := f"Anon{number}") not in taken)
        # Each name has an alias of its own, so that characters' names stay distinct.
        self._given: dict[str, str] = {}
        self._aliases = {fold(spelling): self.alias_for(name) for spelling, name in known.spellings.items()}
        self._distinctive = set(filter(known.is_distinctive, self._aliases))
        written = {*known.spellings, *known.written}
        self._names, self._stats = any_of(written | set(map(fold, written))), any_of(known.own_stats)

    def alias_for(self, name: str) -> str:
        """The alias that takes the place of this whole name."""
        if fold(name) not in self._given:
            self._given[fold(name)] = next(self._unused)
        return self._given[fold(name)]

    def ids(self, text: str) -> str:
        """The text with the alias's id for the member's."""
        return self._id.sub(str(self.id), text)

    def name(self, text: str, longest: int = MAX_NAME) -> str:
        """The name of something of theirs. One that would grow too long becomes an alias altogether."""

        def alias(found: re.Match[str]) -> str:
            return found[0] if is_short(found[0]) and found.start() else self._aliases.get(fold(found[0]), found[0])

        changed = self.known.pattern.sub(alias, text)
        return changed if len(changed) <= max(longest, len(text)) else self.alias_for(text)

    def _stat(self, name: str) -> str:
        return fold(self.name(name, MAX_OWN_NAME)).translate(_NO_DIGITS) if fold(name) in self.known.own_stats else name

    def _typed(self, text: str, acting: bool) -> str:
        """Dice and the like, which must still parse."""
        if acting:
            text = self._stats.sub(lambda found: self._stat(found[0]), text)
        return self.words(text, Scene(acting=acting))

    def words(self, text: str, scene: Scene) -> str:
        """Text, with the alias wherever the name surely means the member."""
        return self._names.sub(lambda found: self.name(found[0]) if self._means_them(found, scene) else found[0], text)

    def _means_them(self, found: re.Match[str], scene: Scene) -> bool:
        known, name, key = self.known, found[0], fold(found[0])
        held = scene.when is not None and known.held(name, scene.when)
        if key not in self._aliases:  # a longer name, such as Dire Wolf or Wolf 2
            return key in known.own and (held or not known.is_shared(name) or (scene.acting and key in known.things))
        if key in self._distinctive:
            return True
        if name not in known.spellings and name not in known.written:  # the bot keeps a name's case
            return False
        before, after = (part.replace("@", "") for part in (found.string[: found.start()], found.string[found.end() :]))
        line = f"{before}@{after}"
        if _AS_MEMBER.match(line) or (scene.rolling and line.startswith("@ rolls")):
            return scene.present
        if not is_game_word(name):
            return held and not (key in known.groups and re.match(r" \d", after))
        opens = not before or before.endswith((". ", ": ", "· "))
        stands_out = name[0].isupper() and name != "I" and not (opens and is_short(name))
        acts = not scene.aside and (after.startswith((":", " is ")) or (opens and bool(_VERB.match(after))))
        return held and (stands_out or acts) and not _AS_TERM.search(line)

    def damaged(self, text: str) -> str:
        """A document that cannot be read. It keeps the name only in others' longer names, or as a game's word."""

        def alias(found: re.Match[str]) -> str:
            theirs = fold(found[0]) in self._aliases or fold(found[0]) in self.known.own
            whole = re.search(r'"(?:name|attacker)\\?":\\?"$', text[max(found.start() - 15, 0) : found.start()])
            return self.name(found[0]) if theirs and (whole or not is_game_word(found[0])) else found[0]

        for spelling in self.known.spellings:
            if (escaped := _dump(spelling)[1:-1]) != spelling:
                text = text.replace(escaped, self.name(spelling))
        return self.ids(self._names.sub(alias, text))

    def game(self, game: Game) -> Game:
        """The game with their characters renamed. Of anyone else's, only words that point at those change."""
        fields = self._walk(game, game)
        for key, tally in fields.get("fight", {}).get("tallies", {}).items():
            if int(key) not in game.combatants:
                tally["name"] = self.words(tally["name"], Scene())
        return codec.with_state(codec.adapter(Game).validate_python(fields))

    def foe(self, foe: Foe, game: Game) -> Foe:
        """A remembered foe. Only a power that points at a character of theirs changes, so that it still works."""
        return foe._replace(sheet=codec.adapter(Sheet).validate_python(self._walk(foe.sheet, game)))

    def _walk(self, value: Game | Sheet, game: Game) -> Any:
        """Rewrite a value as JSON, since each system has types of its own."""
        fields = codec.adapter(type(value)).dump_python(value, mode="json", exclude_defaults=True)
        return self._part(fields, "", False, game)

    def _part(self, value: Any, field: str, theirs: bool, game: Game) -> Any:
        if isinstance(value, list):
            return [self._part(inner, field, theirs, game) for inner in value]
        if isinstance(value, dict):
            return self._object(value, field, theirs, game)
        if not isinstance(value, str):
            return value
        if theirs and field in ("name", "speaker"):
            return self.name(value)
        if theirs and field in (*_TYPED, "label"):
            return self._typed(value, acting=True)[: max(MAX_NAME, len(value))]
        return self.words(value, Scene()) if field in _PROSE - {"label", "until"} else value

    def _object(self, value: dict[str, Any], field: str, theirs: bool, game: Game) -> dict[str, Any]:
        if field in ("stats", "spent", "used"):  # by the name of a stat or a power
            rename = self._stat if field == "stats" else self.name
            return {rename(key) if theirs else key: inner for key, inner in value.items()}
        if field in ("effect", "effects"):
            return self._effect(value, field, theirs, game)
        if "opened_by" in value:
            theirs = value["opened_by"] == self.member
        elif user := value.get("combatant") or value.get("user"):
            theirs = self.known.owns(user, game)
        return {  # a key that is a number is a combatant's id
            key: self._part(inner, key, self.known.owns(int(key), game) if key.isdecimal() else theirs, game)
            for key, inner in value.items()
        }

    def _effect(self, effect: dict[str, Any], field: str, theirs: bool, game: Game) -> dict[str, Any]:
        """An effect follows a character of theirs whose mark it is, or on whose turn it ends."""
        name, marker = effect["name"], effect.get("marker", "")
        if marker:
            effect["marker"] = self._follow(marker, game)
        if named := effect.get("duration", {}).get("name"):
            effect["duration"]["name"] = self._follow(named, game)
        marks = any(self.known.owns(one.get("by", 0), game) for one in effect.get("conditions", ()))
        if marks or effect.get("marker", "") != marker:
            name = re.sub(r"(?<=by ).+", lambda found: self.name(found[0]), name)
        else:
            name = self.words(name, Scene(acting=theirs and field == "effect"))
        return effect | {"name": name[: max(MAX_NAME, len(effect["name"]))]}

    def _follow(self, typed: str, game: Game) -> str:
        """What to type for the combatant whom this meant, once the member's characters are renamed."""
        old = list(game.combatants.values())
        new = {one.id: replace(one, name=self.name(one.name)) if self.known.owns(one.id, game) else one for one in old}
        if targeting.group(typed, old) or len(meant := matches(typed, old)) != 1:
            return typed
        now = new[meant[0].id]
        return typed if now == meant[0] and matches(typed, list(new.values())) == [now] else now.name

    def roll(self, saved: SavedRoll) -> SavedRoll:
        """One of the member's saved rolls."""
        expression, label = self._typed(saved.expression, acting=True), self.name(saved.label)
        return SavedRoll(self.id, self.name(saved.name), expression[:MAX_LENGTH], label)

    def entry(self, entry: JournalEntry, revision: int, before: Game | None) -> JournalEntry:
        """A journal entry. Given the game `before` it, its request still means what it did, for /fix."""
        caller, (tag, options) = entry.caller, read_request(entry.request)
        called = caller.id == self.member
        named = called or bool(self._id.search(entry.request))
        if before:
            before = replace(before, combatants={one.id: one for one in View(before, gm=caller.gm).combatants})
        scene = Scene(
            when=None if tag.startswith(("foe.", "encounter.")) else revision,
            acting=(called and not caller.gm) or any(die.player == self.member for die in entry.dice),
            present=not self.known.members or (named and caller.id not in self.known.members),
            rolling=entry.kind == "roll" and (called or caller.id in self.known.members),
            game=before,
        )
        aside = scene._replace(aside=True)

        def said(text: str) -> str:
            return self.words(text, scene)

        def lines(written: Lines) -> Lines:
            return tuple((self.words(text, aside if style in _ASIDES else scene), style) for text, style in written)

        changed = self._options(options, "", tag, scene)
        return replace(
            entry,
            caller=replace(caller, name=self.alias_for(caller.name)) if called else caller,
            request=entry.request if changed == options else f"{tag}:{_dump(changed)}" if tag else changed,
            public=lines(entry.public),
            sealed=lines(entry.sealed),
            full=lines(entry.full),
            titles=Titles(*map(said, vars(entry.titles).values())),
            damage=tuple(
                replace(one, attacker=said(one.attacker)) if one.player == self.member else one for one in entry.damage
            ),
            ended=entry.ended and replace(entry.ended, name=self.words(entry.ended.name, Scene())),
        )

    def _options(self, value: Any, field: str, tag: str, scene: Scene) -> Any:
        if isinstance(value, list):
            return [self._options(inner, field, tag, scene) for inner in value]
        if isinstance(value, dict):
            if "id" in value and isinstance(value.get("name"), str):  # a member or a role
                return value | {"name": self.alias_for(value["name"])} if value["id"] == self.member else value
            return {
                self._typed(key, scene.acting) if field == "stats" else key: self._options(
                    inner, field if field == "power" else key, tag, scene
                )
                for key, inner in value.items()
            }
        if not isinstance(value, str):
            return value
        if field in _WHOM or (field in ("name", "rename") and tag.startswith("char.")):
            return self._whom(value, scene)
        if field == "speaker":
            return self.name(value) if scene.present and value in self.known.spellings else value
        if field == "power" and scene.acting and scene.game:
            theirs = [one for one in scene.game.party if self.known.owns(one.id, scene.game)]
            for power in matches(value, [power for one in theirs for power in one.sheet.powers])[:1]:
                return value if self.name(power.name) == power.name else self.name(power.name)
        return self.words(value, scene) if field in _PROSE else self._typed(value, scene.acting)

    def _whom(self, typed: str, scene: Scene) -> str:
        """A typed list of combatants."""

        def one(name: str) -> str:
            if scene.game and targeting.means_anyone(name, list(scene.game.combatants.values())):
                return self._follow(name, scene.game)
            held = scene.when is not None and self.known.held(name, scene.when)
            return self.name(name) if held else self.words(name, Scene())

        names = targeting.split(typed, list(scene.game.combatants.values()) if scene.game else [])
        return typed if (changed := list(map(one, names))) == names else ", ".join(changed)


def _dump(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))
