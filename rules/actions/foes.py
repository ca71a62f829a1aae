"""The GM's foes, in play and remembered."""

import re
from dataclasses import dataclass, field, replace

from rules.actions.naming import confirm_name, in_one_series, make_way, numbered
from rules.actions.powers import PowersListed
from rules.actions.sheets import (
    SheetEdit,
    SheetShown,
    edited,
    free_name,
    remark,
    remembered_in_part,
    remembered_like,
    rewrite,
    roll_hit_points,
    tell_of_notes,
    tell_of_remembered_notes,
)
from rules.core import names, targeting
from rules.core.action import Action, Choice, Question, Record, Right
from rules.core.events import Audience, Event, HealthStated, Note
from rules.core.game import Combatant
from rules.core.library import Encounter, Foe, Lookup
from rules.core.limits import MAX_COMBATANTS, within
from rules.core.notes import removed_by
from rules.core.play import Play
from rules.core.sheet import Sheet
from rules.core.view import View
from rules.errors import RuleError

LOOKS_LIKE_SEVERAL = re.compile(r"([2-9]|[1-9][0-9]) ?x? (.+)")  # 3 skeletons
_ALL_DEFAULTS = "A new foe, with default numbers. /foe show lists the remembered ones."


@dataclass(frozen=True)
class FoesListed(Event):
    foes: tuple[Combatant, ...]


@dataclass(frozen=True, kw_only=True)
class _FoeAction(Action):
    right = Right.GM

    name: str | None = None

    def recalls(self) -> list[Lookup]:
        return [Lookup(Foe, self.name, or_similar=True)] if self.name else []

    def remembered(self, play: Play) -> Foe | None:
        return play.remembered(self.name or "")

    def only_remembered(self, play: Play) -> Foe | None:
        """The remembered foe of this name, unless one in play goes by it."""
        key = names.fold(self.name or "")
        in_play = any(key in (names.fold(foe.name), names.fold(foe.group)) for foe in play.game.foes)
        return None if in_play else self.remembered(play) or remembered_in_part(play, self.name or "", play.game.foes)

    def foes(self, play: Play) -> list[Combatant]:
        play.hide_options = True
        if not play.game.foes:
            name = names.quoted(self.name or "")
            raise RuleError(f"No foe is in play, and none is remembered as {name}. /foe show lists those that are.")
        return targeting.find_all(play, self.name or "", play.game.foes, "foe", hidden_too=True)


@dataclass(frozen=True, kw_only=True)
class _FoeEdit(_FoeAction):
    edit: SheetEdit = field(default_factory=SheetEdit)

    def edited(self, play: Play, sheet: Sheet) -> Sheet:
        return edited(play, sheet, self.edit, lambda edit: replace(self, edit=edit))

    def ask_if_new(self, play: Play) -> None:
        """Ask before making a foe with no numbers, whose name is part of a remembered one's or a slip for it."""
        edit, name = self.edit, names.tidy(self.name or "")
        if self.remembered(play) or any((edit.hp, edit.hp_dice, edit.damage, edit.level)) or "new" in self.agreed:
            return
        if like := [one for one in remembered_like(play, name) if not in_one_series(name, one)]:
            choices = [Choice(one, replace(self, name=one)) for one in like]
            choices.append(Choice("A new foe", replace(self, agreed=(*self.agreed, "new"))))
            question = f"No foe is remembered as {names.quoted(name)}. Did you mean {names.listed(like, 'or')}?"
            raise Question(question, choices)


def _show_remembered(play: Play, name: str, sheet: Sheet, audience: Audience) -> None:
    foe = targeting.not_in_play(name, sheet)
    foe = play.update(foe, health=play.system.full_health(play.game, foe))
    in_play = any(names.fold(one.group) == names.fold(name) for one in play.game.foes)
    title = f"{name} (remembered{'' if in_play else ', not in play'})"
    play.tell(SheetShown(foe, title, offer_note=audience is Audience.CALLER), audience)
    if sheet.powers:
        play.tell(PowersListed(foe), audience)


def _show_together(play: Play, foes: list[Combatant], title: str) -> None:
    """Show the sheet that these foes share, with the first one's health."""
    alike = all(foe.health == foes[0].health for foe in foes)
    play.tell(SheetShown(foes[0], title if alike else f"{title}. {foes[0].name}"), Audience.GM)


def announce(play: Play, foes: list[Combatant], one: str, several: str) -> None:
    if seen := [foe.name for foe in foes if not foe.hidden]:
        play.say(f"{names.listed(seen)} {one if len(seen) == 1 else several}.")


