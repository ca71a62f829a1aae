"""The party's characters."""

from dataclasses import dataclass, field, replace

from rules.actions.sheets import SheetEdit, SheetShown, edited, free_name, remark, rewrite
from rules.core import names, targeting
from rules.core.action import Action, Choice, Question, Record, Ref
from rules.core.events import Audience
from rules.core.game import Combatant
from rules.core.play import Play
from rules.core.sheet import Sheet
from rules.errors import RuleError


@dataclass(frozen=True)
class Member:
    id: int
    name: str


def _character(play: Play, ref: Ref | None) -> Combatant:
    if ref is not None:
        return targeting.find(play, ref, play.game.party, "character")
    mine = targeting.own(play)
    if mine and not mine.foe:
        return mine
    if not play.caller.gm and (waiting := targeting.claim(play)):
        return waiting
    if play.caller.gm and play.game.party:
        raise play.menu("Which character?", "name", ((one.name, one.id) for one in play.game.party))
    raise RuleError("You have no character here yet. /char set makes one.")


def character_named(play: Play, name: str) -> Combatant | None:
    """The character of exactly that name, whose sheet the caller is about to change. Refuses someone else's."""
    for named in names.exact(name, play.game.party):
        if named.player is None and not play.caller.gm:
            if names.fold(named.name) == names.fold(play.caller.name):
                return play.update(named, player=play.caller.id)
            raise RuleError(f"{named.name} has no player yet. The GM hands them over with /char set and player.")
        spelled = names.new_name(name) if named.automatic else named.name
        return play.update(targeting.control(play, named), name=spelled, automatic=False)
    return None


@dataclass(frozen=True, kw_only=True)
class SetCharacter(Action):
    """Create a character, or edit the one of exactly that name. A form gives `who` instead."""

    tag = "char.set"
    command = "/char set"

    name: str | None = None
    edit: SheetEdit = field(default_factory=SheetEdit)
    rename: str | None = None
    player: Member | None = None
    who: int | None = None

    def run(self, play: Play) -> None:
        if self.player and self.player.id != play.caller.id and not play.caller.gm:
            raise RuleError("Only the GM can give a character to someone else. Leave out player.")
        character = self._existing(play) or self._create(play)
        if self.rename is not None:
            character = play.update(character, name=free_name(play, self.rename, character), automatic=False)
        if self.player:
            character = play.update(
                targeting.keep(play, character, "give them away"), player=self.player.id, borrower=None
            )
        old = character.sheet
        (character,) = rewrite(play, [character], lambda sheet: self._edited(play, sheet))
        if "hidden" in character.sheet.tags:
            raise RuleError("Only foes can be hidden. /char away takes a character out of play.")
        targeting.played(play, character)
        play.tell(SheetShown(character))
        remark(play, [("party", old, character.sheet)], Audience.TABLE)
        if self.player:
            play.say(f"{names.tidy(self.player.name)} plays {character.name}.")

    def _edited(self, play: Play, sheet: Sheet) -> Sheet:
        return edited(play, sheet, self.edit, lambda edit: replace(self, edit=edit))

    def _is_companion(self, play: Play) -> bool:
        typed = play.system.glossary.stats.read(self.edit.stats or "", allow_own=lambda name, near: None)
        return any(entry.word.name == "companion" and not entry.removed for entry in typed)

    def _existing(self, play: Play) -> Combatant | None:
        if self.who is not None:
            return play.update(targeting.control(play, _character(play, self.who)), automatic=False)
        owner = self.player.id if self.player else play.caller.id
        theirs = [one for one in play.game.party if one.player == owner]
        if self.name is None:
            default = targeting.own(play)
            if theirs or self.player or play.caller.gm:
                return default if default in theirs else next(iter(theirs), None)
            return targeting.claim(play)
        if named := character_named(play, self.name):
            return named
        if theirs and self._is_companion(play):
            return None
        for automatic in theirs:
            if automatic.automatic and (self.player or not play.caller.gm):
                return play.update(automatic, name=free_name(play, self.name), automatic=False)
        if theirs and not play.caller.gm and "create" not in self.agreed:
            name, have = free_name(play, self.name), names.listed(one.name for one in theirs)
            question = f"You already play {have}. Add {name} as well? To change a name, use rename instead."
            create = replace(self, agreed=(*self.agreed, "create"))
            companion = replace(self.edit, stats=f"{self.edit.stats or ''}, companion")
            choices = [Choice(f"Create {name}", create), Choice("As a companion", replace(create, edit=companion))]
            raise Question(question, choices, "A companion is a pet, a summon or a hireling.")
        return None

    def _create(self, play: Play) -> Combatant:
        caller = play.caller
        owner = self.player or (None if caller.gm else Member(caller.id, caller.name))
        if self.name is not None:
            name = free_name(play, self.name)
        elif owner:
            name = targeting.member_name(play, owner.name)
        else:
            raise RuleError("Say which character with name. For a foe, use /foe add.")
        player = owner.id if owner else None
        return play.enlist(Combatant(0, name, "party", player=player, automatic=self.name is None))


@dataclass(frozen=True, kw_only=True)
class ShowCharacter(Action):
    tag = "char.show"
    command = "/char show"
    record = Record.READ

    name: Ref | None = None

    def run(self, play: Play) -> None:
        play.tell(SheetShown(_character(play, self.name)), Audience.CALLER)


@dataclass(frozen=True, kw_only=True)
class ToggleAway(Action):
    tag = "char.away"
    command = "/char away"

    name: Ref | None = None

    def run(self, play: Play) -> None:
        character = targeting.control(play, _character(play, self.name))
        play.update(character, away=not character.away)
        news = "is back." if character.away else "is away, and is skipped until /char away brings them back."
        play.say(f"{character.name} {news}")


@dataclass(frozen=True, kw_only=True)
class LendCharacter(Action):
    """Let another member play a character. With nobody to lend to, the loan ends."""

    tag = "char.lend"
    command = "/char lend"

    to: Member | None = None
    name: Ref | None = None

    def run(self, play: Play) -> None:
        character = targeting.control(play, self._meant(play))
        if self.to and self.to.id != character.player:
            play.update(targeting.keep(play, character, "lend them on"), borrower=self.to.id)
            play.say(f"{names.tidy(self.to.name)} plays {character.name} for now.")
            play.say("/char lend, with no one to lend to, ends the loan.", tone="hint")
        elif character.borrower is None:
            raise RuleError(f"{character.name} is not on loan. To lend them, name another member with to.")
        else:
            play.update(character, borrower=None)
            play.say(f"{character.name} is no longer on loan.")

    def _meant(self, play: Play) -> Combatant:
        if self.name is not None:
            return _character(play, self.name)
        party, caller = play.game.party, play.caller
        lent = [one for one in party if one.borrower and caller.controls(one)]
        if self.to is None:
            found = lent
        else:
            returned = [one for one in lent if one.borrower == caller.id and one.player == self.to.id]
            found = returned or [one for one in party if caller.gm or one.player == caller.id] or lent
        if found[1:]:
            raise play.menu("Which character?", "name", ((one.name, one.id) for one in found))
        if not found and self.to is None:
            raise RuleError("No character of yours is on loan. To lend one, name a member with to.")
        return found[0] if found else _character(play, None)


@dataclass(frozen=True, kw_only=True)
class RemoveCharacter(Action):
    tag = "char.remove"
    command = "/char remove"

    name: Ref

    def run(self, play: Play) -> None:
        character = targeting.keep(play, _character(play, self.name), "remove them")
        play.dismiss([character])
        play.say(f"{character.name} leaves the game. /undo brings them back.")
