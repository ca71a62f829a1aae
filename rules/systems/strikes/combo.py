"""Combos, and the card on which players gather for one."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from rules.core import sides, targeting, wielding
from rules.core.action import Action, Choice, ChosenPower, Correction, Narrated, PowerRef, Question, Ref, next_action_of
from rules.core.events import Event
from rules.core.game import Combatant, Game, other
from rules.core.limits import check_issued, check_once
from rules.core.narration import check_length, give_voice, words_of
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
    stuck: bool = False  # it could not roll by itself, and is its opener's to roll


@dataclass(frozen=True)
class CardClosed(Event):
    card: int
    rolled: bool
    alone: Combatant | None = None  # its opener, whom nobody has joined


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
    check_issued(game, card.id, card.target, *seated, *card.invited, *card.declined)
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
    """The card without those who have left the fight, or its side."""
    side = {one.id for one in game.on(card.side)}
    return replace(card, seats=tuple(seat for seat in card.seats if seat.combatant in side))


def showing(game: Game, card: Card, new: bool = False, mover: int = 0) -> CardShown:
    """Return the event that shows this card, without those who have left the game, or a target that has hidden."""
    target = _target(game, card)
    return CardShown(_without_leavers(game, card), None if target and target.hidden else target, new, mover)


def _show(play: Play, card: Card, mover: Combatant | None, stuck: bool = False) -> None:
    cards = state(play.game).cards
    others = [old for old in cards if old.id != card.id]
    update_state(play, cards=(*others, card)[-MAX_CARDS:])
    shown = showing(play.game, card, new=len(others) == len(cards), mover=mover.id if mover else 0)
    play.tell(replace(shown, stuck=stuck))


def _close(play: Play, card: Card, rolled: bool, alone: Combatant | None = None) -> None:
    update_state(play, cards=tuple(old for old in state(play.game).cards if old.id != card.id))
    play.tell(CardClosed(card.id, rolled, alone))


def _roll(
    play: Play, card: Card, ref: Ref | None = None, power: PowerRef | None = None, damage: str | None = None
) -> None:
    """Close the card and roll its combo. The options replace its target and its opener's power."""
    _close(play, card, rolled=True)
    ready = [_ready(play, seat) for seat in card.seats]
    opener, target = ready[0][0], _target(play.game, card)
    if power is not None or damage is not None:
        ready[0] = opener, _wield(play, opener, power, damage)
    if ref is not None:
        target = one_target(play, opener, ref)
    elif target is None or not target.able:
        target = one_target(play, opener, card.target)
    check_party([one for one, _ in ready], target)
    play.enter(card.rolled)
    if card.said:
        play.tell(card.said)
    combo(play, ready, target)


def unanswered(game: Game, card: Card) -> list[Combatant]:
    """The invited who are able to join, and have neither joined nor declined."""
    answered = {*card.declined, *(seat.combatant for seat in card.seats)}
    invited = (game.combatants.get(key) for key in card.invited if key not in answered)
    return [one for one in invited if one and one.able and one.side == card.side]


def rolls_itself(game: Game, card: Card) -> bool:
    """Whether the last answer rolls the card. It must not spend another turn than the one that its opener meant."""
    turns, opener = state(game).turns, card.seats[0].combatant if card.seats else None
    return card.round == game.round and opener in game.combatants and not (turns and opener in turns.acted)


def holding_up(game: Game) -> tuple[Card, list[Combatant]] | None:
    """The card on which the one whose turn it is waits for other players, and their characters."""
    turns = state(game).turns
    up = sides.current(game, turns) if turns else None
    for card in reversed(state(game).cards):
        seated = up is not None and any(seat.combatant == up.id for seat in card.seats)
        if seated and rolls_itself(game, card) and (silent := [one for one in unanswered(game, card) if one.player]):
            return _without_leavers(game, card), silent
    return None


