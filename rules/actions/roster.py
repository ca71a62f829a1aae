"""Importing a roster: many sheets at once."""

from dataclasses import dataclass

from rules.actions.sheets import SheetEdit, free_name, remark, rewrite
from rules.core import names
from rules.core.action import Action, Right
from rules.core.events import Audience, Event
from rules.core.game import Combatant, Side
from rules.core.play import Play
from rules.core.sheet import Sheet
from rules.errors import RuleError, located

Sheets = tuple[tuple[str, Sheet], ...]


@dataclass(frozen=True)
class Recruit:
    """One row of a roster. `place` says which, for a refusal."""

    place: str
    name: str
    side: Side
    edit: SheetEdit


@dataclass(frozen=True)
class Enrolled(Event):
    """The sheets that were read from a roster."""

    party: Sheets
    foes: Sheets
    warnings: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Enrol(Action):
    """Characters join the party, and foes are remembered. A known name's sheet changes as /char set would change it."""

    tag = "roster"
    command = "/game import"
    right = Right.FOUNDER

    recruits: tuple[Recruit, ...]
    warnings: tuple[str, ...] = ()  # about what the file held besides

    def recalls(self) -> tuple[str, ...]:
        return tuple(recruit.name for recruit in self.recruits if recruit.side == "foes")

    def run(self, play: Play) -> None:
        play.hide_options = True
        before = play.game.party
        taken: dict[Side, list[tuple[str, Sheet]]] = {"party": [], "foes": []}
        changed = []
        saved: list[tuple[Side, Sheet, Sheet]] = []
        for recruit in self.recruits:
            with located(recruit.place):
                name, old, new = (_remember if recruit.side == "foes" else _seat)(play, recruit)
            taken[recruit.side].append((name, new))
            saved.append((recruit.side, old or Sheet(), new))
            if old not in (None, new):
                changed.append(name)
        if changed:
            play.confirm(
                "replace",
                f"This game already has {names.listed(changed)}. Replace their numbers with the roster's? "
                "Their powers stay, and so does whatever the roster leaves blank.",
                "Replace",
            )
        play.tell(Enrolled(tuple(taken["party"]), tuple(taken["foes"]), self.warnings), Audience.GM)
        remark(play, saved, Audience.GM)
        if joined := [one.name for one in play.game.party[len(before) :]]:
            play.say(f"{names.listed(joined)} {'joins' if len(joined) == 1 else 'join'} the party.")
        if edited := [old.name for old in before if old.sheet != play.latest(old).sheet]:
            play.say(f"{names.listed(edited)} {'has a new sheet' if len(edited) == 1 else 'have new sheets'}.")


def _remember(play: Play, recruit: Recruit) -> tuple[str, Sheet | None, Sheet]:
    known = play.bestiary.get(names.fold(recruit.name))
    name, old = known or (names.new_name(recruit.name), None)
    new = recruit.edit.applied(old or Sheet(), play.system.glossary)
    play.remember(name, new)
    return name, old, new


def _seat(play: Play, recruit: Recruit) -> tuple[str, Sheet | None, Sheet]:
    known = next(iter(names.exact(recruit.name, play.game.party)), None)
    character = known or play.enlist(Combatant(0, free_name(play, recruit.name), "party"))
    (character,) = rewrite(
        play, [play.update(character, automatic=False)], lambda sheet: recruit.edit.applied(sheet, play.system.glossary)
    )
    if "hidden" in character.sheet.tags:
        raise RuleError("Only foes can be hidden. Leave that out for a character.")
    return character.name, known.sheet if known else None, character.sheet
