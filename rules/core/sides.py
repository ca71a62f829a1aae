"""Side turns: one side acts in its own order, then the other."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from rules.core import targeting
from rules.core.action import Next, Ref
from rules.core.effects import close_round, close_turn, skip_turn, start_turn, turn_is_lost
from rules.core.events import Event, OrderStated, RoundBegan, TurnBegan
from rules.core.game import SIDES, Combatant, Game, Side, other
from rules.core.play import Play
from rules.core.settings import CARRY_ORDER
from rules.errors import RuleError


@dataclass(frozen=True)
class SideTurns:
    """Whose turn it is, and who has acted this round."""

    first: Side
    side: Side
    current: int | None = None
    open: bool = False  # a turn is under way, even if the side has nobody to take it
    acted: tuple[int, ...] = ()
    opened: tuple[int, ...] = ()  # whose start of turn has come this round
    count: int = 0
    skipped: tuple[int, ...] = ()  # whose place was passed this round while they could not act
    queue: tuple[int, ...] = ()  # this round's order, once someone has gone later


class InitiativeGroup(NamedTuple):
    """Those who act one after another on one d20. The higher `tie_break` wins a tie, or else chance."""

    members: tuple[int, ...]
    bonus: int = 0
    tie_break: int = 0


@dataclass(frozen=True)
class SideInitiative(Event):
    rolls: tuple[tuple[int, int], ...]  # the party's die and the foes', again after each tie
    party_bonus: int
    foe_bonus: int
    first: Side


def roll_initiative(play: Play, party_bonus: int, foe_bonus: int) -> SideTurns:
    """Roll a d20 for each side, again after a tie, and return the first round's turns."""
    dice, rolls = play.dice_of(None), []
    while True:
        party, foes = dice.roll(20, "initiative"), dice.roll(20, "initiative")
        rolls.append((party, foes))
        if party + party_bonus != foes + foe_bonus:
            break
    first: Side = "party" if party + party_bonus > foes + foe_bonus else "foes"
    play.tell(SideInitiative(tuple(rolls), party_bonus, foe_bonus, first))
    if play.game.party and not play.game.duel:
        play.tell(OrderStated(tuple(play.game.party)))
    if set(play.fight.surprised) != set(SIDES):  # or round 1 is empty, and round 2 is announced at once
        play.tell(RoundBegan(1))
    return SideTurns(first, first)


def initiative_groups(game: Game, first: Side) -> list[InitiativeGroup]:
    return [InitiativeGroup(tuple(one.id for one in game.on(side))) for side in (first, other(first))]


def current(game: Game, turns: SideTurns) -> Combatant | None:
    """Whose turn it is, if anyone's."""
    return game.combatants.get(turns.current) if turns.current else None


def _in_order(game: Game, turns: SideTurns) -> list[Combatant]:
    members = game.on(turns.side)
    if turns.queue:
        places = {key: place for place, key in enumerate(turns.queue)}
        members.sort(key=lambda one: places.get(one.id, len(places)))
    return members


def waiting(game: Game, turns: SideTurns) -> list[Combatant]:
    """Those of the side in play who have yet to act, in order."""
    if game.is_surprised(turns.side):
        return []
    return [one for one in _in_order(game, turns) if one.id not in turns.acted and one.able]


def _skip(play: Play, turns: SideTurns, up: Combatant | None = None) -> SideTurns:
    """Pass the places of those who cannot act, as far as `up` or to the end of the side."""
    for one in _in_order(play.game, turns):
        if up and one.id == up.id:
            break
        if not one.able and one.id not in turns.acted and one.id not in turns.skipped:
            # One who gets up as their turn ends has had it.
            skip_turn(play, one.id)
            acted = (*turns.acted, one.id) if play.latest(one).able else turns.acted
            turns = replace(turns, skipped=(*turns.skipped, one.id), acted=acted)
    return turns


def open_turn(play: Play, turns: SideTurns, combatant: Combatant) -> SideTurns:
    """Start this combatant's turn, unless it has started already this round."""
    if combatant.id in turns.opened or combatant.id in turns.acted or combatant.id == targeting.OFF_THE_BOOKS:
        return turns
    start_turn(play, combatant)
    return replace(turns, opened=(*turns.opened, combatant.id))


def settle(play: Play, turns: SideTurns) -> SideTurns:
    """Advance to the next combatant who can act. A side with nobody able still gets one empty turn."""
    while True:
        game = play.game
        due = waiting(game, turns)
        if turns.open and any(one.id == turns.current for one in due):
            return turns
        if due:
            turns = replace(_skip(play, turns, due[0]), current=due[0].id, open=True, count=turns.count + 1)
            turns = open_turn(play, turns, due[0])
            if (up := play.latest(due[0])).able and turn_is_lost(play, up):
                turns = finish(play, turns, [up])
            elif up.able:
                play.tell(TurnBegan(up, turns.side))
        elif game.is_surprised(turns.side) or any(one.able or one.id in turns.acted for one in game.on(turns.side)):
            turns = _hand_over(play, turns)
        elif turns.open and turns.current is None:
            return turns
        else:
            turns = replace(turns, current=None, open=True, count=turns.count + 1)
            play.tell(TurnBegan(None, turns.side))


def _hand_over(play: Play, turns: SideTurns) -> SideTurns:
    turns = _skip(play, turns)
    if turns.side == turns.first:
        return replace(turns, side=other(turns.side), current=None, open=False, queue=())
    close_round(play, turns.acted)
    return SideTurns(turns.first, turns.first, count=turns.count)


