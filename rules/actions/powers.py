"""Saved powers."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import groupby

from rules.actions.sheets import remembered_in_part, rewrite
from rules.core import names, targeting, wielding
from rules.core.action import Action, Choice, Question, Record, Refs
from rules.core.conditions import Duration, PowerEffect
from rules.core.counters import unpayable
from rules.core.damage import hint_for
from rules.core.events import Audience, Event
from rules.core.game import Combatant
from rules.core.glossary import Glossary
from rules.core.library import Foe, Lookup
from rules.core.limits import MAX_ATTACKS, MAX_FOLLOWERS, MAX_POWERS, modifier, within
from rules.core.notes import titled
from rules.core.play import Play
from rules.core.power import USAGES, Power, Traits, without
from rules.core.sheet import Sheet
from rules.core.usage import restore, update_spent
from rules.core.vocabulary import COUNTS
from rules.dnd4e.attacks import damage_types_of, defence_of
from rules.dnd4e.conditions import read_effect, written
from rules.dnd4e.stats import stat
from rules.errors import RuleError
from rules.powers.aiming import effect_suits
from rules.powers.durations import read_duration, split_duration
from rules.powers.effects import effect_notes, tell_what_waits
from rules.powers.resolving import effect_of
from rules.powers.slips import ask_about_slips, lone_words, types_of
from rules.powers.using import note_idle_traits

_REMEMBERED = "remembered"
ATTACKS = "attacks"  # agreed: the power is an attack, whatever its name suggests
_SOUNDS_HEALING = re.compile(
    r"\b(?:heal|cur(?:e|ing|a)|mend|restor|reviv|regen|rejuven|recover|remed|potion|elixir|salve|bandage|medi[ck])"
    r"|\b(?:first aid|lay on hands|second wind|inspiring word)\b"
)
_TO_HIT = re.compile(
    r"(?<![0-9])([-+−–] ?[0-9]{1,4}) ?(?:(?P<plain>to[ -]hit\b)|(?=vs\b|versus\b|against\b))", re.IGNORECASE
)
# In `extra +2 vs ac` the number is the trait's. In `2[W] +7 vs AC` and `5 extra +7 vs AC` the trait has one.
_WANTS_NUMBER = re.compile(r"(?i)(?:extra|ongoing|(?<![0-9])(?<![0-9] )\[w\])[\s:=_]*$")
_HAS_NUMBER = re.compile(r"(?i)(?:^|[,;])\s*[0-9]+\s*(?:extra|ongoing)\s*$")
_FRAMING = re.compile(r"[()✦♦•]|\battack:(?! ?[0-9])|\battack(?= [-+][0-9]+ ?vs)", re.IGNORECASE)
_SO_MANY = re.compile(
    rf"(?i)(?:(?:and|then) )?(?:(?P<before>[0-9]{{1,9}}|(?a:{'|'.join(COUNTS)})) ?[x×]? )?"
    r"(?P<name>.+?)(?(before)|(?: [x×] ?(?P<after>[0-9]{1,9}))?)"
)
# An effect that is really health given: `heals 2d8`, `regain 5 hp`, `5 temp hp`. `cannot heal` is a label.
_GIVES_HEALTH = re.compile(
    r"(?:(?:regain|restore|gain|give|grant)s? )?(?:[+0-9d]+ ?)?"
    r"(?:(?P<temp>temp(?:orary)?(?: hp| hit points)?)|heal(?:s|ing)?|cures?|hp|hit points|health)"
    r"(?: (?:[+0-9d]+(?:hp)?|hp|hit points|for|an?|the|ally|allies|target|self|me|wounds))*"
)


def may_heal(power: Power) -> bool:
    """Whether an attack is named like a heal, and nothing else about it says that it harms."""
    harms = power.bonus or defence_of(power) or any(damage_types_of(power))
    return power.deed == "attack" and not harms and bool(_SOUNDS_HEALING.search(names.fold(power.name)))


@dataclass(frozen=True)
class PowerSaved(Event):
    owners: str
    power: Power
    default: bool


@dataclass(frozen=True)
class PowersListed(Event):
    combatant: Combatant
    common: tuple[Power, ...] = ()


@dataclass(frozen=True, kw_only=True)
class _PowerAction(Action):
    """`actor` may be a character, foes in play, or a foe that is only remembered."""

    actor: Refs | None = None

    def recalls(self) -> list[Lookup]:
        return [Lookup(Foe, self.actor, or_similar=True)] if isinstance(self.actor, str) else []

    def remembered(self, play: Play) -> Combatant | None:
        """A stand-in for the remembered foe of this name, unless someone in play goes by it. Asks if in doubt."""
        if not (play.caller.gm and isinstance(self.actor, str)):
            return None
        in_play = play.view.everyone
        known = play.remembered(self.actor) or remembered_in_part(play, self.actor, in_play)
        if known is None or names.exact(self.actor, in_play) or targeting.group(self.actor, in_play):
            return None
        if len(rivals := names.plain_matches(self.actor, in_play)) == 1 and _REMEMBERED not in self.agreed:
            rival = rivals[0]
            if names.fold(rival.group) == names.fold(self.actor):
                return None
            choices = [
                Choice(rival.name, replace(self, actor=rival.id)),
                Choice(f"Remembered {known.name}", replace(self, agreed=(*self.agreed, _REMEMBERED))),
            ]
            raise Question(f"{rival.name}, or the remembered {known.name}?", choices)
        return targeting.not_in_play(known.name, known.sheet)

    def owners(self, play: Play, create: bool = False) -> list[Combatant]:
        if self.actor is None:
            return [targeting.actor(play, None, create=create)]
        if known := self.remembered(play):
            return [known]
        return [targeting.control(play, one) for one in targeting.find_all(play, self.actor, hidden_too=True)]


def _rewrite(play: Play, owners: list[Combatant], change: Callable[[Sheet], Sheet]) -> list[Combatant]:
    if owners[0].id != targeting.OFF_THE_BOOKS:
        return rewrite(play, owners, change)
    changed = replace(owners[0], sheet=change(owners[0].sheet))
    play.remember(changed.name, changed.sheet)
    play.record = Record.PREPARATION
    return [changed]


def _audience(owners: list[Combatant]) -> Audience:
    return Audience.GM if any(one.foe for one in owners) else Audience.TABLE


@dataclass(frozen=True, kw_only=True)
class SetPower(_PowerAction):
    """Save a power, or change the one of exactly that name. A form's menus give `chosen` and `dropped` traits."""

    tag = "power.set"
    command = "/power set"

    name: str
    damage: str | None = None
    traits: str | None = None
    bonus: int | None = None
    effect: str | None = None
    until: str | None = None
    chosen: Traits = field(default_factory=dict, hash=False)
    dropped: tuple[str, ...] = ()
    then: str | None = None

    def run(self, play: Play) -> None:
        owners = _rewrite(play, self.owners(play, create=True), lambda sheet: self._saved(play, sheet))
        for one in owners:
            update_spent(play, one, names.exact(self.name, one.sheet.powers)[0])
        sheet = owners[0].sheet
        power = names.exact(self.name, sheet.powers)[0]
        saved = PowerSaved(names.listed(one.name for one in owners), power, power is sheet.default_power)
        play.tell(saved, _audience(owners))
        owner, meant = max(owners, key=lambda one: one.foe), wielding.worded(play, power)
        typed = ", ".join([self._words(), *play.system.glossary.written(self.chosen)])
        note_idle_traits(play, typed, power, owner, power.bonus if self.bonus or self._to_hit() else 0)
        if notes := self._notes(play, owners[0], meant):
            play.note(" ".join(notes), owner)
        if meant.effect and self.effect:
            tell_what_waits(play, {one.kind: written(one) for one in meant.effect.conditions}, _audience(owners))

    def _saved(self, play: Play, sheet: Sheet) -> Sheet:
        name = names.new_name(self.name)
        old = next(iter(names.exact(name, sheet.powers)), None)
        if old is None and len(sheet.powers) >= MAX_POWERS:
            raise RuleError(f"A sheet holds at most {MAX_POWERS} powers. /power remove makes room.")
        base = old or Power(name)
        traits = self._traits(play.system.glossary, base)
        new = replace(base, traits=traits, bonus=self._bonus(play, sheet, base), effect=self._effect(base.effect))
        if self.damage is not None:
            damage = None if _is_none(self.damage) else play.system.glossary.kept_damage(self.damage, sheet)
            new = new.dealing(damage) if damage else replace(new, damage=None)
            play.hint_caller(hint_for(self.damage, damage) if damage else "")
            types = lone_words(damage) if new.attacks else []
            ask_about_slips(play, types, self.damage, lambda text: replace(self, damage=text))
        if self.effect and new.effect:
            ask_about_slips(play, types_of(new.effect.conditions), self.effect, lambda text: replace(self, effect=text))
            new = self._as_meant(play, new, new.effect)
        if self.then is not None:
            new = replace(new, then=() if _is_none(self.then) else _followers(self.then, sheet))
        if new.damage and not base.damage:
            self._ask_if_it_heals(new)
        powers = tuple(new if power is old else power for power in sheet.powers) if old else (*sheet.powers, new)
        return replace(sheet, powers=powers)

    def _traits(self, glossary: Glossary, old: Power) -> Traits:
        traits: Traits = without(old.traits, *self.dropped)
        for name, number in self.chosen.items():
            before, traits = traits, glossary.with_trait(traits, name, number)
            if rivals := [rival for rival in before if rival in self.chosen and rival not in traits]:
                raise RuleError(f"A power cannot be both {rivals[0]} and {name}. Keep one.")
        return glossary.with_traits(traits, self._words())

    def _ask_if_it_heals(self, power: Power) -> None:
        if may_heal(power) and ATTACKS not in self.agreed:
            choices = [
                Choice("It heals", replace(self, chosen={**self.chosen, "heal": 0})),
                Choice("It attacks", replace(self, agreed=(*self.agreed, ATTACKS))),
            ]
            raise Question(f"Does {power.name} heal {power.damage}, or deal that as damage?", choices)

    def _as_meant(self, play: Play, power: Power, effect: PowerEffect) -> Power:
        """A power that only helps makes no attack, unless its traits or its bonus say that it does."""
        if (gives := _GIVES_HEALTH.fullmatch(names.fold(effect.name))) and power.deed not in ("heal", "temp"):
            kind, what = ("shield (the trait temp)", "temporary points") if gives["temp"] else ("heal", "health")
            raise RuleError(
                f"An effect gives no {what}. Make the power a {kind} instead, with the amount as its damage."
            )
        said = {entry.word.name for entry in play.system.glossary.traits.read(self._words())}.union(self.chosen)
        aimed = power.damage or power.bonus or defence_of(power) or said & {"utility", "attacks"}
        aimed = aimed or ATTACKS in self.agreed
        if power.deed == "attack" and effect_suits(wielding.worded(play, power)) == "allies" and not aimed:
            return replace(power, traits={**power.traits, "utility": 0})
        return power

    def _words(self) -> str:
        """The traits without a stat block's brackets and bullets, or the number of `+9 vs AC`."""
        text = _FRAMING.sub(",", self.traits or "")
        found = _find_to_hit(text)
        return f"{text[: found.start()]} {text[found.end() :]}" if found else text

    def _to_hit(self) -> int | None:
        found = _find_to_hit(self.traits or "")
        return int(names.fold(found[1]).replace(" ", "")) if found else None

    def _is_whole(self, play: Play, sheet: Sheet) -> bool:
        """Whether a bonus in the traits includes the sheet's attack. `+1 to hit` includes no default that is idle."""
        found, idle = _find_to_hit(self.traits or ""), "attack" in play.system.glossary.stats.idle
        return bool(found and not (found["plain"] and idle and "attack" not in sheet.stats))

    def _bonus(self, play: Play, sheet: Sheet, old: Power) -> int:
        """A stat block gives the whole bonus to hit, and a power holds what that has over the sheet's attack."""
        if (whole := self._to_hit()) is None:
            return old.bonus if self.bonus is None else modifier(self.bonus)
        if self.bonus is not None:
            raise RuleError(f"The {whole:+} in traits is the whole bonus to hit. Leave out either that or bonus.")
        return modifier(whole - stat(sheet, "attack") if self._is_whole(play, sheet) else whole)

    def _effect(self, old: PowerEffect | None) -> PowerEffect | None:
        if self.effect is None:
            if old is None and self.until is not None:
                raise RuleError("until says how long the power's effect lasts, and it has none. Give effect too.")
            return replace(old, duration=read_duration(self.until)) if old and self.until else old
        if _is_none(self.effect):
            return None
        name, duration = split_duration(self.effect, self.until)
        effect = read_effect(names.new_name(name, commas=True))
        return replace(effect, duration=duration or (old.duration if old else Duration()))

    def _notes(self, play: Play, owner: Combatant, power: Power) -> list[str]:
        """What was understood of what was typed, and which of it does nothing here."""
        notes, whole = unpayable(play.game, owner, power) if self.traits else [], self._to_hit()
        if (self.bonus or whole is not None) and not power.attacks:
            notes.append("Its bonus is only a note: it is added to no roll here.")
        elif whole is not None and "attack" not in play.system.glossary.stats.idle:
            notes.append(f"It rolls {whole:+} in all, with the sheet's attack of {whole - power.bonus:+}.")
        elif whole is not None and self._is_whole(play, owner.sheet):
            notes.append(f"Only what it has over the sheet's attack of {whole - power.bonus:+} can count here.")
        if power.then and not power.attacks:
            notes.append("It makes no attack, so those that follow it are only a note.")
        elif power.then and self.then is None and (self.damage or self.bonus is not None or self.effect or self.traits):
            notes.append("The attacks that follow it keep their own numbers.")
        if "cooldown" in power.traits and self.traits and not power.one_of(USAGES):
            notes.append("With a cooldown, it counts as an encounter power.")
        if power.damage and power.deed in ("utility", "no damage"):
            notes.append("Its damage is only a note: it is never rolled.")
        if power.deed == "utility" and (self.effect or self.damage):
            if "personal" in power.traits:
                notes.append("It makes no attack, and works only on its user.")
            elif power.effect:
                notes.append("It makes no attack, and gives its effect with no roll (the trait utility).")
        unclear = power.deed == "attack" and power.effect and not (power.damage or power.effect.conditions)
        if self.effect and power.attacks and (unclear or effect_suits(power) == "allies"):
            notes.append(
                "It attacks, so its effect goes to whoever it hits. To help, give it no roll (the trait utility)."
            )
        elif self.effect and power.effect and power.deed == "attack" and not power.damage:
            notes.append("A hit also does the usual damage, unless it is for its effect alone (the trait no damage).")
        if play.system.lacks_amount(power):
            notes.append("Say how much it gives, as its damage, such as 2d6+2.")
        if power.effect and (self.effect or self.until):
            effect = effect_of(play, owner, power.effect, owner)
            marks = [replace(condition, by=condition.by or -1) for condition in effect.conditions]  # its user will mark
            notes += effect_notes(play, effect.name, marks, owner)
        return notes


