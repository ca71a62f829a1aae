"""What characters and foes have in common when they are made, changed and shown."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cache

from rules.core import names, targeting
from rules.core.action import Action
from rules.core.damage import DAMAGE_TYPES, hint_for, read_damage
from rules.core.events import Audience, Event, Note
from rules.core.game import Combatant, Side
from rules.core.glossary import Glossary
from rules.core.health import HIT_POINTS
from rules.core.library import Foe
from rules.core.limits import MAX_LEVEL, MAX_POINTS, within
from rules.core.names import choose
from rules.core.notes import label, with_typed_note
from rules.core.play import Play
from rules.core.portraits import expires, read_portrait
from rules.core.power import help_in
from rules.core.sheet import Sheet
from rules.core.view import View
from rules.core.vocabulary import AllowOwn
from rules.core.wounds import refit
from rules.dice import Roll, parse
from rules.dice.notation import parse_typed
from rules.dnd4e.conditions import WARDS
from rules.dnd4e.stats import RANKS, ROLES, read_role
from rules.errors import RuleError
from rules.powers.effects import own_type_notes
from rules.powers.slips import ask_about_slips, lone_words, slip_question, types_in_use, was_kept


@dataclass(frozen=True)
class SheetEdit:
    """Changes to a sheet, as typed."""

    hp: int | None = None
    damage: str | None = None
    level: int | None = None
    role: str | None = None
    rank: str | None = None
    stats: str | None = None
    hp_dice: str | None = None
    portrait: str | None = None
    note: str | None = None

    @property
    def only_a_note(self) -> bool:
        return self.note is not None and self == SheetEdit(note=self.note)

    def applied(self, sheet: Sheet, glossary: Glossary, allow_own: AllowOwn | None = None) -> Sheet:
        """The sheet with these changes checked and applied."""
        if self.hp is not None and self.hp_dice is not None:
            raise RuleError("Hit points are either a number or dice. Give only one.")
        if self.hp is not None:
            sheet = replace(sheet, hp=within(self.hp, 1, MAX_POINTS, "Hit points"), hp_dice=None)
        if self.hp_dice is not None:
            sheet = replace(sheet, hp=None, hp_dice=_read_hp_dice(self.hp_dice))
        if self.stats is not None:
            sheet = glossary.with_stats(sheet, self.stats, allow_own)
        if self.damage is not None:
            if deed := help_in((damage := glossary.kept_damage(self.damage, sheet)).label):
                raise RuleError(
                    f"A sheet's damage is for its attacks. To {'heal' if deed == 'heal' else 'shield'}, add a power."
                )
            sheet = replace(sheet, damage=damage)
        if self.level is not None:
            sheet = replace(sheet, level=within(self.level, 1, MAX_LEVEL, "Level"))
        if self.role is not None:
            sheet = replace(sheet, role=read_role(self.role) or choose(self.role, ROLES, "a role"))
        if self.rank is not None:
            sheet = replace(sheet, rank=choose(self.rank, RANKS, "a rank"))
        if self.portrait is not None:
            sheet = replace(sheet, portrait=read_portrait(self.portrait))
        return sheet if self.note is None else with_typed_note(sheet, self.note)


def _read_hp_dice(text: str) -> str:
    dice = parse_typed(str(read_damage(text)))
    if names.fold(dice.label) not in ("", "hp", "hit points", "each", "hp each"):
        raise RuleError(f"Rolled hit points take only dice, such as 2d8+2. Leave out {names.quoted(dice.label)}.")
    within(dice.maximum().total, 1, MAX_POINTS, "The most hit points that the dice can roll")
    return dice.text


@dataclass(frozen=True)
class HitPointsRolled(Event):
    rolls: tuple[tuple[str, Roll], ...]  # with each foe's name


def roll_hit_points(play: Play, foes: Sequence[Combatant]) -> list[Combatant]:
    """Roll in secret for those who have dice for their hit points, and no number yet. Each gets at least 1."""
    rolls = []
    for foe in foes:
        if foe.sheet.hp_dice and foe.sheet.hp is None:
            if not foe.foe:
                raise RuleError(f"Only foes roll their hit points. Give {foe.name} a number.")
            dice = play.dice_of(foe)
            dice.secret = True
            roll = parse(foe.sheet.hp_dice).roll(dice, "hit points")
            refit(play, play.update(foe, sheet=replace(foe.sheet, hp=min(max(roll.total, 1), MAX_POINTS))))
            rolls.append((foe.name, roll))
    if rolls:
        play.tell(HitPointsRolled(tuple(rolls)), Audience.GM)
    return [play.latest(foe) for foe in foes]


def edited(play: Play, sheet: Sheet, edit: SheetEdit, again: Callable[[SheetEdit], Action]) -> Sheet:
    """Apply an edit, but ask about a new stat that may be a slip. `again` is the same action with another edit."""

    def with_stats(text: str) -> Action:
        return again(replace(edit, stats=text))

    @cache
    def in_use() -> set[str]:
        stats = {name for one in play.game.characters for name in one.sheet.stats}
        return stats.union(sheet.stats, types_in_use(play).difference(DAMAGE_TYPES))

    def allow_own(name: str, near: str | None) -> None:
        near = near or names.nearest(name, sorted(in_use()), cutoff=0.8)
        if near and name not in in_use() and not was_kept(play, name):
            raise slip_question(play, "The bot does not know", name, near, edit.stats, with_stats)

    if edit.role is not None and not (play.system.has_roles or read_role(edit.role)):
        raise RuleError(f"Roles do nothing in {play.system.title}. To keep {names.quoted(edit.role)}, make it a note.")
    new = edit.applied(sheet, play.system.glossary, allow_own)
    if edit.damage and new.damage:
        play.hint_caller(hint_for(edit.damage, new.damage))
    if edit.hp_dice:
        play.hint_caller(parse_typed(edit.hp_dice).hint)
    ask_about_slips(play, lone_words(new.damage), edit.damage, lambda text: again(replace(edit, damage=text)))
    return new


def _idle_options(play: Play, side: Side, old: Sheet, new: Sheet) -> list[str]:
    """The changed options that do nothing here."""
    idle = {}
    if play.system.full_health(replace(play.game, fight=None), Combatant(0, "", side, new)).unit != HIT_POINTS:
        idle["hp"] = (new.hp_dice or new.hp) not in (None, old.hp_dice or old.hp)
    if not play.system.has_roles:
        idle["rank"] = new.rank not in ("normal", old.rank)
        idle["role"] = new.role not in (None, old.role) and (side, new.role) != ("foes", "leader")  # for morale
    return [option for option, is_idle in idle.items() if is_idle]


def note_news(old: Sheet, new: Sheet) -> str:
    """A sentence on the one note that was added or changed, or on those that were removed."""
    gone, come = ([note for note in one.notes if note not in other.notes] for one, other in ((old, new), (new, old)))
    if len(come) == 1 and not gone[1:]:
        return f"The note {names.quoted(label(come[0]))} is {'changed' if gone else 'added'}."
    if gone and not come:
        return f"{len(gone)} notes are removed." if gone[1:] else f"The note {names.quoted(label(gone[0]))} is removed."
    return ""


@dataclass(frozen=True)
class NotesChanged(Event):
    """Told in place of the whole sheet, when nothing else has changed."""

    owners: tuple[Combatant, ...]
    news: str


def tell_of_notes(play: Play, before: Sequence[Combatant]) -> None:
    """Say what has become of their notes. Of a foe's, only the GM hears."""
    changed = [one for one in before if one.sheet.notes != play.latest(one).sheet.notes] or before
    owners = tuple(map(play.latest, changed))
    news = note_news(changed[0].sheet, owners[0].sheet)
    play.tell(NotesChanged(owners, news), Audience.GM if owners[0].foe else Audience.TABLE)


