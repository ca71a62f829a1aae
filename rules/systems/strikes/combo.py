"""/combo, and the buttons of its card."""

from dataclasses import dataclass, replace

from rules.core import targeting
from rules.core.action import Action, Choice, Correction, Narrated, PowerRef, Question, Ref, next_action_of
from rules.core.game import Combatant, Game
from rules.core.narration import give_voice, words_of
from rules.core.play import Play
from rules.dice import faces
from rules.errors import RuleError
from rules.powers.system import System
from rules.systems.strikes.attack import combo
from rules.systems.strikes.combo_card import (
    attack_of,
    check_party,
    close_card,
    go_on,
    holding_up,
    one_target,
    roll_card,
    rolls_itself,
    show_card,
    target_of,
    unanswered,
    without_leavers,
)
from rules.systems.strikes.state import Card, Seat, state


def ask_for_answer(play: Play) -> None:
    """A player who types an attack while a combo waits for them most likely means to join it."""
    card, silent = holding_up(play.game) or (None, [])
    if card and (mine := [one for one in silent if play.caller.plays(one)]):
        text = f"A combo is waiting for {mine[0].name}. Join it, or decline it and then act alone."
        join, decline = (kind(card=card.id, actor=mine[0].id) for kind in (JoinCombo, DeclineCombo))
        raise Question(text, [Choice("Join the combo", join), Choice("Decline it", decline)])


@dataclass(frozen=True, kw_only=True)
class Combo(Narrated):
    """Rolls at once if the caller controls all of `partners`; otherwise opens a card."""

    tag = "combo"
    command = "/combo"
    system = "strikes"

    target: Ref | None = None
    partners: str | None = None
    power: PowerRef | None = None
    damage: str | None = None
    actor: Ref | None = None

    def run(self, play: Play) -> None:
        ask_for_answer(play)
        named = targeting.find_all(play, self.partners, only=targeting.able) if self.partners else []
        gm_lists_all = play.caller.gm and self.actor is None and named
        default = targeting.own(play)
        if gm_lists_all and (default is None or default.side != named[0].side):
            opener, speakers = named[0], named
        else:
            speakers = [opener := targeting.actor(play, self.actor, create=True)]
        targeting.at_hand(play, [opener, *named])
        give_voice(play, speakers)
        partners = [one for one in named if one.id != opener.id]
        target = one_target(play, opener, self.target)
        check_party([opener, *partners], target)
        ready = [(opener, attack_of(play, opener, self.power, self.damage))]
        ready += [(one, attack_of(play, one, None, ask=False)) for one in partners if play.caller.controls(one)]
        if partners and len(ready) > len(partners):
            combo(play, ready, target)
            return
        if any(one.hidden for one in (opener, *partners, target) if one):
            raise RuleError("A combo's card is public, and would give a hidden foe away. Name everyone in with.")
        faces(self.rolled)
        play.enter(None)  # entered dice are kept on the card until it is rolled
        play.update(opener, actions=opener.actions + 1)
        on_the_books = target is not None and target.id != targeting.OFF_THE_BOOKS
        card = Card(
            id=play.new_id(),
            opened_by=play.caller.id,
            side=opener.side,
            seats=tuple(Seat(one.id, power, one is not opener or self.damage is None) for one, power in ready),
            invited=tuple(one.id for one in partners),
            target=target.id if target and on_the_books else None,
            target_label=target.name if target and not on_the_books else "",
            rolled=self.rolled,
            said=words_of(play, self, speakers),
            round=play.game.round if partners else None,
        )
        show_card(play, card, opener)

    def named(self) -> tuple[Ref | None, ...]:
        return self.actor, self.target, self.partners

    def consumes(self, game: Game, system: System) -> object:
        return next_action_of(self.actor, game, system)


@dataclass(frozen=True, kw_only=True)
class _CardAction(Action):
    command = "/combo"
    system = "strikes"

    card: int

    def consumes(self, game: Game, system: System) -> object:
        """Identify the card by its opener, side and target, because an undo lets another card reuse its id."""
        return [(c.opened_by, c.side, c.target, c.target_label) for c in state(game).cards if c.id == self.card]

    def open_card(self, play: Play) -> Card:
        """The card that this button belongs to. Refuses if its combo is over."""
        for card in state(play.game).cards:
            if card.id == self.card:
                return without_leavers(play.game, card)
        raise RuleError("That combo is over. /combo opens another.")

    def own_card(self, play: Play) -> Card:
        """The card, for its opener or the GM. Refuses anyone else."""
        card = self.open_card(play)
        opener = card.seats and play.game.combatants[card.seats[0].combatant]
        if not (play.caller.gm or play.caller.id == card.opened_by or (opener and play.caller.controls(opener))):
            raise RuleError("Only the combo's opener or the GM can roll or cancel it. Ask them.")
        return card