def warn_out_of_turn(play: Play, turns: SideTurns, actors: Sequence[Combatant]) -> None:
    for one in actors:
        if one.id in turns.acted:
            play.warn(f"{one.name} has already acted this round.")
        elif one.side != turns.side and one.id != targeting.OFF_THE_BOOKS and not play.game.is_surprised(one.side):
            play.warn(f"{one.name} acts out of turn: it is the other side's turn.")


def finish(play: Play, turns: SideTurns, actors: Sequence[Combatant]) -> SideTurns:
    """Use up these combatants' turns. `settle` finds who is next."""
    for one in actors:
        if one.id not in turns.acted and one.id != targeting.OFF_THE_BOOKS:
            turns = replace(open_turn(play, turns, one), acted=(*turns.acted, one.id))
            close_turn(play, play.latest(one))
    still = current(play.game, turns)
    if still and still.able and still.id not in turns.acted:
        play.tell(TurnBegan(still, turns.side, still=True))
    return turns


def pass_turn(play: Play, turns: SideTurns, who: Ref | None) -> SideTurns:
    """End a turn without acting: that of `who`, or by default the caller's."""
    caller, up = play.caller, current(play.game, turns)
    if who is None and up is None:
        play.refuse_spectator("pass a side's turn")
        usual = "The party passes." if turns.side == "party" else "The foes pass."
        play.say("The turn passes." if play.game.duel else usual, tone="headline")
        return _hand_over(play, turns)
    if who is not None:
        passing = targeting.find(play, who)
    elif up and (caller.gm or caller.no_gm):
        passing = up if caller.gm else targeting.own(play) or up
    else:
        passing = targeting.actor(play, None, "who")
    if not caller.no_gm:  # with no GM, someone has to be able to pass for an absent friend
        targeting.control(play, passing)
    if passing.id in turns.acted or passing.side != turns.side:
        whose = f"{up.name}'s" if up else "the other side's"
        raise RuleError(f"It is {whose} turn, and {passing.name} has none to pass now. /board shows the order.")
    play.say(f"{passing.name}'s turn ends.", passing, tone="headline")
    return finish(play, turns, [passing])


def go_later(play: Play, turns: SideTurns, who: Ref | None) -> SideTurns:
    """Let the next of the side go first, in this round only."""
    due = waiting(play.game, turns)
    up = whoever_delays(play, current(play.game, turns), who)
    if not (others := [one for one in due if one.id != up.id]):
        raise RuleError(f"{up.name} is the last of their side this round, so there is nobody to let go first.")
    queue = [one.id for one in _in_order(play.game, turns) if one.id != up.id]
    queue.insert(queue.index(others[0].id) + 1, up.id)
    play.say(f"{up.name} goes later, after {others[0].name}.", tone="headline")
    return replace(turns, queue=tuple(queue), open=False)


def whoever_delays(play: Play, up: Combatant | None, who: Ref | None) -> Combatant:
    """Only the one whose turn it is can go later."""
    if up is None or (who is not None and targeting.find(play, who).id != up.id):
        raise RuleError("Only the one whose turn it is can go later. /order changes the order.")
    if not (play.caller.no_gm or play.caller.controls(up)):
        raise RuleError(f"It is {up.name}'s turn, and only the one whose turn it is can go later.")
    return up


def end_turn(play: Play, turns: SideTurns, action: Next) -> SideTurns:
    """Carry out /next."""
    return (go_later if action.later else pass_turn)(play, turns, action.who)


def reorder(play: Play, turns: SideTurns) -> SideTurns:
    """After a change of order, reopen the turn if someone else now comes first."""
    turns = replace(turns, queue=()) if turns.side == "party" or play.game.duel else turns
    due = waiting(play.game, turns)
    return replace(turns, open=False) if due and due[0].id != turns.current else turns


def _side_order(game: Game, turns: SideTurns, side: Side, acted: Collection[int]) -> list[Combatant]:
    """A side's characters from whoever is about to act: those still due, those who cannot act, and those who have."""
    some = usual = [one for one in game.party if one.side == side]
    if turns.side == side:
        some = [one for one in _in_order(game, turns) if not one.foe]
        some.sort(key=lambda one: one.id != turns.current or one.id in acted)
    passed = turns.side != side and turns.first == side
    if passed or game.is_surprised(side) or not any(one.able and one.id not in acted for one in some):
        some, acted = usual, ()  # their next turns are those of a new round
    return sorted(some, key=lambda one: (one.id in acted, one.id not in acted and not one.able))


def _coming_order(game: Game, turns: SideTurns, done: Collection[int]) -> list[Combatant]:
    """The characters as their turns would have come: those still due on this side, the other side, and the rest."""
    acted = {*turns.acted, *done}
    up, others = (_side_order(game, turns, side, acted) for side in (turns.side, other(turns.side)))
    due = sum(one.id not in acted for one in waiting(game, turns) if not one.foe)
    return [*up[:due], *others, *up[due:]]


def carry_over(play: Play, turns: SideTurns, done: Collection[int] = ()) -> None:
    """At a fight's end: whoever was about to act leads the next. `done` have acted, in a turn that has yet to end."""
    if CARRY_ORDER.of(play.game):
        play.change(order=tuple(one.id for one in _coming_order(play.game, turns, done)))
    if play.game.party:
        play.tell(OrderStated(tuple(play.game.party), next_fight=True))
