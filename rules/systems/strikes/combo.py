"""Combos, and the card on which players gather for one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from rules.core import targeting, wielding
from rules.core.action import Action, ChosenPower, Narrated, PowerRef, Ref, next_action_of
from rules.core.events import Event
from rules.core.game import Combatant, Game, other
from rules.core.limits import check_issued, check_once
from rules.core.narration import check_length, words_of
from rules.core.play import Play
from rules.core.power import Power
from rules.dice import faces
from rules.errors import RuleError
from rules.powers.aiming import aim
from rules.powers.system import System
from rules.systems.strikes.attack import combo
from rules.systems.strikes.state import Card, Seat, state, update_state

MAX_PARTICIPANTS = 20
MAX_CARDS = 10  # past this, the oldest card is dropped


@dataclass(frozen=True)
class CardShown(Event):
    card: Card
    target: Combatant | None
    new: bool
    mover: int = 0  # who has just opened, joined or left it


@dataclass(frozen=True)
class CardClosed(Event):
    card: int
    rolled: bool


def check_party(members: Sequence[Combatant], target: Combatant | None) -> None:
    """Refuse a combo that is too large, mixes sides, or includes its own target."""
    if len(members) > MAX_PARTICIPANTS:
        raise RuleError(f"A combo holds at most {MAX_PARTICIPANTS} participants.")
    for one in members:
        if one.side != members[0].side:
            raise RuleError(f"{one.name} is on the other side from {members[0].name}. A combo is one side's.")
        if target and one.id == target.id:
            raise RuleError(f"{one.name} cannot be both in the combo and its target.")


def one_target(play: Play, opener: Combatant, ref: Ref | None) -> Combatant | None:
    found = aim(play, opener, Power(), ref)
    if len(found) > 1:
        raise RuleError("A combo has one target. Name one.")
    return found[0] if found else None


def _wield(
    play: Play,
    one: Combatant,
    power: PowerRef | None,
    damage: str | None = None,
    choose: bool = False,
    ask: bool = True,
) -> Power:
    """A combo takes only attacks, so its menu offers no other power."""
    if power is None and choose:
        wielding.ask_power(play, one, only=lambda each: each.attacks)
    found = wielding.wield(play, one, power, damage, ask=ask)
    if not found.attacks:
        raise RuleError(f"{found.name or 'That'} is no attack, so it has no place in a combo. /use plays it.")
    return found


def _ready(play: Play, seat: Seat) -> tuple[Combatant, Power]:
    """A participant, and their power as it now is."""
    one = play.game.combatants[seat.combatant]
    if not seat.as_saved:
        return one, seat.power
    try:
        return one, _wield(play, one, ChosenPower(seat.power.name))
    except RuleError:
        raise RuleError(f"{one.name} no longer has that attack. They can tap Leave, and then Join again.") from None


def check_card(game: Game, card: Card) -> None:
    """Validate an imported card, allowing for combatants who have since left the game."""
    seated = [seat.combatant for seat in card.seats]
    check_issued(game, card.id, card.target, *seated, *card.invited)
    check_once(*seated)
    if card.said:
        check_length(card.said.text)
        check_length(card.said.speaker)
    if len(seated) > MAX_PARTICIPANTS:
        raise RuleError(f"A combo's card seats at most {MAX_PARTICIPANTS} participants.")


def _target(game: Game, card: Card) -> Combatant | None:
    if card.target_label:
        return targeting.label(card.target_label, other(card.side))
    return game.combatants.get(card.target or 0)


def _without_leavers(game: Game, card: Card) -> Card:
    return replace(card, seats=tuple(seat for seat in card.seats if seat.combatant in game.combatants))


def showing(game: Game, card: Card, new: bool = False, mover: int = 0) -> CardShown:
    """Return the event that shows this card, without those who have left the game."""
    return CardShown(_without_leavers(game, card), _target(game, card), new, mover)


def _show(play: Play, card: Card, mover: Combatant) -> None:
    cards = state(play.game).cards
    others = [old for old in cards if old.id != card.id]
    update_state(play, cards=(*others, card)[-MAX_CARDS:])
    play.tell(showing(play.game, card, new=len(others) == len(cards), mover=mover.id))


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
        named = targeting.find_all(play, self.partners, only=targeting.able) if self.partners else []
        gm_lists_all = play.caller.gm and self.actor is None and named
        default = targeting.own(play)
        if gm_lists_all and (default is None or default.side != named[0].side):
            opener = named[0]
        else:
            opener = targeting.actor(play, self.actor, create=True)
        partners = [one for one in named if one.id != opener.id]
        target = one_target(play, opener, self.target)
        check_party([opener, *partners], target)
        ready = [(opener, _wield(play, opener, self.power, self.damage))]
        ready += [(one, _wield(play, one, None, ask=False)) for one in partners if play.caller.controls(one)]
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
            said=words_of(play, self),
        )
        _show(play, card, opener)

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
                return _without_leavers(play.game, card)
        raise RuleError("That combo is over. /combo opens another.")

    def close_card(self, play: Play, rolled: bool) -> Card:
        """Take the card off the table, and return it. Only its opener or the GM may."""
        card = self.open_card(play)
        opener = card.seats and play.game.combatants[card.seats[0].combatant]
        if not (play.caller.gm or play.caller.id == card.opened_by or (opener and play.caller.controls(opener))):
            raise RuleError("Only the combo's opener or the GM can roll or cancel it. Ask them.")
        update_state(play, cards=tuple(old for old in state(play.game).cards if old.id != card.id))
        play.tell(CardClosed(card.id, rolled))
        return card


@dataclass(frozen=True, kw_only=True)
class JoinCombo(_CardAction):
    tag = "combo.join"

    actor: Ref | None = None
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
        check_party([*(play.game.combatants[key] for key in seated), joiner], _target(play.game, card))
        seats = [*card.seats, Seat(joiner.id, _wield(play, joiner, self.power, choose=True), as_saved=True)]
        listed = {key: place for place, key in enumerate(card.invited)}
        seats[1:] = sorted(seats[1:], key=lambda seat: listed.get(seat.combatant, len(listed)))
        _show(play, replace(card, seats=tuple(seats)), joiner)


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
        _show(play, replace(card, seats=tuple(s for s in card.seats if s.combatant != mine[0].id)), mine[0])


@dataclass(frozen=True, kw_only=True)
class RollCombo(_CardAction):
    """Roll a card's combo. /fix uses the options to replace the card's target and the opener's power."""

    tag = "combo.roll"

    target: Ref | None = None
    power: PowerRef | None = None
    damage: str | None = None

    def run(self, play: Play) -> None:
        card = self.close_card(play, rolled=True)
        if len(card.seats) < 2:
            raise RuleError("A combo takes two or more. Wait for someone to press Join, or Cancel it and /attack.")
        ready = [_ready(play, seat) for seat in card.seats]
        opener, target = ready[0][0], _target(play.game, card)
        if self.power is not None or self.damage is not None:
            ready[0] = opener, _wield(play, opener, self.power, self.damage)
        if self.target is not None:
            target = one_target(play, opener, self.target)
        elif target is None or not target.standing:
            target = one_target(play, opener, card.target)
        check_party([one for one, _ in ready], target)
        play.enter(card.rolled)
        if card.said:
            play.tell(card.said)
        combo(play, ready, target)


@dataclass(frozen=True, kw_only=True)
class CancelCombo(_CardAction):
    tag = "combo.cancel"

    def run(self, play: Play) -> None:
        self.close_card(play, rolled=False)