@dataclass(frozen=True, kw_only=True)
class _Answer(_CardAction):
    """An answer to an invitation. The last one rolls the combo, so /fix can change what it can of `RollCombo`."""

    actor: Ref | None = None
    target: Ref | None = None
    openers_power: PowerRef | None = None
    damage: str | None = None

    def corrected(self, correction: Correction) -> Action:
        roll = RollCombo(card=self.card, target=self.target, power=self.openers_power, damage=self.damage)
        fixed = roll.corrected(correction)
        assert isinstance(fixed, RollCombo)
        return replace(self, target=fixed.target, openers_power=fixed.power, damage=fixed.damage)

    def answer(self, play: Play, card: Card, mover: Combatant, ask: bool) -> None:
        """Show the card with this answer on it, or go on if it was the last. `ask` lets the caller choose a target."""
        if mover.id not in card.invited or unanswered(play.game, card) or not rolls_itself(play.game, card):
            show_card(play, card, mover)
        elif card.seats[1:] and (self.target, self.openers_power, self.damage) != (None, None, None):
            roll_card(play, card, self.target, self.openers_power, self.damage)
        else:
            go_on(play, card, mover, ask)


@dataclass(frozen=True, kw_only=True)
class JoinCombo(_Answer):
    tag = "combo.join"

    power: PowerRef | None = None

    def run(self, play: Play) -> None:
        card = self.open_card(play)
        seated = [seat.combatant for seat in card.seats]
        mine = [one for one in play.game.on(card.side) if play.caller.controls(one) and not one.hidden]
        free = [one for one in mine if one.id not in seated and not one.away]
        if self.actor is None and len(free) > 1:
            raise play.menu("Who joins?", "actor", ((one.name, one.id) for one in free))
        if self.actor is None and not free and (mine or card.side == "foes"):
            if already := [one.name for one in mine if one.id in seated and not play.caller.gm]:
                raise RuleError(f"{already[0]} is already in this combo, and you have nobody else who can join.")
            raise RuleError("You have nobody else who can join this combo.")
        joiner = targeting.actor(play, self.actor or (free[0].id if free else None), create=True)
        if joiner.id in seated:
            raise RuleError(f"{joiner.name} is already in this combo.")
        check_party([*(play.game.combatants[key] for key in seated), joiner], target_of(play.game, card))
        seats = [*card.seats, Seat(joiner.id, attack_of(play, joiner, self.power, choose=True), as_saved=True)]
        listed = {key: place for place, key in enumerate(card.invited)}
        seats[1:] = sorted(seats[1:], key=lambda seat: listed.get(seat.combatant, len(listed)))
        declined = tuple(key for key in card.declined if key != joiner.id)
        self.answer(play, replace(card, seats=tuple(seats), declined=declined), joiner, ask=True)


@dataclass(frozen=True, kw_only=True)
class DeclineCombo(_Answer):
    tag = "combo.decline"

    def run(self, play: Play) -> None:
        card = self.open_card(play)
        mine = [
            one for one in unanswered(play.game, card) if play.caller.controls(one) and self.actor in (None, one.id)
        ]
        if not mine:
            raise RuleError("This combo is waiting for nobody of yours.")
        if len(mine) > 1:
            raise play.menu("Who declines?", "actor", ((one.name, one.id) for one in mine))
        card = replace(card, declined=(*card.declined, mine[0].id))
        self.answer(play, card, mine[0], ask=False)


@dataclass(frozen=True, kw_only=True)
class LeaveCombo(_CardAction):
    tag = "combo.leave"

    actor: Ref | None = None

    def run(self, play: Play) -> None:
        card = self.open_card(play)
        seated = [play.game.combatants[seat.combatant] for seat in card.seats]
        mine = [one for one in seated if play.caller.controls(one) and self.actor in (None, one.id)]
        if not mine:
            raise RuleError("You have nobody in this combo.")
        if len(mine) > 1:
            raise play.menu("Who leaves?", "actor", ((one.name, one.id) for one in mine))
        leaver = mine[0]
        if leaver is seated[0]:  # the rest did not ask for a roll without their opener
            card = replace(card, round=None)
        if leaver.id in card.invited:
            card = replace(card, declined=(*card.declined, leaver.id))
        show_card(play, replace(card, seats=tuple(s for s in card.seats if s.combatant != leaver.id)), leaver)


@dataclass(frozen=True, kw_only=True)
class RollCombo(_CardAction):
    """Roll a card's combo. /fix uses the options to replace the card's target and the opener's power."""

    tag = "combo.roll"

    target: Ref | None = None
    power: PowerRef | None = None
    damage: str | None = None

    def run(self, play: Play) -> None:
        card = self.own_card(play)
        if len(card.seats) < 2:
            raise RuleError("A combo takes two or more. Wait for someone to tap Join, or Cancel it and /attack.")
        roll_card(play, card, self.target, self.power, self.damage)


@dataclass(frozen=True, kw_only=True)
class CancelCombo(_CardAction):
    tag = "combo.cancel"

    def run(self, play: Play) -> None:
        close_card(play, self.own_card(play), rolled=False)
