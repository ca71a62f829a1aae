"""The card on which players gather for a combo: who is on it, whom it waits for, and rolling it."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

from rules.core import sides, targeting, wielding
from rules.core.action import ChosenPower, PowerRef, Question, Ref
from rules.core.events import Event
from rules.core.game import Combatant, Game, other
from rules.core.limits import check_issued, check_once
from rules.core.narration import check_length
from rules.core.play import Play
from rules.core.power import Power
from rules.errors import RuleError
from rules.powers.aiming import aim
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


def attack_of(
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
        return one, attack_of(play, one, ChosenPower(seat.power.name))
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


def target_of(game: Game, card: Card) -> Combatant | None:
    if card.target_label:
        return targeting.label(card.target_label, other(card.side))
    return game.combatants.get(card.target or 0)


def without_leavers(game: Game, card: Card) -> Card:
    """The card without those who have left the fight, or its side."""
    side = {one.id for one in game.on(card.side)}
    return replace(card, seats=tuple(seat for seat in card.seats if seat.combatant in side))


def showing(game: Game, card: Card, new: bool = False, mover: int = 0) -> CardShown:
    """Return the event that shows this card, without those who have left the game, or a target that has hidden."""
    target = target_of(game, card)
    return CardShown(without_leavers(game, card), None if target and target.hidden else target, new, mover)


def show_card(play: Play, card: Card, mover: Combatant | None, stuck: bool = False) -> None:
    cards = state(play.game).cards
    others = [old for old in cards if old.id != card.id]
    update_state(play, cards=(*others, card)[-MAX_CARDS:])
    shown = showing(play.game, card, new=len(others) == len(cards), mover=mover.id if mover else 0)
    play.tell(replace(shown, stuck=stuck))


def close_card(play: Play, card: Card, rolled: bool, alone: Combatant | None = None) -> None:
    update_state(play, cards=tuple(old for old in state(play.game).cards if old.id != card.id))
    play.tell(CardClosed(card.id, rolled, alone))


def roll_card(
    play: Play, card: Card, ref: Ref | None = None, power: PowerRef | None = None, damage: str | None = None
) -> None:
    """Close the card and roll its combo. The options replace its target and its opener's power."""
    close_card(play, card, rolled=True)
    ready = [_ready(play, seat) for seat in card.seats]
    opener, target = ready[0][0], target_of(play.game, card)
    if power is not None or damage is not None:
        ready[0] = opener, attack_of(play, opener, power, damage)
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
            return without_leavers(game, card), silent
    return None


def go_on(play: Play, card: Card, mover: Combatant | None = None, ask: bool = False) -> None:
    """With nobody left to wait for: roll, or close a card that nobody joined. What cannot roll goes to its opener."""
    if len(card.seats) < 2:
        close_card(play, card, rolled=False, alone=play.game.combatants[card.seats[0].combatant])
        return
    mark, dice, target = play.mark(), play.dice, target_of(play.game, card)
    if not (play.caller.gm and target and target.hidden):  # a time-out has the GM's sight, and must not use it
        try:
            roll_card(play, card)
            play.dice.finish()
            return
        except RuleError as error:
            if ask and isinstance(error, Question):
                raise
    play.rewind(mark)
    play.dice = dice
    show_card(play, replace(card, round=None), mover, stuck=True)


def go_on_without(play: Play, card: Card) -> None:
    """At a time-out, silence declines."""
    go_on(play, replace(card, declined=(*card.declined, *(one.id for one in unanswered(play.game, card)))))


def roll_for_silent_opener(play: Play, opener: Combatant) -> None:
    """At the opener's own time-out, a card that others have joined is rolled, if it can be."""
    for card in (without_leavers(play.game, card) for card in reversed(state(play.game).cards)):
        if card.seats[1:] and card.seats[0].combatant == opener.id:
            go_on(play, card)
            return


def unseat(play: Play, leaving: Collection[int]) -> None:
    """Take those who leave the fight off every card. One that loses its opener or its last answer does not roll."""
    for old in (without_leavers(play.game, card) for card in state(play.game).cards):
        seats = tuple(seat for seat in old.seats if seat.combatant not in leaving)
        card = replace(old, seats=seats, invited=tuple(key for key in old.invited if key not in leaving))
        if card == old:
            continue
        awaited = rolls_itself(play.game, old) and unanswered(play.game, old)
        stuck = awaited and (seats[:1] != old.seats[:1] or not unanswered(play.game, card))
        if not seats or (stuck and not seats[1:]):
            alone = seats and seats[0] == old.seats[0]
            close_card(play, card, rolled=False, alone=play.game.combatants[seats[0].combatant] if alone else None)
        elif stuck:
            show_card(play, replace(card, round=None), None, stuck=True)
        else:
            update_state(play, cards=tuple(card if one.id == card.id else one for one in state(play.game).cards))
