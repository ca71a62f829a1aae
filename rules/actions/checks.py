"""Checks: a d20 and a number from the sheet, for one roller, for several, or asked of the party on a card."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from rules.actions.showing import audience_of, tell_roll
from rules.core import names, targeting
from rules.core.action import Action, Record, Ref, Right
from rules.core.events import Audience, Event, Note
from rules.core.game import Combatant, Game, GroupCheck
from rules.core.limits import MAX_BONUS, modifier, within
from rules.core.play import Play
from rules.dnd4e.skills import read_skill
from rules.dnd4e.stats import gives, stat, title
from rules.errors import RuleError
from rules.powers.system import System


@dataclass(frozen=True)
class CheckRoll:
    roller: Combatant
    face: int
    modifier: int  # the sheet's, with any bonus

    @property
    def total(self) -> int:
        return self.face + self.modifier


@dataclass(frozen=True)
class Checked(Event):
    """Checks that were rolled at once."""

    skill: str
    dc: int | None
    bonus: int
    rolls: tuple[CheckRoll, ...]


@dataclass(frozen=True)
class GroupCheckShown(Event):
    check: GroupCheck
    state: Literal["opened", "changed", "closed"]


def rolls_on(game: Game, check: GroupCheck) -> list[CheckRoll]:
    """The card's rolls so far, without those of anyone who has left the game."""
    return [CheckRoll(one, *check.rolls[key]) for key in check.asked if key in check.rolls and (one := game.find(key))]


def waiting_on(game: Game, check: GroupCheck) -> list[Combatant]:
    """Those who were asked, are still in the game, and have yet to roll."""
    return [one for key in check.asked if key not in check.rolls and (one := game.find(key))]


def _roll(play: Play, roller: Combatant, skill: str, bonus: int) -> CheckRoll:
    return CheckRoll(roller, play.d20(roller, "check"), stat(roller.sheet, skill) + bonus)


def _roll_on_card(play: Play, check: GroupCheck, rollers: Sequence[Combatant], bonus: int) -> list[CheckRoll]:
    """Roll for some of those who were asked. The last roll closes the card."""
    rolls = [_roll(play, one, check.skill, check.bonus + bonus) for one in rollers]
    check = replace(check, rolls={**check.rolls, **{roll.roller.id: (roll.face, roll.modifier) for roll in rolls}})
    waiting = waiting_on(play.game, check)
    play.change(group_check=check if waiting else None)
    play.tell(GroupCheckShown(check, "changed" if waiting else "closed"))
    return rolls