def announce_arrival(play: Play, foes: list[Combatant], one: str = "appears", several: str = "appear") -> None:
    for ally, side in ((False, ""), (True, ", on the party's side")):
        announce(play, [foe for foe in foes if foe.ally == ally], one + side, several + side)


@dataclass(frozen=True, kw_only=True)
class AddFoe(_FoeEdit):
    """Add foes. Several of one name are numbered."""

    tag = "foe.add"
    command = "/foe add"
    right = Right.FOUNDER

    count: int | None = None
    sheet: Sheet | None = None  # a whole one, in place of what is remembered

    def run(self, play: Play) -> None:
        play.hide_options = True
        count = within(1 if self.count is None else self.count, 1, MAX_COMBATANTS, "How many")
        if self.sheet is None:
            self.ask_if_new(play)
        group, old, _ = self.remembered(play) or Foe(names.new_name(self.name or ""), Sheet())
        if not self.remembered(play):
            confirm_name(play, group)
        sheet = self.edited(play, self.sheet or old)
        added = bring_in(play, group, sheet, count)
        play.remember(group, sheet, from_play=self.sheet is None)
        title = added[0].name if count == 1 else f"{added[0].name} to {added[-1].name}"
        if self.sheet:  # which the GM has just checked
            play.tell(Note(f"Saved, and brought in {title}. /foe show has the sheet.", "status"), Audience.GM)
        else:
            _show_together(play, added, title)
        remark(play, [("foes", old, sheet)], Audience.GM)
        if self.edit == SheetEdit() and not (self.sheet or self.remembered(play)):
            play.tell(Note(_ALL_DEFAULTS, "hint"), Audience.GM)
        if self.count is None and (several := LOOKS_LIKE_SEVERAL.fullmatch(group)):
            hint = f"That is one foe. For several, undo it, and add {several[2]} with {several[1]} as how many."
            play.tell(Note(hint, "hint"), Audience.GM)
        if added[0].hidden and not self.edit.stats:
            play.say(
                f"{group} is remembered as hidden. For one in sight, give it the stat “no hidden”.",
                added[0],
                tone="hint",
            )
        if added[0].ally and old == sheet:
            play.tell(
                Note(f"{group} is remembered as an ally. For an enemy, give it the stat “no ally”.", "hint"),
                Audience.GM,
            )
        announce_arrival(play, added)


def bring_in(play: Play, group: str, sheet: Sheet, count: int) -> list[Combatant]:
    """Put so many of one foe in play."""
    newcomer = Combatant(0, group, "foes", sheet, group=group)
    # Those whom the table will see are numbered as if nobody were hidden.
    taken = View(play.game, gm=newcomer.hidden).combatants
    added = [play.enlist(replace(newcomer, name=name)) for name in numbered(taken, group, count)]
    make_way(play)
    return roll_hit_points(play, added)


@dataclass(frozen=True, kw_only=True)
class SaveFoe(_FoeEdit):
    """Remember a foe, or change a remembered one, and leave any in play as they are."""

    tag = "foe.save"
    command = "/foe save"
    right = Right.FOUNDER
    record = Record.PREPARATION

    copy: str | None = None
    sheet: Sheet | None = None  # a whole one, in place of what is remembered

    def recalls(self) -> list[Lookup]:
        return super().recalls() + ([Lookup(Foe, self.copy)] if self.copy else [])

    def run(self, play: Play) -> None:
        if self.sheet is None and self.copy is None:
            self.ask_if_new(play)
        known = self.remembered(play)
        name, old, _ = known or Foe(names.new_name(self.name or ""), Sheet())
        if not known:
            confirm_name(play, name)
        if self.copy is not None:
            old = self._original(play, self.copy)
        sheet = self.edited(play, self.sheet or old)
        play.remember(name, sheet)
        if known and self.edit.only_a_note and self.copy is None:
            tell_of_remembered_notes(play, known, sheet)
            return
        if self.sheet:  # which the GM has just checked
            play.tell(Note(f"Saved {name}. /foe add brings it in, and /foe show has the sheet.", "status"), Audience.GM)
        else:
            _show_remembered(play, name, sheet, Audience.GM)
        remark(play, [("foes", old, sheet)], Audience.GM)
        if not known and sheet == Sheet():
            play.tell(Note(_ALL_DEFAULTS, "hint"), Audience.GM)

    def _original(self, play: Play, name: str) -> Sheet:
        if known := play.remembered(name):
            return known.sheet
        if in_play := names.exact(name, play.game.foes):
            return in_play[0].sheet
        raise RuleError(f"No foe is called {names.quoted(name)}, so there is nothing to copy. /foe show lists them.")