def tell_of_remembered_notes(play: Play, known: Foe, sheet: Sheet) -> None:
    foe = targeting.not_in_play(known.name, sheet)
    play.tell(NotesChanged((foe,), note_news(known.sheet, sheet)), Audience.GM)


def remark(play: Play, changes: Iterable[tuple[Side, Sheet, Sheet]], audience: Audience) -> None:
    """Say which newly saved stats are the table's own, and what does nothing here. A change is a side, old and new."""
    vocabulary, title = play.system.glossary.stats, play.system.title
    own: dict[str, None] = {}
    types: list[str] = []
    notes: dict[str, dict[str, None]] = {}  # by where they do nothing
    overridden = health = roles = fleeting = lacking = noted = ""
    for side, old, new in changes:
        if new.portrait and new.portrait != old.portrait and expires(new.portrait):
            fleeting = "Links to Discord attachments expire, so this portrait may vanish. One hosted elsewhere lasts."
        if new.damage != old.damage and (power := new.default_power).damage not in (None, new.damage):
            overridden = (
                f"The default attack is {power.name}, which keeps its own {power.damage}. "
                f"/power set changes that, and /attack power:basic rolls {new.damage}."
            )
        noted = noted or (note_news(old, new) if old.notes else "")
        damages = (new.damage, *(power.damage for power in new.powers))
        added = {name for damage in damages if damage for name in damage.stats}
        if gone := sorted(added & old.stats.keys() - new.stats.keys()):
            lacking = f"Its damage still adds {names.listed(gone)}, which now counts as 0."
        for option in _idle_options(play, side, old, new):
            if option == "hp":
                health = f"Those hit points do nothing in {title}. /help {play.system.name} says what sets health."
            else:
                roles = (
                    f"{'Roles and ranks' if side == 'foes' else 'Roles'} do nothing in {title}: that is only a label."
                )
        saved = [name for name, number in new.stats.items() if old.stats.get(name) != number]
        for name in saved + [tag for tag in new.tags if tag not in old.tags]:
            word = vocabulary.word(name)
            if not vocabulary.find(name):
                own |= {} if name in old.stats else {name: None}
            elif vocabulary.is_idle(word):
                notes.setdefault(f"in {title}", {})[word.label] = None
            elif word.family and word.family.head in WARDS and name not in vocabulary.words:
                types.append(name.partition(" ")[2])
            elif word.side not in (None, side):
                notes.setdefault("on a foe" if side == "foes" else "on a character", {})[word.label] = None
    said = [f"Only a note {where}: {names.listed(stats, most=6)}." for where, stats in notes.items()]
    if own:
        said.insert(0, f"This table's own, for /check and damage: {names.listed(own, most=6)}.")
    said += filter(None, (*own_type_notes(types), health, roles, overridden, lacking, noted))
    if said:
        play.tell(Note(" ".join(said), "hint"), audience)
    if fleeting:
        play.tell(Note(fleeting, "warning"), audience)