@dataclass(frozen=True, kw_only=True)
class Check(Action):
    tag = "check"
    command = "/check"

    skill: str
    dc: int | None = None
    bonus: int | None = None
    actor: Ref | None = None
    show: str = "everyone"

    def run(self, play: Play) -> None:
        audience, bonus = audience_of(play, self.show), modifier(self.bonus)
        if self.dc is not None:
            within(self.dc, 1, MAX_BONUS, "dc")
        public = audience is Audience.TABLE
        if audience is Audience.SEALED or not (public or play.caller.gm):
            play.record = Record.LOGGED  # like a /roll, it is out of the reach of /fix and /undo
        rollers = self._rollers(play, public)
        asks = public and self._asks(play, rollers)
        for one in () if asks else rollers:
            targeting.control(play, one)
        skill = read_skill(play, self.skill, rollers)
        if asks:
            asked = GroupCheck(play.new_id(), skill, tuple(one.id for one in rollers), self.dc, bonus)
            play.change(group_check=asked)
            play.tell(GroupCheckShown(asked, "opened"))
        elif public and (card := self._answered(play, skill, rollers)):
            totals = names.listed(f"{r.roller.name}'s {r.total}" for r in _roll_on_card(play, card, rollers, bonus))
            if play.game.group_check:
                play.tell(Note(f"The group check has {totals}."), Audience.CALLER)
        else:
            self._roll_at_once(play, rollers, skill, bonus, audience)

    def _rollers(self, play: Play, public: bool) -> list[Combatant]:
        if self.actor is None:
            return [targeting.actor(play, None, create=public)]
        found = targeting.find_all(
            play, self.actor, only=lambda one: one.able if public else one.standing, hidden_too=True
        )
        if targeting.group(str(self.actor), play.view.combatants) and not all(one.foe for one in found):
            return [one for one in found if not one.ally]  # the party's check is its characters'
        return found

    def _asks(self, play: Play, rollers: Sequence[Combatant]) -> bool:
        """Whether the players are to roll for themselves: the GM has named the party, or several of it."""
        if self.rolled or not isinstance(self.actor, str) or any(one.foe for one in rollers):
            return False
        several = len(rollers) > 1 or targeting.group(self.actor, play.view.combatants) is not None
        others = not all(map(play.caller.plays, rollers))
        return several and others and (play.caller.gm or play.caller.no_gm)

    def _answered(self, play: Play, skill: str, rollers: Sequence[Combatant]) -> GroupCheck | None:
        """The open card, if it is waiting for this very check."""
        card = play.game.group_check
        if card is None or card.skill != skill or self.dc not in (None, card.dc):
            return None
        return card if all(one.id in card.asked and one.id not in card.rolls for one in rollers) else None

    def _roll_at_once(
        self, play: Play, rollers: Sequence[Combatant], skill: str, bonus: int, audience: Audience
    ) -> None:
        public = audience is Audience.TABLE
        play.hide_options = play.hide_options or not public or any(one.foe for one in rollers)
        rolls = [_roll(play, one, skill, bonus) for one in targeting.seen_first(rollers)]
        if seen := tuple(roll for roll in rolls if not roll.roller.hidden):
            who = names.listed(roll.roller.name for roll in seen)
            tell_roll(play, Checked(skill, self.dc, bonus, seen), audience, who, title(skill))
        if hidden := tuple(roll for roll in rolls if roll.roller.hidden):  # never sealed, or Reveal would show them
            play.tell(Checked(skill, self.dc, bonus, hidden), Audience.GM)
        one = rollers[0]
        if len(rollers) == 1 and public and not one.standing:
            play.warn(f"{one.name} is {one.why_out}, but acts anyway.", one)
        if len(rollers) == 1 and not (one.foe or bonus or gives(one.sheet, skill)):
            hint = Note(f"{one.name}'s sheet has no {title(skill)}. /char set stats:{skill} +2 adds it.", "hint")
            play.tell(hint, Audience.TABLE if public else Audience.CALLER)


@dataclass(frozen=True, kw_only=True)
class _CardAction(Action):
    command = "/check"

    card: int

    def consumes(self, game: Game, system: System) -> object:
        """More than the id, because an undo lets another card reuse it."""
        check = game.group_check
        return check and (check.id, check.skill, check.dc, check.asked)

    def open_card(self, play: Play) -> GroupCheck:
        """The group check that this button belongs to. Refuses if it is over."""
        check = play.game.group_check
        if check is None or check.id != self.card:
            raise RuleError("That check is over. /check makes another.")
        return check


@dataclass(frozen=True, kw_only=True)
class RollMine(_CardAction):
    """Roll for each of the caller's characters whom the card is waiting for."""

    tag = "check.mine"

    bonus: int | None = None  # for /fix

    def run(self, play: Play) -> None:
        check = self.open_card(play)
        targeting.claim(play)
        mine = [one for one in waiting_on(play.game, check) if play.caller.plays(one)]
        if not mine:
            done = any(play.caller.plays(roll.roller) for roll in rolls_on(play.game, check))
            cause = "You have already rolled." if done else "No character of yours was asked for this check."
            cure = "Roll the rest rolls for the others." if play.caller.gm else "/check makes one of your own."
            raise RuleError(f"{cause} {cure}")
        _roll_on_card(play, check, mine, modifier(self.bonus))


@dataclass(frozen=True, kw_only=True)
class RollRest(_CardAction):
    """Roll for everyone who has yet to tap a group check."""

    tag = "check.rest"
    command = "Roll the rest"
    right = Right.HOST

    bonus: int | None = None  # for /fix

    def run(self, play: Play) -> None:
        check = self.open_card(play)
        _roll_on_card(play, check, waiting_on(play.game, check), modifier(self.bonus))


@dataclass(frozen=True, kw_only=True)
class CloseCheck(_CardAction):
    """End the group check with the rolls that it has."""

    tag = "check.close"
    command = "Close"
    right = Right.HOST

    def run(self, play: Play) -> None:
        play.tell(GroupCheckShown(self.open_card(play), "closed"))
        play.change(group_check=None)