def _find_to_hit(traits: str) -> re.Match[str] | None:
    for found in _TO_HIT.finditer(traits):
        before = traits[: found.start()]
        if _HAS_NUMBER.search(before) or not _WANTS_NUMBER.search(before):
            return found
    return None


def _followers(text: str, sheet: Sheet) -> tuple[Power, ...]:
    """Copies of the saved attacks that are named, as in `Claw, Claw`, `2 claws` or `Claw x2 and Tail`."""
    attacks, found = [power for power in sheet.powers if power.attacks], list[Power]()
    for part in names.split(text):
        for item in [part] if names.exact(part, attacks) else re.split(r"(?i) (?:and|then) ", part):
            said = None if names.exact(item, attacks) else _SO_MANY.fullmatch(item)
            count, name = (said["before"] or said["after"] or "1", said["name"]) if said else ("1", item)
            name = name if names.matches(name, attacks) else name.rstrip("sS")
            times = within(
                COUNTS.get(names.fold(count)) or int(count), 1, MAX_ATTACKS, "The number of an attack in then"
            )
            found += [one.as_follower() for one in names.pick(name, attacks, "saved attack").sequence] * times
    runs = [(one, len(list(alike))) for one, alike in groupby(found)]
    if not 0 < len(runs) <= MAX_FOLLOWERS or any(times > MAX_ATTACKS for _, times in runs):
        raise RuleError(f"then takes 1 to {MAX_FOLLOWERS} saved attacks, each made up to {MAX_ATTACKS} times.")
    return tuple(replace(one, traits={**one.traits, "attacks": times}) if times > 1 else one for one, times in runs)


