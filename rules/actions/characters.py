"""The party's characters."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from rules.actions.naming import alike, confirm_name, other_meaning
from rules.actions.sheets import SheetEdit, SheetShown, edited, free_name, remark, rewrite, tell_of_notes
from rules.core import names, targeting
from rules.core.action import Action, Choice, Question, Ref
from rules.core.events import Audience
from rules.core.game import Combatant, Game
from rules.core.play import Play
from rules.core.sheet import Sheet
from rules.errors import RuleError
from rules.powers.system import System


@dataclass(frozen=True)
class Member:
    """A person at the table, whether or not they have a character."""

    id: int
    name: str


def _character(play: Play, ref: Ref | None) -> Combatant:
    if ref is not None:
        return targeting.find(play, ref, play.game.characters, "character")
    mine = targeting.own(play)
    if mine and not mine.foe:
        return mine
    if not play.caller.gm and (waiting := targeting.claim(play)):
        return waiting
    if play.caller.gm and play.game.characters:
        raise play.menu("Which character?", "name", ((one.name, one.id) for one in play.game.characters))
    raise RuleError("You have no character here yet. /char set makes one.")


def character_named(play: Play, name: str) -> Combatant | None:
    """The character of exactly that name, whose sheet the caller is about to change. Refuses someone else's."""
    for named in names.exact(name, play.game.characters):
        if named.player is None and not play.caller.gm:
            if names.fold(named.name) == names.fold(play.caller.name):
                return play.update(named, player=play.caller.id)
            raise RuleError(f"{named.name} has no player yet. The GM hands them over with /char set and player.")
        kept = names.new_name(name) if named.automatic else named.name
        return play.update(targeting.control(play, named), name=kept, automatic=False)
    return None


def new_character_name(play: Play, text: str, keeping: Combatant | None = None) -> str:
    """Check a name that a character is about to get."""
    name = free_name(play, text, keeping)
    if keeping is None or names.fold(keeping.name) != names.fold(name):
        confirm_name(play, name, play.view.foes)
    return name


def maybe_meant(play: Play, name: str, renamed: Combatant | None = None) -> list[Combatant]:
    """The characters whom a new name may be meant for, of those that the caller could change or be given."""
    party = [one for one in play.game.characters if one is not renamed]
    return alike(name, [one for one in party if play.caller.controls(one) or one.player is None])