@dataclass(frozen=True, kw_only=True)
class EditFoe(_FoeEdit):
    tag = "foe.edit"
    command = "/foe edit"

    rename: str | None = None

    def recalls(self) -> list[Lookup]:
        return super().recalls() + ([Lookup(Foe, self.rename)] if self.rename else [])

    def run(self, play: Play) -> None:
        if self.edit == SheetEdit() and self.rename is None:
            raise RuleError("Say what to change: hp, damage, level, stats or rename, for example.")
        if known := self.only_remembered(play):
            if self.rename is not None:
                raise RuleError(f"{known.name} is not in play. /foe add brings them in, and then they can be renamed.")
            sheet = self.edited(play, known.sheet)
            play.remember(known.name, sheet)
            play.record = Record.PREPARATION
            if self.edit.only_a_note:
                tell_of_remembered_notes(play, known, sheet)
            else:
                _show_remembered(play, known.name, sheet, Audience.GM)
                remark(play, [("foes", known.sheet, sheet)], Audience.GM)
            return
        before = foes = self.foes(play)
        if self.edit.only_a_note and self.rename is None:
            owners = [foe for foe in foes if removed_by(foe.sheet, self.edit.note or "")] or foes
            rewrite(play, owners, lambda sheet: self.edited(play, sheet))
            tell_of_notes(play, owners)
            return
        if self.rename is not None:
            if len(foes) > 1:
                raise RuleError(f"Rename one foe at a time: {names.listed((foe.name for foe in foes), 'or')}.")
            name = free_name(play, self.rename, foes[0])
            confirm_name(play, name)
            known = play.remembered(name)
            if known and known.from_play and known.sheet not in (foes[0].sheet, self.edited(play, foes[0].sheet)):
                text = f"{known.name} is remembered with another sheet. Replace it with {foes[0].name}'s?"
                play.confirm("replace", text, "Replace it")
            foes = [play.update(foes[0], name=name, group=name)]
        after = rewrite(play, foes, lambda sheet: self.edited(play, sheet))
        _show_together(play, after, names.listed(foe.name for foe in after))
        remark(play, (("foes", old.sheet, new.sheet) for old, new in zip(before, after, strict=True)), Audience.GM)
        announce_arrival(play, [new for old, new in zip(before, after, strict=True) if old.hidden])
        turned = [new for old, new in zip(before, after, strict=True) if old.side != new.side and not old.hidden]
        for old, new in zip(before, after, strict=True):
            if old.hidden:
                continue
            if new.hidden:
                play.say(f"{old.name} is gone.")
            elif old.name != new.name:
                play.say(f"{old.name} is now {new.name}.")
            elif old.health.condition != new.health.condition:
                play.tell(HealthStated(new))
        announce(play, [foe for foe in turned if foe.ally], "now fights for the party", "now fight for the party")
        announce(play, [foe for foe in turned if not foe.ally], "turns against the party", "turn against the party")


@dataclass(frozen=True, kw_only=True)
class ShowFoe(_FoeAction):
    tag = "foe.show"
    command = "/foe show"
    record = Record.READ

    def run(self, play: Play) -> None:
        if self.name is None:
            play.tell(FoesListed(tuple(play.game.foes)), Audience.CALLER)
        elif known := self.only_remembered(play):
            _show_remembered(play, known.name, known.sheet, Audience.CALLER)
        else:
            foes = self.foes(play)
            alike = len({foe.group for foe in foes}) == 1
            for foe in foes:
                play.tell(SheetShown(foe, offer_note=alike), Audience.CALLER)


@dataclass(frozen=True, kw_only=True)
class RemoveFoe(_FoeAction):
    """Take foes out of play, or forget one who is only remembered."""

    tag = "foe.remove"
    command = "/foe remove"

    def recalls(self) -> list[Lookup]:
        return [*super().recalls(), Lookup(Encounter)]

    def run(self, play: Play) -> None:
        if known := self.only_remembered(play):
            if not self.remembered(play):
                raise RuleError(f"{known.name} is not in play. To forget a remembered foe, give the whole name.")
            play.kept.foes[known.key], play.record = None, Record.PREPARATION
            play.tell(Note(f"{known.name} is forgotten.", "headline"), Audience.GM)
            encounters = filter(None, play.library.encounters.values())
            if needing := names.listed(one.name for one in encounters if names.exact(known.name, one.foes)):
                cure = "Tap Take back, or take them out with /encounter remove."
                play.tell(Note(f"{needing} cannot start without {known.name}. {cure}", "warning"), Audience.GM)
            return
        foes = self.foes(play)
        play.dismiss(foes)
        play.tell(Note(f"Removed {names.listed(foe.name for foe in foes)}.", "headline"), Audience.GM)
        announce(play, foes, "is gone", "are gone")