def _is_none(text: str) -> bool:
    return names.fold(text) in ("none", "no")


@dataclass(frozen=True, kw_only=True)
class ListPowers(_PowerAction):
    tag = "power.list"
    command = "/power list"
    record = Record.READ

    def run(self, play: Play) -> None:
        if self.actor is None:
            owner = targeting.actor(play, None)
        else:
            owner = self.remembered(play) or targeting.find_all(play, self.actor)[0]
        if not play.view.knows(owner):
            raise RuleError("A foe's powers are the GM's secret.")
        common = wielding.powers_of(play, owner)[len(owner.sheet.powers) :]
        play.tell(PowersListed(owner, tuple(common)), Audience.CALLER)


@dataclass(frozen=True, kw_only=True)
class ChooseDefault(_PowerAction):
    """Choose the attack that is made when none is named. With no `name`, it is a basic attack."""

    tag = "power.default"
    command = "that button"

    name: str = ""

    def run(self, play: Play) -> None:
        owners = self.owners(play)
        if any(self.name not in (power.name for power in one.sheet.possible_defaults) for one in owners):
            raise RuleError(f"{self.name} cannot be the default. That is an attack which spends nothing.")
        _rewrite(play, owners, lambda sheet: replace(sheet, default=self.name))
        whose = names.listed(one.name for one in owners)
        chosen = f"The default attack of {whose} is now {self.name or 'a basic attack'}."
        play.note(chosen, max(owners, key=lambda one: one.foe), "status")


@dataclass(frozen=True, kw_only=True)
class RemovePower(_PowerAction):
    tag = "power.remove"
    command = "/power remove"

    name: str

    def run(self, play: Play) -> None:
        owners = self.owners(play)
        name = names.pick(self.name, owners[0].sheet.powers, f"power of {owners[0].name}").name

        def without_it(sheet: Sheet) -> Sheet:
            notes = tuple(note for note in sheet.notes if note not in titled(sheet, name))
            powers = tuple(one for one in sheet.powers if one.name != name)
            return replace(sheet, powers=powers, notes=notes, default=None if sheet.default == name else sheet.default)

        _rewrite(play, owners, without_it)
        for one in owners:
            restore(play, one, name)
            play.update(one, actions=one.actions + 1)  # an open menu names powers by their place, which has shifted
        what = f"{name} and its note" if titled(owners[0].sheet, name) else name
        removed = f"Removed {what} from {names.listed(one.name for one in owners)}."
        play.note(removed, max(owners, key=lambda one: one.foe), "status")