def someone_new(play: Play, name: str, like: Sequence[Combatant], choices: list[Choice]) -> Question:
    """The question of whether a name means one of those `like` it."""
    text = f"Is {name} someone new, or do you mean {names.listed((one.name for one in like), 'or')}?"
    if not all(map(play.caller.controls, like)):
        text += " The GM hands over a character who has no player, with /char set and player."
    return Question(text, choices)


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
    new: bool = False  # `name` is meant for a new character, so a sheet that has it is not changed unasked
    everyone: bool = False  # the change is for the whole party

    def run(self, play: Play) -> None:
        if self.everyone:
            self._change_party(play)
            return
        if self.player and self.player.id != play.caller.id and not play.caller.gm:
            raise RuleError("Only the GM can give a character to someone else. Leave out player.")
        known = {one.id: one.name for one in play.game.characters}
        character = self._existing(play) or self._create(play)
        if self.rename is not None:
            character = play.update(character, name=new_character_name(play, self.rename, character), automatic=False)
        if self.player:
            character = play.update(
                targeting.keep(play, character, "give them away"), player=self.player.id, borrower=None
            )
        old = character
        (character,) = rewrite(play, [character], lambda sheet: self._edited(play, sheet))
        targeting.played(play, character)
        if self.edit.only_a_note and known.get(character.id) == character.name:
            tell_of_notes(play, [old])
        else:
            play.tell(SheetShown(character))
            remark(play, [("party", old.sheet, character.sheet)], Audience.TABLE)
        if self.player:
            play.say(f"{names.tidy(self.player.name)} plays {character.name}.")

    def _change_party(self, play: Play) -> None:
        party = [targeting.control(play, one) for one in play.game.characters]
        changed = rewrite(play, party, lambda sheet: self._edited(play, sheet))
        play.say(f"Changed {names.listed(one.name for one in changed)}", tone="headline")
        remark(play, (("party", old.sheet, play.latest(old).sheet) for old in party), Audience.TABLE)

    def _edited(self, play: Play, sheet: Sheet) -> Sheet:
        sheet = edited(play, sheet, self.edit, lambda edit: replace(self, edit=edit))
        if "hidden" in sheet.tags:
            raise RuleError("Only foes can be hidden. /char away takes a character out of play.")
        return sheet

    def _is_companion(self, play: Play) -> bool:
        typed = play.system.glossary.stats.read(self.edit.stats or "", allow_own=lambda name, near: None)
        return any(entry.word.name == "companion" and not entry.removed for entry in typed)

    def _existing(self, play: Play) -> Combatant | None:
        if self.who is not None:
            return play.update(targeting.control(play, _character(play, self.who)), automatic=False)
        owner = self.player.id if self.player else play.caller.id
        theirs = [one for one in play.game.characters if one.player == owner]
        if self.name is None:
            default = targeting.own(play)
            if theirs or self.player or play.caller.gm:
                return default if default in theirs else next(iter(theirs), None)
            return targeting.claim(play)
        for taken in names.exact(self.name, play.game.characters) if self.new else ():
            self._ask_before_overwriting(play, taken)
        if named := character_named(play, self.name):
            return named
        if theirs and not self.new and names.fold(self.name) in targeting.ME:
            return replace(self, name=None)._existing(play)
        renamed = None
        if (self.player or not play.caller.gm) and not self._is_companion(play):
            renamed = next((one for one in theirs if one.automatic and not (self.new and one.sheet != Sheet())), None)
        if "create" not in self.agreed:
            self._ask_if_new(play, free_name(play, self.name), theirs, renamed)
        return renamed and play.update(renamed, name=new_character_name(play, self.name), automatic=False)

    def _ask_before_overwriting(self, play: Play, taken: Combatant) -> None:
        caller = play.caller
        waiting = taken.player is None and not caller.gm and bool(names.exact(caller.name, [taken]))
        if not (waiting or caller.controls(taken)):
            raise RuleError(f"{taken.name} is already in this game, and is not your character. Choose another name.")
        if (waiting or taken.player == caller.id) and (taken.sheet == Sheet() or self.edit == SheetEdit()):
            return
        if waiting:
            instead = Choice(f"Play {taken.name} as they are", replace(self, new=False, edit=SheetEdit()))
        else:
            name = targeting.member_name(play, taken.name)
            instead = Choice(f"Create {name}", replace(self, name=name, agreed=(*self.agreed, "create")))
        text = f"{taken.name} is already in this game. Change their sheet to what you typed?"
        raise Question(text, [Choice(f"Change {taken.name}", replace(self, new=False)), instead])

    def _ask_if_new(self, play: Play, name: str, theirs: list[Combatant], renamed: Combatant | None) -> None:
        """Ask before making a character where someone who is here already may be meant."""
        caller, party = play.caller, play.game.characters
        create = replace(self, agreed=(*self.agreed, "create"))
        if caller.gm and party and (targeting.group(name, party) or other_meaning(name) == "everyone"):
            choices = [Choice(f"Create {name}", replace(create, agreed=(*create.agreed, f"name {names.fold(name)}")))]
            if not (self.new or self.rename or self.player or self.edit == SheetEdit()):
                choices.insert(0, Choice("Change everyone", replace(self, name=None, everyone=True)))
            raise Question(f"{names.quoted(name)} means the whole party. Is it a new character's name?", choices)
        like = [] if self._is_companion(play) else maybe_meant(play, name, renamed)
        choices = [Choice(f"Change {one.name}", replace(self, who=one.id)) for one in like if caller.controls(one)]
        if self.rename is not None:
            if choices:
                raise Question(f"No character is called {names.quoted(name)}. Whom do you mean?", choices)
            raise RuleError(f"No character is called {names.quoted(name)}. To make one, leave out rename.")
        choices.append(Choice(f"Create {name}", create))
        if theirs and not (caller.gm or renamed or self._is_companion(play)):
            have = names.listed(one.name for one in theirs)
            question = f"You already play {have}. Add {name} as well? To change a name, use rename instead."
            if any(one in theirs for one in like):
                question = someone_new(play, name, like, choices).text
            companion = replace(self.edit, stats=f"{self.edit.stats or ''}, companion")
            choices.append(Choice("As a companion", replace(create, edit=companion)))
            raise Question(question, choices, "A companion is a pet, a summon or a hireling.")
        if like:
            raise someone_new(play, name, like, choices)

    def _create(self, play: Play) -> Combatant:
        caller = play.caller
        owner = self.player or (None if caller.gm else Member(caller.id, caller.name))
        if self.name is not None:
            name = new_character_name(play, self.name)
        elif owner:
            name = targeting.member_name(play, owner.name)
        else:
            raise RuleError("Say which character with name. For a foe, use /foe add.")
        player = owner.id if owner else None
        return play.enlist(Combatant(0, name, "party", player=player, automatic=self.name is None))


@dataclass(frozen=True, kw_only=True)
class ToggleAway(Action):
    tag = "char.away"
    command = "/char away"

    name: Ref | None = None

    def run(self, play: Play) -> None:
        everyone = play.game.characters
        if isinstance(self.name, str):
            named = targeting.find_all(play, self.name, everyone, "character")
        else:
            named = [_character(play, self.name)]
        changed = [play.update(targeting.control(play, one), away=not one.away) for one in named]
        owners = {one.player for one in named if one.player and not one.companion}
        playing = {one.player for one in play.game.characters if not (one.companion or one.away)}
        for one in everyone:
            follows = one.companion and one.player in owners and one not in named
            if follows and one.away == (one.player in playing) and one.id not in play.game.elsewhere.fighting:
                changed.append(play.update(one, away=not one.away))
        if gone := [one.name for one in changed if one.away]:
            verb = "are" if gone[1:] else "is"
            play.say(f"{names.listed(gone)} {verb} away, and {verb} skipped until /char away brings them back.")
        if back := [one for one in changed if not one.away]:
            play.say(f"{names.listed(one.name for one in back)} {'are' if back[1:] else 'is'} back.")
        if play.game.fight and any(one.id not in play.game.combatants for one in back):
            play.say("/fight join brings them into this fight.", tone="hint")

    def consumes(self, game: Game, system: System) -> object:
        return isinstance(self.name, int) and (one := game.find(self.name)) and one.away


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
        party, caller = play.game.characters, play.caller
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