@dataclass(frozen=True)
class SheetShown(Event):
    """A sheet to show. `title`, if given, replaces the name, as when several combatants share the sheet."""

    combatant: Combatant
    title: str = ""
    offer_note: bool = False


def free_name(play: Play, text: str, keeping: Combatant | None = None) -> str:
    """Check that a new name is free. For a character, hidden foes do not count: they make way."""
    name = names.new_name(text)
    for holder in names.exact(name, View(play.game, gm=keeping is not None and keeping.foe).everyone):
        if keeping is None or holder.id != keeping.id:
            raise RuleError(f"{holder.name} is already in this game. Choose another name.")
    return name


def remembered_like(play: Play, name: str) -> list[str]:
    """The names of the remembered foes that a typed name is part of, or may be a slip for."""
    return names.resembling(name, (known.name for known in play.library.foes.values() if known))


def remembered_in_part(play: Play, name: str, in_play: Sequence[Combatant]) -> Foe | None:
    """The remembered foe that part of a name means, unless it may mean someone in play. Refuses a slip or several."""
    if any(targeting.means_anyone(part, in_play) for part in targeting.split(name, in_play)):
        return None
    like = [names.Name(one) for one in remembered_like(play, name)]
    if not names.matches(name, like) and (not like or names.near_misses(name, in_play)):
        return None
    return play.remembered(names.pick(name, like, "foe").name)


def rewrite(play: Play, combatants: Sequence[Combatant], change: Callable[[Sheet], Sheet]) -> list[Combatant]:
    """Change some sheets. When a whole group of foes changes, its sheet is offered to the library."""
    changed = [play.update(one, sheet=change(one.sheet)) for one in combatants]
    changed = [refit(play, one) for one in roll_hit_points(play, changed)]
    keys = {one.id for one in changed}
    untouched = {foe.group for foe in play.game.foes if foe.id not in keys}
    for one in reversed(changed):
        if one.foe and one.group not in untouched:
            play.remember(one.group, one.sheet, from_play=True)
    return changed