def _go_on(play: Play, card: Card, mover: Combatant | None = None, ask: bool = False) -> None:
    """With nobody left to wait for: roll, or close a card that nobody joined. What cannot roll goes to its opener."""
    if len(card.seats) < 2:
        _close(play, card, rolled=False, alone=play.game.combatants[card.seats[0].combatant])
        return
    mark, dice, target = play.mark(), play.dice, _target(play.game, card)
    if not (play.caller.gm and target and target.hidden):  # a time-out has the GM's sight, and must not use it
        try:
            _roll(play, card)
            play.dice.finish()
            return
        except RuleError as error:
            if ask and isinstance(error, Question):
                raise
    play.rewind(mark)
    play.dice = dice
    _show(play, replace(card, round=None), mover, stuck=True)


def go_on_without(play: Play, card: Card) -> None:
    """At a time-out, silence declines."""
    _go_on(play, replace(card, declined=(*card.declined, *(one.id for one in unanswered(play.game, card)))))


def roll_for_silent_opener(play: Play, opener: Combatant) -> None:
    """At the opener's own time-out, a card that others have joined is rolled, if it can be."""
    for card in (_without_leavers(play.game, card) for card in reversed(state(play.game).cards)):
        if card.seats[1:] and card.seats[0].combatant == opener.id:
            _go_on(play, card)
            return


def ask_for_answer(play: Play) -> None:
    """A player who types an attack while a combo waits for them most likely means to join it."""
    card, silent = holding_up(play.game) or (None, [])
    if card and (mine := [one for one in silent if play.caller.plays(one)]):
        text = f"A combo is waiting for {mine[0].name}. Join it, or decline it and then act alone."
        join, decline = (kind(card=card.id, actor=mine[0].id) for kind in (JoinCombo, DeclineCombo))
        raise Question(text, [Choice("Join the combo", join), Choice("Decline it", decline)])


def unseat(play: Play, leaving: Collection[int]) -> None:
    """Take those who leave the fight off every card. One that loses its opener or its last answer does not roll."""
    for old in (_without_leavers(play.game, card) for card in state(play.game).cards):
        seats = tuple(seat for seat in old.seats if seat.combatant not in leaving)
        card = replace(old, seats=seats, invited=tuple(key for key in old.invited if key not in leaving))
        if card == old:
            continue
        awaited = rolls_itself(play.game, old) and unanswered(play.game, old)
        stuck = awaited and (seats[:1] != old.seats[:1] or not unanswered(play.game, card))
        if not seats or (stuck and not seats[1:]):
            alone = seats and seats[0] == old.seats[0]
            _close(play, card, rolled=False, alone=play.game.combatants[seats[0].combatant] if alone else None)
        elif stuck:
            _show(play, replace(card, round=None), None, stuck=True)
        else:
            update_state(play, cards=tuple(card if one.id == card.id else one for one in state(play.game).cards))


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
            said=words_of(play, self, speakers),
            round=play.game.round if partners else None,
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
            _show(play, card, mover)
        elif card.seats[1:] and (self.target, self.openers_power, self.damage) != (None, None, None):
            _roll(play, card, self.target, self.openers_power, self.damage)
        else:
            _go_on(play, card, mover, ask)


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
        check_party([*(play.game.combatants[key] for key in seated), joiner], _target(play.game, card))
        seats = [*card.seats, Seat(joiner.id, _wield(play, joiner, self.power, choose=True), as_saved=True)]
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
        _show(play, replace(card, seats=tuple(s for s in card.seats if s.combatant != leaver.id)), leaver)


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
            raise RuleError("A combo takes two or more. Wait for someone to press Join, or Cancel it and /attack.")
        _roll(play, card, self.target, self.power, self.damage)


@dataclass(frozen=True, kw_only=True)
class CancelCombo(_CardAction):
    tag = "combo.cancel"

    def run(self, play: Play) -> None:
        _close(play, self.own_card(play), rolled=False)
